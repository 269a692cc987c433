//! The sessions of workers, and which tab each one serves.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use url::Url;

use crate::cdp::{Fields, Session};
use crate::plugin_tab::PluginTab;
use crate::tab::Tab;
use crate::writes::Worker;

struct Attached {
    target: String,
    owner: PluginTab,
    /// The browser attached it to no tab, so its session does not end with one.
    is_shared: bool,
}

/// By session.
#[derive(Default)]
pub struct Workers(Mutex<HashMap<String, Attached>>);

impl Workers {
    pub fn owner(&self, session: &str) -> Option<PluginTab> {
        self.0.lock().unwrap().get(session).map(|worker| worker.owner.clone())
    }

    /// Readies a worker's session, and then lets it run. `target` is its `TargetInfo`.
    pub fn attach(&self, owner: PluginTab, session: Session, target: &Value) {
        let (id, kind) = (target.text("targetId"), target.text("type"));
        let mut workers = self.0.lock().unwrap();
        // Nothing says for which of its pages a service worker sends a request, so two families do without it.
        let is_rival = |other: &&Attached| other.target == id && !Arc::ptr_eq(&other.owner.family, &owner.family);
        for rival in workers.values().filter(is_rival) {
            [&rival.owner, &owner].iter().for_each(|it| it.family.bypass_service_workers());
        }
        let stands_alone = matches!(kind, "service_worker" | "shared_worker");
        owner.family.writes.add_worker(Worker {
            session: session.clone(),
            url: target.text("url").into(),
            stands_alone,
        });
        session.tell("Runtime.runIfWaitingForDebugger", json!({}));
        workers.insert(session.id().into(), Attached { target: id.into(), owner, is_shared: kind == "shared_worker" });
    }

    pub fn detached(&self, session: &str) {
        let worker = self.0.lock().unwrap().remove(session);
        worker.inspect(|worker| worker.owner.family.writes.session_ended(session));
    }

    /// Lets go of the workers of a tab that is gone.
    pub fn leave(&self, tab: &Tab) {
        let gone: Vec<_> = self.0.lock().unwrap().extract_if(|_, worker| worker.owner.tab.id == tab.id).collect();
        for (session, Attached { owner, is_shared, .. }) in gone {
            owner.family.writes.session_ended(&session);
            if is_shared {
                owner.family.chrome.root.tell("Target.detachFromTarget", json!({ "sessionId": session }));
            }
        }
    }

    pub fn clear(&self) {
        self.0.lock().unwrap().clear();
    }
}

/// Whether a tab has a frame of a shared worker's origin. The browser does not say which page started one.
pub fn may_have_started(tab: &Tab, target: &Value) -> bool {
    let origin = Url::parse(target.text("url")).map(|url| url.origin().ascii_serialization());
    origin.is_ok_and(|origin| tab.state().frames.iter().any(|frame| frame.origin == origin))
}
