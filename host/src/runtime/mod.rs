//! Loads plugins, and runs one call or job in one instance, within its limits.

pub mod bindings;
mod calls;
mod engine;
mod invocation;
mod limits;
mod output;
mod plugin;
mod wasi_http;

pub use calls::describe;
pub use engine::Engine;
pub use invocation::{Call, Invocation, ProgressSink};
pub use plugin::{Binary, Plugin, Source};
