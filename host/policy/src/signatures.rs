//! Whose signatures the policy trusts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::environment::Environment;

/// Whose plugins may be installed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SignaturesTable {
    /// The public keys that you trust, under names of your choice. Each is a path, or the key itself in PEM.
    keys: BTreeMap<String, String>,
    /// Beside the bundled plugins, only those that one of these keys has signed are installed or run.
    required: bool,
}

/// The `[signatures]` table, with every lookup resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signatures {
    pub keys: BTreeMap<String, KeySource>,
    pub required: bool,
}

/// Where a trusted key is.
#[derive(Clone, Debug, PartialEq)]
pub enum KeySource {
    Text(String),
    File(PathBuf),
}

impl SignaturesTable {
    pub fn resolve(self, environment: &Environment) -> Result<Signatures> {
        ensure!(!self.required || !self.keys.is_empty(), "a signature is required, but `keys` names no key");
        let source = |written: String| match written.contains("-----BEGIN") {
            true => KeySource::Text(written),
            false => KeySource::File(environment.path(&written)),
        };
        let keys = self.keys.into_iter().map(|(name, written)| (name, source(written))).collect();
        Ok(Signatures { keys, required: self.required })
    }
}
