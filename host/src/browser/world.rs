//! Our isolated world in each document, and calls into it.

use backlot_shapes::{Error, OrError, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::cdp::{Fields, REPLACED, Session};
use super::frames::View;
use super::state::Context;
use super::tab::Tab;

pub const NAME: &str = "backlot";

/// `page/main.js` with all that it imports. It does nothing in a world that has run it before.
const SCRIPT: &str = concat!("globalThis.backlot?.call ?? ", include_str!("../../browser/page/bundles/world.js"));

/// Has a session make the world in every document that it has or gets.
pub fn install(session: &Session) {
    session.tell(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": SCRIPT, "worldName": NAME, "runImmediately": true }),
    );
}

/// The value of a `Runtime` call, or what it threw.
pub fn returned(mut reply: Value) -> Result<Value> {
    match reply.get("exceptionDetails") {
        None => Ok(reply["result"].take()),
        Some(details) => {
            let thrown = &details["exception"];
            let text = thrown["description"].as_str().or(thrown["value"].as_str()).unwrap_or(details.text("text"));
            tracing::debug!("A page threw {text}");
            let line = format!("{:.500}", text.lines().next().unwrap_or_default());
            Err(if line.starts_with("SyntaxError") { Error::invalid(line) } else { Error::failed(line) })
        }
    }
}

impl Context {
    /// Calls a function in this world, and gives the `RemoteObject` that it comes to.
    pub fn call(
        &self,
        function: &str,
        arguments: Value,
        by_value: bool,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let request = json!({
            "functionDeclaration": function, "arguments": arguments, "uniqueContextId": self.unique,
            "awaitPromise": true, "returnByValue": by_value,
        });
        let reply = self.session.call("Runtime.callFunctionOn", request);
        async { returned(reply.await?) }
    }

    /// An argument for `call` that stands for a node.
    pub async fn node(&self, backend_id: &Value) -> Result<Value> {
        let resolved = self
            .session
            .call("DOM.resolveNode", json!({ "backendNodeId": backend_id, "executionContextId": self.id }))
            .await?;
        Ok(json!({ "objectId": resolved["object"]["objectId"] }))
    }
}

/// What `call` in `main.js` gives.
#[derive(Deserialize)]
pub struct Reply<T> {
    pub value: T,
    pub revision: String,
    next: u64,
}

impl Tab {
    /// Calls one of the methods of `main.js` in a frame.
    pub(super) async fn ask<T: DeserializeOwned>(&self, view: &View, method: &str, request: Value) -> Result<T> {
        Ok(self.ask_with_revision(view, method, request).await?.value)
    }

    pub(super) async fn ask_with_revision<T: DeserializeOwned>(
        &self,
        view: &View,
        method: &str,
        request: Value,
    ) -> Result<Reply<T>> {
        self.check_running()?;
        let next = self.state().frame(&view.frame).map_or(1, |frame| frame.next_ref);
        let refs = json!({ "prefix": view.ref_prefix(), "next": next });
        let arguments = json!([{ "value": method }, { "value": request }, { "value": refs }]);
        let call = view.world.call("(...request) => globalThis.backlot.call(...request)", arguments, true);
        let answer = self.patiently(call).await.inspect_err(|error| {
            if error.kind == REPLACED {
                self.update(|state| state.forget_contexts(|context| context.unique == view.world.unique));
            }
        })?;
        let reply: Reply<T> =
            serde_json::from_str(answer.text("value")).or_failed("The page's answer cannot be read")?;
        if reply.next > next {
            self.update(|state| {
                state.frames.iter_mut().find(|frame| frame.id == view.frame).map(|frame| frame.next_ref = reply.next)
            });
        }
        Ok(reply)
    }

    /// Calls a method whose answer does not matter.
    pub(super) fn notify(&self, world: &Context, method: &str) {
        drop(world.call("(method) => globalThis.backlot.call(method)", json!([{ "value": method }]), true));
    }

    /// Makes the world in a document that lacks it, as one does that has run no script yet.
    pub(super) async fn create_world(&self, frame: &str, session: &Session) -> Result<()> {
        let created = self
            .patiently(session.call("Page.createIsolatedWorld", json!({ "frameId": frame, "worldName": NAME })))
            .await?;
        let request = json!({ "expression": SCRIPT, "contextId": created["executionContextId"] });
        returned(self.patiently(session.call("Runtime.evaluate", request)).await?).map(drop)
    }
}
