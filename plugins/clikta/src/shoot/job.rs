//! The job: takes the pictures, says what differs, and puts them in the old ones' place.

use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;

use super::Order;
use super::take::{Take, take};
use crate::recording::{Recording, Scene, Status};
use crate::{pictures, publish};

pub fn run(order: Order) -> Result<Value> {
    // The lock is held by whoever started the job, until the recording names it.
    let (recording, _) = Recording::lock(&order.id)?;
    let shot = take(&recording, order.flow, &order.plan).and_then(|take| {
        let report = Report::of(&recording, &take)?;
        if order.check { report.require_fresh() } else { keep(&order.id, take) }.map(|()| report)
    });
    // What is stored now decides which pictures stay. The recording may have been deleted meanwhile.
    match Recording::lock(&order.id) {
        Ok((now, _guard)) => pictures::sweep(&now)?,
        Err(error) if error.kind == ErrorKind::NOT_FOUND => store::remove(recording.folder())?,
        Err(error) => return Err(error),
    }
    let unchanged = match recording.status {
        Status::Draft => format!("The draft is kept, and clikta_reshoot of {:?} tries again.", recording.id),
        _ => "The published demo is unchanged.".into(),
    };
    let report = shot.map_err(|error| Error { message: format!("{} {unchanged}", error.message), ..error })?;
    Ok(json!(report))
}

/// How today's app differs from the recording. Steps are given by their numbers.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    status: &'static str,
    healed: Vec<Value>,
    /// The shown steps whose pictures differ. The number after the last step is the ending.
    changed: Vec<usize>,
    /// These keep their old pictures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<Value>,
    /// Changed pictures with a blur, which may no longer cover what it did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    check_blurs: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<&'static str>,
}

impl Report {
    fn of(recording: &Recording, take: &Take) -> Result<Self> {
        let (mut changed, mut check_blurs) = (Vec::new(), Vec::new());
        for ((old, new), number) in recording.scenes().zip(&take.scenes).zip(1..) {
            let Some(new) = new.as_ref().filter(|new| !new.hidden) else { continue };
            if looks_different(recording, old, new)? {
                changed.push(number);
                check_blurs.extend((!new.blurs.is_empty()).then_some(number));
            }
        }
        Ok(Self {
            status: "done",
            healed: take.heals.iter().map(|it| json!({ "step": it.step, "was": it.was, "now": it.now })).collect(),
            changed,
            skipped: take.skipped.iter().map(|(step, reason)| json!({ "step": step, "reason": reason })).collect(),
            check_blurs,
            notice: recording.workspace_id.as_ref().map(|_| "The workspace's copy keeps its old pictures."),
        })
    }

    fn require_fresh(&self) -> Result<()> {
        if self.changed.is_empty() && self.healed.is_empty() {
            return Ok(());
        }
        let healed: Vec<_> = self.healed.iter().map(|heal| &heal["step"]).collect();
        let differences = format!("changed pictures {}, healed steps {}", json!(self.changed), json!(healed));
        Err(Error::conflict(format!("The demo is stale: {differences}. Shoot it again without `check`.")))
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

fn keep(id: &str, take: Take) -> Result<()> {
    let (mut recording, _guard) = Recording::lock(id)?;
    for (entry, step) in recording.steps.iter_mut().zip(take.steps) {
        entry.step = step;
    }
    for (new, number) in take.scenes.into_iter().zip(1..) {
        let scene = recording.scene_mut(number)?;
        match new {
            Some(new) => *scene = new,
            None => scene.hidden |= scene.view.picture.is_none(),
        }
    }
    publish::start(&mut recording)
}
