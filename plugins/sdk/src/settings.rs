//! What the user has set for this plugin in the policy.

use serde::de::DeserializeOwned;

use crate::imports::settings as raw;
use crate::{Result, json};

/// Reads the `settings` table of the plugin's policy entry.
pub fn get<T: DeserializeOwned>() -> Result<T> {
    json::from_value(json::decode(&raw::get())?).map_err(|error| error.during("The plugin's settings in policy.toml"))
}

/// Whether a secret is granted and has a value.
pub fn has_secret(name: &str) -> bool {
    raw::has_secret(name)
}

/// Returns the names of the granted folders.
pub fn folders() -> Vec<String> {
    raw::folders()
}

/// Returns the absolute address of the plugin's mount, with no slash at its end.
pub fn base_url() -> Result<String> {
    Ok(raw::base_url()?)
}
