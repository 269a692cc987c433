//! Starting, stopping and following a recording.

use std::time::Duration;

use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;

use super::{longest_wait, reply};
use crate::recording::{Plan, Recording, Status};
use crate::{config, library};

pub fn start(plan: Plan) -> Result<Reply> {
    let id = plan.start()?;
    let warning = match Recording::wait(&id, longest_wait(), |_| true)? {
        Some(recording) => recording.warning,
        None => Some("The page is still loading. It is recorded from when it shows.".into()),
    };
    reply(json!({ "job_id": id, "status": Status::Recording, "warning": warning }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Record {
    /// The page to start at.
    url: Option<String>,
    /// The playbook's name. Without one, it is named after what was done.
    name: Option<String>,
    /// What the task achieves.
    purpose: Option<String>,
    /// Also keep a video.
    video: Option<bool>,
    /// Also keep the page's requests and console lines.
    trace: Option<bool>,
    /// A profile that the policy grants, as for a second account.
    profile: Option<String>,
    /// Changes nothing: a recording is never uploaded.
    #[serde(rename = "no_upload")]
    _no_upload: Option<bool>,
}

pub fn command(Record { url, name, purpose, video, trace, profile, .. }: Record) -> Result<Reply> {
    let start_url = url.map(|url| config::address("url", &url)).transpose()?;
    reply(json!({ "job_id": Plan { name, start_url, purpose, video, trace, profile }.start()? }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    job_id: String,
}

pub fn stop(Which { job_id }: Which) -> Result<Reply> {
    if Recording::wait(&job_id, Duration::ZERO, |_| true)?.is_none_or(|it| it.status == Status::Recording) {
        // It may have ended by itself just now.
        jobs::send(&job_id, &"stop")
            .or_else(|error| if error.kind == ErrorKind::CONFLICT { Ok(()) } else { Err(error) })?;
    }
    describe(&job_id, Recording::wait(&job_id, longest_wait(), |it| it.status != Status::Recording)?)
}

pub fn status(Which { job_id }: Which) -> Result<Reply> {
    describe(&job_id, Recording::wait(&job_id, Duration::ZERO, |_| true)?)
}

fn describe(id: &str, recording: Option<Recording>) -> Result<Reply> {
    let files = recording.as_ref().map(Recording::files).transpose()?;
    let rendering = recording.as_ref().map(Recording::is_rendering).transpose()?.filter(|rendering| *rendering);
    let Recording { status, playbook, error, warning, .. } = recording.unwrap_or_default();
    let repetition = playbook.as_ref().and_then(|key| library::Playbook::load(key).ok()?.flow.repetition());
    let listing = match playbook {
        Some(key) => library::index()?.playbooks.remove(&key),
        None => None,
    };
    reply(json!({
        "job_id": id,
        "status": status,
        "recording_id": id,
        "playbook": listing.as_ref().map(|listing| &listing.name),
        "parameters": listing.as_ref().map(|listing| &listing.parameters),
        "recording_mcp_path": listing.as_ref().map(|listing| &listing.endpoint),
        "loop": repetition.as_ref().map(super::playbooks::loop_offer),
        "files": files,
        "rendering_video": rendering,
        "warning": warning,
        "error": error,
    }))
}
