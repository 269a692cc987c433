//! Tells our tabs from everyone else's, and hands each event to the tab that it is about.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::cdp::{self, Event, Fields, Listener, Session};
use super::family::Family;
use super::profile::Share;
use super::tab::Tab;

/// A tab that we have made and are about to attach to.
struct Expected {
    family: Arc<Family>,
    adopted: oneshot::Sender<Arc<Tab>>,
}

#[derive(Default)]
pub struct Router {
    /// Our hold on a launched browser.
    pub share: Mutex<Option<Share>>,
    /// By session: a tab's own, and one for each of its frames that runs in another process.
    tabs: Mutex<HashMap<String, Arc<Tab>>>,
    expected: Mutex<HashMap<String, Expected>>,
    /// The target of a blank tab that no family has yet.
    spare: Mutex<Option<String>>,
}

impl Router {
    pub fn expect(&self, target: &str, family: Arc<Family>) -> oneshot::Receiver<Arc<Tab>> {
        let (adopted, receiver) = oneshot::channel();
        let mut expected = self.expected.lock().unwrap();
        expected.retain(|_, earlier| !earlier.adopted.is_closed());
        expected.insert(target.into(), Expected { family, adopted });
        receiver
    }

    pub fn wants_spare(&self) -> bool {
        self.share.lock().unwrap().is_some() && self.spare.lock().unwrap().is_none()
    }

    pub fn swap_spare(&self, target: Option<String>) -> Option<String> {
        let before = std::mem::replace(&mut *self.spare.lock().unwrap(), target);
        self.note_tabs();
        before
    }

    fn find(&self, test: impl Fn(&Tab) -> bool) -> Option<Arc<Tab>> {
        self.tabs.lock().unwrap().values().find(|tab| test(tab)).cloned()
    }

    fn route(&self, session: &Session, tab: &Arc<Tab>) {
        self.tabs.lock().unwrap().insert(session.id().into(), tab.clone());
        self.note_tabs();
        tab.equip(session);
    }

    fn note_tabs(&self) {
        if let Some(share) = &*self.share.lock().unwrap() {
            let (tabs, spare) = (self.tabs.lock().unwrap(), self.spare.lock().unwrap());
            let targets: Vec<_> = tabs.values().map(|tab| tab.target.as_str()).chain(spare.as_deref()).collect();
            let _ = share.note_tabs(&targets);
        }
    }

    /// A link that is opened with a modifier key has no opener. It is known by having been asked for just now.
    fn opener_of(&self, target: &Value) -> Option<Arc<Tab>> {
        let context = target["browserContextId"].as_str();
        match target["openerId"].as_str() {
            Some(opener) => self.find(|tab| tab.target == opener),
            // That is how a host's own tabs begin.
            None if target.text("url") == "about:blank" => None,
            None => self.find(|tab| {
                tab.state().expects_unrelated_tab()
                    && tab.family.context.as_deref().is_none_or(|own| Some(own) == context)
            }),
        }
    }

    fn tab_attached(&self, root: &Session, params: &Value) {
        let (session, target) = (root.child(params.text("sessionId")), &params["targetInfo"]);
        let id = target.text("targetId");
        let expected = self.expected.lock().unwrap().remove(id);
        let is_new = params["waitingForDebugger"] == true && target.text("subtype").is_empty();
        if let Some(Expected { family, adopted }) = expected {
            let tab = family.add_tab(id, session.clone(), None);
            self.route(&session, &tab);
            if adopted.send(tab).is_err() {
                family.close();
            }
        } else if let Some(opener) = self.opener_of(target).filter(|_| is_new) {
            let tab = opener.family.add_tab(id, session.clone(), Some(&opener));
            self.route(&session, &tab);
            opener.opened(&tab);
        } else {
            session.tell("Runtime.runIfWaitingForDebugger", json!({}));
            root.tell("Target.detachFromTarget", json!({ "sessionId": session.id() }));
        }
    }

    fn detached(&self, session: &str) {
        let Some(tab) = self.tabs.lock().unwrap().remove(session) else { return };
        if tab.session.id() == session {
            self.tabs.lock().unwrap().retain(|_, other| !Arc::ptr_eq(other, &tab));
            self.note_tabs();
            tab.mark_closed("The tab was closed. Open a new one.");
        } else {
            tab.update(|state| state.forget_session(session));
        }
    }
}

impl Listener for Router {
    fn event(&self, root: &Session, Event { method, session, params }: Event) {
        let tab = session.as_ref().and_then(|session| self.tabs.lock().unwrap().get(session).cloned());
        match (method.as_str(), tab) {
            ("Target.attachedToTarget", None) => self.tab_attached(root, &params),
            ("Target.attachedToTarget", Some(_)) if params["targetInfo"].text("type") != "iframe" => {
                root.child(params.text("sessionId")).tell("Runtime.runIfWaitingForDebugger", json!({}));
            }
            ("Target.attachedToTarget", Some(tab)) => self.route(&root.child(params.text("sessionId")), &tab),
            ("Target.detachedFromTarget", _) => self.detached(params.text("sessionId")),
            ("Browser.downloadWillBegin", _) => {
                if let Some(tab) = self.find(|tab| tab.state().frame(params.text("frameId")).is_some()) {
                    tab.download_began(&params);
                }
            }
            ("Browser.downloadProgress", _) => {
                if let Some(tab) = self.find(|tab| tab.family.downloads.has(params.text("guid"))) {
                    tab.family.download_progressed(&params);
                }
            }
            (_, Some(tab)) => tab.handle(&root.child(&session.unwrap_or_default()), &method, params),
            (_, None) => {}
        }
    }

    fn disconnected(&self) {
        self.expected.lock().unwrap().clear();
        let tabs = std::mem::take(&mut *self.tabs.lock().unwrap());
        for tab in tabs.into_values() {
            tab.mark_closed(&cdp::ended().message);
        }
    }
}
