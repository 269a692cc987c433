//! A question for a person, as MCP's elicitation.

use std::sync::Arc;

use backlot_runtime::Person;
use backlot_shapes::person::{Answer, Question};
use backlot_shapes::{Error, OrError, Result};
use futures::FutureExt;
use rmcp::RoleServer;
use rmcp::model::{ElicitRequest, ElicitResult, ServerRequest};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde::Serialize;
use serde_json::json;
use tokio::sync::{mpsc, oneshot};

/// A question, and the call that waits for its answer.
pub struct Asked {
    pub key: String,
    pub request: ElicitRequest,
    pub answer: oneshot::Sender<Result<Answer>>,
}

pub fn is_offered(context: &RequestContext<RoleServer>) -> bool {
    context.client_capabilities().and_then(|it| it.elicitation).is_some_and(|it| it.supports_form())
}

/// A person whose questions come out of a channel.
pub fn person(questions: mpsc::UnboundedSender<Asked>) -> Person {
    let ask = async move |Question { key, message, schema }| {
        let params = json!({ "mode": "form", "message": message, "requestedSchema": schema });
        let params = serde_json::from_value(params).or_invalid("MCP cannot ask a question with this schema")?;
        let (answer, answered) = oneshot::channel();
        let _ = questions.send(Asked { key, request: ElicitRequest::new(params), answer });
        answered.await.map_err(|_| Error::unavailable("The client has gone, and gave no answer."))?
    };
    Arc::new(move |question| {
        let ask = ask.clone();
        async move { ask(question).await }.boxed()
    })
}

/// Reads a client's result, if it is one of an elicitation.
pub fn answer_in(result: impl Serialize) -> Option<Answer> {
    let result: ElicitResult = serde_json::from_value(json!(result)).ok()?;
    serde_json::from_value(json!({ "action": result.action, "content": result.content.unwrap_or(json!({})) })).ok()
}

/// Under the handshake revisions the server sends a request of its own. It is withdrawn if the call stops waiting.
pub async fn ask_by_request(context: &RequestContext<RoleServer>, Asked { request, mut answer, .. }: Asked) {
    let failed = |why: &str| Err(Error::unavailable(format!("The client could not ask the user: {why:.200}")));
    let sending =
        context.peer.send_cancellable_request(ServerRequest::ElicitRequest(request), PeerRequestOptions::no_options());
    let mut sent = match sending.await {
        Ok(sent) => sent,
        Err(error) => return drop(answer.send(failed(&error.to_string()))),
    };
    let result = tokio::select! {
        result = &mut sent.rx => result,
        () = answer.closed() => return drop(sent.cancel(None).await),
    };
    let _ = answer.send(match result {
        Ok(Ok(result)) => answer_in(result).map_or_else(|| failed("its answer was none"), Ok),
        Ok(Err(error)) => failed(&error.to_string()),
        Err(_) => failed("it has gone"),
    });
}
