//! A plugin's own scripts in a page, and their messages. All of it needs the `script` grant.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_shapes::browser::{Received, ScriptMessage};
use backlot_shapes::{Error, Result};
use futures::future::join_all;
use serde_json::{Value, json};

use super::inbox::Inbox;
use crate::cdp::world::{Context, returned};
use crate::cdp::{REPLACED, Session};
use crate::tab::view::{View, across_documents};
use crate::tab::{Tab, Tabs};

const MOST_SCRIPTS: usize = 16;
const LONGEST_MESSAGE: usize = 16 << 20;
/// A function of a script, and of whether that is only for the top frame.
const STARTER: &str = include_str!("../../page/bundles/injected.js");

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

    /// Runs a script in all the tabs, now and in each later document.
    pub async fn inject(&self, tab: &Arc<Tab>, tabs: &Tabs, body: &str) -> Result<()> {
        tab.gate().check_script()?;
        // A body that closed its own function would also run in the frames that are closed to the plugin.
        let check = ["void new Function('backlot', ", &json!(body).to_string(), ")"].concat();
        across_documents(|| async { tab.patiently(evaluate_in(&View::top(tab).await?.world, &check)).await }).await?;
        {
            let mut bodies = self.bodies.lock().unwrap();
            if bodies.len() >= MOST_SCRIPTS {
                return Err(Error::limit(format!("A tab takes at most {MOST_SCRIPTS} scripts.")));
            }
            bodies.push(body.into());
        }
        let mut runs = Vec::new();
        for tab in tabs.open() {
            tab.state().sessions.clone().iter().for_each(|session| install(&tab, session, body));
            runs.extend(open_worlds(&tab).iter().map(|(_, world)| evaluate_in(world, &source(body, false))));
        }
        tab.patiently(async { Ok(join_all(runs).await) }).await.map(drop)
    }

    pub fn equip(&self, tab: &Tab, session: &Session) {
        self.bodies.lock().unwrap().iter().for_each(|body| install(tab, session, body));
    }

    pub fn inject_into_new_frame(&self, tab: &Tab, frame: &str) {
        let bodies = self.bodies.lock().unwrap();
        if frame != tab.target
            && !bodies.is_empty()
            && let Some((_, world)) = open_worlds(tab).iter().find(|(id, _)| id == frame)
        {
            bodies.iter().for_each(|body| drop(evaluate_in(world, &source(body, false))));
        }
    }

    pub async fn receive(&self, tab: &Tab, patience: Duration) -> Result<Received> {
        tab.gate().check_script()?;
        let (messages, ended) = self.inbox.take(patience).await;
        Ok(Received { messages, ended })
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

/// The page's own worlds in the frames that the plugin may visit, by frame.
fn open_worlds(tab: &Tab) -> Vec<(String, Context)> {
    let (gate, state) = (tab.gate(), tab.state());
    let Some(grant) = gate.grants().browser.as_ref().filter(|grant| grant.script) else { return Vec::new() };
    let allowed = state.frames.iter().filter(|frame| state.is_allowed(frame, &grant.visit));
    allowed.filter_map(|frame| Some((frame.id.clone(), frame.main_world.clone()?))).collect()
}

pub async fn evaluate(tab: &Arc<Tab>, expression: &str) -> Result<Value> {
    tab.gate().check_script()?;
    let world = across_documents(|| async {
        View::top(tab).await?;
        tab.state().top().main_world.clone().ok_or_else(|| Error::new(REPLACED, "The page is still loading."))
    });
    tab.patiently(evaluate_in(&world.await?, expression)).await.map_err(|error| match error.kind == REPLACED {
        true => Error::failed("The page was left while the script ran."),
        false => error,
    })
}

/// Only allowed documents reach the top frame, so there a script can run first of all.
fn install(tab: &Tab, session: &Session, body: &str) {
    session.tell("Runtime.addBinding", json!({ "name": "backlotSend" }));
    if tab.is_own(session) {
        session.tell("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source(body, true) }));
    }
}

pub fn send(tab: &Tab, message: Value) -> Result<()> {
    tab.gate().check_script()?;
    tab.check_open()?;
    let deliver = "(message) => globalThis[Symbol.for('backlot')]?.forEach((script) => script.onmessage?.(message))";
    for (_, world) in open_worlds(tab) {
        drop(world.call(deliver, json!([{ "value": message }]), true));
    }
    Ok(())
}
