//! A worker's requests.

use serde_json::{Value, json};
use url::Url;

use super::network;
use crate::cdp::Session;
use crate::family::Family;
use crate::tab::Tab;
use crate::writes::Source;

/// Takes in an event from the session of a worker that serves a tab.
pub fn handle(family: &Family, tab: &Tab, session: &Session, method: &str, params: &Value) {
    match method.split_once('.').unwrap_or_default() {
        ("Fetch", "requestPaused") => {
            let url = family.writes.worker(session).and_then(|worker| Url::parse(&worker.url).ok());
            let is_readable = url.is_some_and(|url| tab.gate().browser().is_ok_and(|grant| grant.visit.allows(&url)));
            network::resource_paused(family, &Source { tab, session, is_readable }, params);
        }
        ("Network", event) => family.writes.network_event(event, params),
        // A worker that has stopped keeps its session, and waits for us when it starts again.
        ("Inspector", "targetReloadedAfterCrash") => session.tell("Runtime.runIfWaitingForDebugger", json!({})),
        _ => {}
    }
}
