//! Runs one call or job in one instance, within its limits.

mod engine;
pub mod exports;
mod invocation;
mod limits;
mod output;
mod wasi_http;

pub use engine::Engine;
pub use invocation::{Invocation, Services};
