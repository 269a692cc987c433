//! Backlot: an MCP server whose tools are sandboxed WebAssembly components.
//!
//! This crate only embeds the bundled plugins and names the browser, so that an edit to either rebuilds nothing else.

use backlot_browser::Chromium;
use backlot_cli::{Bundle, Bundled, Code, Parts};

/// `build.rs` compiles the plugins, and writes the list.
static BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

fn main() {
    backlot_cli::run_and_exit(Parts { bundle: Bundle(BUNDLED), browser: &Chromium });
}
