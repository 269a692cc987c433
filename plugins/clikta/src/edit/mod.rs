//! Changing and deleting a recording. The tools and the dashboard's editor both come here.

mod changes;
mod look;

use backlot_sdk::json::without_nulls;
use backlot_sdk::prelude::*;

pub use self::changes::Edit;
use crate::course::{Course, Subject};
use crate::hiding::Rule;
use crate::recording::{MAX_NOTE, Recording, Status, checked_name, checked_text};
use crate::screenshots::Screenshot;
use crate::{hiding, pictures, publish, session, shoot, wording};

pub const JOB: &str = "edit";

/// What an edit could not hide.
#[derive(Default, Serialize, Deserialize)]
pub struct Missed {
    /// The titles of the screenshots that could not be searched.
    screenshots: Vec<String>,
    /// Its rules that cover nothing in any picture.
    rules: Vec<Rule>,
}

/// Makes all of the changes to a recording or none, and starts to publish a finished one again.
fn store_in(id: &str, edit: &Edit, missed: &mut Missed) -> Result<()> {
    let (mut recording, _guard) = Recording::lock(id)?;
    shoot::refuse_while_shooting(&recording)?;
    let saved = edit.apply(&mut recording).and_then(|()| {
        if edit.hides() && !recording.doubts.is_empty() {
            publish::withdraw(&mut recording)?;
        }
        if recording.status == Status::Done { publish::start(&mut recording) } else { recording.save() }
    });
    // What is on disk now decides which pictures stay: the new ones, or after a failure the old.
    pictures::sweep(&Recording::load(id)?)?;
    if saved.is_ok() && edit.hides() {
        missed.screenshots.extend(Screenshot::hide_as(&recording)?);
        missed.rules = hiding::unmatched(&recording, std::mem::take(&mut missed.rules))?;
    }
    saved
}

/// An edit of a course names it, and goes to each of its chapters.
pub fn store_edit(edit: Edit) -> Result<Missed> {
    let mut missed = Missed { rules: edit.hide.clone().unwrap_or_default(), ..Missed::default() };
    let Some(course) = Course::load(&edit.recording_id)? else {
        return store_in(&edit.recording_id, &edit, &mut missed).map(|()| missed);
    };
    if edit.steps.is_some() || edit.order.is_some() {
        return Err(Error::invalid("That is a course. Steps are edited in the recording of their chapter."));
    }
    let name = edit.title.as_deref().map(checked_name).transpose()?;
    let description =
        edit.objective.as_deref().map(|text| checked_text("The description", text, MAX_NOTE)).transpose()?;
    let mut shared = edit;
    (shared.title, shared.objective) = (None, None);
    let chapters = course.chapters.iter().flat_map(|chapter| &chapter.recordings);
    for id in chapters.filter(|id| Recording::load(id).is_ok()) {
        store_in(id, &shared, &mut missed)?;
    }
    let renamed = Course::change(&course.id, |course| {
        course.name = name.unwrap_or(course.name.clone());
        course.description = description.unwrap_or(course.description.clone());
        Ok(())
    });
    renamed.map(|_| missed)
}

/// Stores an edit, and waits for its pages for as long as the call can.
pub fn apply(mut edit: Edit) -> Result<Value> {
    let subject = Subject::find(&edit.recording_id)?;
    edit.recording_id = subject.id().into();
    let (hides, mut missed) = (edit.hides(), Missed::default());
    if edit.is_slow() {
        let status = jobs::wait(&jobs::start(JOB, &edit)?, system::remaining().mul_f64(0.8))?;
        if status.state == jobs::State::Running {
            let next = "The edit is still under way, and nothing changes until all of it is done. Look again shortly.";
            return Ok(json!({ "status": "running", "next": next }));
        }
        missed = backlot_sdk::json::from_value(status.error.map_or(Ok(status.result.into()), Err)?)?;
    } else {
        store_edit(edit)?;
    }
    let told = |id: &str| report(&publish::await_pages(id)?, hides.then_some(&missed));
    match subject {
        Subject::Recording(recording) => told(&recording.id),
        Subject::Course(course) => {
            let chapters: Vec<_> = course.recordings().iter().map(|it| told(&it.id)).collect::<Result<_>>()?;
            Ok(
                json!({ "ok": true, "moduleId": course.public_id(), "shareUrl": course.share_url(), "chapters": chapters }),
            )
        }
    }
}

/// `missed` is given after an edit that hid something.
fn report(recording: &Recording, missed: Option<&Missed>) -> Result<Value> {
    let mut result = publish::summary(recording)?;
    result["warning"] = json!(language_warning(recording));
    if let Some(Missed { screenshots, rules }) = missed {
        result["inNoPicture"] = json!((!rules.is_empty()).then(|| rules.iter().map(Rule::name).collect::<Vec<_>>()));
        let names = recording.hiding.rules.iter().chain(&recording.hiding.learned).map(Rule::name);
        result["hidden"] = json!(backlot_sdk::json::fitting(names.map(Value::from), 4000));
        let steps = hiding::unsearched(recording)?;
        if !steps.is_empty() || !screenshots.is_empty() {
            result["notFollowed"] = json!({ "steps": steps, "screenshots": screenshots, "reason": NOT_FOLLOWED });
        }
        result["notice"] =
            json!(recording.workspace_id.as_ref().map(|_| "The workspace's copy keeps what it was sent."));
    }
    Ok(without_nulls(result))
}

pub const NOT_FOLLOWED: &str = "Nothing says where the texts of these pictures stand, as in those that Backlot 0.1 took. \
    So what is hidden is gone from the words, and may still be in the pictures. Look at them and blur it, or shoot the demo again.";

pub fn language_warning(recording: &Recording) -> Option<String> {
    let (language, known) = (&recording.look.language, "en, de, es, fr and pt");
    let warning = format!("Sentences are made in {known} only. In {language}, write each step's sentence yourself.");
    (!wording::has_phrases(language)).then_some(warning)
}

pub fn delete(id: &str) -> Result<Recording> {
    let (mut recording, _guard) = Recording::lock(&Recording::find(id)?.id)?;
    publish::cancel(&recording);
    if let Some(job) = &recording.shoot_job {
        // It may have ended, or been forgotten.
        jobs::cancel(job).ok();
    }
    publish::site::discard_copies(&recording)?;
    session::release(&mut recording)?;
    [publish::share_file(&recording.share_id), recording.folder(), publish::scratch_folder(&recording.id)]
        .iter()
        .try_for_each(store::remove)?;
    Ok(recording)
}
