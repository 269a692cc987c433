//! Sends a call's progress on the MCP request that waits for it.

use std::time::Duration;

use backlot_shapes::Progress;
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::watch;

/// Of the reports within this time, only the last is sent.
const SEND_EVERY: Duration = Duration::from_millis(20);

/// This ends when the call's instance is gone, and the sender with it.
pub async fn report(context: &RequestContext<RoleServer>, reports: &mut watch::Receiver<Progress>) {
    let Some(token) = context.meta.get_progress_token() else { return };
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
}
