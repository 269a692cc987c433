//! A component that is not installed.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use backlot_kit::source::Source;
use backlot_runtime::{Binary, Runtime};
use backlot_shapes::{Asks, Descriptor};

/// The name that it gives, or else its source's.
pub fn name(source: &Source, descriptor: &Descriptor) -> String {
    if descriptor.name.is_empty() { source.stem() } else { descriptor.name.clone() }.to_lowercase()
}

/// What it asks for itself. The descriptor of a plain component only leaves it to the policy.
pub fn own_asks(binary: &Binary, descriptor: &Descriptor) -> Asks {
    if binary.plain().is_some() { Asks::default() } else { descriptor.asks.clone() }
}

/// Compiles a component and asks it what it is, with no grant.
pub async fn examine(runtime: &Runtime, component: &[u8]) -> Result<(Arc<Binary>, Descriptor)> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(component)?;
    Ok(runtime.examine(file.path()).await?)
}
