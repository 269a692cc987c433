//! The caller's side of a call into a plugin.

use std::sync::Arc;

use backlot_shapes::{Context, Progress};
use tokio_util::sync::CancellationToken;

pub type ProgressSink = Arc<dyn Fn(Progress) + Send + Sync>;

/// Who calls, how they cancel, and where progress goes.
#[derive(Clone, Default)]
pub struct Call {
    pub context: Context,
    pub cancel: CancellationToken,
    pub progress: Option<ProgressSink>,
}
