//! Runs one call or job in one instance, within its limits.

mod cache;
mod clock;
mod engine;
pub mod exports;
mod held_call;
mod invocation;
mod limits;
mod output;
mod wasi_http;

pub use engine::Engine;
pub use held_call::HeldCall;
pub use invocation::{Invocation, Services};
