//! Having the browser pause requests, and the ways on from a pause.

use backlot_shapes::Result;
use serde_json::{Value, json};

use crate::cdp::Session;

/// The types of request that may be a write.
pub const WRITING_TYPES: [&str; 5] = ["Document", "XHR", "Fetch", "Ping", "Other"];

/// A worker of one of a family's pages.
#[derive(Clone)]
pub struct Worker {
    pub session: Session,
    pub url: String,
    /// A service worker or a shared one. Any other's requests are paused in its frame's session.
    pub stands_alone: bool,
}

impl Worker {
    /// Has it report what it sends.
    pub(super) fn equip(&self) {
        if self.stands_alone {
            drop(pause(&self.session, &WRITING_TYPES));
        }
        let no_bodies = json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 });
        self.session.tell("Network.enable", no_bodies);
    }
}

pub fn pause(session: &Session, types: &[&str]) -> impl Future<Output = Result<Value>> + use<> {
    let patterns: Vec<_> = types.iter().map(|kind| json!({ "resourceType": kind })).collect();
    session.call("Fetch.enable", json!({ "patterns": patterns }))
}

pub fn proceed(session: &Session, request: &str) {
    session.tell("Fetch.continueRequest", json!({ "requestId": request }));
}

/// Lets a write go, and has its answer paused too.
pub fn send(session: &Session, request: &str) -> impl Future<Output = Result<Value>> + use<> {
    session.call("Fetch.continueRequest", json!({ "requestId": request, "interceptResponse": true }))
}

/// An aborted navigation leaves the page as it was.
pub fn abort(session: &Session, request: &str) {
    session.tell("Fetch.failRequest", json!({ "requestId": request, "errorReason": "Aborted" }));
}
