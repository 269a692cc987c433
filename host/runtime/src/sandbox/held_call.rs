//! A call on a tab that a held write keeps from ending.

use backlot_shapes::Result;
use futures::future::BoxFuture;

/// It stands still until its guest resumes it.
pub struct HeldCall {
    pub page: String,
    /// Comes to JSON, or to the bytes of a file.
    pub work: BoxFuture<'static, Result<Vec<u8>>>,
}
