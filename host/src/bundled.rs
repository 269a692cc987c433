//! The plugins inside the binary. `build.rs` compiles them, and writes the list.

use backlot_runtime::{Bundle, Bundled};

pub static BUNDLE: Bundle = Bundle(include!(concat!(env!("OUT_DIR"), "/bundled.rs")));
