//! MCP, and its two transports.

mod calls;
mod elicitation;
mod handler;
pub mod http;
mod progress;
pub mod stdio;
