//! Starting, following, resuming and cancelling runs.

use std::time::Duration;

use backlot_sdk::json::{encode, fitting, size_in_reply, without_nulls};
use backlot_sdk::prelude::*;
use serde_json::Map;

use super::{PAGE_BYTES, batches, longest_wait, next_offset, reply};
use crate::batch::Batch;
use crate::library::Playbook;
use crate::library::offer::Follow;
use crate::run::{self, Answer, Order, Run, Status, StepRecord};

pub const START: &str = "Replays a playbook in the user's browser with new values, and returns a run_id at once. \
                         Follow it with get_run_result.";
pub const RESUME: &str = "Answers a paused run. With only run_id, it looks again.";
pub const CANCEL: &str = "Stops a run, or a batch by its id. What it has done stays done.";
const QUEUED: &str = "It waits for its turn, and begins by itself.";
const LISTED_AT_ONCE: usize = 50;
/// The host pages a reply at 38,000 bytes.
const RESULT_BYTES: usize = 36_000;

#[derive(Deserialize, JsonSchema)]
pub struct Start {
    playbook: String,
    /// Values by name. A secret takes a value or the name of a host secret.
    parameters: Option<Map<String, Value>>,
    /// The user agrees to its destructive steps.
    confirm: Option<bool>,
    /// Stop at the first write, unsent.
    dry_run: Option<bool>,
    /// Run it on this site instead of the recorded one.
    base_url: Option<String>,
    profile: Option<String>,
    /// Keep a picture of every step.
    pictures: Option<bool>,
    /// Gemini does every step. It needs a key.
    computer_use: Option<bool>,
}

pub fn start(args: Start) -> Result<Reply> {
    let order = Order {
        confirm: args.confirm == Some(true),
        dry_run: args.dry_run == Some(true),
        pictures: args.pictures == Some(true),
        base_url: args.base_url,
        profile: args.profile,
        computer_use: args.computer_use == Some(true),
        ..Order::new(Playbook::find(&args.playbook)?, args.parameters.unwrap_or_default())
    };
    reply(json!({ "run_id": order.start()? }))
}

pub fn result(args: Follow) -> Result<Reply> {
    let patience = Duration::from_secs_f64(args.wait_seconds.unwrap_or(0.0).clamp(0.0, longest_wait().as_secs_f64()));
    describe_from(
        &settled(&args.run_id, patience)?,
        args.offset.unwrap_or(0),
        args.data_offset.unwrap_or(0),
        args.rules == Some(true),
    )
}

pub(super) fn settled(id: &str, patience: Duration) -> Result<Run> {
    Run::wait(id, patience, |run| run.status != Status::Running)
}

#[derive(Deserialize, JsonSchema)]
pub struct Resume {
    run_id: String,
    /// The user agrees to the step.
    confirm: Option<bool>,
    /// The lost step's element. The playbook learns it.
    #[serde(rename = "ref")]
    reference: Option<String>,
    /// Leave the lost step out.
    skip: Option<bool>,
}

pub fn resume(args: Resume) -> Result<Reply> {
    let answer = match (args.confirm == Some(true), args.reference, args.skip == Some(true)) {
        (false, None, false) => Answer::TryAgain,
        (true, None, false) => Answer::Confirm,
        (false, Some(reference), false) => Answer::Use(reference),
        (false, None, true) => Answer::Skip,
        _ => return Err(Error::invalid("Give only one of confirm, ref and skip.")),
    };
    describe(&run::resume(&Run::read(&args.run_id)?, answer)?)
}

#[derive(Deserialize, JsonSchema)]
pub struct Cancel {
    run_id: String,
}

pub fn cancel(Cancel { run_id }: Cancel) -> Result<Reply> {
    if let Ok(batch) = Batch::read(&run_id) {
        return batches::cancel(&batch);
    }
    if !Run::read(&run_id)?.status.has_ended() {
        jobs::cancel(&run_id)?;
    }
    describe(&Run::wait(&run_id, longest_wait(), |run| run.status.has_ended())?)
}

#[derive(Deserialize, JsonSchema)]
pub struct List {
    offset: Option<usize>,
}

pub fn list(args: List) -> Result<Reply> {
    let (ids, offset) = (run::newest_first()?, args.offset.unwrap_or(0));
    let brief = |id: &String| {
        without_nulls(match Run::read(id) {
            Ok(run) => {
                json!({ "run_id": id, "playbook": run.playbook, "status": run.status, "effect": run.sent.effect, "started_at": run.started_at, "duration_ms": run.duration_ms, "parameters": run.parameters, "batch_id": run.batch })
            }
            Err(error) => json!({ "run_id": id, "error": error.message }),
        })
    };
    let page = fitting(ids.iter().skip(offset).take(LISTED_AT_ONCE).map(brief), PAGE_BYTES);
    reply(json!({ "total": ids.len(), "next_offset": next_offset(offset, page.len(), ids.len()), "runs": page }))
}

/// A run as `get_run_result` gives it unless more is asked for.
pub(super) fn describe(run: &Run) -> Result<Reply> {
    describe_from(run, 0, 0, false)
}

/// A run with a page of its steps. One that needs help, or was rehearsed, comes with its picture.
fn describe_from(run: &Run, offset: usize, data_offset: usize, with_rules: bool) -> Result<Reply> {
    let text = Reply::json(&result_of(run, offset, data_offset, with_rules)?)?;
    let picture = run.picture.as_ref().filter(|_| matches!(run.status, Status::NeedsHelp | Status::Rehearsed));
    Ok(match picture.map(|name| store::read(run.folder().join(name))).transpose()?.flatten() {
        Some(jpeg) => text.and(Reply::image(&jpeg, "image/jpeg")),
        None => text,
    })
}

pub(super) fn result_of(run: &Run, offset: usize, data_offset: usize, with_rules: bool) -> Result<Value> {
    let (mut steps, folder) = (run.steps()?, store::locate(run.folder())?);
    if !with_rules {
        steps.iter_mut().for_each(|step| step.rules.clear());
    }
    let located = |name: &String| format!("{folder}/{name}");
    steps.iter_mut().for_each(|step| step.picture = step.picture.as_ref().map(located));
    let mut outputs = json!(run.outputs);
    outputs["downloads"] = run.outputs.downloads.iter().map(located).collect();
    for (name, value) in run::data::outputs(&run.folder(), &run.data, data_offset)? {
        outputs[name] = value;
    }
    let pause = run.pause.as_ref();
    let mut result = json!({
        "run_id": run.id,
        "playbook": run.playbook,
        "status": run.status,
        "reason": run.reason,
        "effect": run.sent.effect,
        "error": run.error,
        "warning": run.warning,
        "message": pause.map(|pause| pause.message.as_str()).or(run.caution()).or(run.is_queued.then_some(QUEUED)),
        "step": pause.map(|pause| pause.step),
        "candidates": pause.map(|pause| &pause.candidates).filter(|_| run.status == Status::NeedsHelp),
        "target": pause.and_then(|pause| pause.candidates.first()).filter(|_| run.status == Status::NeedsConfirmation),
        "outline": pause.map(|pause| &pause.outline),
        "rules": pause.map(|pause| &pause.rules).filter(|rules| with_rules && !rules.is_empty()),
        "writes": run.sent.writes,
        "earlier_writes": Some(run.sent.earlier_writes).filter(|count| *count > 0),
        "outputs": outputs,
        "heals": [],
        "learned": run.learned.then_some(true),
        "proposed": run.proposed()?,
        "picture": run.picture.as_ref().map(located),
        "started_at": run.started_at,
        "duration_ms": run.duration_ms,
        "total_steps": run.total_steps,
    });
    // The steps get the room that is left, each with its heal.
    let (room, total) = (RESULT_BYTES.saturating_sub(size_in_reply(&encode(&result))), steps.len());
    let with_heal = |mut step: StepRecord| json!({ "heal": step.heal.take(), "step": step });
    let page = fitting(steps.into_iter().skip(offset).map(with_heal), room);
    result["heals"] = page.iter().map(|it| it["heal"].clone()).filter(|heal| !heal.is_null()).collect();
    result["next_offset"] = next_offset(offset, page.len(), total).into();
    result["steps"] = page.into_iter().map(|mut it| it["step"].take()).collect();
    Ok(without_nulls(result))
}
