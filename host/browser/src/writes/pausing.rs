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
            drop(self.session.call("Fetch.enable", json!({ "patterns": patterns(&WRITING_TYPES) })));
        }
        let no_bodies = json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 });
        self.session.tell("Network.enable", no_bodies);
    }
}

fn patterns(types: &[&str]) -> Vec<Value> {
    types.iter().map(|kind| json!({ "resourceType": kind })).collect()
}

/// Has a frame's session pause these requests and their challenges for a login, and the answers that are documents.
pub fn pause(session: &Session, types: &[&str]) -> impl Future<Output = Result<Value>> + use<> {
    let patterns = [patterns(types), vec![json!({ "resourceType": "Document", "requestStage": "Response" })]].concat();
    session.call("Fetch.enable", json!({ "patterns": patterns, "handleAuthRequests": true }))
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
