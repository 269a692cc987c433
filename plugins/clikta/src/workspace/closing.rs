//! The job that has the workspace generate and publish a finished recording. Generating takes long and spends credits.

use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;

use super::{Outbox, Update, Workspace};
use crate::recording::Recording;

pub const JOB: &str = "generate";

/// What has come of it so far.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Closing {
    pub job: Option<String>,
    /// The request to generate has left, and no answer to it is known.
    is_generating: bool,
    pub title: Option<Value>,
    pub steps_count: Option<Value>,
    pub share_url: Option<String>,
    pub warning: Option<String>,
}

impl Closing {
    pub fn of(recording: &Recording) -> Result<Self> {
        Ok(Outbox::of(recording)?.map(|outbox| outbox.closing).unwrap_or_default())
    }

    pub fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|job| jobs::status(job).is_ok_and(|status| status.state == jobs::State::Running))
    }
}

/// Starts it for a locked recording whose closing is next in its outbox, unless it is running.
pub fn start(recording: &Recording) -> Result<()> {
    let is_due = |it: &Outbox| it.waiting.front().is_some_and(Update::is_closing) && !it.closing.is_running();
    let Some(mut outbox) = Outbox::of(recording)?.filter(is_due) else { return Ok(()) };
    (outbox.closing.job, outbox.closing.warning) = (Some(jobs::start(JOB, &recording.id)?), None);
    outbox.save(recording)
}

/// Changes the outbox under its recording's lock, which is not held while the service works.
fn change<R>(id: &str, change: impl FnOnce(&mut Outbox) -> R) -> Result<(Recording, R)> {
    let (recording, _guard) = Recording::lock(id)?;
    let mut outbox = Outbox::of(&recording)?.unwrap_or_default();
    let result = change(&mut outbox);
    outbox.save(&recording).map(|()| (recording, result))
}

pub fn run(id: String) -> Result<()> {
    let sent = Workspace::configured()?
        .map_or(Ok(()), |workspace| generate(&workspace, &id).and_then(|()| publish(&workspace, &id)));
    sent.or_else(|error| change(&id, |outbox| outbox.closing.warning = Some(super::unsent(&error))).map(drop))
}

fn generate(workspace: &Workspace, id: &str) -> Result<()> {
    let begin = |outbox: &mut Outbox| {
        let is_due = outbox.waiting.front() == Some(&Update::Generate);
        is_due.then(|| std::mem::replace(&mut outbox.closing.is_generating, true))
    };
    let (recording, Some(was_sent)) = change(id, begin)? else { return Ok(()) };
    log::progress(0, None, "The workspace is generating its guide");
    let answer = match was_sent {
        true => Err(Error::timeout("Backlot was stopped while it waited.")),
        false => workspace.charged(&super::path_of(&recording, "/generate"), None),
    };
    let end = |Outbox { closing, waiting, .. }: &mut Outbox| {
        closing.is_generating = false;
        match answer {
            Ok(reply) => {
                (closing.title, closing.steps_count) = (reply.get("title").cloned(), reply.get("stepsCount").cloned())
            }
            Err(error) if [ErrorKind::TIMEOUT, ErrorKind::CANCELLED].contains(&error.kind) => {
                let advice = "It may have been charged for, so it is not asked for again. Look at it in the workspace";
                closing.warning =
                    Some(format!("Whether the workspace generated its guide is not known. {error} {advice}."));
            }
            Err(error) => return Err(error),
        }
        waiting.pop_front();
        Ok(())
    };
    change(id, end)?.1
}

fn publish(workspace: &Workspace, id: &str) -> Result<()> {
    let reply = workspace.request("POST", &super::path_of(&Recording::load(id)?, "/publish"), None)?;
    let published = |outbox: &mut Outbox| {
        outbox.closing.share_url = reply["url"].as_str().map(|path| format!("{}{path}", workspace.api));
        outbox.waiting.retain(|update| *update != Update::Publish);
    };
    change(id, published).map(drop)
}
