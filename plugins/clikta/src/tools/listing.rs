//! The tools that only read.

use std::time::Duration;

use backlot_sdk::ErrorKind;
use backlot_sdk::json::{fitting, without_nulls};
use backlot_sdk::prelude::*;

use super::{reply, with_picture};
use crate::recording::{Recording, Scene};
use crate::story::hex;
use crate::wording::{self, Phrases};
use crate::workspace::closing::Closing;
use crate::workspace::{self, Workspace};
use crate::{dialogs, hiding, pictures, publish, shoot};

/// What a page of a list may take of a reply.
const PAGE_BYTES: usize = 30_000;

fn item(recording: &Recording) -> Result<Value> {
    let mut item = json!({
        "id": recording.public_id(),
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

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Read {
    recording_id: String,
    /// For a video or a reshoot.
    wait_seconds: Option<f64>,
    /// Shows this step instead.
    picture: Option<usize>,
    offset: Option<usize>,
}

pub fn recording(args: Read) -> Result<Reply> {
    let mut recording = Recording::find(&args.recording_id)?;
    if let Some(number) = args.picture {
        let view = recording.scene_mut(number)?.view.clone();
        view.still().ok_or_else(|| Error::not_found(format!("Step {number} has no picture.")))?;
        let notice =
            view.result.as_ref().map(|_| "The first picture is from after the step, and the second from before it.");
        let read = |name: &String| Ok((pictures::read(&recording, name)?, view.size));
        let all: Vec<_> = view.result.iter().chain(&view.picture).map(read).collect::<Result<_>>()?;
        return with_picture(
            json!({ "step": number, "size": view.size, "target": view.target, "notice": notice }),
            all,
        );
    }
    let until = Duration::from_secs_f64(args.wait_seconds.unwrap_or(0.0).clamp(0.0, 25.0));
    let jobs_of: [fn(&Recording) -> Option<String>; 3] =
        [|it| it.shoot_job.clone(), |it| it.publication.job.clone(), |it| Closing::of(it).ok()?.job];
    for job_of in jobs_of {
        // A job that has been forgotten has long ended.
        if job_of(&recording).is_some_and(|job| jobs::wait(&job, until.saturating_sub(system::elapsed())).is_ok()) {
            recording = Recording::load(&recording.id)?;
        }
    }
    let (all, offset) = (steps(&recording), args.offset.unwrap_or(0));
    let (total, steps) = (all.len(), fitting(all.into_iter().skip(offset), PAGE_BYTES));
    let (mut result, closing) = (item(&recording)?, Closing::of(&recording)?);
    let workspace =
        json!({ "generating": closing.is_running(), "shareUrl": closing.share_url, "warning": closing.warning });
    let hidden = recording.hiding.rules.iter().chain(&recording.hiding.learned).map(|rule| json!(rule));
    let details = json!({
        "objective": recording.objective,
        "color": hex(recording.look.color),
        "language": recording.look.language,
        "shareUrl": recording.share_url(),
        "watchUrl": recording.watch_url(),
        "secretParameters": shoot::secret_names(&shoot::flow(&recording)),
        "viewport": recording.screen.viewport,
        "hidden": fitting(hidden, 4000),
        "notFollowed": hiding::unsearched(&recording)?,
        "held": publish::hold(&recording),
        "workspace": closing.job.map(|_| without_nulls(workspace)),
        "reshoot": shoot::status(&recording),
        "nextOffset": Some(offset + steps.len()).filter(|next| *next < total),
        "steps": steps,
    });
    result.as_object_mut().expect("an item is an object").extend(details.as_object().cloned().unwrap_or_default());
    reply(result)
}

/// Every step in the order of telling, hidden ones too, and then the ending.
fn steps(recording: &Recording) -> Vec<Value> {
    let (phrases, censor) = (Phrases::of(&recording.look.language), recording.hiding.censor());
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
        let mut step =
            describe(number, action, phrases.sentence(entry, &censor), wording::value(&entry.step), &entry.scene);
        let asked = dialogs::of(&entry.step).zip(&entry.scene.dialogs).zip(1..).map(|((dialog, scene), place)| {
            let text = phrases.dialog_sentence(dialog, scene, &entry.scene, &censor);
            json!({ "dialog": place, "text": text, "note": scene.note, "hidden": scene.hidden })
        });
        if !entry.scene.dialogs.is_empty() {
            step["dialogs"] = asked.collect();
        }
        step
    });
    let ending = describe(
        recording.steps.len() + 1,
        json!("ending"),
        phrases.ending_sentence(&recording.ending, &censor),
        None,
        &recording.ending,
    );
    steps.chain([ending]).collect()
}
