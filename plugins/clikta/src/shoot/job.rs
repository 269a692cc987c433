//! The job: takes the pictures, hides in them what is hidden, says what differs, and puts them in the old ones' place.

use backlot_sdk::prelude::*;
use backlot_sdk::{Caller, ErrorKind, context};

use super::take::{Stage, Take, take};
use super::{Order, Part};
use crate::hiding::{self, blurs};
use crate::recording::{Recording, Scene, Status};
use crate::screenshots::Screenshot;
use crate::{pictures, publish};

/// In an error's detail: the id of the recording that no longer fits its app. Other failures say nothing of that.
pub const OUT_OF_DATE: &str = "outOfDate";
/// In an error's detail: the pictures were taken, and wait to be looked at.
pub const HELD: &str = "held";

pub fn run(order: Order) -> Result<Value> {
    // The locks are held by whoever started the job, until the recordings name it.
    let recordings: Vec<_> = order.parts.iter().map(|part| Ok(Recording::lock(&part.id)?.0)).collect::<Result<_>>()?;
    let shot = shoot_all(&order, &recordings);
    // What is stored now decides which pictures stay. A recording may have been deleted meanwhile.
    for recording in &recordings {
        match Recording::lock(&recording.id) {
            Ok((now, _guard)) => pictures::sweep(&now)?,
            Err(error) if error.kind == ErrorKind::NOT_FOUND => store::remove(recording.folder())?,
            Err(error) => return Err(error),
        }
    }
    let unchanged = match recordings[0].status {
        Status::Draft => format!("The draft is kept. clikta_reshoot of {:?} tries again.", recordings[0].id),
        _ => format!("The published {} is unchanged.", if order.is_course { "course" } else { "demo" }),
    };
    let reports = shot.map_err(|error| Error { message: format!("{} {unchanged}", error.message), ..error })?;
    let is_held = reports.iter().any(|report| report.held.is_some());
    let result = match order.is_course {
        true => json!({ "status": status(is_held), "chapters": reports }),
        false => json!(reports[0]),
    };
    // A script learns from the exit status that nothing was published.
    if is_held && context().caller == Caller::Command {
        let message = format!("The new pictures are kept, and held until someone has looked: {result}");
        return Err(Error::conflict(message).with_detail(json!({ HELD: true })));
    }
    Ok(result)
}

fn status(is_held: bool) -> &'static str {
    if is_held { "held" } else { "done" }
}

fn shoot_all(order: &Order, recordings: &[Recording]) -> Result<Vec<Report>> {
    let (mut stage, mut shot) = (Stage::default(), Vec::new());
    for (old, part) in recordings.iter().zip(&order.parts) {
        let within =
            |error: Error| if order.is_course { error.during(format_args!("In {:?}", old.name)) } else { error };
        let (new, mut report) =
            take(&mut stage, old, order, part).and_then(|take| developed(old, part, take)).map_err(within)?;
        if order.is_course {
            (report.recording_id, report.title) = (Some(old.public_id().clone()), Some(old.name.clone()));
        }
        order.check.then(|| report.require_fresh(old)).transpose().map_err(within)?;
        shot.push((new, report));
    }
    shot.into_iter().map(|(new, report)| if order.check { Ok(report) } else { keep(new).map(|()| report) }).collect()
}

/// The recording as it would be with a take's pictures, and how that differs.
fn developed(old: &Recording, part: &Part, take: Take) -> Result<(Recording, Report)> {
    let mut new = Recording { screen: part.screen, ..old.clone() };
    new.steps.iter_mut().zip(take.steps).for_each(|(entry, step)| entry.step = step);
    for (view, number) in take.views.into_iter().zip(1..) {
        let scene = new.scene_mut(number)?;
        match view {
            Some(view) => scene.view = view,
            None => scene.hidden |= scene.view.picture.is_none(),
        }
    }
    let carried = blurs::carry(old, &mut new)?;
    hiding::apply(&mut new, 1)?;

    let (mut report, unsearched) = (Report::default(), hiding::unsearched(&new)?);
    let scenes: Vec<_> = new.scenes().cloned().collect();
    for (((was, now), carried), number) in old.scenes().zip(&scenes).zip(carried).zip(1..) {
        let has_changed = was.view.picture != now.view.picture && looks_different(old, was, now)?;
        let lost = hiding::lost_selectors(old, was, now)?;
        let mut reasons: Vec<_> = lost.iter().map(|it| format!("{it} no longer matches what it did.")).collect();
        reasons.extend(carried.is_lost.then(|| "What a blur covered was not found for sure.".into()));
        reasons.extend(
            (carried.has_fixed && has_changed)
                .then(|| "A blur stays where it was, and the picture has changed.".into()),
        );
        let is_unsearched = unsearched.contains(&number) && was.view.picture != now.view.picture;
        reasons.extend(is_unsearched.then(|| hiding::UNSEARCHED.into()));
        report.check_blurs.extend((!reasons.is_empty()).then_some(number));
        report.changed.extend((has_changed && !now.hidden).then_some(number));
        // A hidden step may be shown later.
        reasons.into_iter().for_each(|reason| new.doubt(number, reason));
    }
    report.healed = take.heals.iter().map(|it| json!({ "step": it.step, "was": it.was, "now": it.now })).collect();
    report.skipped = take.skipped.iter().map(|(step, reason)| json!({ "step": step, "reason": reason })).collect();
    report.notice = old.workspace_id.as_ref().map(|_| "The workspace's copy keeps its old pictures.");
    (report.status, report.held) = (status(!new.doubts.is_empty()), publish::hold(&new));
    Ok((new, report))
}

/// How today's app differs from the recording. Steps are given by their numbers.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    recording_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    status: &'static str,
    healed: Vec<Value>,
    /// The shown steps whose pictures differ. The number after the last step is the ending.
    changed: Vec<usize>,
    /// These keep their old pictures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<Value>,
    /// The steps in which something hidden may show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    check_blurs: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    held: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<&'static str>,
}

impl Report {
    fn require_fresh(&self, recording: &Recording) -> Result<()> {
        if self.changed.is_empty() && self.healed.is_empty() {
            return Ok(());
        }
        let healed: Vec<_> = self.healed.iter().map(|heal| &heal["step"]).collect();
        let differences = format!("changed pictures {}, healed steps {}", json!(self.changed), json!(healed));
        let error = Error::conflict(format!("The demo is stale: {differences}. Shoot it again without `check`."));
        Err(error.with_detail(json!({ OUT_OF_DATE: recording.id })))
    }
}

fn looks_different(recording: &Recording, old: &Scene, new: &Scene) -> Result<bool> {
    let (Some(old), Some(new)) = (old.view.still(), new.view.still()) else {
        return Ok(old.view.still() != new.view.still());
    };
    let read = |name: &str| pictures::read(recording, name);
    // A picture that has gone missing or is damaged is one that shooting again mends.
    let (Ok(old), new) = (read(old), read(new)?) else { return Ok(true) };
    if old == new {
        return Ok(false);
    }
    let new = pictures::decode(&new)?;
    Ok(pictures::decode(&old).map_or(true, |old| pictures::differ(&old, &new)))
}

/// No edit was taken meanwhile, but its video may have been finished.
fn keep(new: Recording) -> Result<()> {
    let (Recording { publication, edition, .. }, _guard) = Recording::lock(&new.id)?;
    let mut recording = Recording { publication, edition: edition + 1, ..new };
    publish::start(&mut recording)?;
    Screenshot::hide_as(&recording).map(drop)
}
