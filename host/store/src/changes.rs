//! Tells those who wait in this process that some place was changed.

use tokio::sync::Notify;
use tokio::sync::futures::Notified;

static CHANGED: Notify = Notify::const_new();

pub fn announce() {
    CHANGED.notify_waiters();
}

/// Comes at the next change after this call, even if it is awaited later.
pub fn next() -> Notified<'static> {
    CHANGED.notified()
}
