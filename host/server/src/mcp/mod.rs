//! MCP, and its two transports.

mod handler;
pub mod http;
mod progress;
pub mod stdio;
