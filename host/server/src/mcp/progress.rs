//! Ties a call into a plugin to the MCP request that it serves: the caller and cancellation one way, progress the other.

use std::sync::Arc;
use std::time::Duration;

use backlot_runtime::Call;
use backlot_shapes::{Context, Progress};
use http::request::Parts;
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::watch;

/// Of the reports within this time, only the last is sent.
const SEND_EVERY: Duration = Duration::from_millis(20);

/// A session's id lets its holder into it, so a plugin gets only a digest.
fn session_of(context: &RequestContext<RoleServer>) -> String {
    let id = context.extensions.get::<Parts>().and_then(|request| request.headers.get("mcp-session-id"));
    id.map(|id| format!("{:.16}", backlot_base::digest(id.as_bytes()))).unwrap_or_default()
}

/// Does `work`, and sends its progress before its result.
pub async fn with_call<W: Future>(
    context: &RequestContext<RoleServer>,
    client: &str,
    work: impl FnOnce(Call) -> W,
) -> W::Output {
    let caller = Context { client: client.into(), session: session_of(context), ..Context::default() };
    let call = Call { context: caller, cancel: context.ct.clone(), ..Call::default() };
    let Some(token) = context.meta.get_progress_token() else { return work(call).await };
    let (sender, mut reports) = watch::channel(Progress::default());
    let working = work(Call { progress: Some(Arc::new(move |progress| drop(sender.send_replace(progress)))), ..call });
    // This ends when the instance is gone, and the sender with it.
    let reporting = async {
        let mut sent = f64::NEG_INFINITY;
        while reports.changed().await.is_ok() {
            let Progress { done, total, message } = reports.borrow_and_update().clone();
            // MCP requires each report to be further on than the one before.
            if done > sent {
                sent = done;
                let mut report = ProgressNotificationParam::new(token.clone(), done);
                (report.total, report.message) = (total, Some(message).filter(|message| !message.is_empty()));
                let _ = context.peer.notify_progress(report).await;
                tokio::time::sleep(SEND_EVERY).await;
            }
        }
    };
    tokio::join!(working, reporting).0
}
