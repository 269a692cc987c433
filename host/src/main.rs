//! Backlot: an MCP server whose tools are sandboxed WebAssembly components.
//!
//! This crate only embeds the bundled plugins, so that an edit to one of them rebuilds none of the crates beside it.

use backlot_cli::{Bundle, Bundled};

/// `build.rs` compiles the plugins, and writes the list.
static BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

fn main() {
    backlot_cli::run_and_exit(Bundle(BUNDLED));
}
