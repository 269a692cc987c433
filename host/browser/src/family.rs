//! A tab that a plugin opened and the tabs that came from it: what they share, their set-up and their end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use backlot_gate::proxy::Proxy;
use backlot_gate::{CurrentGate, Gate};
use backlot_policy::origin_of;
use backlot_shapes::browser::{Download, Happening, Open, PageInfo, Size, WatchWrites};
use backlot_shapes::{Error, Result};
use futures::FutureExt;
use futures::future::{OptionFuture, join_all, try_join_all};
use serde_json::json;
use tempfile::TempDir;
use tokio::sync::watch;
use url::Url;

use crate::cdp::{Session, world};
use crate::observe::camera::Camera;
use crate::observe::downloads::Downloads;
use crate::observe::recorder::Recorder;
use crate::observe::scripts::Scripts;
use crate::process::chrome::Chrome;
use crate::process::loan::Loan;
use crate::safety::logins::Logins;
use crate::safety::secrets::Secrets;
use crate::tab::state::push_some;
use crate::tab::{TAB_LIMIT, Tab, Tabs, asks};
use crate::writes::{Watcher, silence};

const HEADLESS_VIEWPORT: Size = Size { width: 1280, height: 800 };

pub struct Family {
    pub plugin: String,
    /// The invocation that it ends with.
    pub invocation: Option<u64>,
    pub chrome: Arc<Chrome>,
    /// Its throw-away context. Without one it is in the profile.
    pub context: Option<String>,
    /// The logins of a profile, where its context is in a sealed browser.
    pub loan: Option<Arc<Loan>>,
    pub tabs: Tabs,
    pub secrets: Arc<Secrets>,
    pub logins: Logins,
    /// It has answered a request for a permission, which holds in its whole context until it is taken back.
    pub has_set_permissions: AtomicBool,
    pub camera: Arc<Camera>,
    pub recorder: Recorder,
    pub downloads: Downloads,
    pub scripts: Scripts,
    pub writes: Watcher,
    label: String,
    /// Whatever is closing one of its tabs holds a receiver of this.
    closing: watch::Sender<()>,
    /// Copies of the files given to its pages, which read them only when they send them.
    uploads: Mutex<Vec<TempDir>>,
    proxy: Option<Arc<Proxy>>,
    viewport: Mutex<Option<Size>>,
    density: u8,
    dark: Option<bool>,
    /// The browser leaves untrusted certificates to us, and no longer offers a person a way past them.
    judges_certificates: AtomicBool,
    gate: CurrentGate,
}

impl Family {
    pub fn new(
        chrome: Arc<Chrome>,
        gate: Gate,
        invocation: u64,
        options: &Open,
        context: Option<String>,
        proxy: Option<Arc<Proxy>>,
        secrets: Secrets,
    ) -> Self {
        let secrets = Arc::new(secrets);
        let camera = Arc::new(Camera::new(secrets.clone()));
        Self {
            plugin: gate.plugin().into(),
            invocation: (!options.keep).then_some(invocation),
            label: options.label.clone(),
            viewport: Mutex::new(options.viewport.or((!chrome.visible).then_some(HEADLESS_VIEWPORT))),
            density: options.density.unwrap_or(1).clamp(1, 3),
            dark: options.dark,
            downloads: Downloads::new(chrome.clone(), context.clone()),
            recorder: Recorder::new(camera.clone(), secrets.clone()),
            writes: Watcher::new(secrets.clone()),
            closing: watch::Sender::default(),
            chrome,
            context,
            loan: None,
            proxy,
            gate: CurrentGate::new(gate),
            secrets,
            camera,
            logins: Logins::default(),
            has_set_permissions: AtomicBool::default(),
            judges_certificates: AtomicBool::default(),
            scripts: Scripts::default(),
            uploads: Mutex::default(),
            tabs: Tabs::default(),
        }
    }

    pub fn with_loan(self, loan: Option<Loan>) -> Self {
        Self { loan: loan.map(Arc::new), ..self }
    }

    /// Puts its tabs, and all that they load, under the gate of the plugin's latest call.
    pub fn set_gate(&self, gate: Gate) {
        if let Some(proxy) = self.proxy.as_deref().or(self.chrome.proxy.as_ref()) {
            proxy.set_gate(gate.clone());
        }
        self.secrets.follow(&gate);
        let grant = gate.grants().browser.as_ref();
        let names_some = grant.is_some_and(|it| it.untrusted_certificates != Default::default());
        if names_some && !self.judges_certificates.swap(true, Ordering::Relaxed) {
            self.tabs.open().iter().for_each(|tab| judge_certificates(&tab.session));
        }
        self.gate.set(gate);
    }

    /// Whether all that it loads goes through a proxy.
    pub fn is_confined(&self) -> bool {
        self.proxy.is_some() || self.chrome.proxy.is_some()
    }

    /// Whether a person is using its tabs, so that dialogs are theirs to answer.
    pub fn is_attended(&self) -> bool {
        self.chrome.visible && (self.recorder.is_live() || self.scripts.any())
    }

    pub fn viewport(&self) -> Option<Size> {
        *self.viewport.lock().unwrap()
    }

    /// Gives its tabs another viewport, and those to come too.
    pub async fn resize(&self, size: Size) -> Result<()> {
        if self.viewport.lock().unwrap().replace(check_viewport(size)?) == Some(size) {
            return Ok(());
        }
        try_join_all(self.tabs.open().iter().map(|tab| tab.set_viewport(size, self.density))).await.map(drop)
    }

    /// Keeps a folder of uploaded files for as long as the family lasts.
    pub fn keep_upload(&self, folder: TempDir) {
        self.uploads.lock().unwrap().push(folder);
    }

    pub fn info(&self, tab: &Tab) -> PageInfo {
        let (url, label) = (self.secrets.redact_text(&tab.url()), self.label.clone());
        let Chrome { visible, number: browser, .. } = *self.chrome;
        let masked = |Download { id, url, name }| {
            let [url, name] = [url, name].map(|text| self.secrets.redact_text(&text));
            Download { id, url, name }
        };
        let late_downloads = tab.state().late_downloads.iter().cloned().map(masked).collect();
        PageInfo { id: tab.id.clone(), label, opener: tab.opener.clone(), url, visible, browser, late_downloads }
    }

    /// Tells the actions under way that an address was refused.
    pub fn note_blocked(&self, address: &str) {
        self.tabs.note(|effects| push_some(&mut effects.blocked, address.into()));
    }

    /// Audits a write that was kept in a sealed browser, tells the actions under way, and gives the denial.
    pub fn note_denied_write(&self, method: &str, address: &str) -> Option<Error> {
        let url = Url::parse(address).ok()?;
        let write = format!("{method:.20} {}{:.200}", origin_of(&url), url.path());
        self.tabs.note(|effects| push_some(&mut effects.denied_writes, write.clone()));
        Some(self.gate.get().deny_write(method, &url))
    }

    pub fn add_tab(&self, target: &str, session: Session, opener: Option<&Tab>) -> Arc<Tab> {
        let tab = Arc::new(Tab::new(self.gate.clone(), target, session, opener));
        self.tabs.add(tab.clone());
        tab
    }

    /// Readies the session of a tab, or of one of its frames, and then lets it run.
    pub fn equip(&self, tab: &Arc<Tab>, session: &Session) {
        tab.update(|state| state.sessions.push(session.clone()));
        drop(self.writes.intercept(session, self.chrome.sealed));
        session.tell("Page.enable", json!({ "enableFileChooserOpenedEvent": true }));
        tab.learn_frames(session);
        session.tell("Runtime.enable", json!({}));
        // A short body tells a poll from other requests to its address.
        session.tell(
            "Network.enable",
            json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1024 }),
        );
        if !tab.gate().browser().is_ok_and(|grant| grant.visit.is_any()) {
            // A document that a service worker serves would not be put to the gate.
            session.tell("Network.setBypassServiceWorker", json!({ "bypass": true }));
        }
        if let Some(dark) = self.dark {
            let scheme = json!({ "name": "prefers-color-scheme", "value": if dark { "dark" } else { "light" } });
            session.tell("Emulation.setEmulatedMedia", json!({ "features": [scheme] }));
        }
        if tab.is_own(session) {
            session.tell("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
            drop(self.viewport().map(|size| tab.set_viewport(size, self.density)));
            if self.judges_certificates.load(Ordering::Relaxed) {
                judge_certificates(session);
            }
        }
        self.recorder.equip(tab, session);
        let is_blank = tab.is_own(session) && tab.opener.is_none();
        world::install(session, is_blank);
        asks::install(session, is_blank);
        self.scripts.equip(tab, session);
        self.attach_children(session);
        session.tell("Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn attach_children(&self, session: &Session) {
        // The page holds its workers back whatever the filter says, so we must hear of them to let them run.
        let types = ["iframe", "worker", "worklet"].into_iter().chain(self.writes.is_on().then_some("service_worker"));
        let filter: Vec<_> = types.map(|kind| json!({ "type": kind })).collect();
        let children = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter });
        session.tell("Target.setAutoAttach", children);
    }

    fn sessions(&self) -> Vec<Session> {
        self.tabs.open().iter().flat_map(|tab| tab.state().sessions.clone()).collect()
    }

    /// Starts to watch the writes of its tabs, or changes how. The result waits until the browser catches them.
    pub fn watch_writes(&self, options: WatchWrites) -> impl Future<Output = ()> + use<> {
        let sessions = if self.writes.start(options) { self.sessions() } else { Vec::new() };
        sessions.iter().for_each(|session| self.attach_children(session));
        join_all(sessions.iter().map(|session| self.writes.intercept(session, self.chrome.sealed))).map(drop)
    }

    /// Has its pages send their requests themselves.
    pub fn bypass_service_workers(&self) {
        self.sessions().iter().for_each(|it| it.tell("Network.setBypassServiceWorker", json!({ "bypass": true })));
    }

    /// Takes note of a tab that another opened.
    pub fn opened(&self, opener: &Tab, tab: &Tab) {
        let too_many = self.tabs.open().len() > TAB_LIMIT;
        opener.update(|state| {
            state.expected_tab = None;
            state.note(|effects| effects.opened.extend((!too_many).then(|| tab.id.clone())));
        });
        self.recorder.record(tab, Happening::TabOpened { opener: opener.id.clone() });
        if too_many || opener.check_open().is_err() {
            self.close_tab(tab);
        }
    }

    /// Closes a tab and those that it opened.
    pub fn close_tab(&self, tab: &Tab) {
        let children = self.tabs.open().into_iter().filter(|other| other.opener.as_ref() == Some(&tab.id));
        children.for_each(|child| self.close_tab(&child));
        self.writes.refuse_held(Some(&tab.id));
        match self.tabs.open().into_iter().find(|open| open.id == tab.id && self.writes.is_silent()) {
            Some(tab) => {
                let (chrome, awaited) =
                    (self.chrome.clone(), [self.closing.subscribe(), self.chrome.closing.subscribe()]);
                tokio::spawn(async move {
                    silence(&tab).await;
                    chrome.close_target(&tab.target);
                    drop(awaited);
                });
            }
            None => self.chrome.close_target(&tab.target),
        }
        self.mark_closed(tab, "The tab was closed. Open a new one.");
    }

    /// Takes note that a tab is gone. The last one ends what waits on the family.
    pub fn mark_closed(&self, tab: &Tab, why: &str) {
        if tab.state().closed.is_some() {
            return;
        }
        self.recorder.record(tab, Happening::TabClosed);
        self.writes.tab_ended(&tab.id);
        tab.update(|state| state.closed = Some(why.into()));
        if self.tabs.open().is_empty() {
            self.recorder.end();
            self.scripts.end();
            self.downloads.abandon();
        }
    }

    /// Closes its tabs, and lets go of everything.
    pub fn close(&self) {
        self.writes.refuse_held(None);
        while let Some(tab) = self.tabs.open().first() {
            self.close_tab(tab);
        }
        self.tabs.clear();
        if self.context.is_none() && self.has_set_permissions.load(Ordering::Relaxed) {
            self.chrome.root.tell("Browser.resetPermissions", json!({}));
        }
        let Some(context) = &self.context else { return self.chrome.ready_spare(self.viewport()) };
        let (root, closing, request) =
            (self.chrome.root.clone(), self.closing.clone(), json!({ "browserContextId": context }));
        let giving_back = self.loan.clone().map(Loan::give_back);
        tokio::spawn(async move {
            OptionFuture::from(giving_back).await;
            closing.closed().await;
            root.tell("Target.disposeBrowserContext", request);
        });
    }
}

fn judge_certificates(session: &Session) {
    session.tell("Security.enable", json!({}));
    session.tell("Security.setOverrideCertificateErrors", json!({ "override": true }));
}

pub fn check_viewport(size: Size) -> Result<Size> {
    match [size.width, size.height].iter().all(|side| (50..=4096).contains(side)) {
        true => Ok(size),
        false => Err(Error::invalid(format!(
            "A viewport's sides are 50 to 4096 pixels, not {}×{}.",
            size.width, size.height
        ))),
    }
}
