//! Tells our tabs from everyone else's, and hands each event to the tab that it is about.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use backlot_shapes::{OrError, Result};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::cdp::{self, Event, Fields, Listener, Session};
use crate::events;
use crate::family::Family;
use crate::plugin_tab::PluginTab;
use crate::process::ledger::Ledger;
use crate::process::seal;
use crate::tab::Tab;
use crate::workers::{Workers, may_have_started};
use crate::writes::{abort, proceed};

/// A tab that we have made and are about to attach to.
struct Expected {
    family: Arc<Family>,
    adopted: oneshot::Sender<Arc<Tab>>,
}

/// Hears one connection.
pub struct Router {
    ledger: Arc<Ledger>,
    /// By session: a tab's own, and one for each of its frames that runs in another process.
    tabs: Mutex<HashMap<String, PluginTab>>,
    expected: Mutex<HashMap<String, Expected>>,
    workers: Workers,
}

impl Router {
    pub fn new(ledger: Arc<Ledger>) -> Self {
        Self { ledger, tabs: Mutex::default(), expected: Mutex::default(), workers: Workers::default() }
    }

    /// Opens the first tab of a family in this connection's browser.
    pub async fn create_tab(&self, family: &Arc<Family>) -> Result<Arc<Tab>> {
        let chrome = &family.chrome;
        chrome.close_orphans();
        let spare = match family.context {
            None => chrome.take_spare().await,
            Some(_) => None,
        };
        match spare {
            // It may have been closed, or have crashed, while it waited.
            Some(target) => self.adopt(&target, family).await.map_err(|_| cdp::ended()),
            None => {
                self.adopt(&chrome.create_target(family.context.as_deref(), family.viewport()).await?, family).await
            }
        }
    }

    async fn adopt(&self, target: &str, family: &Arc<Family>) -> Result<Arc<Tab>> {
        let adopted = self.expect(target, family.clone());
        family.chrome.root.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true })).await?;
        let tab = adopted.await.or_failed("The new tab was closed at once")?;
        // The page answers in order, so this waits for its set-up. A navigation that overtook that would go unseen.
        tab.patiently(tab.session.call("Page.getFrameTree", json!({}))).await?;
        Ok(tab)
    }

    fn expect(&self, target: &str, family: Arc<Family>) -> oneshot::Receiver<Arc<Tab>> {
        let (adopted, receiver) = oneshot::channel();
        let mut expected = self.expected.lock().unwrap();
        expected.retain(|_, earlier| !earlier.adopted.is_closed());
        expected.insert(target.into(), Expected { family, adopted });
        receiver
    }

    fn find(&self, test: impl Fn(&Family, &Tab) -> bool) -> Option<PluginTab> {
        self.tabs.lock().unwrap().values().find(|it| test(&it.family, &it.tab)).cloned()
    }

    fn route(&self, session: &Session, family: &Arc<Family>, tab: &Arc<Tab>) {
        self.tabs.lock().unwrap().insert(session.id().into(), PluginTab { family: family.clone(), tab: tab.clone() });
        self.note_tabs();
        family.equip(tab, session);
    }

    fn note_tabs(&self) {
        let targets = self.tabs.lock().unwrap().values().map(|it| it.tab.target.clone()).collect();
        self.ledger.set_targets(targets);
    }

    /// A link that is opened with a modifier key has no opener. It is known by having been asked for just now.
    fn opener_of(&self, target: &Value) -> Option<PluginTab> {
        let context = target["browserContextId"].as_str();
        match target["openerId"].as_str() {
            Some(opener) => self.find(|_, tab| tab.target == opener),
            // That is how a host's own tabs begin.
            None if target.text("url") == "about:blank" => None,
            None => self.find(|family, tab| {
                tab.state().expects_unrelated_tab() && family.context.as_deref().is_none_or(|own| Some(own) == context)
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
            self.route(&session, &family, &tab);
            if adopted.send(tab).is_err() {
                family.close();
            }
        } else if let Some(PluginTab { family, tab: opener }) = self.opener_of(target).filter(|_| is_new) {
            let tab = family.add_tab(id, session.clone(), Some(&opener));
            self.route(&session, &family, &tab);
            family.opened(&opener, &tab);
        } else {
            session.tell("Runtime.runIfWaitingForDebugger", json!({}));
            if !self.ledger.blank_documents.lock().unwrap().contains_key(id) {
                root.tell("Target.detachFromTarget", json!({ "sessionId": session.id() }));
            }
        }
    }

    /// Takes in a request that a sealed browser paused at its root. A write that gets this far has passed no tab's
    /// session, and may be of any page of its origin.
    fn sealed_request_paused(&self, root: &Session, params: &Value) {
        let (id, request) = (params.text("requestId"), &params["request"]);
        let Some(method) = seal::writing_method(request) else { return proceed(root, id) };
        abort(root, id);
        let origin = request["headers"].text("Origin");
        let sender = self.find(|_, tab| tab.state().frame(params.text("frameId")).is_some());
        let sender = sender.or_else(|| self.find(|_, tab| tab.state().frames.iter().any(|it| it.origin == origin)));
        sender.inspect(|it| drop(it.family.note_denied_write(method, request.text("url"))));
    }

    fn is_blank_document(&self, session: Option<&String>) -> bool {
        self.ledger.blank_documents.lock().unwrap().values().any(|known| Some(known) == session)
    }

    fn shared_worker_attached(&self, root: &Session, params: &Value) {
        let (session, target) = (root.child(params.text("sessionId")), &params["targetInfo"]);
        let context = Some(target.text("browserContextId"));
        let context = context.filter(|_| self.find(|family, _| family.context.as_deref() == context).is_some());
        let is_owner = |family: &Family, tab: &Tab| {
            family.context.as_deref() == context && family.writes.is_on() && may_have_started(tab, target)
        };
        match self.find(is_owner) {
            Some(owner) => self.workers.attach(owner, session, target),
            None => {
                // Unlike a tab, it would stay paused if we left before it had heard.
                let (root, running) = (root.clone(), session.call("Runtime.runIfWaitingForDebugger", json!({})));
                tokio::spawn(async move {
                    let _ = running.await;
                    root.tell("Target.detachFromTarget", json!({ "sessionId": session.id() }));
                });
            }
        }
    }

    fn detached(&self, session: &str) {
        self.workers.detached(session);
        let Some(PluginTab { family, tab }) = self.tabs.lock().unwrap().remove(session) else { return };
        if tab.session.id() == session {
            self.tabs.lock().unwrap().retain(|_, other| !Arc::ptr_eq(&other.tab, &tab));
            self.note_tabs();
            family.mark_closed(&tab, "The tab was closed. Open a new one.");
            self.workers.leave(&tab);
        } else {
            tab.update(|state| state.forget_session(session));
        }
        family.writes.session_ended(session);
    }
}

impl Listener for Router {
    fn event(&self, root: &Session, Event { method, session, params }: Event) {
        let tab = session.as_ref().and_then(|session| self.tabs.lock().unwrap().get(session).cloned());
        match (method.as_str(), tab) {
            ("Target.attachedToTarget", None) if params["targetInfo"].text("type") == "shared_worker" => {
                self.shared_worker_attached(root, &params)
            }
            ("Target.attachedToTarget", None) => self.tab_attached(root, &params),
            ("Target.attachedToTarget", Some(it)) if params["targetInfo"].text("type") != "iframe" => {
                self.workers.attach(it, root.child(params.text("sessionId")), &params["targetInfo"])
            }
            ("Target.attachedToTarget", Some(it)) => {
                self.route(&root.child(params.text("sessionId")), &it.family, &it.tab)
            }
            ("Target.detachedFromTarget", _) => self.detached(params.text("sessionId")),
            ("Browser.downloadWillBegin", _) => {
                if let Some(it) = self.find(|_, tab| tab.state().frame(params.text("frameId")).is_some()) {
                    events::download_began(&it.family, &it.tab, &params);
                }
            }
            ("Browser.downloadProgress", _) => {
                if let Some(it) = self.find(|family, _| family.downloads.has(params.text("guid"))) {
                    it.family.downloads.progressed(&params);
                }
            }
            ("Fetch.requestPaused", None) if session.is_none() => self.sealed_request_paused(root, &params),
            ("Fetch.requestPaused", None) if self.is_blank_document(session.as_ref()) => {
                let html = json!([{ "name": "content-type", "value": "text/html" }]);
                let answer = json!({ "requestId": params["requestId"], "responseCode": 200, "responseHeaders": html, "body": "" });
                root.child(&session.unwrap_or_default()).tell("Fetch.fulfillRequest", answer);
            }
            (_, Some(it)) => {
                events::handle(&it.family, &it.tab, &root.child(&session.unwrap_or_default()), &method, params)
            }
            (_, None) => {
                let session = session.unwrap_or_default();
                if let Some(it) = self.workers.owner(&session) {
                    events::workers::handle(&it.family, &it.tab, &root.child(&session), &method, &params);
                }
            }
        }
    }

    fn disconnected(&self) {
        self.expected.lock().unwrap().clear();
        self.workers.clear();
        let tabs = std::mem::take(&mut *self.tabs.lock().unwrap());
        for PluginTab { family, tab } in tabs.into_values() {
            family.mark_closed(&tab, &cdp::ended().message);
        }
    }
}
