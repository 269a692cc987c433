//! What each of the browser's events means for a tab.

use std::sync::Arc;

use backlot_policy::address;
use backlot_shapes::browser::{Answer, Dialog, Happening};
use serde_json::{Value, json};
use tokio::time::Instant;
use url::Url;

use super::cdp::{Fields, Session};
use super::state::{Context, ExpectedTab, Load, State};
use super::tab::Tab;
use super::traffic::Pending;
use super::{guard, world};

/// A page that fails without end must not fill an outcome.
const MOST_REPORTED: usize = 20;

fn push_some<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_REPORTED {
        list.push(item);
    }
}

impl Tab {
    pub(super) fn handle(self: &Arc<Self>, session: &Session, method: &str, params: Value) {
        match method.split_once('.').unwrap_or_default() {
            ("Fetch", "requestPaused") => self.judge_document(session, &params),
            ("Network", event) => self.network_event(event, &params),
            ("Runtime", event) => self.runtime_event(session, event, &params),
            ("Page", "javascriptDialogOpening") => self.dialog_opened(&params),
            ("Page", "javascriptDialogClosed") => self.dialog_closed(&params),
            ("Page", "fileChooserOpened") => {
                self.record_chooser(&params);
                self.update(|state| {
                    state.acting.as_mut().map(|acting| acting.chooser = Some((session.clone(), params)))
                });
            }
            ("Page", "frameNavigated") => self.committed(session, &params),
            ("Page", "navigatedWithinDocument") => self.moved_within(&params),
            ("Page", event) => {
                if event == "frameStartedNavigating" {
                    self.record_departure(&params);
                }
                self.update(|state| frame_event(state, event, &params));
            }
            ("Input", "dragIntercepted") => {
                self.update(|state| state.acting.as_mut().map(|acting| acting.drag = Some(params["data"].clone())));
            }
            // The process of a new tab's blank page may be ended as the first address takes its place.
            ("Inspector", "targetCrashed") if self.state().is_leaving_blank() => {}
            ("Inspector", "targetCrashed") if session.id() == self.session.id() => {
                self.mark_closed("The tab crashed. Open a new one.");
                self.close();
            }
            ("Inspector", "targetCrashed") => self.update(|state| state.forget_session(session.id())),
            _ => {}
        }
    }

    /// Puts each hop of each navigation to the gate before it is sent.
    ///
    /// A frame that merely embeds another site, such as a video, is something that its page loads: it is shown,
    /// and stays closed to the plugin.
    fn judge_document(&self, session: &Session, params: &Value) {
        let (gate, request) = (self.family.gate(), &params["request"]);
        let (address, is_top) = (request.text("url"), params.text("frameId") == self.target);
        let is_embed = !is_top
            && request.text("method") == "GET"
            && Url::parse(address).is_ok_and(|url| {
                let is_internal = url.host().is_some_and(|host| address::is_local_host(&host))
                    && gate.check_local_port(&url).is_err();
                !is_internal && gate.browser().is_ok_and(|grant| grant.load.allows(&url))
            });
        let id = &params["requestId"];
        if is_embed || gate.visit(address).is_ok() {
            return session.tell("Fetch.continueRequest", json!({ "requestId": id }));
        }
        // An aborted navigation leaves the page as it was.
        session.tell("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" }));
        self.note_blocked(address);
        if is_top && self.opener.is_some() && self.url() == "about:blank" {
            self.close();
        }
    }

    pub(super) fn note_blocked(&self, address: &str) {
        for tab in self.family.open_tabs() {
            tab.update(|state| state.note(|effects| push_some(&mut effects.blocked, address.into())));
        }
    }

    fn network_event(&self, event: &str, params: &Value) {
        let summary = |pending: &Pending| (pending.report.clone(), pending.own && pending.has_failed());
        let ended = match event {
            "requestWillBeSent" => self.update(|state| {
                let own = state.traffic.began(params);
                state.note(|effects| effects.changed |= own);
                None
            }),
            "responseReceived" => self.update(|state| {
                let pending = state.traffic.answered(params)?;
                if pending.is_document && pending.frame == self.target {
                    state.next_status = pending.report.status;
                }
                Some(summary(pending))
            }),
            "dataReceived" => return self.update(|state| state.traffic.heard(params)),
            "loadingFinished" | "loadingFailed" => {
                self.update(|state| state.traffic.ended(params)).as_ref().map(summary)
            }
            _ => None,
        };
        let Some((request, failed)) = ended else { return };
        if failed {
            self.update(|state| state.note(|effects| push_some(&mut effects.failed_requests, request.clone())));
        }
        if failed || self.is_traced() {
            self.record(Happening::Request(request));
        }
    }

    fn runtime_event(&self, session: &Session, event: &str, params: &Value) {
        match event {
            "executionContextCreated" => {
                let described = &params["context"];
                let (id, unique) = (described["id"].as_i64().unwrap_or_default(), described.text("uniqueId").into());
                let (context, frame) =
                    (Context { session: session.clone(), id, unique }, described["auxData"].text("frameId"));
                if described.text("name") == world::NAME {
                    self.update(|state| state.frame_mut(frame).world = Some(context));
                } else if described["auxData"]["isDefault"] == true {
                    self.update(|state| {
                        let frame = state.frame_mut(frame);
                        (frame.main_world, frame.origin) = (Some(context), described.text("origin").into());
                    });
                    self.inject_into_new_frame(frame);
                }
            }
            "executionContextDestroyed" => {
                self.update(|state| {
                    state.forget_contexts(|context| context.unique == params.text("executionContextUniqueId"))
                });
            }
            "executionContextsCleared" => {
                self.update(|state| state.forget_contexts(|context| context.session.id() == session.id()))
            }
            "bindingCalled" | "consoleAPICalled" => {
                let Some((frame, url, ours)) = self.allowed_source(session, &params["executionContextId"]) else {
                    return;
                };
                match (event, ours) {
                    ("consoleAPICalled", _) => self.record_console(params),
                    (_, true) => self.record_report(&frame, params.text("payload")),
                    (_, false) => self.family.scripts.received(&self.id, url, params.text("payload")),
                }
            }
            _ => {}
        }
    }

    /// The frame and the address that a world belongs to, and whether it is ours, if the plugin may visit it.
    fn allowed_source(&self, session: &Session, context: &Value) -> Option<(String, String, bool)> {
        let (gate, state) = (self.family.gate(), self.state());
        let (frame, ours) = state.frame_of_context(session, context.as_i64()?)?;
        state
            .is_allowed(frame, &gate.grants().browser.as_ref()?.visit)
            .then(|| (frame.id.clone(), frame.url.clone(), ours))
    }

    fn committed(self: &Arc<Self>, session: &Session, params: &Value) {
        let (frame, restored) = (&params["frame"], params.text("type") == "BackForwardCacheRestore");
        let (id, loader) = (frame.text("id"), frame.text("loaderId"));
        self.update(|state| {
            if !restored {
                state.remove_children(id);
            }
            state.place_frame(frame).set_load(if restored { Load::Done } else { Load::Committed });
            state.note(|effects| effects.changed = true);
            state.traffic.forget(|request| (id == self.target || request.frame == id) && request.loader != loader);
            if id == self.target {
                (state.status, state.title) = (state.next_status.take(), String::new());
                let status = state.status;
                state.note(|effects| (effects.navigated, effects.status) = (true, status));
            }
        });
        if restored {
            self.learn_frames(session);
        }
        if id == self.target {
            let status = self.state().status;
            self.record_navigation("address", status);
        }
    }

    fn moved_within(&self, params: &Value) {
        let (id, url) = (params.text("frameId"), params.text("url"));
        let moved = self.update(|state| {
            let frame = state.frame_mut(id);
            if frame.load() == Load::Requested {
                frame.set_load(Load::Done);
            }
            let moved = std::mem::replace(&mut frame.url, url.into()) != url;
            state.epoch += u64::from(moved);
            state.note(|effects| effects.navigated |= moved && id == self.target);
            moved
        });
        if moved && id == self.target {
            self.record_navigation("page", None);
        } else if id == self.target {
            self.update(|state| state.cause = None);
        }
    }

    fn dialog_opened(&self, params: &Value) {
        let (kind, message) = (params.text("type"), params.text("message"));
        let destructive = matches!(kind, "confirm" | "prompt") && guard::is_destructive_question(message);
        let mut dialog = Dialog { kind: kind.into(), message: format!("{message:.2000}"), destructive, answer: None };
        let attended = self.family.is_attended();
        let answer = self.update(|state| {
            dialog.answer = match (&mut state.acting, kind) {
                (None, _) if attended => None,
                (_, "alert" | "beforeunload") => Some(Answer { accept: true, text: None }),
                (Some(acting), _) => {
                    acting.answers.pop_front().filter(|answer| !answer.accept || !destructive || acting.confirmed)
                }
                (None, _) => None,
            };
            state.note(|effects| push_some(&mut effects.dialogs, dialog.clone()));
            state.prompt_default = params.text("defaultPrompt").into();
            state.dialog = dialog.answer.is_none().then_some(dialog.clone());
            dialog.answer
        });
        if let Some(answer) = answer {
            drop(self.send_answer(&answer));
        }
    }

    pub(super) fn send_answer(&self, answer: &Answer) -> impl Future<Output = backlot_shapes::Result<Value>> + use<> {
        let text = answer.text.clone().unwrap_or_else(|| self.state().prompt_default.clone());
        self.session.call("Page.handleJavaScriptDialog", json!({ "accept": answer.accept, "promptText": text }))
    }

    fn dialog_closed(&self, params: &Value) {
        let Some(dialog) = self.update(|state| state.dialog.take()) else { return };
        let accept = params["result"] == true;
        let text = (accept && dialog.kind == "prompt").then(|| params.text("userInput").into());
        self.record(Happening::Dialog(Dialog { answer: Some(Answer { accept, text }), ..dialog }));
    }
}

fn frame_event(state: &mut State, event: &str, params: &Value) {
    let id = params.text("frameId");
    let is_top = id == state.top().id;
    let expect_tab = |blank, related| Some(ExpectedTab { since: Instant::now(), blank, related });
    match event {
        "frameAttached" => {
            state.epoch += 1;
            state.frame_mut(id).parent = Some(params.text("parentFrameId").into());
        }
        // A frame that is swapped goes on in another process.
        "frameDetached" if params.text("reason") == "swap" => state.remove_children(id),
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
        "frameStartedNavigating" => {
            let kind = params.text("navigationType");
            if !kind.ends_with("ameDocument") {
                state.frame_mut(id).set_load(Load::Started);
            }
            let cause = match kind {
                "reload" | "reloadBypassingCache" => "reload",
                "historySameDocument" | "historyDifferentDocument" | "restore" => "history",
                _ => "address",
            };
            state.cause = state.cause.or(is_top.then_some(cause));
        }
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
