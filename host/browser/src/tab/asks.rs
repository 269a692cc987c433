//! The calls that `asks.js` holds back in a tab's pages.

use backlot_policy::Permission;
use backlot_shapes::Result;
use backlot_shapes::browser::Dialog;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::cdp::Session;
use crate::cdp::world::Context;

pub const BINDING: &str = "backlotAsks";
const SCRIPT: &str = include_str!("../../page/bundles/asks.js");
/// A page that asks without end gets no more of the host's work than this at once.
const MOST_AT_ONCE: usize = 8;

/// A permission, by the browser's name for it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wanted {
    Geolocation,
    Notifications,
    ClipboardRead,
}

impl From<Wanted> for Permission {
    fn from(wanted: Wanted) -> Self {
        match wanted {
            Wanted::Geolocation => Self::Location,
            Wanted::Notifications => Self::Notifications,
            Wanted::ClipboardRead => Self::Clipboard,
        }
    }
}

#[derive(Clone)]
pub struct PermissionRequest {
    pub wanted: Wanted,
    /// The world that waits for the answer.
    pub page: Context,
}

impl PermissionRequest {
    /// Plugins may store these words to know a request again, so they must not change.
    pub fn dialog(&self) -> Dialog {
        let message = match self.wanted {
            Wanted::Geolocation => "The page asks to know your location.",
            Wanted::Notifications => "The page asks to show notifications.",
            Wanted::ClipboardRead => "The page asks to read the clipboard.",
        };
        Dialog { kind: Dialog::PERMISSION.into(), message: message.into(), ..Dialog::default() }
    }
}

#[derive(Default)]
pub struct Asks {
    /// Unanswered, oldest first.
    pub requests: Vec<PermissionRequest>,
    /// For each that the host is dealing with, until when that is waited for.
    under_way: Vec<Instant>,
}

impl Asks {
    pub fn has_room(&self) -> bool {
        self.under_way.len() + self.requests.len() < MOST_AT_ONCE
    }

    pub fn begin(&mut self, until: Instant) {
        self.under_way.push(until);
    }

    pub fn end(&mut self) {
        self.under_way.pop();
    }

    pub fn busy_until(&self) -> Option<Instant> {
        self.under_way.last().copied()
    }

    pub fn add(&mut self, request: PermissionRequest) {
        self.requests.retain(|it| it.wanted != request.wanted || it.page.unique != request.page.unique);
        self.requests.push(request);
    }
}

/// Has a session run `asks.js` in every document that it gets, and in those that it has unless it `is_blank`.
pub fn install(session: &Session, is_blank: bool) {
    session.tell("Runtime.addBinding", json!({ "name": BINDING }));
    session.tell("Page.addScriptToEvaluateOnNewDocument", json!({ "source": SCRIPT, "runImmediately": !is_blank }));
}

/// Calls one of the `controls` of `asks.js`.
pub fn call_page(page: &Context, method: &str, argument: Value) -> impl Future<Output = Result<Value>> + use<> {
    let call = "(method, argument) => globalThis[Symbol.for('backlot.asks')][method](argument)";
    page.call(call, json!([{ "value": method }, { "value": argument }]), true)
}
