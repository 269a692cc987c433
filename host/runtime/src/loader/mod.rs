//! Finds the plugins, and keeps the registry in step with the policy and the plugins folder.

pub mod drop_ins;
mod watcher;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, OnceCell};

use self::watcher::Changes;
use crate::bundle::{Bundle, Bundled};
use crate::plugin::{Binary, Plugin, Source};
use crate::registry::{Found, Lineup, Skipped};
use crate::sandbox::Services;
use crate::tools;

/// How long a server's first answers wait for new files to be compiled. Some clients give up on it after ten seconds.
const START_PATIENCE: Duration = Duration::from_secs(8);

pub struct Loader {
    services: Arc<Services>,
    pub bundle: Bundle,
    loaded: OnceCell<()>,
    scanning: Arc<tokio::sync::Mutex<()>>,
    hurried: Notify,
}

impl Loader {
    pub fn new(services: Arc<Services>, bundle: Bundle) -> Self {
        Self { services, bundle, loaded: OnceCell::new(), scanning: Default::default(), hurried: Notify::new() }
    }

    /// The plugins under the policy as it is on disk now. The first call waits for the plugins folder to be read.
    pub async fn lineup(&self) -> Arc<Lineup> {
        let registry = &self.services.registry;
        let load = || async {
            tokio::select! {
                () = self.scan() => {}
                () = self.hurried.notified() => tracing::info!("A new plugin is still being compiled, and joins when that is done."),
            }
            registry.open(self.bundle.0.iter().map(|bundled| self.load_bundled(bundled)).collect());
        };
        self.loaded.get_or_init(load).await;
        registry.reload_policy_if_touched();
        registry.current()
    }

    fn load_bundled(&self, bundled: &Bundled) -> Found {
        let binary = Binary::new(bundled.sha256.into(), Source::Bundled(bundled.code));
        let descriptor = tools::conform(bundled.descriptor()).map_err(|error| Skipped::new(bundled.name, error))?;
        Ok(Plugin::new(&self.services.keeper, bundled.name, binary, descriptor))
    }

    /// Once it has begun, it goes on if nobody waits.
    async fn scan(&self) {
        let (only_scan, services) = (self.scanning.clone().lock_owned().await, self.services.clone());
        let scan = tokio::spawn(async move {
            drop_ins::scan(&services).await;
            drop(only_scan);
        });
        scan.await.expect("a scan does not panic");
    }

    /// Has the first lineup wait no longer than this from now. Plugins that are read after that join it then.
    pub fn wait_at_most(self: &Arc<Self>, patience: Duration) {
        let loader = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(patience).await;
            loader.hurried.notify_one();
        });
    }

    pub async fn until_scanned(&self) {
        drop(self.scanning.lock().await);
    }

    /// Applies changes to the policy, the plugins folder and the catalog as they happen. It never ends.
    pub async fn follow_home(self: Arc<Self>) {
        self.wait_at_most(START_PATIENCE);
        let registry = &self.services.registry;
        let changes = Changes::watch(&self.services.config, registry.catalog.folder()).await;
        self.lineup().await;
        let policy = async {
            loop {
                changes.to_policy().await;
                registry.reload_policy();
                // A file that was left unread for want of a signature may now be trusted.
                changes.touch_plugins();
            }
        };
        let plugins = async {
            loop {
                changes.to_plugins().await;
                self.scan().await;
            }
        };
        let catalog = async {
            loop {
                changes.to_catalog().await;
                registry.refresh_catalog(changes.are_reported());
            }
        };
        tokio::join!(policy, plugins, catalog);
    }
}
