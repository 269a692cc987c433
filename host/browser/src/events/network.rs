//! Requests: the gate on documents, the watch on writes, and the count of what a tab waits for.

use backlot_shapes::Error;
use backlot_shapes::browser::{Download, Happening};
use serde_json::Value;

use super::pdfs;
use crate::cdp::{Fields, Session};
use crate::family::Family;
use crate::process::seal;
use crate::safety::documents::may_load;
use crate::safety::methods::is_write;
use crate::tab::Tab;
use crate::tab::state::push_some;
use crate::tab::traffic::Pending;
use crate::writes::Source;

/// Takes in a `Fetch.requestPaused` from the session of a frame.
pub fn paused(family: &Family, tab: &Tab, session: &Session, params: &Value) {
    let is_readable = tab.gate().browser().is_ok_and(|grant| {
        let state = tab.state();
        state.is_allowed(state.frame(params.text("frameId")).unwrap_or(state.top()), &grant.visit)
    });
    let source = Source { tab, session, is_readable };
    match params.text("resourceType") == "Document" && !is_answer(params) {
        true => document_paused(family, &source, params),
        false => resource_paused(family, &source, params),
    }
}

fn is_answer(params: &Value) -> bool {
    params.get("responseStatusCode").or(params.get("responseErrorReason")).is_some()
}

/// Lets each hop of each navigation be sent, or not.
fn document_paused(family: &Family, source: &Source, params: &Value) {
    let (tab, request) = (source.tab, &params["request"]);
    let (address, is_top) = (request.text("url"), params.text("frameId") == tab.target);
    let is_allowed = may_load(&tab.gate(), request.text("method"), address, is_top);
    let denial = is_allowed.then(|| deny_write(family, request)).flatten();
    family.writes.request_paused(source, params, is_allowed && denial.is_none());
    if !is_allowed {
        family.note_blocked(address);
    }
    if !is_allowed || denial.is_some() {
        if is_top && denial.is_some() {
            tab.update(|state| state.acting.iter_mut().for_each(|acting| acting.denied_form.clone_from(&denial)));
        }
        if is_top && tab.opener.is_some() && tab.url() == "about:blank" {
            family.close_tab(tab);
        }
    }
}

/// The denial of a request that is a write, in a sealed browser.
fn deny_write(family: &Family, request: &Value) -> Option<Error> {
    let method = family.chrome.sealed.then(|| seal::writing_method(request)).flatten()?;
    family.note_denied_write(method, request.text("url"))
}

/// Takes in what is paused only while writes are watched or denied.
pub fn resource_paused(family: &Family, source: &Source, params: &Value) {
    if is_answer(params) {
        return family
            .writes
            .answer_paused(source.session, params, || pdfs::proceed(source.tab, source.session, params));
    }
    // The proxy would refuse it too, but its refusal would pass for the server's answer.
    let request = &params["request"];
    let is_allowed = !is_write(request.text("method")) || source.tab.gate().check_load(request.text("url")).is_ok();
    family.writes.request_paused(source, params, is_allowed && deny_write(family, request).is_none());
}

/// Takes in an event of the `Network` domain.
pub fn event(family: &Family, tab: &Tab, event: &str, params: &Value) {
    family.writes.network_event(event, params);
    // A document is put to the gate when it is paused.
    let asked = match event {
        "requestWillBeSent" if params.text("type") != "Document" => params["request"]["url"].as_str(),
        "requestWillBeSent" => Some(""),
        "webSocketCreated" => params["url"].as_str(),
        _ => None,
    };
    family.chrome.proxy.as_ref().zip(asked).into_iter().for_each(|(proxy, address)| proxy.page_asks(address));
    let summary = |pending: &Pending| (pending.report.clone(), pending.own && pending.has_failed());
    let ended = match event {
        "requestWillBeSent" => tab.update(|state| {
            if params.text("type") == "Document" && params.text("frameId") == tab.target {
                state.next_posted = is_write(params["request"].text("method"));
            }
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
        "webSocketCreated" if family.chrome.sealed => {
            return drop(family.note_denied_write("WebSocket", params.text("url")));
        }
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
    note_download(family, tab, download);
}

pub fn note_download(family: &Family, tab: &Tab, download: Download) {
    // A link may open a tab only to download in it.
    for tab in family.tabs.open() {
        tab.update(|state| match &mut state.acting {
            Some(acting) => acting.effects.downloads.push(download.clone()),
            None => state.late_downloads.push(download.clone()),
        });
    }
    tab.update(|state| state.download_due = None);
    family.recorder.record(tab, Happening::Download(download));
}
