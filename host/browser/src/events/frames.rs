//! Frames and their navigations.

use std::sync::Arc;

use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::pdfs;
use crate::cdp::{Fields, Session};
use crate::family::Family;
use crate::safety::logins::without_login;
use crate::tab::Tab;
use crate::tab::state::{ExpectedTab, Load, State};

/// A frame has a new document.
pub fn committed(family: &Family, tab: &Arc<Tab>, session: &Session, params: &Value) {
    let (frame, restored) = (&params["frame"], params.text("type") == "BackForwardCacheRestore");
    let (id, loader) = (frame.text("id"), frame.text("loaderId"));
    tab.update(|state| {
        if !restored {
            state.remove_children(id);
        }
        state.place_frame(frame).set_load(if restored { Load::Done } else { Load::Committed });
        state.note(|effects| effects.changed = true);
        state.traffic.learn();
        state.traffic.forget(|request| (id == tab.target || request.frame == id) && request.loader != loader);
        if id == tab.target {
            (state.status, state.title) = (state.next_status.take(), String::new());
            (state.loaded, state.posted) = (backlot_base::unix_milliseconds(), std::mem::take(&mut state.next_posted));
            // The browser loads the page again once the person has answered it.
            state.cause =
                if state.asks_for_login() && state.cause == Some("reload") { Some("page") } else { state.cause };
            (state.challenge, state.challenged) = (state.next_challenge.take(), Default::default());
            state.status = state.status.filter(|_| !state.asks_for_login());
            state.traffic.new_document();
            let status = state.status;
            state.note(|effects| (effects.navigated, effects.status) = (true, status));
        }
    });
    family.writes.document_ended(&tab.id, Some(id).filter(|id| *id != tab.target));
    if restored {
        tab.learn_frames(session);
    }
    if id == tab.target {
        let status = tab.state().status;
        family.recorder.record_navigation(tab, "address", status);
    }
    if id == tab.target {
        pdfs::save_if_shown(tab, frame);
    }
}

/// A frame has set out for another address. A login in that, as a person may type, is a secret from now on.
pub fn started(family: &Family, tab: &Tab, params: &Value) {
    let (id, kind) = (params.text("frameId"), params.text("navigationType"));
    if let Some(mut url) = Url::parse(params.text("url")).ok().filter(|_| id == tab.target) {
        // Where there is no room for it, it is still left out of each address.
        let _ = family.logins.take_from(&mut url, &family.secrets);
    }
    let cause = match kind {
        "reload" | "reloadBypassingCache" => "reload",
        "historySameDocument" | "historyDifferentDocument" | "restore" => "history",
        _ => "address",
    };
    tab.update(|state| {
        if id == tab.target {
            state.history.depart(&without_login(params.text("url")));
            (state.cause, state.next_challenge) = (state.cause.or(Some(cause)), None);
        }
        if !kind.ends_with("ameDocument") {
            state.frame_mut(id).set_load(Load::Started);
        }
    });
}

/// A frame has a new address, and the same document.
pub fn moved_within(family: &Family, tab: &Tab, params: &Value) {
    let (id, url) = (params.text("frameId"), without_login(params.text("url")));
    let moved = tab.update(|state| {
        let frame = state.frame_mut(id);
        if frame.load() == Load::Requested {
            frame.set_load(Load::Done);
        }
        let moved = std::mem::replace(&mut frame.url, url.clone()) != url;
        state.epoch += u64::from(moved);
        state.note(|effects| effects.navigated |= moved && id == tab.target);
        moved
    });
    if moved && id == tab.target {
        family.recorder.record_navigation(tab, "page", None);
    } else if id == tab.target {
        tab.update(|state| state.cause = None);
    }
}

/// Takes in any other event of the `Page` domain.
pub fn event(state: &mut State, event: &str, params: &Value) {
    let id = params.text("frameId");
    let is_top = id == state.top().id;
    let expect_tab = |blank, related| Some(ExpectedTab { since: Instant::now(), blank, related });
    match event {
        "frameAttached" => {
            state.epoch += 1;
            state.frame_mut(id).parent = Some(params.text("parentFrameId").into());
        }
        // A frame that is swapped goes on in another process, which may have told of its new frames already. Its old
        // ones go when that process commits.
        "frameDetached" if params.text("reason") == "swap" => {}
        "frameDetached" => state.remove_frame(id),
        "windowOpen" => state.expected_tab = expect_tab(matches!(params.text("url"), "" | "about:blank"), true),
        "frameRequestedNavigation" => match params.text("disposition") {
            "currentTab" => {
                state.frame_mut(id).set_load(Load::Requested);
                state.cause = if is_top { Some("page") } else { state.cause };
            }
            "newTab" | "newWindow" => state.expected_tab = expect_tab(false, false),
            _ => {}
        },
        "domContentEventFired" if state.top().load() == Load::Committed => state.frames[0].set_load(Load::Parsed),
        "frameStoppedLoading" if state.frame(id).is_some_and(|frame| frame.load() != Load::Requested) => {
            if is_top && state.top().load() == Load::Started {
                state.cause = None;
            }
            state.frame_mut(id).set_load(Load::Done);
        }
        _ => {}
    }
}
