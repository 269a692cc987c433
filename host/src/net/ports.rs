//! The loopback ports that no grant opens.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

/// What listens on a port that is kept from plugins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listener {
    /// A browser's debugging port, or a proxy of the host's.
    Internal,
    /// Backlot's own HTTP server.
    Backlot,
}

static PORTS: Mutex<BTreeMap<u16, Listener>> = Mutex::new(BTreeMap::new());

static SURVEY: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Has `survey` reserve the ports that other processes have opened, before each connection to this machine.
pub fn survey_ports_with(survey: impl Fn() + Send + Sync + 'static) {
    let _ = SURVEY.set(Box::new(survey));
}

pub(super) fn survey() {
    SURVEY.get().inspect(|survey| survey());
}

/// Keeps every plugin from this loopback port.
pub fn reserve_port(port: u16) {
    PORTS.lock().unwrap().insert(port, Listener::Internal);
}

/// Keeps every plugin from all of this loopback port but its own routes.
pub fn set_own_port(port: u16) {
    PORTS.lock().unwrap().insert(port, Listener::Backlot);
}

pub(super) fn listener(port: u16) -> Option<Listener> {
    PORTS.lock().unwrap().get(&port).copied()
}
