//! The disk: folders that no path leads out of, and the host's own small files.

mod document;
mod lock;
mod name;
mod place;
mod quota;
mod replace;
mod watch;

pub use document::Document;
pub use lock::Guard;
pub use place::{Entry, Place, Root};
pub use quota::Quota;
pub use replace::{replace_file, replace_privately};

/// Runs file work off the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
