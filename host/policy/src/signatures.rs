//! Whose signatures the policy trusts.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::environment::Environment;

/// Whose plugins may be installed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SignaturesTable {}

/// The `[signatures]` table, with every lookup resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signatures {}

impl SignaturesTable {
    pub fn resolve(self, _environment: &Environment) -> Result<Signatures> {
        Ok(Signatures {})
    }
}
