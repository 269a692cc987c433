//! Ties a call into a plugin to the MCP request that it serves: cancellation one way, progress the other.

use std::sync::Arc;
use std::time::Duration;

use backlot_runtime::Call;
use backlot_shapes::Progress;
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::watch;

/// Of the reports within this time, only the last is sent.
const SEND_EVERY: Duration = Duration::from_millis(20);

/// Does `work`, and sends its progress before its result.
pub async fn with_call<W: Future>(context: &RequestContext<RoleServer>, work: impl FnOnce(Call) -> W) -> W::Output {
    let call = Call { cancel: context.ct.clone(), ..Call::default() };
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
