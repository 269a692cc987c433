//! A tab's identity and its state, and waiting on that state.

use std::sync::Arc;
use std::time::Duration;

use backlot_gate::{CurrentGate, Gate};
use backlot_shapes::browser::{Answer, Dialog, Size, failure};
use backlot_shapes::{Error, Result};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::input::InputDevices;
use super::state::{Load, State};
use crate::cdp::Session;

/// How long a page gets to answer.
pub const ANSWERING_TIME: Duration = Duration::from_secs(12);

pub struct Tab {
    pub id: String,
    /// The browser's name for it, which is also that of its top frame.
    pub target: String,
    pub opener: Option<String>,
    pub opened_at: Instant,
    pub session: Session,
    pub input: InputDevices,
    gate: CurrentGate,
    state: watch::Sender<State>,
}

impl Tab {
    pub fn new(gate: CurrentGate, target: &str, session: Session, opener: Option<&Tab>) -> Self {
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
            input: InputDevices::default(),
            gate,
            state: watch::Sender::new(state),
        }
    }

    /// The gate of its plugin's latest call.
    pub fn gate(&self) -> Gate {
        self.gate.get()
    }

    /// Whether a session is the tab's own, and not that of a frame in another process.
    pub fn is_own(&self, session: &Session) -> bool {
        session.id() == self.session.id()
    }

    /// Do not hold it across an `update`.
    pub fn state(&self) -> watch::Ref<'_, State> {
        self.state.borrow()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.state.send_modify(|state| result = Some(change(state)));
        result.expect("the change was made")
    }

    pub fn url(&self) -> String {
        self.state().top().url.clone()
    }

    /// Fills in the frames that came before we listened.
    pub fn learn_frames(self: &Arc<Self>, session: &Session) {
        fn place(state: &mut State, tree: &Value) {
            if tree["frame"]["id"].as_str().is_some_and(|id| state.frame(id).is_none_or(|frame| frame.url.is_empty())) {
                state.place_frame(&tree["frame"]);
            }
            tree["childFrames"].as_array().into_iter().flatten().for_each(|child| place(state, child));
        }
        let (tab, tree) = (self.clone(), session.call("Page.getFrameTree", json!({})));
        tokio::spawn(async move { tree.await.map(|reply| tab.update(|state| place(state, &reply["frameTree"]))) });
    }

    pub fn set_viewport(
        &self,
        Size { width, height }: Size,
        density: u8,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": density, "mobile": false });
        self.session.call("Emulation.setDeviceMetricsOverride", metrics)
    }

    pub fn answer_dialog(&self, answer: &Answer) -> impl Future<Output = Result<Value>> + use<> {
        let text = answer.text.clone().unwrap_or_else(|| self.state().prompt_default.clone());
        self.session.call("Page.handleJavaScriptDialog", json!({ "accept": answer.accept, "promptText": text }))
    }

    pub fn check_open(&self) -> Result<()> {
        self.state().closed.as_ref().map_or(Ok(()), |why| Err(Error::new(failure::CLOSED, why)))
    }

    /// Fails if the tab is closed, or a dialog keeps its page from running.
    pub fn check_running(&self) -> Result<()> {
        self.check_open()?;
        self.state().dialog.as_ref().map_or(Ok(()), |dialog| Err(blocked_by(dialog)))
    }

    /// Waits for the state to pass a test.
    pub async fn until(&self, test: impl FnMut(&State) -> bool) {
        let _ = self.state.subscribe().wait_for(test).await;
    }

    /// As `until`, but gives up at a deadline, when the tab closes, or when a dialog opens. Gives whether the test passed.
    pub async fn until_by(&self, deadline: Instant, test: impl Fn(&State) -> bool) -> bool {
        let _ =
            timeout_at(deadline, self.until(|state| test(state) || state.closed.is_some() || state.dialog.is_some()))
                .await;
        test(&self.state())
    }

    /// Waits for what began in a span of time to have loaded.
    pub async fn until_loaded(&self, from: Option<Instant>, deadline: Instant) {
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
    pub async fn patiently<T>(&self, command: impl Future<Output = Result<T>>) -> Result<T> {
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
        let state = self.state();
        if state.top().load() == Load::Started {
            return Error::timeout(
                "The tab is still waiting for a server to answer. Wait for it, or go to another address.",
            );
        }
        // A person is using a recorded page, and would be left with a broken one.
        if state.recorded {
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
