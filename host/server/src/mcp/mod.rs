//! MCP, and its two transports.

mod calls;
mod elicitation;
mod handler;
pub mod http;
mod instructions;
mod listing;
mod pages;
mod progress;
mod roots;
pub mod stdio;
