//! Starting a recording, watching its keyframes come, and stopping it.

use std::time::Duration;

use backlot_sdk::prelude::*;
use backlot_sdk::web::Response;

use super::{address_of, call, page};
use crate::recording::{self, Plan, Recording};

/// How long the form waits for the page to open, so that an address that is down is refused with nothing typed lost.
const OPENING: Duration = Duration::from_secs(8);

fn read(id: &str) -> Result<Option<Recording>> {
    Recording::wait(id, Duration::ZERO, |_| true).or_else(|error| Recording::never_opened(id).map(Some).ok_or(error))
}

/// Those that any host is making now.
pub fn under_way() -> Result<Vec<Recording>> {
    recording::recover_interrupted()?;
    Ok(recording::unfinished()?.iter().filter_map(|id| read(id).ok()?).collect())
}

pub fn start(plan: Plan) -> Result<String> {
    let id = plan.start()?;
    Recording::wait(&id, OPENING, |_| true).map(|_| format!("/recordings/{id}"))
}

/// The addresses of a recording's video and trace, where it has them.
pub fn links(recording: &Recording) -> Result<Value> {
    let mut links = json!({ "is_rendering": recording.is_rendering()? });
    recording.paths()?.iter().for_each(|(what, path)| links[what] = address_of(path).into());
    Ok(links)
}

pub fn show(id: &str) -> Result<Response> {
    let recording = read(id)?;
    let keyframes = recording.as_ref().map(Recording::keyframes).transpose()?.unwrap_or_default();
    let keyframes: Vec<_> = keyframes.iter().map(address_of).collect();
    let links = recording.as_ref().map(links).transpose()?;
    page("recording.html", json!({ "id": id, "links": links, "recording": recording, "keyframes": keyframes }))
}

pub fn stop(id: &str) -> Result<String> {
    call("stop_recording", json!({ "job_id": id }))?;
    let playbook = read(id)?.and_then(|recording| recording.playbook);
    Ok(playbook.map_or(format!("/recordings/{id}"), |key| format!("/playbook/{key}")))
}
