//! Shooting again: a job replays the steps of a recording, or of a course's, for new pictures,
//! and publishes them only if all were done.

mod job;
mod take;

use backlot_flow::{Flow, ParameterType, Values};
use backlot_sdk::prelude::*;
use serde_json::Map;

pub use self::job::run;
use crate::course::Subject;
use crate::recording::{Recording, Status, checked_url};
use crate::screen::{Screen, Wish};

pub const JOB: &str = "shoot";

/// How the steps are done this time.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    base_url: Option<String>,
    /// Masked ones are needed: a value or a secret's name.
    parameters: Option<Map<String, Value>>,
    /// Allows steps that delete or pay.
    confirm: Option<bool>,
    #[serde(flatten)]
    screen: Wish,
}

impl Plan {
    /// Those of its values that a flow has a use for.
    fn values(&self, flow: &Flow, others: &[&Flow]) -> Result<Values> {
        let has = |flow: &Flow, name: &str| flow.all_parameters().any(|parameter| parameter.name == name);
        let mut given = self.parameters.clone().unwrap_or_default();
        given.retain(|name, _| has(flow, name) || !others.iter().any(|other| has(other, name)));
        Values::with_examples(flow, &given).map_err(|error| {
            let secrets = secret_names(flow).join(", ");
            let advice = format!(" Masked values are never stored, so these have to be given: {secrets}.");
            Error { message: error.message + if secrets.is_empty() { "" } else { &advice }, ..error }
        })
    }
}

/// One recording of a job's.
#[derive(Serialize, Deserialize)]
pub struct Part {
    id: String,
    flow: Flow,
    screen: Screen,
}

/// The job's input. It holds secrets, and is never stored.
#[derive(Serialize, Deserialize)]
pub struct Order {
    parts: Vec<Part>,
    plan: Plan,
    check: bool,
    /// The report is of chapters.
    is_course: bool,
}

impl Order {
    fn values(&self, part: &Part) -> Result<Values> {
        self.plan.values(&part.flow, &self.parts.iter().map(|part| &part.flow).collect::<Vec<_>>())
    }
}

/// A recording as a playbook, with the parameters and the success criteria that its steps imply.
pub fn flow(recording: &Recording) -> Flow {
    let flow = Flow::from_steps(&recording.name, recording.flow_steps());
    Flow { description: recording.objective.clone(), viewport: Some(recording.screen.viewport), ..flow }
}

pub fn secret_names(flow: &Flow) -> Vec<String> {
    let secrets = flow.all_parameters().filter(|parameter| parameter.kind == ParameterType::Secret);
    secrets.map(|parameter| parameter.name.clone()).collect()
}

pub fn refuse_while_shooting(recording: &Recording) -> Result<()> {
    if status(recording)["status"] != "running" {
        return Ok(());
    }
    let advice = "clikta_get_recording waits for it, with waitSeconds";
    Err(Error::conflict(format!("{:?} is being shot again. {advice}.", recording.name)))
}

/// Starts the job for a recording, or for the finished chapters of a course, and returns its id.
pub fn begin(subject: Subject, plan: Plan, check: bool) -> Result<String> {
    let (recordings, is_course) = match subject {
        Subject::Recording(recording) => (vec![*recording], false),
        Subject::Course(course) => (course.recordings(), true),
    };
    if let Some(it) = recordings.iter().find(|recording| recording.status == Status::Recording) {
        return Err(Error::conflict(format!("{:?} is unfinished. Call clikta_finish_recording first.", it.name)));
    }
    if recordings.is_empty() {
        return Err(Error::conflict("No chapter of the course is recorded yet."));
    }
    start(order(recordings.iter().map(|it| (it, flow(it))), plan, check, is_course)?)
}

/// Stores a recording that is made of a playbook, and starts the job that takes its pictures.
pub fn begin_imported(mut recording: Recording, flow: Flow, plan: Plan) -> Result<String> {
    let order = order([(&recording, flow)].into_iter(), plan, false, false)?;
    recording.save().and_then(|()| start(order))
}

fn order<'a>(
    flows: impl Iterator<Item = (&'a Recording, Flow)>,
    mut plan: Plan,
    check: bool,
    is_course: bool,
) -> Result<Order> {
    plan.base_url = plan.base_url.as_deref().filter(|url| !url.trim().is_empty()).map(checked_url).transpose()?;
    let part = |(recording, flow): (&Recording, Flow)| {
        let screen = recording.screen.with(&plan.screen)?;
        Ok(Part { id: recording.id.clone(), flow: Flow { viewport: Some(screen.viewport), ..flow }, screen })
    };
    let order = Order { parts: flows.map(part).collect::<Result<_>>()?, plan, check, is_course };
    order.parts.iter().try_for_each(|part| order.values(part).map(drop)).map(|()| order)
}

fn start(order: Order) -> Result<String> {
    let mut locked: Vec<_> = order.parts.iter().map(|part| Recording::lock(&part.id)).collect::<Result<_>>()?;
    locked.iter().try_for_each(|(recording, _)| refuse_while_shooting(recording))?;
    let job = jobs::start(JOB, &order)?;
    for (recording, _) in &mut locked {
        recording.shoot_job = Some(job.clone());
        recording.save()?;
    }
    Ok(job)
}

/// Where the last reshoot stands, if there is one that the host remembers.
pub fn status(recording: &Recording) -> Value {
    match recording.shoot_job.as_ref().and_then(|job| jobs::status(job).ok()) {
        None => Value::Null,
        Some(jobs::Status { state: jobs::State::Running, progress, .. }) => {
            json!({ "status": "running", "progress": progress.map(|progress| progress.message) })
        }
        Some(jobs::Status { result: Some(report), .. }) => {
            let mut chapters = report["chapters"].as_array().into_iter().flatten();
            chapters.find(|it| it["recordingId"] == *recording.public_id()).unwrap_or(&report).clone()
        }
        Some(jobs::Status { error, .. }) => {
            let detail = error.as_ref().and_then(|error| error.detail.clone()).unwrap_or_default();
            let error = error.map_or("It was cut short, and nothing was changed.".into(), |error| error.message);
            match detail[job::HELD] == true {
                true => json!({ "status": "held" }),
                false => {
                    json!({ "status": "failed", "error": error, "outOfDate": detail[job::OUT_OF_DATE] == *recording.id })
                }
            }
        }
    }
}
