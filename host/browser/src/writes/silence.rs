//! Emptying a tab before it closes. Once it has closed, nothing can stop what its pages send as they go.

use std::time::Duration;

use backlot_shapes::browser::Answer;
use futures::future::join_all;
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::tab::Tab;

/// For each step, if the page hangs.
const PATIENCE: Duration = Duration::from_millis(1500);
/// No event says that a document's deferred requests have all come.
const LAST_REQUESTS: Duration = Duration::from_millis(150);

/// Stops a tab's scripts and ends its documents, while its writes are still caught.
pub async fn silence(tab: &Tab) {
    let sessions = tab.state().sessions.clone();
    let stopped = sessions.iter().map(|it| it.call("Emulation.setScriptExecutionDisabled", json!({ "value": true })));
    let stopped = join_all(stopped);
    drop(tab.answer_dialog(&Answer::default()));
    if timeout(PATIENCE, stopped).await.is_err() {
        sessions.iter().for_each(|session| session.tell("Runtime.terminateExecution", json!({})));
    }
    // What a page has left with `fetchLater` needs no script, and is sent when its document ends.
    let emptied = async {
        tab.session.call("Page.navigate", json!({ "url": "about:blank" })).await?;
        tab.session.call("Page.getFrameTree", json!({})).await
    };
    let _ = timeout(PATIENCE, emptied).await;
    sleep(LAST_REQUESTS).await;
}
