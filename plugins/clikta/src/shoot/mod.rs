//! Shooting again: a job replays a recording's steps for new pictures, and publishes them only if all were done.

mod job;
mod take;

use backlot_flow::{Flow, ParameterType, Values};
use backlot_sdk::prelude::*;
use serde_json::Map;

pub use self::job::run;
use crate::recording::{Recording, Status, VIEWPORT, checked_url};

pub const JOB: &str = "shoot";

/// How the steps are done this time.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// Another site to do it on.
    base_url: Option<String>,
    /// Values by name. Masked ones are needed: give each, or a host secret's name.
    parameters: Option<Map<String, Value>>,
    /// Allows steps that delete or pay.
    confirm: Option<bool>,
}

impl Plan {
    fn values(&self, flow: &Flow) -> Result<Values> {
        Values::with_examples(flow, self.parameters.as_ref().unwrap_or(&Map::new())).map_err(|error| {
            let secrets = secret_names(flow).join(", ");
            let advice = format!(" Masked values are never stored, so give them in `parameters`: {secrets}.");
            Error { message: error.message + if secrets.is_empty() { "" } else { &advice }, ..error }
        })
    }
}

/// The job's input. It holds secrets, and is never stored.
#[derive(Serialize, Deserialize)]
pub struct Order {
    id: String,
    flow: Flow,
    plan: Plan,
    check: bool,
}

/// A recording as a playbook, with the parameters and the success criteria that its steps imply.
pub fn flow(recording: &Recording) -> Flow {
    let flow = Flow::from_steps(&recording.name, recording.flow_steps());
    Flow { description: recording.objective.clone(), viewport: Some(VIEWPORT), ..flow }
}

pub fn secret_names(flow: &Flow) -> Vec<String> {
    let secrets = flow.all_parameters().filter(|parameter| parameter.kind == ParameterType::Secret);
    secrets.map(|parameter| parameter.name.clone()).collect()
}

pub fn refuse_while_shooting(recording: &Recording) -> Result<()> {
    if status(recording)["status"] != "running" {
        return Ok(());
    }
    let advice = "Wait for it with clikta_get_recording and waitSeconds";
    Err(Error::conflict(format!("{:?} is being shot again. {advice}.", recording.name)))
}

/// Starts the job and returns its id. A recording that comes with its `imported` flow is new, and is stored here.
pub fn begin(mut recording: Recording, imported: Option<Flow>, mut plan: Plan, check: bool) -> Result<String> {
    let is_new = imported.is_some();
    let flow = imported.unwrap_or_else(|| flow(&recording));
    if recording.status == Status::Recording {
        return Err(Error::conflict(format!(
            "{:?} is unfinished. Call clikta_finish_recording first.",
            recording.name
        )));
    }
    plan.base_url = plan.base_url.as_deref().filter(|url| !url.trim().is_empty()).map(checked_url).transpose()?;
    plan.values(&flow)?;
    if is_new {
        recording.save()?;
    }
    let (mut recording, _guard) = Recording::lock(&recording.id)?;
    refuse_while_shooting(&recording)?;
    let job = jobs::start(JOB, &Order { id: recording.id.clone(), flow, plan, check })?;
    recording.shoot_job = Some(job.clone());
    recording.save()?;
    Ok(job)
}

/// Where the last reshoot stands, if there is one that the host remembers.
pub fn status(recording: &Recording) -> Value {
    match recording.shoot_job.as_ref().and_then(|job| jobs::status(job).ok()) {
        None => Value::Null,
        Some(jobs::Status { state: jobs::State::Running, progress, .. }) => {
            json!({ "status": "running", "progress": progress.map(|progress| progress.message) })
        }
        Some(jobs::Status { result: Some(report), .. }) => report,
        Some(jobs::Status { error, .. }) => {
            let error = error.map_or("It was cut short, and nothing was changed.".into(), |error| error.message);
            json!({ "status": "failed", "error": error })
        }
    }
}
