//! The files that these commands write.

use std::path::Path;

use anyhow::{Context, Result};

/// Writes a file so that a running host never sees part of it.
pub fn replace_file(path: &Path, content: &[u8]) -> Result<()> {
    backlot_store::replace_file(path, content).with_context(|| format!("{} cannot be written", path.display()))
}
