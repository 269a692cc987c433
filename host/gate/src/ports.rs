//! The loopback ports that no grant opens.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use backlot_base::Config;
use backlot_policy::address;
use backlot_store::ProfileFolder;
use serde::Deserialize;
use url::Url;

/// What listens on a port that is kept from plugins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listener {
    /// A browser's debugging port, or a proxy of the host's.
    Internal,
    /// Backlot's own HTTP server.
    Backlot,
}

/// The part of a keeper's record that says where its browser listens.
#[derive(Deserialize)]
struct RunningBrowser {
    endpoint: Url,
}

/// The ports of this host, and those of the browsers of its home.
pub struct Ports {
    profiles: PathBuf,
    attached: Option<Url>,
    listeners: Mutex<BTreeMap<u16, Listener>>,
}

impl Ports {
    pub(super) fn new(config: &Config) -> Self {
        let attached = config.browser_endpoint.as_ref().and_then(|endpoint| endpoint.trim().parse().ok());
        Self { profiles: config.profiles_folder(), attached, listeners: Mutex::default() }
    }

    /// Keeps every plugin from this loopback port.
    pub(super) fn reserve(&self, port: u16) {
        self.listeners.lock().unwrap().insert(port, Listener::Internal);
    }

    /// Keeps every plugin from a browser's debugging port, if that is on this machine.
    pub fn reserve_browser(&self, endpoint: &Url) {
        if let Some(port) = endpoint.port_or_known_default().filter(|_| address::is_local_url(endpoint)) {
            self.reserve(port);
        }
    }

    /// Reserves the ports of the browsers that any host of the home has started, and of one that is to be attached.
    pub fn reserve_browsers(&self) {
        let started = ProfileFolder::all(&self.profiles).filter_map(|profile| profile.running::<RunningBrowser>());
        let endpoints = started.map(|browser| browser.endpoint).chain(self.attached.clone());
        endpoints.for_each(|endpoint| self.reserve_browser(&endpoint));
    }

    /// Keeps every plugin from all of this loopback port but its own routes.
    pub fn set_own(&self, port: u16) {
        self.listeners.lock().unwrap().insert(port, Listener::Backlot);
    }

    pub(super) fn listener(&self, port: u16) -> Option<Listener> {
        self.listeners.lock().unwrap().get(&port).copied()
    }
}
