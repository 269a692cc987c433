//! The tools that only read.

use std::time::Duration;

use backlot_sdk::ErrorKind;
use backlot_sdk::json::{fitting, without_nulls};
use backlot_sdk::prelude::*;

use super::reply;
use crate::recording::{Recording, Scene};
use crate::story::hex;
use crate::wording::{self, Phrases};
use crate::workspace::{self, Workspace};
use crate::{library, pictures, publish, shoot};

/// What a page of a list may take of a reply.
const PAGE_BYTES: usize = 50_000;

fn item(recording: &Recording) -> Result<Value> {
    let mut item = json!({
        "id": recording.workspace_id.as_ref().unwrap_or(&recording.id),
        "name": recording.name,
        "status": recording.status,
        "published": recording.is_published(),
        "files": publish::files(recording)?,
    });
    if let video @ Value::Object(_) = publish::video_status(recording) {
        item["video"] = video;
    }
    Ok(item)
}

#[derive(Deserialize, JsonSchema)]
pub struct Listing {
    /// How many of the newest to skip.
    offset: Option<usize>,
}

pub fn recordings(args: Listing) -> Result<Reply> {
    let (local, unreadable) = Recording::all_and_unreadable()?;
    let mut items: Vec<_> = local.iter().map(item).collect::<Result<_>>()?;
    match Workspace::configured()?.map(|workspace| workspace.list("/api/recordings")) {
        None => {}
        Some(Ok(theirs)) => items = merged(theirs, items),
        Some(Err(error)) if error.kind == ErrorKind::UNAVAILABLE && !items.is_empty() => {
            items[0]["workspaceWarning"] = json!(format!("Only this machine's recordings are listed. {error}"));
        }
        Some(Err(error)) => return Err(error),
    }
    let damaged = |(id, error): (String, Error)| json!({ "id": id, "name": error.message, "status": "unreadable", "published": false });
    items.extend(unreadable.into_iter().map(damaged));
    let (total, offset) = (items.len(), args.offset.unwrap_or(0));
    let mut items = fitting(items.into_iter().skip(offset), PAGE_BYTES);
    let next = offset + items.len();
    if let Some(last) = items.last_mut().filter(|_| next < total) {
        last["more"] = json!(format!("The list is cut at {next} of {total}. Call again with offset: {next}."));
    }
    Reply::json(&items)
}

/// The workspace's recordings, with the files that this machine has of them, and then those that only it has.
fn merged(theirs: Vec<Value>, mut ours: Vec<Value>) -> Vec<Value> {
    let mut joined = |their: Value| {
        let id = json!(workspace::id_text(&their["id"]));
        let mut item =
            ours.iter().position(|our| our["id"] == id).map_or_else(|| json!({}), |index| ours.remove(index));
        for field in ["id", "name", "status", "published"] {
            item[field] = their[field].clone();
        }
        item
    };
    let theirs: Vec<_> = theirs.into_iter().map(&mut joined).collect();
    [theirs, ours].concat()
}

pub fn products(_: NoArguments) -> Result<Reply> {
    let Some(workspace) = Workspace::configured()? else { return Reply::json(&library::products()?) };
    let brief = |tool: &Value| json!({ "id": tool["id"], "name": tool["name"], "url": tool["url"] });
    Reply::json(&workspace.list("/api/tools")?.iter().map(brief).collect::<Vec<_>>())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Read {
    recording_id: String,
    /// Waits this long for a video or a reshoot that is under way.
    wait_seconds: Option<f64>,
    /// Shows this step's picture instead.
    picture: Option<usize>,
    /// How many steps to skip.
    offset: Option<usize>,
}

pub fn recording(args: Read) -> Result<Reply> {
    let mut recording = Recording::find(&args.recording_id)?;
    if let Some(number) = args.picture {
        let view = recording.scene_mut(number)?.view.clone();
        let name = view.still().ok_or_else(|| Error::not_found(format!("Step {number} has no picture.")))?;
        let facts = Reply::json(&json!({ "step": number, "size": view.size, "target": view.target }))?;
        return Ok(facts.and(Reply::image(&pictures::read(&recording, name)?, "image/jpeg")));
    }
    let until = Duration::from_secs_f64(args.wait_seconds.unwrap_or(0.0).clamp(0.0, 25.0));
    let jobs_of: [fn(&Recording) -> &Option<String>; 2] = [|it| &it.shoot_job, |it| &it.publication.job];
    for job_of in jobs_of {
        // A job that has been forgotten has long ended.
        if job_of(&recording)
            .as_ref()
            .is_some_and(|job| jobs::wait(job, until.saturating_sub(system::elapsed())).is_ok())
        {
            recording = Recording::load(&recording.id)?;
        }
    }
    let (all, offset) = (steps(&recording), args.offset.unwrap_or(0));
    let (total, steps) = (all.len(), fitting(all.into_iter().skip(offset), PAGE_BYTES));
    let mut result = item(&recording)?;
    let details = json!({
        "objective": recording.objective,
        "color": hex(recording.look.color),
        "language": recording.look.language,
        "shareUrl": recording.share_url(),
        "watchUrl": recording.watch_url(),
        "secretParameters": shoot::secret_names(&shoot::flow(&recording)),
        "reshoot": shoot::status(&recording),
        "nextOffset": Some(offset + steps.len()).filter(|next| *next < total),
        "steps": steps,
    });
    result.as_object_mut().expect("an item is an object").extend(details.as_object().cloned().unwrap_or_default());
    reply(result)
}

/// Every step in the order of telling, hidden ones too, and then the ending.
fn steps(recording: &Recording) -> Vec<Value> {
    let phrases = Phrases::of(&recording.look.language);
    let describe = |number: usize, action: Value, text: String, value: Option<String>, scene: &Scene| {
        let rounded = |it: backlot_sdk::browser::Rect| json!({ "x": it.x as i64, "y": it.y as i64, "width": it.width.ceil() as i64, "height": it.height.ceil() as i64 });
        without_nulls(json!({
            "step": number, "action": action, "text": text, "note": Some(&scene.note).filter(|note| !note.is_empty()),
            "value": value.map(|value| value.chars().take(200).collect::<String>()),
            "target": scene.view.target.map(rounded),
            "hidden": scene.hidden.then_some(true),
            "blurs": Some(scene.blurs.len()).filter(|count| *count > 0),
        }))
    };
    let steps = recording.ordered().map(|(number, entry)| {
        let action = json!(entry.step.action)["action"].take();
        describe(number, action, phrases.sentence(entry), wording::value(&entry.step), &entry.scene)
    });
    let ending = describe(
        recording.steps.len() + 1,
        json!("ending"),
        phrases.ending_sentence(&recording.ending),
        None,
        &recording.ending,
    );
    steps.chain([ending]).collect()
}
