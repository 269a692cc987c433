//! One tab: its set-up, its end, and waiting on its state.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_shapes::browser::{Dialog, Happening, PageInfo, failure};
use backlot_shapes::{Error, Result};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::cdp::Session;
use super::family::Family;
use super::mouse::Held;
use super::recorder::Film;
use super::state::{Load, State};
use super::{TAB_LIMIT, world};

/// How long a page gets to answer.
pub(super) const ANSWERING_TIME: Duration = Duration::from_secs(12);

pub struct Tab {
    pub(super) id: String,
    /// The browser's name for it, which is also that of its top frame.
    pub(super) target: String,
    pub(super) opener: Option<String>,
    pub(super) opened_at: Instant,
    pub(super) session: Session,
    pub(super) family: Arc<Family>,
    /// Held for the length of an action.
    pub(super) turn: tokio::sync::Mutex<()>,
    pub(super) held: Mutex<Held>,
    pub(super) film: Mutex<Film>,
    state: watch::Sender<State>,
}

impl Tab {
    pub(super) fn new(family: Arc<Family>, target: &str, session: Session, opener: Option<&Tab>) -> Self {
        let mut state = State::new(target);
        if opener.is_some_and(|opener| !opener.state().expected_tab.is_some_and(|tab| tab.blank)) {
            state.frame_mut(target).set_load(Load::Requested);
            state.cause = Some("page");
        }
        Self {
            id: format!("tab-{:.16}", target.to_lowercase()),
            target: target.into(),
            opener: opener.map(|opener| opener.id.clone()),
            opened_at: Instant::now(),
            session,
            family,
            turn: Default::default(),
            held: Mutex::default(),
            film: Mutex::default(),
            state: watch::Sender::new(state),
        }
    }

    /// Do not hold it across an `update`.
    pub(super) fn state(&self) -> watch::Ref<'_, State> {
        self.state.borrow()
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.state.send_modify(|state| result = Some(change(state)));
        result.expect("the change was made")
    }

    pub(super) fn url(&self) -> String {
        self.state().top().url.clone()
    }

    pub(super) fn info(&self) -> PageInfo {
        let url = self.family.secrets.redact_text(&self.url());
        let (label, visible) = (self.family.label.clone(), self.family.chrome.visible);
        PageInfo { id: self.id.clone(), label, opener: self.opener.clone(), url, visible }
    }

    /// Readies the session of the tab, or of one of its frames, and then lets it run.
    pub(super) fn equip(self: &Arc<Self>, session: &Session) {
        self.update(|state| state.sessions.push(session.clone()));
        session.tell("Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] }));
        session.tell("Page.enable", json!({ "enableFileChooserOpenedEvent": true }));
        self.learn_frames(session);
        session.tell("Runtime.enable", json!({}));
        session.tell(
            "Network.enable",
            json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 }),
        );
        if !self.family.gate().browser().is_ok_and(|grant| grant.visit.is_any()) {
            // A document that a service worker serves would not be put to the gate.
            session.tell("Network.setBypassServiceWorker", json!({ "bypass": true }));
        }
        if session.id() == self.session.id() {
            session.tell("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
            drop(self.apply_viewport());
        }
        self.equip_for_recording(session);
        world::install(session);
        self.equip_with_scripts(session);
        // The page holds its workers back whatever the filter says, so we must hear of them to let them run.
        let filter = json!([{ "type": "iframe" }, { "type": "worker" }, { "type": "worklet" }]);
        let children = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter });
        session.tell("Target.setAutoAttach", children);
        session.tell("Runtime.runIfWaitingForDebugger", json!({}));
    }

    /// Fills in the frames that came before we listened.
    pub(super) fn learn_frames(self: &Arc<Self>, session: &Session) {
        fn place(state: &mut State, tree: &Value) {
            if tree["frame"]["id"].as_str().is_some_and(|id| state.frame(id).is_none_or(|frame| frame.url.is_empty())) {
                state.place_frame(&tree["frame"]);
            }
            tree["childFrames"].as_array().into_iter().flatten().for_each(|child| place(state, child));
        }
        let (tab, tree) = (self.clone(), session.call("Page.getFrameTree", json!({})));
        tokio::spawn(async move { tree.await.map(|reply| tab.update(|state| place(state, &reply["frameTree"]))) });
    }

    pub(super) fn apply_viewport(&self) -> Option<impl Future<Output = Result<Value>> + use<>> {
        let size = self.family.viewport()?;
        let metrics = json!({ "width": size.width, "height": size.height, "deviceScaleFactor": 1, "mobile": false });
        Some(self.session.call("Emulation.setDeviceMetricsOverride", metrics))
    }

    /// Takes note of a tab that this one opened.
    pub(super) fn opened(&self, tab: &Tab) {
        let too_many = self.family.open_tabs().len() > TAB_LIMIT;
        self.update(|state| {
            state.expected_tab = None;
            state.note(|effects| effects.opened.extend((!too_many).then(|| tab.id.clone())));
        });
        tab.record(Happening::TabOpened { opener: self.id.clone() });
        if too_many {
            tab.close();
        }
    }

    /// Closes it and the tabs that it opened.
    pub(super) fn close(&self) {
        let children = self.family.open_tabs().into_iter().filter(|tab| tab.opener.as_ref() == Some(&self.id));
        children.for_each(|tab| tab.close());
        self.family.chrome.root.tell("Target.closeTarget", json!({ "targetId": self.target }));
        self.mark_closed("The tab was closed. Open a new one.");
    }

    pub(super) fn mark_closed(&self, why: &str) {
        if self.state().closed.is_none() {
            self.record(Happening::TabClosed);
            self.update(|state| state.closed = Some(why.into()));
            self.family.tab_closed();
        }
    }

    pub(super) fn check_open(&self) -> Result<()> {
        self.state().closed.as_ref().map_or(Ok(()), |why| Err(Error::new(failure::CLOSED, why)))
    }

    /// Fails if the tab is closed, or a dialog keeps its page from running.
    pub(super) fn check_running(&self) -> Result<()> {
        self.check_open()?;
        self.state().dialog.as_ref().map_or(Ok(()), |dialog| Err(blocked_by(dialog)))
    }

    /// Waits for the state to pass a test.
    pub(super) async fn until(&self, test: impl FnMut(&State) -> bool) {
        let _ = self.state.subscribe().wait_for(test).await;
    }

    /// As `until`, but gives up at a deadline, when the tab closes, or when a dialog opens. Gives whether the test passed.
    pub(super) async fn until_by(&self, deadline: Instant, test: impl Fn(&State) -> bool) -> bool {
        let _ =
            timeout_at(deadline, self.until(|state| test(state) || state.closed.is_some() || state.dialog.is_some()))
                .await;
        test(&self.state())
    }

    /// Waits for what began in a span of time to have loaded.
    pub(super) async fn until_loaded(&self, from: Option<Instant>, deadline: Instant) {
        let to = Instant::now();
        loop {
            let Some(until) = self.state().busy_until(from, to) else { return };
            self.until_by(until.min(deadline), |state| state.busy_until(from, to) != Some(until)).await;
            if Instant::now() >= deadline || self.check_running().is_err() {
                return;
            }
        }
    }

    /// Waits for a command that needs the page to run. Neither a dialog nor a hung page holds it up for long.
    pub(super) async fn patiently<T>(&self, command: impl Future<Output = Result<T>>) -> Result<T> {
        let stopped = async {
            loop {
                self.until(|state| state.closed.is_some() || state.dialog.is_some()).await;
                if let Err(error) = self.check_running() {
                    return error;
                }
            }
        };
        tokio::select! {
            biased;
            result = command => result.or_else(|error| self.check_open().and(Err(error))),
            error = stopped => Err(error),
            () = tokio::time::sleep(ANSWERING_TIME) => Err(self.unresponsive()),
        }
    }

    fn unresponsive(&self) -> Error {
        let is_recorded = self.family.live_recording().is_some();
        let state = self.state();
        if state.top().load() == Load::Started {
            return Error::timeout(
                "The tab is still waiting for a server to answer. Wait for it, or go to another address.",
            );
        }
        // A person is using a recorded page, and would be left with a broken one.
        if is_recorded {
            return Error::timeout(format!("The page did not respond for {ANSWERING_TIME:?}."));
        }
        state.sessions.iter().for_each(|session| session.tell("Runtime.terminateExecution", json!({})));
        Error::timeout(format!(
            "The page did not respond for {ANSWERING_TIME:?}, so its running script was stopped. Try again, or reload it."
        ))
    }
}

fn blocked_by(dialog: &Dialog) -> Error {
    let message = format!(
        "The page is waiting on a {} dialog: {:.300?}. Accept or dismiss it first.",
        dialog.kind, dialog.message
    );
    Error::new(failure::DIALOG, message).with_detail(json!({ "dialog": dialog }))
}
