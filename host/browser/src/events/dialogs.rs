//! A page's alerts, questions and prompts.

use backlot_shapes::browser::{Answer, Dialog, Happening};
use serde_json::Value;

use crate::cdp::Fields;
use crate::family::Family;
use crate::safety::destructive::is_destructive_question;
use crate::tab::Tab;
use crate::tab::state::push_some;

/// Answers a dialog if the action under way says how, or if it asks nothing. Otherwise it blocks the tab.
pub fn opened(family: &Family, tab: &Tab, params: &Value) {
    let (kind, message) = (params.text("type"), params.text("message"));
    let destructive = matches!(kind, "confirm" | "prompt") && is_destructive_question(message);
    let mut dialog = Dialog { kind: kind.into(), message: format!("{message:.2000}"), destructive, answer: None };
    let attended = family.is_attended();
    let answer = tab.update(|state| {
        dialog.answer = match (&mut state.acting, kind) {
            (None, _) if attended => None,
            (_, "alert" | "beforeunload") => Some(Answer { accept: true, text: None }),
            (Some(acting), _) => {
                acting.answers.pop_front().filter(|answer| !answer.accept || !destructive || acting.confirmed)
            }
            (None, _) => None,
        };
        state.note(|effects| push_some(&mut effects.dialogs, dialog.clone()));
        state.dialog_follows_yes = state.acting.as_ref().is_some_and(|acting| acting.confirmed);
        state.last_set_off.take_if(|_| state.acting.is_none());
        state.prompt_default = params.text("defaultPrompt").into();
        state.dialog = dialog.answer.is_none().then_some(dialog.clone());
        dialog.answer
    });
    if let Some(answer) = answer {
        drop(tab.answer_dialog(&answer));
    }
}

/// Gets a dialog out of the way of a tab that is closing. It agrees to nothing but leaving.
pub fn dismiss(tab: &Tab, params: &Value) {
    drop(tab.answer_dialog(&Answer { accept: params.text("type") == "beforeunload", text: None }));
}

pub fn closed(family: &Family, tab: &Tab, params: &Value) {
    let Some(dialog) = tab.update(|state| state.dialog.take()) else { return };
    let accept = params["result"] == true;
    let text = (accept && dialog.kind == "prompt").then(|| params.text("userInput").into());
    family.recorder.record(tab, Happening::Dialog(Dialog { answer: Some(Answer { accept, text }), ..dialog }));
}
