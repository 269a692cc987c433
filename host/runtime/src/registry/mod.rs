//! Which plugins there are under the policy, and what they offer.

mod catalog;
mod lineup;
mod policy_source;
mod trust;

use std::sync::{Arc, Mutex, OnceLock, Weak};

use backlot_base::Config;
use backlot_policy::{Grants, Policy};
use backlot_shapes::{CatalogEntry, Error, Result};
use tokio::sync::watch;

use self::catalog::Catalog;
pub use self::lineup::{Found, Lineup, Skipped, claims_of};
use self::policy_source::PolicySource;
use crate::bundle::Bundle;
use crate::plugin::{Binary, Plugin};
use crate::tools;

/// It holds what the loader has found, and runs no plugin itself.
pub struct Registry {
    config: Config,
    pub catalog: Arc<Catalog>,
    policy: Mutex<PolicySource>,
    /// Held from reading the policy until it is in force, so that nobody finds it read and goes on under the old one.
    reloading: Mutex<()>,
    bundled: OnceLock<Vec<Found>>,
    drop_ins: Mutex<Vec<Found>>,
    /// Those whose files are replaced or gone, for as long as a call or a job of theirs runs.
    retired: Mutex<Vec<Weak<Plugin>>>,
    lineup: Mutex<Arc<Lineup>>,
    changes: watch::Sender<()>,
}

impl Registry {
    /// Reads the policy, and fails if it is broken.
    pub fn new(config: &Config, bundle: Bundle) -> anyhow::Result<Self> {
        let catalog = Arc::new(Catalog::new(&config.home));
        Ok(Self {
            config: config.clone(),
            policy: Mutex::new(PolicySource::new(bundle, config.policy_file())?),
            reloading: Mutex::default(),
            bundled: OnceLock::new(),
            drop_ins: Mutex::default(),
            retired: Mutex::default(),
            lineup: Mutex::new(Arc::new(Lineup::empty(&catalog))),
            changes: watch::Sender::new(()),
            catalog,
        })
    }

    /// Makes the first lineup, of these and the drop-ins that are known. Until then it is empty.
    pub fn open(&self, bundled: Vec<Found>) {
        self.assemble_with(self.bundled.get_or_init(|| bundled), false);
    }

    pub fn current(&self) -> Arc<Lineup> {
        self.lineup.lock().unwrap().clone()
    }

    pub fn reload_policy(&self) {
        let _turn = self.reloading.lock().unwrap();
        self.policy.lock().unwrap().reload();
        self.assemble();
    }

    /// As [`Self::reload_policy`], if the file's size or time has changed.
    pub fn reload_policy_if_touched(&self) {
        let _turn = self.reloading.lock().unwrap();
        if self.policy.lock().unwrap().reload_if_touched() {
            self.assemble();
        }
    }

    /// Whether a plugin of this name is in the lineup.
    pub fn serves(&self, name: &str) -> bool {
        self.current().plugin(name).is_some()
    }

    /// Marked as changed whenever the tools, prompts or resources may have.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn drop_ins(&self) -> Vec<Found> {
        self.drop_ins.lock().unwrap().clone()
    }

    /// Takes these as all that the plugins folder holds.
    pub fn set_drop_ins(&self, found: &[Found]) {
        let before = std::mem::replace(&mut *self.drop_ins.lock().unwrap(), found.to_vec());
        let stays = |old: &Arc<Plugin>| found.iter().flatten().any(|new| Arc::ptr_eq(old, new));
        self.retired.lock().unwrap().extend(before.iter().flatten().filter(|old| !stays(old)).map(Arc::downgrade));
        self.assemble();
    }

    fn assemble(&self) {
        self.bundled.get().inspect(|bundled| self.assemble_with(bundled, true));
    }

    fn assemble_with(&self, bundled: &[Found], announce: bool) {
        let (policy, drop_ins) = (self.policy.lock().unwrap(), self.drop_ins.lock().unwrap());
        let mut lineup =
            Lineup::new(&self.config, &self.catalog, &policy.policy, bundled.iter().chain(drop_ins.iter()));
        lineup.policy_error = policy.error.clone();
        let lineup = Arc::new(lineup);
        self.regrant_retired(&policy.policy);
        let before = std::mem::replace(&mut *self.lineup.lock().unwrap(), lineup.clone());
        for problem in lineup.problems().filter(|problem| !before.problems().any(|old| old == *problem)) {
            tracing::warn!("{problem}");
        }
        if announce && !lineup.offers_the_same_as(&before) {
            self.changes.send_replace(());
        }
    }

    fn regrant_retired(&self, policy: &Policy) {
        let mut retired = self.retired.lock().unwrap();
        retired.retain(|plugin| plugin.strong_count() > 0);
        for plugin in retired.iter().filter_map(Weak::upgrade) {
            let grants = policy.grants(&plugin.name).narrowed(&plugin.descriptor.asks);
            if trust::check_signature(&self.config, &policy.signatures, &plugin.name, &plugin.binary).is_err() {
                plugin.grant(Grants::default());
            } else if lineup::check_pin(&plugin, &grants).is_ok() {
                plugin.grant(if grants.disabled { Grants::default() } else { grants });
            }
        }
    }

    /// What the policy in force grants under a name.
    pub fn grants(&self, name: &str) -> Grants {
        self.policy.lock().unwrap().policy.grants(name)
    }

    /// Fails if the policy in force requires a signature that this binary lacks.
    pub fn check_signature(&self, name: &str, binary: &Binary) -> Result<()> {
        let policy = self.policy.lock().unwrap().policy.signatures.clone();
        trust::check_signature(&self.config, &policy, name, binary)
    }

    /// Puts a newcomer and the present plugins under another policy, and fails if the newcomer would be skipped.
    pub fn try_out(&self, plugin: &Arc<Plugin>, policy: &Policy) -> Result<()> {
        let others = self.current().plugins.clone();
        let others = others.into_iter().filter(|other| other.name != plugin.name);
        let found: Vec<Found> = others.chain([plugin.clone()]).map(Ok).collect();
        let skipped = Lineup::new(&self.config, &self.catalog, policy, found.iter()).skipped;
        let problem = skipped.into_iter().find(|skipped| skipped.name == plugin.name && !skipped.by_choice);
        problem.map_or(Ok(()), |skipped| Err(Error::conflict(skipped.reason)))
    }

    /// Puts an entry into a plugin's catalog, without the tools and prompts whose names are taken.
    pub fn publish(&self, plugin: &Plugin, key: &str, entry: CatalogEntry) -> Result<()> {
        let (lineup, gate) = (self.current(), plugin.gate());
        lineup.plugin(&plugin.name).ok_or_else(|| Error::denied("A plugin that is not switched on has no catalog."))?;
        let ([tools, prompts], prefix) = (lineup.taken_names(&plugin.name), &gate.grants().prefix);
        let mut entry = tools::conform_entry(entry)?;
        entry.tools.retain(|tool| !tools.contains(&format!("{prefix}{}", tool.name)));
        entry.prompts.retain(|prompt| !prompts.contains(&format!("{prefix}{}", prompt.name)));
        self.catalog.put(&plugin.name, key, entry).map(|changed| self.announce(changed))
    }

    pub fn withdraw(&self, plugin: &Plugin, key: &str) -> Result<()> {
        self.catalog.remove(&plugin.name, key).map(|changed| self.announce(changed))
    }

    /// Reads what other hosts have published. With `touched`, clients are told even if a listing read it first.
    pub fn refresh_catalog(&self, touched: bool) {
        self.announce(self.catalog.refresh() || touched);
    }

    fn announce(&self, changed: bool) {
        self.changes.send_if_modified(|()| changed);
    }
}
