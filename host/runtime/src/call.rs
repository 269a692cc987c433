//! The caller's side of a call into a plugin.

use std::sync::Arc;

use backlot_shapes::person::{Answer, Question};
use backlot_shapes::{Context, Progress, Result};
use futures::future::BoxFuture;
use tokio_util::sync::CancellationToken;

pub type ProgressSink = Arc<dyn Fn(Progress) + Send + Sync>;

/// Puts a question to the person behind a call. Dropping the future withdraws it.
pub type Person = Arc<dyn Fn(Question) -> BoxFuture<'static, Result<Answer>> + Send + Sync>;

/// Who calls, how they cancel, where progress goes, and who can be asked.
#[derive(Clone, Default)]
pub struct Call {
    pub context: Context,
    pub cancel: CancellationToken,
    pub progress: Option<ProgressSink>,
    pub person: Option<Person>,
}
