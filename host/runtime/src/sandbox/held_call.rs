//! A call on a tab that a held write keeps from ending.

use std::sync::Arc;

use backlot_driver::Tab;
use backlot_shapes::Result;
use futures::future::BoxFuture;

/// Comes to JSON, or to the bytes of a file.
pub type Work = BoxFuture<'static, Result<Vec<u8>>>;
pub type Start = Box<dyn Fn(Arc<dyn Tab>) -> Work + Send>;

/// It stands still until its guest resumes it.
pub struct HeldCall {
    pub page: String,
    pub work: Work,
    /// Starts it anew, once a person has agreed to what stopped it.
    pub start: Start,
    /// What they have agreed to so far.
    pub approvals: Vec<String>,
}
