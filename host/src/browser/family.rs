//! A tab that a plugin opened and the tabs that came from it, with what they share.

use std::sync::{Arc, Mutex};

use backlot_gate::Gate;
use backlot_gate::proxy::Proxy;
use backlot_shapes::browser::{Open, Size};
use serde_json::json;
use tempfile::TempDir;

use super::TAB_LIMIT;
use super::cdp::Session;
use super::chrome::Chrome;
use super::downloads::Downloads;
use super::recorder::Recording;
use super::script::Scripts;
use super::secrets::Secrets;
use super::tab::Tab;

const HEADLESS_VIEWPORT: Size = Size { width: 1280, height: 800 };

pub struct Family {
    pub plugin: String,
    /// The invocation that it ends with.
    pub invocation: Option<u64>,
    pub label: String,
    pub chrome: Arc<Chrome>,
    /// Its throw-away context. Without one it is in the profile.
    pub context: Option<String>,
    pub secrets: Secrets,
    pub downloads: Downloads,
    pub scripts: Scripts,
    pub recording: Mutex<Option<Arc<Recording>>>,
    /// Copies of the files given to its pages, which read them only when they send them.
    pub uploads: Mutex<Vec<TempDir>>,
    /// Held while secrets are masked for a picture, which another picture would undo.
    pub posing: tokio::sync::Mutex<()>,
    proxy: Option<Arc<Proxy>>,
    viewport: Mutex<Option<Size>>,
    gate: Mutex<Gate>,
    tabs: Mutex<Vec<Arc<Tab>>>,
}

impl Family {
    pub fn new(
        chrome: Arc<Chrome>,
        gate: Gate,
        invocation: u64,
        options: &Open,
        context: Option<String>,
        proxy: Option<Arc<Proxy>>,
    ) -> Self {
        Self {
            plugin: gate.plugin().into(),
            invocation: (!options.keep).then_some(invocation),
            label: options.label.clone(),
            viewport: Mutex::new(options.viewport.or((!chrome.visible).then_some(HEADLESS_VIEWPORT))),
            downloads: Downloads::new(chrome.downloads.clone()),
            chrome,
            context,
            proxy,
            gate: Mutex::new(gate),
            secrets: Secrets::default(),
            scripts: Scripts::default(),
            recording: Mutex::default(),
            uploads: Mutex::default(),
            posing: Default::default(),
            tabs: Mutex::default(),
        }
    }

    /// The gate of the plugin's latest call.
    pub fn gate(&self) -> Gate {
        self.gate.lock().unwrap().clone()
    }

    pub fn set_gate(&self, gate: Gate) {
        if let Some(proxy) = self.proxy.as_deref().or(self.chrome.proxy.as_ref()) {
            proxy.set_gate(gate.clone());
        }
        *self.gate.lock().unwrap() = gate;
    }

    /// Whether all that it loads goes through a proxy.
    pub fn is_confined(&self) -> bool {
        self.proxy.is_some() || self.chrome.proxy.is_some()
    }

    /// Whether it shares a context with a person's own tabs.
    pub fn is_guest(&self) -> bool {
        self.chrome.attached && self.context.is_none()
    }

    /// Whether a person is using its tabs, so that dialogs are theirs to answer.
    pub fn is_attended(&self) -> bool {
        self.chrome.visible && (self.live_recording().is_some() || self.scripts.any())
    }

    pub fn viewport(&self) -> Option<Size> {
        *self.viewport.lock().unwrap()
    }

    pub fn set_viewport(&self, size: Size) {
        *self.viewport.lock().unwrap() = Some(size);
    }

    pub fn live_recording(&self) -> Option<Arc<Recording>> {
        self.recording.lock().unwrap().clone().filter(|recording| recording.is_live())
    }

    /// Its tabs, with the latest of those that have closed.
    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs.lock().unwrap().clone()
    }

    pub fn open_tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs().into_iter().filter(|tab| tab.state().closed.is_none()).collect()
    }

    pub fn has_ended(&self) -> bool {
        !self.tabs().is_empty() && self.open_tabs().is_empty()
    }

    pub fn add_tab(self: &Arc<Self>, target: &str, session: Session, opener: Option<&Tab>) -> Arc<Tab> {
        let tab = Arc::new(Tab::new(self.clone(), target, session, opener));
        let mut tabs = self.tabs.lock().unwrap();
        if tabs.len() > 2 * TAB_LIMIT
            && let Some(oldest) = tabs.iter().position(|tab| tab.opener.is_some() && tab.state().closed.is_some())
        {
            tabs.remove(oldest);
        }
        tabs.push(tab.clone());
        tab
    }

    /// Ends what waits on the family, once its last tab has closed.
    pub fn tab_closed(&self) {
        if self.open_tabs().is_empty() {
            self.live_recording().inspect(|recording| recording.end());
            self.scripts.end();
            self.downloads.abandon();
        }
    }

    /// Closes its tabs, and lets go of everything.
    pub fn close(&self) {
        self.open_tabs().iter().for_each(|tab| tab.close());
        self.tabs.lock().unwrap().clear();
        match &self.context {
            Some(context) => {
                self.chrome.root.tell("Target.disposeBrowserContext", json!({ "browserContextId": context }))
            }
            None => self.chrome.ready_spare(self.viewport()),
        }
    }
}
