//! Recordings out as sites, PDFs and playbooks, and playbooks in.

use backlot_flow::{Flow, Step, for_reply};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use super::{reply, reshoot};
use crate::course::{self, Course, Subject};
use crate::folders::granted;
use crate::publish::export::{print, require_pages};
use crate::publish::site::Site;
use crate::recording::{Entry, MAX_NOTE, MAX_STEPS, Recording, Scene, Status, checked_text};
use crate::shoot::{self, Plan};
use crate::{publish, session};

/// The granted folder in which a plugin that replays can read what is exported.
const PLAYBOOKS: &str = "playbooks";

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Site,
    Pdf,
    Playbook,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    recording_id: String,
    format: Format,
    /// FOLDER/path in a granted folder.
    to: Option<String>,
}

pub fn export(args: Export) -> Result<Reply> {
    let to = args.to.as_deref().map(granted).transpose()?;
    let recording = match (Subject::find(&args.recording_id)?, args.format) {
        (Subject::Recording(recording), _) => publish::await_pages(&recording.id)?,
        (Subject::Course(course), Format::Site) => return export_course(&course, to),
        (Subject::Course(_), _) => {
            return Err(Error::invalid(
                "A course is exported as a site. Each of its chapters can be a PDF or a playbook.",
            ));
        }
    };
    let deliver = |file: Path, name: &str| match &to {
        Some(folder) => store::copy(&file, folder.join(name)).and_then(|()| store::locate(folder.join(name))),
        None => store::locate(file),
    };
    reply(match args.format {
        Format::Site => {
            require_pages(&recording)?;
            if let Some(folder) = &to {
                Site::of(&recording)?.copy_to(folder)?;
            }
            let folder = store::locate(to.unwrap_or_else(|| recording.site()))?;
            json!({ "ok": true, "folder": folder, "video": publish::video_status(&recording) })
        }
        Format::Pdf => json!({ "ok": true, "file": deliver(print(&recording)?, publish::PDF)? }),
        Format::Playbook => {
            let (flow, file) = (shoot::flow(&recording), recording.folder().join("playbook.json"));
            store::write(&file, flow.to_json())?;
            let content = for_reply(&flow, backlot_sdk::context().text_limit);
            let shared = Path::in_folder(PLAYBOOKS, format!("{}.json", recording.id));
            // The folder may not be granted, or there may be no project. Then the content has to do.
            let file = match to.is_none() && store::copy(&file, &shared).is_ok() {
                true => store::locate(shared)?,
                false => deliver(file, "playbook.json")?,
            };
            json!({ "ok": true, "name": recording.name, "file": file, "content": content })
        }
    })
}

fn export_course(course: &Course, to: Option<Path>) -> Result<Reply> {
    let recordings: Vec<_> =
        course.recordings().iter().map(|it| publish::await_pages(&it.id)).collect::<Result<_>>()?;
    recordings.iter().try_for_each(require_pages)?;
    let folder = to.unwrap_or_else(|| course::copies(&course.id).join("site"));
    publish::course::site(course)?.copy_to(&folder)?;
    let rendering: Vec<_> =
        recordings.iter().filter(|it| publish::is_rendering(it)).map(Recording::public_id).collect();
    let pending = course.chapters.iter().filter(|chapter| chapter.finished().is_none()).map(|chapter| &chapter.title);
    let next = "These recordings' videos are still being made. Wait with clikta_get_recording, and export again.";
    reply(json!({
        "ok": true,
        "folder": store::locate(folder)?,
        "pending": pending.collect::<Vec<_>>(),
        "next": (!rendering.is_empty()).then_some(next),
        "rendering": rendering,
    }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// From export_playbook.
    content: String,
    name: Option<String>,
    #[serde(flatten)]
    plan: Plan,
}

pub fn import(args: Import) -> Result<Reply> {
    let flow = Flow::parse(&args.content)?;
    if !(1..=MAX_STEPS).contains(&flow.steps.len()) {
        return Err(Error::limit(format!(
            "A recording has 1 to {MAX_STEPS} steps, and this playbook has {}.",
            flow.steps.len()
        )));
    }
    if flow.steps.iter().any(Step::steers) {
        return Err(Error::invalid("A recording shows one way through a task, so it cannot have for_each, if or run."));
    }
    let name = args.name.as_deref().unwrap_or(if flow.name.is_empty() { "Imported playbook" } else { &flow.name });
    let mut recording = Recording { status: Status::Draft, ..Recording::new(name, &flow.description)? };
    for step in flow.literal_steps() {
        let note = checked_text("A step's note", &step.note, MAX_NOTE)?;
        recording.steps.push(Entry {
            scene: Scene { note, hidden: session::begins_hidden(&step.action), ..Scene::default() },
            step,
        });
    }
    let id = recording.id.clone();
    reshoot::outcome(&id, &shoot::begin_imported(recording, flow, args.plan)?)
}
