//! Backlot: an MCP server whose tools are sandboxed WebAssembly components.
//!
//! A call goes one way: transport (`mcp`, `web`, `cli`), `runtime`, the plugin, one of the `capabilities`, the
//! `policy`, and only then the outside (`net`, `store`, `browser`, `media`).

mod access;
mod capabilities;
mod cli;
mod dashboard;
mod demo;
mod host;
mod jobs;
mod mcp;
mod oauth;
mod registry;
mod runtime;
mod toolchain;
mod tools;
mod web;

#[tokio::main]
async fn main() {
    let status = cli::run().await.unwrap_or_else(|error| {
        eprintln!("{error:#}");
        1
    });
    // Returning would wait for threads that are blocked on standard input or on a lock.
    std::process::exit(status);
}
