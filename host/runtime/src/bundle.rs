//! The plugins that are inside the binary.

use std::path::Path;

use anyhow::Context;
use backlot_policy::{Environment, Policy};
use backlot_shapes::{Descriptor, Error, Result};

use crate::plugin::{Code, check_plugin_name};

/// A plugin inside the binary, with its default policy entry.
pub struct Bundled {
    pub name: &'static str,
    /// Of the component.
    pub sha256: &'static str,
    pub code: Code,
    pub descriptor: &'static str,
    pub policy: &'static str,
}

impl Bundled {
    pub fn descriptor(&self) -> Descriptor {
        serde_json::from_str(self.descriptor).expect("the SDK wrote it")
    }
}

/// All of them, in the order that they are offered.
#[derive(Clone, Copy)]
pub struct Bundle(pub &'static [Bundled]);

impl Bundle {
    pub fn has(self, name: &str) -> bool {
        self.0.iter().any(|plugin| plugin.name == name)
    }

    /// The text of a plugin's default entry, which is empty unless it is bundled.
    pub fn default_policy(self, name: &str) -> &'static str {
        self.0.iter().find(|plugin| plugin.name == name).map_or("", |plugin| plugin.policy)
    }

    /// Fails unless a plugin can be added under this name.
    pub fn check_free_name(self, name: &str) -> Result<()> {
        match self.has(name) {
            true => Err(Error::conflict(format!("{name} is part of Backlot, so no other plugin can have that name."))),
            false => check_plugin_name(name),
        }
    }

    /// Reads a policy's text over the bundled defaults, as if it stood in the file at `path`.
    pub fn parse_policy(self, text: &str, path: &Path) -> anyhow::Result<Policy> {
        let environment = Environment {
            variable: &|name| std::env::var(name).ok(),
            user_home: &std::env::home_dir().unwrap_or_default(),
            folder: &path.with_file_name(""),
        };
        let policy = Policy::parse(text, self.0.iter().map(|plugin| plugin.policy), &environment);
        policy.with_context(|| format!("The policy {} is broken", path.display()))
    }
}
