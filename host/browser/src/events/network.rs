//! Requests: the gate on documents, and the count of what a tab waits for.

use backlot_shapes::browser::Happening;
use serde_json::{Value, json};

use crate::cdp::{Fields, Session};
use crate::family::Family;
use crate::safety::documents::may_load;
use crate::tab::Tab;
use crate::tab::state::push_some;
use crate::tab::traffic::Pending;

/// Lets each hop of each navigation be sent, or not.
pub fn paused(family: &Family, tab: &Tab, session: &Session, params: &Value) {
    let (id, request) = (&params["requestId"], &params["request"]);
    let (address, is_top) = (request.text("url"), params.text("frameId") == tab.target);
    if may_load(&tab.gate(), request.text("method"), address, is_top) {
        return session.tell("Fetch.continueRequest", json!({ "requestId": id }));
    }
    // An aborted navigation leaves the page as it was.
    session.tell("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" }));
    family.note_blocked(address);
    if is_top && tab.opener.is_some() && tab.url() == "about:blank" {
        family.close_tab(tab);
    }
}

/// Takes in an event of the `Network` domain.
pub fn event(family: &Family, tab: &Tab, event: &str, params: &Value) {
    let summary = |pending: &Pending| (pending.report.clone(), pending.own && pending.has_failed());
    let ended = match event {
        "requestWillBeSent" => tab.update(|state| {
            let own = state.traffic.began(params);
            state.note(|effects| effects.changed |= own);
            None
        }),
        "responseReceived" => tab.update(|state| {
            let pending = state.traffic.answered(params)?;
            if pending.is_document && pending.frame == tab.target {
                state.next_status = pending.report.status;
            }
            Some(summary(pending))
        }),
        "dataReceived" => return tab.update(|state| state.traffic.heard(params)),
        "loadingFinished" | "loadingFailed" => tab.update(|state| state.traffic.ended(params)).as_ref().map(summary),
        _ => None,
    };
    let Some((request, failed)) = ended else { return };
    if failed {
        tab.update(|state| state.note(|effects| push_some(&mut effects.failed_requests, request.clone())));
    }
    if failed || family.recorder.is_tracing() {
        family.recorder.record(tab, Happening::Request(request));
    }
}

/// Takes in `Browser.downloadWillBegin`.
pub fn download_began(family: &Family, tab: &Tab, params: &Value) {
    let Some(download) = family.downloads.began(&tab.gate(), params) else {
        return family.note_blocked(params.text("url"));
    };
    // A link may open a tab only to download in it.
    family.tabs.note(|effects| effects.downloads.push(download.clone()));
    family.recorder.record(tab, Happening::Download(download));
}
