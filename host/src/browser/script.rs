//! A plugin's own scripts in a page, and their messages. All of it needs the `script` grant.

use std::sync::Mutex;
use std::time::Duration;

use backlot_shapes::browser::{Received, ScriptMessage};
use backlot_shapes::{Error, Result};
use futures::future::join_all;
use serde_json::{Value, json};

use super::cdp::{REPLACED, Session};
use super::frames::across_documents;
use super::inbox::Inbox;
use super::state::Context;
use super::tab::Tab;
use super::world::returned;

const MOST_SCRIPTS: usize = 16;
const LONGEST_MESSAGE: usize = 16 << 20;
/// A function of a script, and of whether that is only for the top frame.
const STARTER: &str = include_str!("../../browser/page/bundles/injected.js");

#[derive(Default)]
pub struct Scripts {
    bodies: Mutex<Vec<String>>,
    inbox: Inbox<ScriptMessage>,
}

impl Scripts {
    pub fn any(&self) -> bool {
        !self.bodies.lock().unwrap().is_empty()
    }

    pub fn end(&self) {
        self.inbox.end();
    }

    pub fn received(&self, page: &str, url: String, payload: &str) {
        if let Some(value) = Some(payload).filter(|it| it.len() <= LONGEST_MESSAGE).and_then(|it| it.parse().ok()) {
            self.inbox.push(ScriptMessage { page: page.into(), url, value }, payload.len());
        }
    }
}

fn source(body: &str, top_only: bool) -> String {
    format!("{STARTER}(function (backlot) {{\n{body}\n}}, {top_only})")
}

fn evaluate_in(world: &Context, expression: &str) -> impl Future<Output = Result<Value>> + use<> {
    let request = json!({
        "expression": expression, "uniqueContextId": world.unique, "awaitPromise": true, "returnByValue": true,
        "allowUnsafeEvalBlockedByCSP": true,
    });
    let reply = world.session.call("Runtime.evaluate", request);
    async { Ok(returned(reply.await?)?["value"].take()) }
}

impl Tab {
    fn check_script(&self) -> Result<()> {
        let gate = self.family.gate();
        if gate.browser()?.script { Ok(()) } else { Err(gate.deny("run script in a page", "browser.script = true")) }
    }

    /// The page's own worlds in the frames that the plugin may visit, by frame.
    fn open_worlds(&self) -> Vec<(String, Context)> {
        let (gate, state) = (self.family.gate(), self.state());
        let Some(grant) = gate.grants().browser.as_ref().filter(|grant| grant.script) else { return Vec::new() };
        let allowed = state.frames.iter().filter(|frame| state.is_allowed(frame, &grant.visit));
        allowed.filter_map(|frame| Some((frame.id.clone(), frame.main_world.clone()?))).collect()
    }

    pub async fn evaluate(&self, expression: &str) -> Result<Value> {
        self.check_script()?;
        let world = across_documents(|| async {
            self.top_view().await?;
            self.state().top().main_world.clone().ok_or_else(|| Error::new(REPLACED, "The page is still loading."))
        });
        self.patiently(evaluate_in(&world.await?, expression)).await.map_err(|error| match error.kind == REPLACED {
            true => Error::failed("The page was left while the script ran."),
            false => error,
        })
    }

    pub async fn inject(&self, body: &str) -> Result<()> {
        self.check_script()?;
        // A body that closed its own function would also run in the frames that are closed to the plugin.
        let check = ["void new Function('backlot', ", &json!(body).to_string(), ")"].concat();
        across_documents(|| async { self.patiently(evaluate_in(&self.top_view().await?.world, &check)).await }).await?;
        {
            let mut bodies = self.family.scripts.bodies.lock().unwrap();
            if bodies.len() >= MOST_SCRIPTS {
                return Err(Error::limit(format!("A tab takes at most {MOST_SCRIPTS} scripts.")));
            }
            bodies.push(body.into());
        }
        let mut runs = Vec::new();
        for tab in self.family.open_tabs() {
            tab.state().sessions.clone().iter().for_each(|session| tab.equip_with(session, body));
            runs.extend(tab.open_worlds().iter().map(|(_, world)| evaluate_in(world, &source(body, false))));
        }
        self.patiently(async { Ok(join_all(runs).await) }).await.map(drop)
    }

    pub(super) fn equip_with_scripts(&self, session: &Session) {
        self.family.scripts.bodies.lock().unwrap().iter().for_each(|body| self.equip_with(session, body));
    }

    /// Only allowed documents reach the top frame, so there a script can run first of all.
    fn equip_with(&self, session: &Session, body: &str) {
        session.tell("Runtime.addBinding", json!({ "name": "backlotSend" }));
        if session.id() == self.session.id() {
            session.tell("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source(body, true) }));
        }
    }

    pub(super) fn inject_into_new_frame(&self, frame: &str) {
        let bodies = self.family.scripts.bodies.lock().unwrap();
        if frame != self.target
            && !bodies.is_empty()
            && let Some((_, world)) = self.open_worlds().iter().find(|(id, _)| id == frame)
        {
            bodies.iter().for_each(|body| drop(evaluate_in(world, &source(body, false))));
        }
    }

    pub fn send(&self, message: Value) -> Result<()> {
        self.check_script()?;
        self.check_open()?;
        let deliver =
            "(message) => globalThis[Symbol.for('backlot')]?.forEach((script) => script.onmessage?.(message))";
        for (_, world) in self.open_worlds() {
            drop(world.call(deliver, json!([{ "value": message }]), true));
        }
        Ok(())
    }

    pub async fn receive(&self, patience: Duration) -> Result<Received> {
        self.check_script()?;
        let (messages, ended) = self.family.scripts.inbox.take(patience).await;
        Ok(Received { messages, ended })
    }
}
