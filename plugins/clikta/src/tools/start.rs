//! Starting a recording, perhaps as a chapter of a course.

use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;

use super::{changes, reply, step};
use crate::config::Config;
use crate::course::Course;
use crate::hiding::Rule;
use crate::recording::{MAX_NAME, Recording, checked_text, checked_url};
use crate::screen::Wish;
use crate::session::{self, Session};
use crate::workspace::{Update, Workspace};
use crate::{products, staging};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    name: String,
    objective: Option<String>,
    tool_id: Option<String>,
    /// Opened as the first step.
    tool_url: Option<String>,
    module_id: Option<String>,
    chapter_id: Option<String>,
    #[serde(flatten)]
    screen: Wish,
    /// As in clikta_edit_recording.
    hide: Option<Vec<Rule>>,
    /// An unfinished recording.
    resume: Option<String>,
}

/// Some models fill every field of a schema, with empty text where they mean none.
pub fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// A course, and the place of the chapter that is being recorded.
struct Place(Course, usize);

impl Start {
    fn place(&self) -> Result<Option<Place>> {
        let (Some(module), Some(chapter)) = (given(&self.module_id), given(&self.chapter_id)) else { return Ok(None) };
        let known = Course::find(module)?;
        let course = match (known.filter(|course| course.chapter(chapter).is_ok()), Workspace::configured()?) {
            (Some(course), _) => course,
            (None, None) => Course::require(module)?,
            // It was made in the workspace, or has grown there.
            (None, Some(workspace)) => {
                let tool_id = given(&self.tool_id).unwrap_or_default();
                let course = workspace.module(module)?.mirrored(module, tool_id, Course::find(module)?)?;
                course.save().map(|()| course)?
            }
        };
        course.chapter(chapter).map(|chapter| Some(Place(course, chapter)))
    }

    fn recording(&self, place: Option<&Place>) -> Result<Recording> {
        let chapter = place.map(|Place(course, chapter)| &course.chapters[*chapter]);
        let objective = given(&self.objective).or(chapter.map(|chapter| chapter.objective.as_str()));
        let mut recording = Recording::new(&self.name, objective.unwrap_or_default())?;
        recording.course_id = place.map(|Place(course, _)| course.id.clone());
        // The chapters of a course look alike, and hide the same.
        let others = place.iter().flat_map(|Place(course, _)| course.recordings());
        let model = others.max_by_key(|other| other.created_at);
        if let Some(model) = &model {
            (recording.look, recording.screen, recording.hiding) =
                (model.look.clone(), model.screen, model.hiding.clone());
        }
        recording.screen = recording.screen.with(&self.screen)?;
        self.hide.iter().flatten().try_for_each(|rule| recording.hiding.add(rule.clone()))?;
        if let Some((model, logo)) = model.zip(recording.look.logo.as_ref()) {
            store::copy(model.picture(logo), recording.picture(logo))?;
        }
        Ok(recording)
    }
}

pub fn start(args: Start) -> Result<Reply> {
    let url = given(&args.tool_url).map(checked_url).transpose()?;
    let tool_id = given(&args.tool_id).map(|id| checked_text("toolId", id, MAX_NAME)).transpose()?;
    let (is_new, place) = (args.resume.is_none(), args.place()?);
    let id = match &args.resume {
        Some(id) => Recording::find(id)?.id,
        None => {
            let mut recording = args.recording(place.as_ref())?;
            recording.save()?;
            recording.id
        }
    };
    let mut session = Session::of(&id)?;
    let begun = if is_new {
        begin(&mut session, url.as_deref(), tool_id, place.as_ref())
    } else {
        session.page().map(|_| None)
    };
    if is_new && begun.is_err() {
        session::release(&mut session.recording)?;
        store::remove(session.recording.folder())?;
    }
    let unsent = begun?;
    let outline = url.as_ref().and_then(|_| changes::outline(&session.any_page().ok()?));

    let recording = &session.recording;
    let watch_url = match &recording.workspace_id {
        Some(id) => Some(format!("{}/recordings/{id}", Config::load()?.api)),
        None => recording.watch_url(),
    };
    let state = match recording.steps.len() {
        _ if is_new => "Recording. Give each action a note that says why it is done.".into(),
        steps => format!("Recording again after step {steps}, at {}.", recording.recorder.url),
    };
    let is_half_linked = place.is_none() && given(&args.module_id).or(given(&args.chapter_id)).is_some();
    let unlinked = is_half_linked.then(|| "It is no chapter, since that takes both moduleId and chapterId.".into());
    let message: Vec<_> = [Some(state), unlinked, session::set_aside_others(&id)?].into_iter().flatten().collect();
    reply(json!({
        "recordingId": recording.public_id(),
        "watchUrl": watch_url,
        "warning": url.as_deref().and_then(staging::warning),
        "message": message.join(" "),
        "changes": outline.and_then(|outline| changes::account("", &outline, &Default::default())),
        "workspaceWarning": unsent,
    }))
}

/// Opens the first page, and only then tells the workspace, which could not be made to forget a false start.
fn begin(
    session: &mut Session,
    url: Option<&str>,
    tool_id: Option<String>,
    place: Option<&Place>,
) -> Result<Option<String>> {
    let page = session.any_page()?;
    let first = url.map(|url| step::go_to(&page, url)).transpose()?;
    let title = first.as_ref().map(|(_, outcome)| outcome.title.clone()).unwrap_or_default();
    let number = first.map(|(step, outcome)| session.add(&page, step, &outcome)).transpose()?.flatten();
    let recording = &mut session.recording;
    let tool_id = tool_id.or(place.map(|Place(course, _)| course.tool_id.clone()).filter(|id| !id.is_empty()));
    recording.tool_id = products::product_for(tool_id.as_deref(), url.unwrap_or_default(), &title)?;
    recording.save()?;
    let mut link = None;
    if let Some(Place(course, chapter)) = place {
        let chapter_id = &course.chapters[*chapter].id;
        link = course.workspace_id.clone().map(|module_id| Update::Link { module_id, chapter_id: chapter_id.clone() });
        Course::change(&course.id, |course| {
            course.chapter(chapter_id).map(|at| course.chapters[at].recordings.push(recording.id.clone()))
        })?;
    }
    let Some(workspace) = Workspace::configured()? else { return Ok(None) };
    let delivery =
        workspace.adopt(recording, tool_id, link.into_iter().chain(number.map(|step| Update::Event { step })))?;
    match &delivery.failure {
        Some(refusal) if refusal.kind != ErrorKind::UNAVAILABLE && recording.workspace_id.is_none() => {
            Err(refusal.clone())
        }
        _ => Ok(delivery.warning()),
    }
}
