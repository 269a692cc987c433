//! Applies changes to the policy, the plugins folder and the catalog as they happen.

use std::sync::Arc;
use std::time::Duration;

use backlot_store::blocking;
use notify::{RecursiveMode, Watcher};
use tokio::sync::Notify;

use crate::host::Host;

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

/// Follows the home for as long as the process lasts.
pub fn watch(host: &Arc<Host>) {
    let host = host.clone();
    tokio::spawn(async move {
        let (registry, touched) = (&host.registry, Arc::new(Touched::default()));
        let watching = (host.clone(), touched.clone());
        let watcher = blocking(move || start(&watching.0, watching.1)).await;
        let fallback = watcher
            .as_ref()
            .inspect_err(|error| tracing::debug!("Polling the home: {error:#}"))
            .err()
            .map(|_| LOOK_EVERY);
        registry.lineup(&host).await;
        let policy = async {
            loop {
                settled(&touched.policy, fallback).await;
                registry.policy.lock().unwrap().reload();
                registry.assemble(&host);
            }
        };
        let plugins = async {
            // What arrived between the first scan and the start of the watch has caused no event.
            touched.plugins.notify_one();
            loop {
                settled(&touched.plugins, fallback).await;
                registry.scan(&host).await;
            }
        };
        let catalog = async {
            loop {
                settled(&touched.catalog, fallback).await;
                // An event counts even if a listing has read the change first, since other clients have not heard.
                registry.announce(registry.catalog.refresh() || fallback.is_none());
            }
        };
        tokio::join!(policy, plugins, catalog)
    });
}

async fn settled(touched: &Notify, fallback: Option<Duration>) {
    match fallback {
        Some(period) => tokio::time::sleep(period).await,
        None => touched.notified().await,
    }
    while tokio::time::timeout(QUIET, touched.notified()).await.is_ok() {}
}

fn start(host: &Host, touched: Arc<Touched>) -> anyhow::Result<impl Watcher + Send + use<>> {
    // Some systems report real paths, whatever links the watched ones go through.
    let make = |path: &std::path::Path| std::fs::create_dir_all(path).and_then(|()| path.canonicalize());
    let (home, plugins) = (make(&host.config.home)?, make(&host.config.plugins_folder())?);
    let folders = [plugins, make(host.registry.catalog.folder())?, home];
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
