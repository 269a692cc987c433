//! A document's worlds as they come and go, and what is sent from them.

use std::sync::Arc;

use serde_json::Value;

use super::asks;
use crate::cdp::world::{self, Context};
use crate::cdp::{Fields, Session};
use crate::family::Family;
use crate::tab::Tab;
use crate::tab::asks::BINDING;

/// Takes in an event of the `Runtime` domain.
pub fn event(family: &Arc<Family>, tab: &Arc<Tab>, session: &Session, event: &str, params: &Value) {
    match event {
        "executionContextCreated" => {
            let described = &params["context"];
            let (id, unique) = (described["id"].as_i64().unwrap_or_default(), described.text("uniqueId").into());
            let (context, frame) =
                (Context { session: session.clone(), id, unique }, described["auxData"].text("frameId"));
            if described.text("name") == world::NAME {
                tab.update(|state| state.frame_mut(frame).world = Some(context));
            } else if described["auxData"]["isDefault"] == true {
                tab.update(|state| {
                    let frame = state.frame_mut(frame);
                    (frame.main_world, frame.origin) = (Some(context), described.text("origin").into());
                });
                family.scripts.inject_into_new_frame(tab, frame);
            }
        }
        "executionContextDestroyed" => {
            tab.update(|state| {
                state.forget_contexts(|context| context.unique == params.text("executionContextUniqueId"))
            });
        }
        "executionContextsCleared" => {
            tab.update(|state| state.forget_contexts(|context| context.session.id() == session.id()))
        }
        "bindingCalled" if params.text("name") == BINDING => {
            let context = &params["executionContextId"];
            let page = context.as_i64().and_then(|id| tab.state().frame_of_context(session, id)?.0.main_world.clone());
            if let Some(page) = page {
                asks::asked(family, tab, page, allowed_source(tab, session, context).is_some(), params.text("payload"));
            }
        }
        "bindingCalled" | "consoleAPICalled" => {
            let Some((frame, url, ours)) = allowed_source(tab, session, &params["executionContextId"]) else {
                return;
            };
            match (event, ours) {
                ("consoleAPICalled", _) => family.recorder.record_console(tab, params),
                (_, true) => family.recorder.record_report(tab, &frame, params.text("payload")),
                (_, false) => family.scripts.received(&tab.id, url, params.text("payload")),
            }
        }
        _ => {}
    }
}

/// The frame and the address that a world belongs to, and whether it is ours, if the plugin may visit it.
fn allowed_source(tab: &Tab, session: &Session, context: &Value) -> Option<(String, String, bool)> {
    let (gate, state) = (tab.gate(), tab.state());
    let (frame, ours) = state.frame_of_context(session, context.as_i64()?)?;
    state.is_allowed(frame, &gate.grants().browser.as_ref()?.visit).then(|| (frame.id.clone(), frame.url.clone(), ours))
}
