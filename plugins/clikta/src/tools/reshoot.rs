//! The tool that shoots a recording again, and waits for that while its call lasts.

use std::time::Duration;

use backlot_flow::Flow;
use backlot_sdk::prelude::*;
use backlot_sdk::{Caller, context};

use super::reply;
use crate::publish;
use crate::recording::Recording;
use crate::shoot::{self, Plan};

/// What a call keeps of its time for the pages, once the steps are done.
const RESERVE: Duration = Duration::from_secs(6);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reshoot {
    recording_id: String,
    #[serde(flatten)]
    plan: Plan,
    /// Changes nothing, and fails if a step or a picture differs.
    check: Option<bool>,
}

pub fn again(args: Reshoot) -> Result<Reply> {
    start(Recording::find(&args.recording_id)?, None, args.plan, args.check.unwrap_or(false))
}

/// As [`shoot::begin`], and answers with the outcome if that comes within the call's time.
pub fn start(recording: Recording, imported: Option<Flow>, plan: Plan, check: bool) -> Result<Reply> {
    let id = recording.id.clone();
    let job = shoot::begin(recording, imported, plan, check)?;
    // A command waits for the job itself, prints its result and exits with its status.
    if context().caller == Caller::Command {
        return reply(json!({ "recordingId": id, "status": "running" }));
    }
    let ended = jobs::wait(&job, system::remaining().saturating_sub(RESERVE))?;
    if let Some(error) = ended.error {
        return Err(error);
    }
    let Some(Value::Object(report)) = ended.result else {
        let next = "Wait for it with clikta_get_recording and waitSeconds.";
        return reply(json!({ "recordingId": id, "status": "running", "next": next }));
    };
    let mut result = publish::summary(&publish::await_pages(&id)?)?;
    report.into_iter().for_each(|(field, value)| result[field] = value);
    Reply::json(&result)
}
