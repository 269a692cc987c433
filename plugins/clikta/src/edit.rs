//! Changing and deleting a recording. The tools and the dashboard's editor both come here.

use backlot_sdk::browser::Rect;
use backlot_sdk::prelude::*;
use base64::prelude::*;

use crate::folders::granted;
use crate::recording::{MAX_NAME, MAX_NOTE, Recording, Status, checked_name, checked_text};
use crate::{blurs, pictures, polish, publish, session, shoot, wording};

pub const JOB: &str = "edit";
const MAX_LOGO_BYTES: usize = 5 << 20;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    recording_id: String,
    title: Option<String>,
    objective: Option<String>,
    /// As #0a7cff.
    color: Option<String>,
    /// A PNG or JPEG, as a data: URL or FOLDER/path. Empty removes it.
    logo: Option<String>,
    /// As en or pt-BR.
    language: Option<String>,
    steps: Option<Vec<StepEdit>>,
    /// Every step's number, in the order to tell them.
    order: Option<Vec<usize>>,
    /// Has Gemini improve the wording, if the policy grants a key.
    polish: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct StepEdit {
    step: usize,
    /// Also changes the steps up to this one.
    through: Option<usize>,
    /// Its sentence. Empty restores it.
    text: Option<String>,
    note: Option<String>,
    hidden: Option<bool>,
    /// Areas in pixels. A blur cannot be undone.
    blur: Option<Vec<Area>>,
    /// Blurs its target, also in later pictures, and hides what was typed.
    blur_target: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

/// Makes all of the changes or none, and starts to publish a finished recording again.
pub fn store_edit(edit: Edit) -> Result<()> {
    let id = edit.recording_id.clone();
    let (mut recording, _guard) = Recording::lock(&id)?;
    shoot::refuse_while_shooting(&recording)?;
    let saved = change(&mut recording, edit).and_then(|()| match recording.status {
        Status::Done => publish::start(&mut recording),
        Status::Recording | Status::Draft => recording.save(),
    });
    // What is on disk now decides which pictures stay: the new ones, or after a failure the old.
    pictures::sweep(&Recording::load(&id)?)?;
    saved
}

/// Stores an edit, and waits for its pages for as long as the call can.
pub fn apply(mut edit: Edit) -> Result<Value> {
    let id = Recording::find(&edit.recording_id)?.id;
    edit.recording_id.clone_from(&id);
    let blurs = |step: &StepEdit| step.blur_target == Some(true) || step.blur.iter().flatten().next().is_some();
    if edit.polish == Some(true) || edit.steps.iter().flatten().any(blurs) {
        // Redrawing many pictures takes more CPU than a call has, and a busy Gemini more time.
        let status = jobs::wait(&jobs::start(JOB, &edit)?, system::remaining().mul_f64(0.8))?;
        if status.state == jobs::State::Running {
            let next = "The edit is still under way, and nothing changes until all of it is done. Look again shortly.";
            return Ok(json!({ "status": "running", "next": next }));
        }
        status.error.map_or(Ok(()), Err)?;
    } else {
        store_edit(edit)?;
    }
    let recording = publish::await_pages(&id)?;
    let mut result = publish::summary(&recording)?;
    if !wording::has_phrases(&recording.look.language) {
        result["warning"] =
            json!("Sentences are made in en, de, es, fr and pt only. Reword each step's text in this language.");
    }
    Ok(result)
}

fn change(recording: &mut Recording, edit: Edit) -> Result<()> {
    if let Some(title) = &edit.title {
        recording.name = checked_name(title)?;
    }
    if let Some(objective) = &edit.objective {
        recording.objective = checked_text("The objective", objective, MAX_NOTE)?;
    }
    if let Some(color) = &edit.color {
        recording.look.color = parse_color(color)?;
    }
    if let Some(language) = &edit.language {
        recording.look.language = parse_language(language)?;
    }
    if let Some(order) = edit.order {
        recording.order = checked_order(order, recording.steps.len())?;
    }
    if let Some(logo) = edit.logo.as_deref().map(str::trim) {
        let stored = (!logo.is_empty()).then(|| pictures::store_logo(recording, &read_logo(logo)?));
        recording.look.logo = stored.transpose()?;
    }
    for step in edit.steps.iter().flatten() {
        let last = step.through.unwrap_or(step.step);
        if last < step.step {
            return Err(Error::invalid(format!("`through` is {last}, which comes before step {}.", step.step)));
        }
        for number in step.step..=last {
            change_scene(recording, number, step).map_err(|error| error.during(format_args!("Step {number}")))?;
        }
    }
    if recording.status == Status::Done && recording.steps.iter().all(|entry| entry.scene.hidden) {
        return Err(Error::invalid("That would hide every step. Leave one, or delete the recording."));
    }
    if edit.polish == Some(true) { polish::polish(recording) } else { Ok(()) }
}

fn change_scene(recording: &mut Recording, number: usize, edit: &StepEdit) -> Result<()> {
    let scene = recording.scene_mut(number)?;
    if let Some(text) = &edit.text {
        scene.text = checked_text("The sentence", text, MAX_NAME)?;
    }
    if let Some(note) = &edit.note {
        scene.note = checked_text("The note", note, MAX_NOTE)?;
    }
    scene.hidden = edit.hidden.unwrap_or(scene.hidden);
    if edit.blur_target == Some(true) {
        blurs::add_on_target(recording, number)?;
    }
    let areas = edit.blur.iter().flatten().map(|&Area { x, y, width, height }| Rect { x, y, width, height });
    blurs::add(recording, number, &areas.collect::<Vec<_>>(), None)
}

fn parse_color(text: &str) -> Result<[u8; 3]> {
    let digits = text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
    match digits.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[red, green, blue]) => Ok([red * 17, green * 17, blue * 17]),
        Some(pairs @ &[_, _, _, _, _, _]) => Ok([0, 2, 4].map(|at| pairs[at] * 16 + pairs[at + 1])),
        _ => Err(Error::invalid(format!("{text:.40} is not a colour. Write it as #0a7cff."))),
    }
}

fn parse_language(text: &str) -> Result<String> {
    let parts: Vec<_> = text.trim().split(['-', '_']).collect();
    let is_part = |part: &&str| (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric());
    if parts.len() > 3 || parts[0].len() > 3 || !parts.iter().all(is_part) {
        return Err(Error::invalid(format!("{text:.40} is not a language code, such as en or pt-BR.")));
    }
    Ok([&[parts[0].to_lowercase().as_str()], &parts[1..]].concat().join("-"))
}

/// The ending may be listed, as it is among the steps that are read, but only last.
fn checked_order(mut order: Vec<usize>, steps: usize) -> Result<Vec<usize>> {
    order.pop_if(|last| *last == steps + 1);
    let mut sorted = order.clone();
    sorted.sort_unstable();
    if sorted.into_iter().eq(1..=steps) {
        return Ok(order);
    }
    Err(Error::invalid(format!("`order` must have each step from 1 to {steps} once. To leave one out, hide it.")))
}

fn read_logo(source: &str) -> Result<Vec<u8>> {
    let too_large = || Error::limit(format!("A logo has at most {} MiB.", MAX_LOGO_BYTES >> 20));
    if let Some((_, data)) = source.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let data: String = data.split_whitespace().collect();
        let bytes = BASE64_STANDARD.decode(data).or_invalid("The logo's data: URL is not in base64")?;
        return if bytes.len() > MAX_LOGO_BYTES { Err(too_large()) } else { Ok(bytes) };
    }
    let path = granted(source)?;
    if store::stat(&path)?.is_some_and(|file| file.size > MAX_LOGO_BYTES as u64) {
        return Err(too_large());
    }
    store::read(&path)?.ok_or_else(|| Error::not_found(format!("There is no file {source}.")))
}

pub fn delete(id: &str) -> Result<Recording> {
    let (mut recording, _guard) = Recording::lock(&Recording::find(id)?.id)?;
    publish::cancel(&recording);
    if let Some(job) = &recording.shoot_job {
        // It may have ended, or been forgotten.
        jobs::cancel(job).ok();
    }
    session::release(&mut recording)?;
    [publish::share_file(&recording.share_id), recording.folder(), publish::scratch_folder(&recording.id)]
        .iter()
        .try_for_each(store::remove)?;
    Ok(recording)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_and_languages_are_read_as_people_type_them() {
        assert_eq!(parse_color(" #0A7cFF ").unwrap(), [0x0a, 0x7c, 0xff]);
        assert_eq!(parse_color("f80").unwrap(), [0xff, 0x88, 0x00]);
        assert!(["red", "#12345", "#fff;}", "#ééé"].iter().all(|text| parse_color(text).is_err()));
        assert_eq!(parse_language(" PT_BR").unwrap(), "pt-BR");
        assert!(["", "english", "-v", "en\"x"].iter().all(|text| parse_language(text).is_err()));
    }

    #[test]
    fn an_order_has_each_step_once() {
        assert_eq!(checked_order(vec![2, 1, 3, 4], 3).unwrap(), [2, 1, 3]);
        assert!(
            [vec![1, 2], vec![1, 1, 2], vec![0, 1, 2], vec![4, 1, 2, 3]]
                .into_iter()
                .all(|it| checked_order(it, 3).is_err())
        );
    }
}
