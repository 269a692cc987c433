//! Backlot: an MCP server whose tools are sandboxed WebAssembly components.
//!
//! This crate has the commands and the bundled plugins. The layers under them are the crates beside this folder.

mod bundled;
mod cli;
mod demo;
mod terminal;
mod toolchain;

#[tokio::main]
async fn main() {
    let status = cli::run().await.unwrap_or_else(|error| {
        eprintln!("{error:#}");
        1
    });
    // Returning would wait for threads that are blocked on standard input or on a lock.
    std::process::exit(status);
}
