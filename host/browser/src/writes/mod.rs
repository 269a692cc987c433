//! A family's writes: catching them on their way out, reading them, and the log that its plugin sees.

mod answer;
mod body;
#[cfg(test)]
mod body_tests;
mod fields;
mod graphql;
mod log;
mod masking;
mod pausing;
mod request;
mod silence;
mod watcher;

pub use log::WriteLog;
pub use pausing::{Worker, abort, proceed};
pub use request::Source;
pub use silence::silence;
pub use watcher::Watcher;
