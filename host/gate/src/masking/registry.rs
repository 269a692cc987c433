//! Whose secrets are masked where.
//!
//! A plugin that could have another's secrets masked in a text of its choosing could try guesses at them. So a plugin's
//! are looked for only in what it gets itself, and in the profiles that it has used, whose logins it shares anyway.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::mask::Mask;
use super::vault::Vault;

/// One plugin's vaults.
#[derive(Clone, Default)]
pub struct Own {
    pub secrets: Arc<Vault>,
    /// Host secrets that are like any word, and would spoil the answers of servers that never had them.
    pub plain: Arc<Vault>,
}

#[derive(Default)]
pub struct Vaults {
    by_plugin: Mutex<BTreeMap<String, Own>>,
    /// The plugins that have used each profile.
    by_profile: Mutex<BTreeMap<String, BTreeSet<String>>>,
}

impl Vaults {
    pub fn of(&self, plugin: &str) -> Own {
        self.by_plugin.lock().unwrap().entry(plugin.into()).or_default().clone()
    }

    /// What is masked in a plugin's tab, which may be in a profile that others use.
    pub fn mask_in_tab(&self, plugin: &str, profile: Option<&str>) -> Mask {
        let mut plugins = BTreeSet::from([plugin.to_owned()]);
        if let Some(profile) = profile {
            let mut profiles = self.by_profile.lock().unwrap();
            let users = profiles.entry(profile.into()).or_default();
            users.append(&mut plugins);
            plugins.clone_from(users);
        }
        let vaults = plugins.iter().map(|plugin| self.of(plugin));
        vaults.fold(Mask::default(), |mask, own| mask.with(&own.secrets).with(&own.plain))
    }
}
