//! A component that is not installed.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use backlot_runtime::{Binary, Runtime, SIZE_LIMIT};
use backlot_shapes::Descriptor;

/// Gets one from a file, an HTTPS address or an OCI registry.
pub async fn fetch(source: &str) -> Result<Vec<u8>> {
    backlot_kit::source::fetch(source, SIZE_LIMIT).await
}

/// Compiles a component and asks it what it is, with no grant.
pub async fn examine(runtime: &Runtime, component: &[u8]) -> Result<(Arc<Binary>, Descriptor)> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(component)?;
    Ok(runtime.examine(file.path()).await?)
}
