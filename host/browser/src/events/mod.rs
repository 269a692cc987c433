//! What each of the browser's events means for a tab.

mod asks;
mod challenges;
mod dialogs;
mod frames;
mod network;
mod pdfs;
pub mod workers;
mod worlds;

use std::sync::Arc;

use serde_json::Value;

pub use self::network::download_began;
use crate::cdp::Session;
use crate::family::Family;
use crate::tab::Tab;

/// Takes in an event from the session of a tab, or of one of its frames.
pub fn handle(family: &Arc<Family>, tab: &Arc<Tab>, session: &Session, method: &str, params: Value) {
    match method.split_once('.').unwrap_or_default() {
        ("Fetch", "requestPaused") => network::paused(family, tab, session, &params),
        ("Fetch", "authRequired") => challenges::login_asked(family, tab, session, params),
        ("Security", "certificateError") => challenges::certificate_doubted(tab, session, &params),
        ("Page", "javascriptDialogOpening") if tab.check_open().is_err() => dialogs::dismiss(tab, &params),
        // A tab that is emptied before it closes has nothing more to tell.
        _ if tab.check_open().is_err() => {}
        ("Network", event) => network::event(family, tab, event, &params),
        ("Runtime", event) => worlds::event(family, tab, session, event, &params),
        ("Page", "javascriptDialogOpening") => dialogs::opened(family, tab, &params),
        ("Page", "javascriptDialogClosed") => dialogs::closed(family, tab, &params),
        ("Page", "fileChooserOpened") => {
            family.recorder.record_chooser(tab, &params);
            tab.update(|state| state.acting.as_mut().map(|acting| acting.chooser = Some((session.clone(), params))));
        }
        ("Page", "frameNavigated") => frames::committed(family, tab, session, &params),
        ("Page", "navigatedWithinDocument") => frames::moved_within(family, tab, &params),
        ("Page", "frameStartedNavigating") => frames::started(family, tab, &params),
        ("Page", event) => tab.update(|state| frames::event(state, event, &params)),
        ("Input", "dragIntercepted") => {
            tab.update(|state| state.acting.as_mut().map(|acting| acting.drag = Some(params["data"].clone())));
        }
        // The process of a new tab's blank page may be ended as the first address takes its place.
        ("Inspector", "targetCrashed") if tab.state().is_leaving_blank() => {}
        ("Inspector", "targetCrashed") if tab.is_own(session) => {
            family.writes.refuse_held(Some(&tab.id));
            family.mark_closed(tab, "The tab crashed. Open a new one.");
            family.close_tab(tab);
        }
        ("Inspector", "targetCrashed") => tab.update(|state| state.forget_session(session.id())),
        _ => {}
    }
}
