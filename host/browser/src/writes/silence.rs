//! Emptying a tab before it closes. Once it has closed, nothing can stop what its pages send as they go.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_shapes::browser::Answer;
use futures::future::join_all;
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::cdp::Session;
use crate::tab::Tab;
use crate::tab::state::{Frame, State};

/// For each step, if the page hangs.
const PATIENCE: Duration = Duration::from_millis(1500);
/// No event says that a document's last requests have all come.
const LAST_REQUESTS: Duration = Duration::from_millis(150);

/// Stops a tab's scripts and ends its documents, while its writes are still caught.
pub async fn silence(tab: &Tab) {
    let levels = sessions_by_depth(&tab.state());
    let stopped = tab.session.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    drop(tab.answer_dialog(&Answer::default()));
    if timeout(PATIENCE, stopped).await.is_err() {
        tab.session.tell("Runtime.terminateExecution", json!({}));
    }
    // A frame in another process keeps its scripts, and its session ends with its parent's document. So it goes first.
    for sessions in levels.values().rev() {
        let _ = timeout(PATIENCE, join_all(sessions.iter().map(empty))).await;
        sleep(LAST_REQUESTS).await;
    }
}

/// What a page has left with `fetchLater` needs no script, and is sent when its document ends.
async fn empty(session: &Session) {
    let _ = session.call("Page.navigate", json!({ "url": "about:blank" })).await;
    let _ = session.call("Page.getFrameTree", json!({})).await;
}

fn sessions_by_depth(state: &State) -> BTreeMap<usize, Vec<Session>> {
    let depth_of = |frame: &Frame| {
        let outwards = std::iter::successors(frame.parent.as_deref(), |id| state.frame(id)?.parent.as_deref());
        outwards.take(state.frames.len()).count()
    };
    let mut levels = BTreeMap::<_, Vec<_>>::new();
    for (index, session) in state.sessions.iter().enumerate() {
        let is_in_it = |frame: &&Frame| frame.world.as_ref().is_some_and(|world| world.session.id() == session.id());
        // The tab's own comes first.
        let depth = state.frames.iter().filter(is_in_it).map(depth_of).min().unwrap_or(1).min(index);
        levels.entry(depth).or_default().push(session.clone());
    }
    levels
}
