//! Hears of changes to the policy, the plugins folder and the catalog.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use backlot_base::Config;
use backlot_store::blocking;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

/// A copy or a save is a burst of events. They are taken together once there has been none for this long.
const QUIET: Duration = Duration::from_millis(60);
/// Where the system cannot report changes, as when it has run out of watches.
const LOOK_EVERY: Duration = Duration::from_millis(700);

#[derive(Default)]
struct Touched {
    policy: Notify,
    plugins: Notify,
    catalog: Notify,
}

/// Each wait ends when there may have been a change since the last.
pub struct Changes {
    touched: Arc<Touched>,
    watcher: Option<RecommendedWatcher>,
}

impl Changes {
    pub async fn watch(config: &Config, catalog: &Path) -> Self {
        let touched = Arc::new(Touched::default());
        let (config, catalog, told) = (config.clone(), catalog.to_owned(), touched.clone());
        let watcher = blocking(move || start(&config, &catalog, told)).await;
        // What arrived between the first scan and the start of the watch has caused no event.
        touched.plugins.notify_one();
        Self { touched, watcher: watcher.inspect_err(|error| tracing::debug!("Polling the home: {error:#}")).ok() }
    }

    /// Whether the system reports changes, so that the end of a wait means that there was one.
    pub fn are_reported(&self) -> bool {
        self.watcher.is_some()
    }

    pub async fn to_policy(&self) {
        self.settled(&self.touched.policy).await;
    }

    pub async fn to_plugins(&self) {
        self.settled(&self.touched.plugins).await;
    }

    /// Ends the next wait for the plugins, as a change to them would.
    pub fn touch_plugins(&self) {
        self.touched.plugins.notify_one();
    }

    pub async fn to_catalog(&self) {
        self.settled(&self.touched.catalog).await;
    }

    async fn settled(&self, touched: &Notify) {
        match self.are_reported() {
            true => touched.notified().await,
            false => tokio::time::sleep(LOOK_EVERY).await,
        }
        while tokio::time::timeout(QUIET, touched.notified()).await.is_ok() {}
    }
}

fn start(config: &Config, catalog: &Path, touched: Arc<Touched>) -> anyhow::Result<RecommendedWatcher> {
    // Some systems report real paths, whatever links the watched ones go through.
    let make = |path: &Path| std::fs::create_dir_all(path).and_then(|()| path.canonicalize());
    let (home, plugins) = (make(&config.home)?, make(&config.plugins_folder())?);
    let folders = [plugins, make(catalog)?, home];
    let [plugins, catalog, home] = folders.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        for path in event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths) {
            if path.starts_with(&plugins) {
                touched.plugins.notify_one();
            } else if path.starts_with(&catalog) {
                touched.catalog.notify_one();
            } else if path == home.join("policy.toml") {
                touched.policy.notify_one();
            }
        }
    })?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    Ok(watcher)
}
