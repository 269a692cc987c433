//! The transports: MCP over standard input and over HTTP, the plugins' routes, OAuth and the dashboard's frame.
//!
//! From the bottom up: `access` and `web`, `app`, `oauth`, then `dashboard`, `mcp` and `routes`, and the `listener`.

mod access;
mod app;
mod dashboard;
mod listener;
mod mcp;
mod oauth;
mod routes;
mod web;

pub use access::{Access, Endpoint};
pub use dashboard::sign_in_link;
pub use listener::{Role, serve_http};
pub use mcp::stdio::serve_stdio;
pub use web::PublicUrl;
