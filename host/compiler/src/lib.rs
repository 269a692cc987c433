//! How plugins are compiled. The binary's `build.rs` and the runtime share this, since wasmtime loads only code that was
//! made under its own settings.

use std::hash::{DefaultHasher, Hash, Hasher};

use wasmtime::Config;
pub use wasmtime::Engine;

/// Code for a named `target` uses only what every processor of that kind has. With none, it is for this machine.
pub fn engine(target: Option<&str>) -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    // The map from machine code back to wasm is large, and a trap names its function without it.
    config.epoch_interruption(true).generate_address_map(false);
    if let Some(target) = target {
        config.target(target)?;
    }
    Engine::new(&config)
}

/// A file name for what `engine` makes of the component with this digest.
pub fn code_name(engine: &Engine, sha256: &str) -> String {
    let mut settings = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    format!("{sha256}-{:x}", settings.finish())
}
