//! Notes, snapshots, and finishing a recording.

use std::time::Duration;

use backlot_sdk::browser::Page;
use backlot_sdk::prelude::*;

use super::reply;
use crate::pictures::{self, UnstoredView};
use crate::recording::{MAX_NOTE, Recording, Status, checked_text};
use crate::screenshots::Screenshot;
use crate::session::{self, Session};
use crate::workspace::closing::{self, Closing};
use crate::workspace::{self, Update};
use crate::{hiding, publish};

const OUTLINE_BYTES: usize = 24_000;

#[derive(Deserialize, JsonSchema)]
pub struct Note {
    text: String,
    /// For the step just done.
    previous: Option<bool>,
}

pub fn note(args: Note) -> Result<Reply> {
    let text = checked_text("The note", &args.text, MAX_NOTE)?;
    if text.is_empty() {
        return Err(Error::invalid("The note is empty. Say in a sentence why the next step is done."));
    }
    let mut session = Session::current()?;
    if args.previous == Some(true) {
        let told = session.recording.steps.iter_mut().map(|entry| &mut entry.scene).rfind(|scene| !scene.hidden);
        let scene = told.ok_or_else(|| Error::conflict("There is no step yet."))?;
        let note = scene.dialogs.last_mut().map_or(&mut scene.note, |dialog| &mut dialog.note);
        *note = checked_text("With the notes before it, the step's note", &format!("{note}\n{text}"), MAX_NOTE)?;
    } else {
        session.add_note(&text)?;
    }
    session.recording.edition += 1;
    session.recording.save()?;
    let delivery = workspace::deliver(&mut session.recording, [Update::Note { text, timestamp: system::now() }])?;
    reply(json!({ "ok": true, "workspaceWarning": delivery.warning() }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Look {
    offset: Option<usize>,
}

pub fn snapshot(args: Look) -> Result<Reply> {
    reply(outline_of(&mut Session::current()?, args.offset.unwrap_or(0))?)
}

/// A page of the current tab's outline.
pub fn outline_of(session: &mut Session, offset: usize) -> Result<Value> {
    let snapshot = session.page()?.snapshot()?;
    let start = snapshot.outline.floor_char_boundary(offset);
    let rest = &snapshot.outline[start..];
    let room = &rest[..rest.floor_char_boundary(OUTLINE_BYTES)];
    let part = if room.len() == rest.len() { rest } else { room.rfind('\n').map_or(room, |end| &room[..=end]) };
    let tabs = session.numbered_tabs();
    let tabs: Vec<_> = tabs.iter().map(|(number, tab)| json!({ "tab": number, "url": tab.url })).collect();
    Ok(json!({
        "url": snapshot.url,
        "title": snapshot.title,
        "recorded": session.is_aside().then_some(false),
        "notice": session.notice,
        "downloads": session.late_downloads,
        "tabs": Some(tabs).filter(|tabs| tabs.len() > 1),
        "nextOffset": (part.len() < rest.len()).then_some(start + part.len()),
        "outline": part,
    }))
}

pub fn finish(_: NoArguments) -> Result<Reply> {
    let (id, closing) = match Session::current() {
        Ok(session) => (close(session)?, vec![Update::Done, Update::Generate, Update::Publish]),
        Err(error) => {
            let is_owed = |it: &Recording| it.status == Status::Done && workspace::is_behind(it);
            (Recording::all()?.into_iter().find(is_owed).ok_or(error)?.id, Vec::new())
        }
    };
    let delivery = {
        let (mut recording, _guard) = Recording::lock(&id)?;
        let delivery = workspace::deliver(&mut recording, closing)?;
        if delivery.failure.is_none() && recording.doubts.is_empty() {
            closing::start(&recording)?;
        }
        delivery
    };
    let recording = publish::await_pages(&id)?;
    if let Some(job) = Closing::of(&recording)?.job {
        // It may have been forgotten.
        jobs::wait(&job, system::remaining().saturating_sub(Duration::from_secs(3))).ok();
    }
    let (mut result, closing) = (publish::summary(&recording)?, Closing::of(&recording)?);
    if closing.is_running() {
        result["workspace"] =
            "It is still generating, and will then publish. clikta_get_recording gives its link.".into();
    }
    for (field, value) in [("title", closing.title), ("stepsCount", closing.steps_count)] {
        result[field] = value.filter(|value| !value.is_null()).unwrap_or(result[field].take());
    }
    if let Some(url) = closing.share_url {
        result["localUrl"] = std::mem::replace(&mut result["shareUrl"], url.into());
    }
    result["workspaceWarning"] = json!(delivery.warning().or(closing.warning));
    reply(result)
}

/// Takes the last picture, closes the page and starts to publish. Returns the recording's id.
fn close(mut session: Session) -> Result<String> {
    if session.recording.steps.is_empty() {
        let advice = "Add one with clikta_navigate, or drop it with clikta_delete_recording";
        return Err(Error::conflict(format!("{:?} has no steps. {advice}.", session.recording.name)));
    }
    session.learn_writes();
    let (tab, recording) = (session.open_tab(), &mut session.recording);
    if let Some(tab) = tab {
        recording.ending.view = UnstoredView::of_page(&Page::from_id(tab.id)).store(recording)?;
    }
    hiding::apply(recording, recording.steps.len() + 1)?;
    hiding::unsearched(recording)?.into_iter().for_each(|step| recording.doubt(step, hiding::UNSEARCHED));
    recording.edition += 1;
    session::release(recording)?;
    publish::start(recording)?;
    pictures::sweep(recording)?;
    Screenshot::hide_as(recording).map(|_| recording.id.clone())
}
