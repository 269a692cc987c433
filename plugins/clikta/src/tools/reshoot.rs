//! The tool that shoots a recording again, and waits for that while its call lasts.

use std::time::Duration;

use backlot_sdk::prelude::*;
use backlot_sdk::{Caller, context};

use super::reply;
use crate::course::Subject;
use crate::publish;
use crate::shoot::{self, Plan};

/// What a call keeps of its time for the pages, once the steps are done.
const RESERVE: Duration = Duration::from_secs(6);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reshoot {
    recording_id: String,
    #[serde(flatten)]
    plan: Plan,
    /// Only fails if anything differs.
    check: Option<bool>,
}

pub fn again(args: Reshoot) -> Result<Reply> {
    let subject = Subject::find(&args.recording_id)?;
    let id = subject.id().to_owned();
    outcome(&id, &shoot::begin(subject, args.plan, args.check.unwrap_or(false))?)
}

/// Answers with the outcome of a recording's or a course's job, if that comes within the call's time.
pub fn outcome(id: &str, job: &str) -> Result<Reply> {
    // A command waits for the job itself, prints its result and exits with its status.
    if context().caller == Caller::Command {
        return reply(json!({ "recordingId": id, "status": "running" }));
    }
    let ended = jobs::wait(job, system::remaining().saturating_sub(RESERVE))?;
    if let Some(error) = ended.error {
        return Err(error);
    }
    let Some(Value::Object(report)) = ended.result else {
        let next =
            "Wait for it with clikta_get_recording and waitSeconds. For a course, that is of any chapter's recording.";
        return reply(json!({ "recordingId": id, "status": "running", "next": next }));
    };
    let mut result = match Subject::find(id)? {
        Subject::Recording(_) => publish::summary(&publish::await_pages(id)?)?,
        Subject::Course(course) => {
            course.recordings().iter().try_for_each(|it| publish::await_pages(&it.id).map(drop))?;
            json!({ "ok": true, "moduleId": course.public_id(), "shareUrl": course.share_url() })
        }
    };
    report.into_iter().for_each(|(field, value)| result[field] = value);
    Reply::json(&result)
}
