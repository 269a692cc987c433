//! Which plugins there are, kept in step with the policy and the plugins folder.

mod catalog;
mod drop_ins;
mod lineup;
mod policy_source;
mod watcher;

use std::sync::{Arc, Mutex, Weak};

use backlot_base::Config;
use backlot_policy::{Grants, Policy};
use backlot_shapes::{CatalogEntry, Descriptor, Error, Result};
use tokio::sync::{OnceCell, watch};

pub use self::catalog::Catalog;
pub use self::drop_ins::{SIZE_LIMIT, check_free_name, examine, plugin_files};
pub use self::lineup::{Lineup, Skipped};
use self::policy_source::PolicySource;
pub use self::policy_source::parse_policy;
pub use self::watcher::watch;
use crate::host::Host;
use crate::runtime::{Binary, Plugin, Source};
use crate::tools;

/// A plugin inside the binary, with its default policy entry. `build.rs` writes the list.
struct Bundled {
    name: &'static str,
    sha256: &'static str,
    component: &'static [u8],
    descriptor: &'static str,
    policy: &'static str,
}

static BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// The names and descriptors of the bundled plugins.
pub fn bundled() -> impl Iterator<Item = (&'static str, Descriptor)> {
    BUNDLED.iter().map(|plugin| (plugin.name, serde_json::from_str(plugin.descriptor).expect("the SDK wrote it")))
}

pub fn is_bundled(name: &str) -> bool {
    BUNDLED.iter().any(|plugin| plugin.name == name)
}

/// A plugin that was read, or why one could not be.
type Found = Result<Arc<Plugin>, Skipped>;

pub struct Registry {
    pub catalog: Catalog,
    policy: Mutex<PolicySource>,
    bundled: OnceCell<Vec<Found>>,
    scanning: tokio::sync::Mutex<()>,
    drop_ins: Mutex<Vec<Found>>,
    /// Those whose files are replaced or gone, for as long as a call or a job of theirs runs.
    retired: Mutex<Vec<Weak<Plugin>>>,
    lineup: Mutex<Arc<Lineup>>,
    changes: watch::Sender<()>,
}

impl Registry {
    /// Reads the policy, and fails if it is broken.
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        Ok(Self {
            catalog: Catalog::new(&config.home),
            policy: Mutex::new(PolicySource::new(config.policy_file())?),
            bundled: OnceCell::new(),
            scanning: tokio::sync::Mutex::default(),
            drop_ins: Mutex::default(),
            retired: Mutex::default(),
            lineup: Mutex::default(),
            changes: watch::Sender::new(()),
        })
    }

    /// The plugins under the policy as it is on disk now. The first call waits until all are read.
    pub async fn lineup(&self, host: &Arc<Host>) -> Arc<Lineup> {
        let read_all = || async {
            self.scan(host).await;
            let plugin = |(source, (name, descriptor)): (&Bundled, (&str, Descriptor))| {
                let binary = Binary::new(source.sha256.into(), Source::Bundled(source.component));
                let descriptor = tools::conform(descriptor).map_err(|error| Skipped::new(name, error))?;
                Ok(Plugin::new(host, name, binary, descriptor))
            };
            let bundled: Vec<_> = BUNDLED.iter().zip(bundled()).map(plugin).collect();
            self.assemble_with(host, &bundled, false);
            bundled
        };
        self.bundled.get_or_init(read_all).await;
        if self.policy.lock().unwrap().reload_if_touched() {
            self.assemble(host);
        }
        self.current()
    }

    fn current(&self) -> Arc<Lineup> {
        self.lineup.lock().unwrap().clone()
    }

    /// Whether a plugin of this name is in the lineup.
    pub fn serves(&self, name: &str) -> bool {
        self.current().plugin(name).is_some()
    }

    /// Marked as changed whenever the tools, prompts or resources may have.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Reads the plugins folder. Each new plugin is live as soon as it is compiled, whatever follows it.
    async fn scan(&self, host: &Arc<Host>) {
        let _only_scan = self.scanning.lock().await;
        let known = self.drop_ins.lock().unwrap().clone();
        let show = |found: &[Found]| {
            let before = std::mem::replace(&mut *self.drop_ins.lock().unwrap(), found.to_vec());
            let stays = |old: &Arc<Plugin>| found.iter().flatten().any(|new| Arc::ptr_eq(old, new));
            self.retired.lock().unwrap().extend(before.iter().flatten().filter(|old| !stays(old)).map(Arc::downgrade));
            self.assemble(host);
        };
        drop_ins::scan(host, &known, show).await;
    }

    fn assemble(&self, host: &Host) {
        self.bundled.get().inspect(|bundled| self.assemble_with(host, bundled, true));
    }

    fn assemble_with(&self, host: &Host, bundled: &[Found], announce: bool) {
        let (policy, drop_ins) = (self.policy.lock().unwrap(), self.drop_ins.lock().unwrap());
        let mut lineup = Lineup::new(host, &policy.policy, bundled.iter().chain(drop_ins.iter()));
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
            if lineup::check_pin(&plugin, &grants).is_ok() {
                plugin.grant(if grants.disabled { Grants::default() } else { grants });
            }
        }
    }

    /// What the policy in force grants under a name.
    fn grants(&self, name: &str) -> Grants {
        self.policy.lock().unwrap().policy.grants(name)
    }

    /// Gives a plugin that is not installed its gate under another policy, or says why it would be skipped. This
    /// gives the others theirs under that policy too, so it is for a process that runs none of them.
    pub async fn try_out(&self, host: &Arc<Host>, plugin: &Arc<Plugin>, policy: &Policy) -> Result<()> {
        let others = self.lineup(host).await.plugins.clone();
        let others = others.into_iter().filter(|other| other.name != plugin.name);
        let found: Vec<Found> = others.chain([plugin.clone()]).map(Ok).collect();
        let skipped = Lineup::new(host, policy, found.iter()).skipped;
        let problem = skipped.into_iter().find(|skipped| skipped.name == plugin.name && !skipped.by_choice);
        problem.map_or(Ok(()), |skipped| Err(Error::conflict(skipped.reason)))
    }

    /// Puts an entry into a plugin's catalog, without the tools and prompts whose names are taken.
    pub fn publish(&self, plugin: &Plugin, key: &str, entry: CatalogEntry) -> Result<()> {
        let (lineup, gate) = (self.current(), plugin.gate());
        lineup.plugin(&plugin.name).ok_or_else(|| Error::denied("A plugin that is not switched on has no catalog."))?;
        let ([tools, prompts], prefix) = (lineup.taken_names(&self.catalog, &plugin.name), &gate.grants().prefix);
        let mut entry = tools::conform_entry(entry)?;
        entry.tools.retain(|tool| !tools.contains(&format!("{prefix}{}", tool.name)));
        entry.prompts.retain(|prompt| !prompts.contains(&format!("{prefix}{}", prompt.name)));
        self.catalog.put(&plugin.name, key, entry).map(|changed| self.announce(changed))
    }

    pub fn withdraw(&self, plugin: &Plugin, key: &str) -> Result<()> {
        self.catalog.remove(&plugin.name, key).map(|changed| self.announce(changed))
    }

    fn announce(&self, changed: bool) {
        self.changes.send_if_modified(|()| changed);
    }
}
