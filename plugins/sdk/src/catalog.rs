//! Tools that depend on the plugin's data. [`Plugin::published`](crate::Plugin::published) answers them.

pub use backlot_shapes::{CatalogEntry as Entry, ToolInfo};

use crate::imports::catalog as raw;
use crate::{Result, json};

/// Adds or replaces an entry, and returns the path of its MCP endpoint. `key` is up to 64 of `A-Z a-z 0-9 _ -`.
pub fn put(key: &str, entry: &Entry) -> Result<String> {
    Ok(raw::put(key, &json::encode(entry))?)
}

/// Withdraws an entry, if it is there.
pub fn remove(key: &str) -> Result<()> {
    Ok(raw::remove(key)?)
}

/// Returns the keys of the plugin's entries.
pub fn keys() -> Result<Vec<String>> {
    Ok(raw::keys()?)
}
