//! Finds the plugins, and keeps the registry in step with the policy and the plugins folder.

pub mod drop_ins;
mod watcher;

use std::sync::Arc;

use tokio::sync::OnceCell;

use self::watcher::Changes;
use crate::bundle::{Bundle, Bundled};
use crate::plugin::{Binary, Plugin, Source};
use crate::registry::{Found, Lineup, Skipped};
use crate::sandbox::Services;
use crate::tools;

pub struct Loader {
    services: Arc<Services>,
    pub bundle: Bundle,
    loaded: OnceCell<()>,
    scanning: tokio::sync::Mutex<()>,
}

impl Loader {
    pub fn new(services: Arc<Services>, bundle: Bundle) -> Self {
        Self { services, bundle, loaded: OnceCell::new(), scanning: Default::default() }
    }

    /// The plugins under the policy as it is on disk now. The first call waits until all are read.
    pub async fn lineup(&self) -> Arc<Lineup> {
        let registry = &self.services.registry;
        let load = || async {
            self.scan().await;
            registry.open(self.bundle.0.iter().map(|bundled| self.load_bundled(bundled)).collect());
        };
        self.loaded.get_or_init(load).await;
        registry.reload_policy_if_touched();
        registry.current()
    }

    fn load_bundled(&self, bundled: &Bundled) -> Found {
        let binary = Binary::new(bundled.sha256.into(), Source::Bundled(bundled.component));
        let descriptor = tools::conform(bundled.descriptor()).map_err(|error| Skipped::new(bundled.name, error))?;
        Ok(Plugin::new(&self.services.keeper, bundled.name, binary, descriptor))
    }

    async fn scan(&self) {
        let _only_scan = self.scanning.lock().await;
        drop_ins::scan(&self.services).await;
    }

    /// Applies changes to the policy, the plugins folder and the catalog as they happen. It never returns.
    pub async fn follow_home(&self) {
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
