//! Our isolated world in each document, and calls into it.

use backlot_shapes::{Error, Result};
use serde_json::{Value, json};

use super::connection::{Fields, Session};

pub const NAME: &str = "backlot";

/// `page/main.js` with all that it imports. It does nothing in a world that has run it before.
const SCRIPT: &str = concat!("globalThis.backlot?.call ?? ", include_str!("../../page/bundles/world.js"));

/// Has a session make the world in every document that it gets, and in those that it has unless it `is_blank`.
pub fn install(session: &Session, is_blank: bool) {
    session.tell(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": SCRIPT, "worldName": NAME, "runImmediately": !is_blank }),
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

/// One of a document's JavaScript worlds.
#[derive(Clone)]
pub struct Context {
    pub session: Session,
    pub id: i64,
    /// Unlike `id`, it is never used again, so a call cannot land in a later document.
    pub unique: String,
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

/// Puts our script into a world that was made after its document.
pub fn fill(session: &Session, context: &Value) -> impl Future<Output = Result<Value>> + use<> {
    session.call("Runtime.evaluate", json!({ "expression": SCRIPT, "contextId": context }))
}
