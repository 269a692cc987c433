//! Starting a recording, watching its keyframes come, and stopping it.

use std::time::Duration;

use backlot_sdk::prelude::*;
use backlot_sdk::web::Response;

use super::{address_of, call, page};
use crate::recording::{self, Plan, Recording};

fn read(id: &str) -> Result<Option<Recording>> {
    Recording::wait(id, Duration::ZERO, |_| true)
}

/// Those that any host is making now.
pub fn under_way() -> Result<Vec<Recording>> {
    recording::recover_interrupted()?;
    Ok(recording::unfinished()?.iter().filter_map(|id| read(id).ok()?).collect())
}

pub fn start(plan: Plan) -> Result<String> {
    Ok(format!("/recordings/{}", plan.start()?))
}

pub fn show(id: &str) -> Result<Response> {
    let recording = read(id)?;
    let keyframes = recording.as_ref().map(Recording::keyframes).transpose()?.unwrap_or_default();
    let keyframes: Vec<_> = keyframes.iter().map(address_of).collect();
    page("recording.html", json!({ "id": id, "recording": recording, "keyframes": keyframes }))
}

pub fn stop(id: &str) -> Result<String> {
    call("stop_recording", json!({ "job_id": id }))?;
    let playbook = read(id)?.and_then(|recording| recording.playbook);
    Ok(playbook.map_or(format!("/recordings/{id}"), |key| format!("/playbook/{key}")))
}
