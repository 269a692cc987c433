//! Starting and finishing a recording, and what is done meanwhile that is no step.

use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;

use super::{act, reply};
use crate::config::{Config, address};
use crate::library::{self, Screenshot};
use crate::pictures::{self, UnstoredView};
use crate::recording::{MAX_NAME, MAX_NOTE, Recording, Status, checked_text, checked_url};
use crate::session::{self, Session};
use crate::workspace::{self, Update, Workspace};
use crate::{publish, staging};

const OUTLINE_BYTES: usize = 30_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    /// The demo's title.
    name: String,
    /// What it shows. It opens the guide and the video.
    objective: Option<String>,
    /// A product from clikta_list_tools.
    tool_id: Option<String>,
    /// Opened as the first step.
    tool_url: Option<String>,
    /// The id of an unfinished recording to go on with instead.
    resume: Option<String>,
}

pub fn start(args: Start) -> Result<Reply> {
    let url = args.tool_url.as_deref().filter(|url| !url.trim().is_empty()).map(checked_url).transpose()?;
    let tool_id = args.tool_id.map(|id| checked_text("toolId", &id, MAX_NAME)).transpose()?.filter(|id| !id.is_empty());
    let is_new = args.resume.is_none();
    let id = match &args.resume {
        Some(id) => Recording::find(id)?.id,
        None => {
            let mut recording = Recording::new(&args.name, args.objective.as_deref().unwrap_or_default())?;
            recording.save()?;
            recording.id
        }
    };
    let mut session = Session::of(&id)?;
    let begun = if is_new { begin(&mut session, url.as_deref(), tool_id) } else { session.page().map(|_| None) };
    if is_new && begun.is_err() {
        session::release(&mut session.recording)?;
        store::remove(session.recording.folder())?;
    }
    let unsent = begun?;

    let recording = &session.recording;
    let watch_url = match &recording.workspace_id {
        Some(id) => Some(format!("{}/recordings/{id}", Config::load()?.api)),
        None => recording.watch_url(),
    };
    let state = match recording.steps.len() {
        _ if is_new => "Recording. Call clikta_note before a step to say why it is done.".into(),
        steps => format!("Recording again after step {steps}, at {}.", recording.recorder.url),
    };
    let message: Vec<_> = [Some(state), session::set_aside_others(&id)?].into_iter().flatten().collect();
    reply(json!({
        "recordingId": recording.workspace_id.as_ref().unwrap_or(&id),
        "watchUrl": watch_url,
        "warning": url.as_deref().and_then(staging::warning),
        "message": message.join(" "),
        "workspaceWarning": unsent,
    }))
}

/// Opens the first page, and only then tells the workspace, which could not be made to forget a false start.
fn begin(session: &mut Session, url: Option<&str>, tool_id: Option<String>) -> Result<Option<String>> {
    session.any_page()?;
    let first = url.map(|url| act::go_to(session, url)).transpose()?;
    let recording = &mut session.recording;
    let title = first.as_ref().map_or("", |(_, outcome)| &outcome.title);
    recording.tool_id = library::product_for(tool_id.as_deref(), url.unwrap_or_default(), title)?;
    recording.save()?;
    let Some(workspace) = Workspace::configured()? else { return Ok(None) };
    let opening = first.map(|(step, _)| Update::Event { step });
    let delivery = workspace.adopt(recording, tool_id, opening)?;
    match &delivery.failure {
        Some(refusal) if refusal.kind != ErrorKind::UNAVAILABLE && recording.workspace_id.is_none() => {
            Err(refusal.clone())
        }
        _ => Ok(delivery.warning()),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Note {
    text: String,
}

pub fn note(args: Note) -> Result<Reply> {
    let text = checked_text("The note", &args.text, MAX_NOTE)?;
    if text.is_empty() {
        return Err(Error::invalid("The note is empty. Say in a sentence why the next step is done."));
    }
    let Session { recording, .. } = &mut Session::current()?;
    let waiting = format!("{}\n{text}", recording.ending.note);
    recording.ending.note = checked_text("With the notes before it, the next step's note", &waiting, MAX_NOTE)?;
    recording.save()?;
    let delivery = workspace::deliver(recording, [Update::Note { text, timestamp: system::now() }])?;
    reply(json!({ "ok": true, "workspaceWarning": delivery.warning() }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Capture {
    title: Option<String>,
}

pub fn screenshot(args: Capture) -> Result<Reply> {
    let mut session = Session::current()?;
    let page = session.page()?;
    let (picture, tool_id) = (page.picture(&pictures::options())?, session.recording.tool_id.clone());
    let id = Screenshot::store(&args.title.unwrap_or_default(), page.facts()?, &picture, tool_id)?.id;
    let delivery = workspace::deliver(&mut session.recording, [Update::Screenshot { id: id.clone(), tool_id: None }])?;
    reply(json!({
        "ok": true,
        "screenshotId": delivery.answer(|update| matches!(update, Update::Screenshot { .. }), "id").unwrap_or(&json!(id)),
        "file": store::locate(Screenshot::picture(&id)?)?,
        "url": address(&format!("/screenshots/{id}")),
        "notice": session.notice,
        "downloads": session.late_downloads,
        "workspaceWarning": delivery.warning(),
    }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Look {
    /// From an earlier result's nextOffset.
    offset: Option<usize>,
}

pub fn snapshot(args: Look) -> Result<Reply> {
    let mut session = Session::current()?;
    let snapshot = session.page()?.snapshot()?;
    let start = snapshot.outline.floor_char_boundary(args.offset.unwrap_or(0));
    let rest = &snapshot.outline[start..];
    let room = &rest[..rest.floor_char_boundary(OUTLINE_BYTES)];
    let part = if room.len() == rest.len() { rest } else { room.rfind('\n').map_or(room, |end| &room[..=end]) };
    let tabs = session.numbered_tabs();
    let tabs: Vec<_> = tabs.iter().map(|(number, tab)| json!({ "tab": number, "url": tab.url })).collect();
    reply(json!({
        "url": snapshot.url,
        "title": snapshot.title,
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
        workspace::deliver(&mut recording, closing)?
    };
    let mut result = publish::summary(&publish::await_pages(&id)?)?;
    for field in ["title", "stepsCount"] {
        if let Some(value) = delivery.answer(|update| *update == Update::Generate, field) {
            result[field] = value.clone();
        }
    }
    if let Some(path) = delivery.answer(|update| *update == Update::Publish, "url").and_then(Value::as_str) {
        result["localUrl"] = result["shareUrl"].take();
        result["shareUrl"] = json!(format!("{}{path}", Config::load()?.api));
    }
    result["workspaceWarning"] = json!(delivery.warning());
    reply(result)
}

/// Takes the last picture, closes the page and starts to publish. Returns the recording's id.
fn close(mut session: Session) -> Result<String> {
    if session.recording.steps.is_empty() {
        let advice = "Add one with clikta_navigate, or drop it with clikta_delete_recording";
        return Err(Error::conflict(format!("{:?} has no steps. {advice}.", session.recording.name)));
    }
    session.learn_writes();
    if let Some(tab) = session.open_tab() {
        let unstored = UnstoredView::of_page(&backlot_sdk::browser::Page::from_id(tab.id));
        session.recording.ending.view = unstored.store(&session.recording, |_| Vec::new())?;
    }
    session::release(&mut session.recording)?;
    publish::start(&mut session.recording)?;
    Ok(session.recording.id.clone())
}
