//! Looking around without making steps, and taking a step back.

use backlot_flow::StepAction;
use backlot_sdk::browser::{Action, Answer, Page};
use backlot_sdk::prelude::*;

use super::record::outline_of;
use super::reply;
use crate::recording::{Entry, checked_url};
use crate::session::Session;
use crate::wording::Phrases;
use crate::{pictures, workspace};

/// The caller's session, unless the caller is looking around.
pub fn recorded_session() -> Result<Session> {
    let elsewhere = || Error::conflict("You are looking around. Call clikta_act with go_on first.");
    Some(Session::current()?).filter(|session| !session.is_aside()).ok_or_else(elsewhere)
}

/// Goes on in another tab, so that the recorded one stays as it is.
pub fn look_around(address: Option<&str>) -> Result<Reply> {
    let address = address.filter(|address| !address.trim().is_empty()).map(checked_url).transpose()?;
    let mut session = Session::current()?;
    let was_aside = session.is_aside();
    let page = session.step_aside()?;
    let here = Some(session.recording.recorder.url.clone()).filter(|url| !was_aside && url.starts_with("http"));
    if let Some(Err(error)) = address.or(here).map(|address| page.goto(&address)) {
        return if was_aside { Err(error) } else { session.come_back().and(Err(error)) };
    }
    let mut result = outline_of(&mut session, 0)?;
    result["next"] =
        "This is another tab. What you do here is real, and makes no step. go_on returns to the recording.".into();
    reply(result)
}

pub fn go_on() -> Result<Reply> {
    let mut session = Session::current()?;
    session.come_back()?;
    reply(outline_of(&mut session, 0)?)
}

pub fn undo(_: NoArguments) -> Result<Reply> {
    let mut session = recorded_session()?;
    let (page, reversal) = (session.page()?, session.recording.recorder.reversal.take());
    let entry = session.take_back().ok_or_else(|| Error::conflict("There is no step to undo."))?;
    session.recording.save()?;
    pictures::sweep(&session.recording)?;
    let was_sent = workspace::take_back(&session.recording, &entry)?;

    let restored = match reversal {
        Some(it) => page.act(it.action, it.target, &it.options).map(|_| "The field holds what it did before."),
        None => return_from(&mut session, &page, &entry),
    };
    let censor = session.recording.hiding.censor();
    reply(json!({
        "ok": true,
        "undone": Phrases::of("en").sentence(&entry, &censor),
        "droppedNote": Some(&entry.scene.note).filter(|note| !note.is_empty()),
        "stepsCount": session.recording.told_count(),
        "url": session.recording.recorder.url,
        "page": restored.map_or_else(|error| format!("It could not be put back. {error}"), String::from),
        "workspaceWarning": was_sent.then_some("The workspace has the step already, and cannot be told to drop it. Remove it there."),
    }))
}

/// Leaves the dialog, the tab or the page that a step led to, and says how the page is then.
fn return_from(session: &mut Session, page: &Page, Entry { step, .. }: &Entry) -> Result<&'static str> {
    if page.facts()?.dialog.is_some() {
        page.perform(Action::Answer(Answer::default()))?;
        return Ok("Its dialog was dismissed.");
    }
    let recorder = &mut session.recording.recorder;
    if step.caused.opened_tab && recorder.current > step.tab {
        page.close()?;
        recorder.tabs.truncate(recorder.current);
        recorder.current = step.tab;
        let outcome = Page::from_id(&recorder.tabs[step.tab]).perform(Action::Show)?;
        return session.follow(&outcome).map(|()| "The tab that it opened is closed.");
    }
    if step.page.is_empty() || step.page == recorder.url || recorder.current != step.tab {
        return Ok("It is as the step left it, and what that did in the app stands.");
    }
    let mut outcome =
        page.perform(if matches!(step.action, StepAction::Back {}) { Action::Forward } else { Action::Back });
    if !outcome.as_ref().is_ok_and(|outcome| outcome.url == step.page) {
        outcome = page.goto(&step.page);
    }
    session.follow(&outcome?).map(|()| "It is back where the step began. What the step did in the app stands.")
}
