//! Recordings: a job watches a person, and writes what they do to `recordings/ID/` as they do it.

mod journal;
mod page_reader;
mod session;

use std::time::Duration;

use backlot_flow::writes::Watched;
use backlot_flow::{Flow, analysis};
use backlot_sdk::jobs::State;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

pub use self::session::{Plan, record};
use crate::gemini;
use crate::library::{IfTaken, Playbook};
use crate::storage::{is_id, job_status, read_lines};

pub const JOB: &str = "recording";
const FOLDER: &str = "recordings";
/// Holds an empty file for each recording that has no playbook yet, so that one whose host died is found again.
const UNFINISHED: &str = "unfinished";
const VERSION: u32 = 1;
/// How soon a waiting caller sees that a job has died.
const PULSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Recording,
    Done,
    Failed,
}

/// A recording's `recording.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    version: u32,
    /// Also the id of its job.
    pub id: String,
    pub status: Status,
    name: Option<String>,
    purpose: String,
    started_at: String,
    /// The key of the playbook that it became.
    pub playbook: Option<String>,
    pub error: Option<String>,
    pub warning: Option<String>,
}

fn folder(id: &str) -> Path {
    Path::private(FOLDER).join(id)
}

fn file(id: &str) -> Path {
    folder(id).join("recording.json")
}

fn marker(id: &str) -> Path {
    Path::private(UNFINISHED).join(id)
}

impl Recording {
    /// A recording, after waiting up to `patience` for it to be `ready`. One whose job has died is finished first.
    /// Nothing is known of one whose page has not opened yet.
    pub fn wait(id: &str, patience: Duration, ready: fn(&Self) -> bool) -> Result<Option<Self>> {
        let unknown = || Error::not_found(format!("There is no recording \"{id:.64}\"."));
        if !is_id(id) {
            return Err(unknown());
        }
        let deadline = system::elapsed() + patience;
        loop {
            // The job is looked at first, since it writes the file before it ends.
            let (job, seen) = (job_status(id)?, store::version(file(id))?);
            let left = deadline.saturating_sub(system::elapsed());
            match store::read_versioned::<Self>(file(id), VERSION)? {
                None if job.kind != JOB => return Err(unknown()),
                None if job.state != State::Running => return Err(job.error.unwrap_or_else(unknown)),
                Some(recording) if recording.status == Status::Recording && job.state != State::Running => {
                    let cause = job.error.map(|error| error.message).unwrap_or_default();
                    return Self::finish(id, Some(format!("The recording was cut short. {cause}")), None).map(Some);
                }
                found if left.is_zero() || found.as_ref().is_some_and(ready) => return Ok(found),
                _ => drop(store::wait(file(id), &seen, left.min(PULSE))?),
            }
        }
    }

    /// What there is to say of a recording whose job ended before its page opened, if this is one.
    pub fn never_opened(id: &str) -> Option<Self> {
        let job = Some(id).filter(|id| is_id(id)).and_then(|id| job_status(id).ok()).filter(|job| job.kind == JOB)?;
        let has_ended = job.state != State::Running && store::stat(file(id)).is_ok_and(|found| found.is_none());
        let error = job.error.map_or("It ended before its page opened.".into(), |error| error.message);
        has_ended.then(|| Self { id: id.into(), status: Status::Failed, error: Some(error), ..Self::default() })
    }

    /// The one that a flow's keyframes are in, if that is still there.
    pub fn behind(flow: &Flow) -> Option<Self> {
        let id = flow.steps.iter().find_map(|step| step.keyframe.strip_prefix(FOLDER)?.split('/').nth(1))?;
        store::read_versioned(file(Some(id).filter(|id| is_id(id))?), VERSION).ok()?
    }

    pub fn folder(&self) -> Path {
        folder(&self.id)
    }

    /// The files that a person may want, by what they are.
    pub fn paths(&self) -> Result<Vec<(&'static str, Path)>> {
        let mut paths = Vec::new();
        for (what, name) in [("keyframes", journal::KEYFRAMES), ("video", journal::VIDEO), ("trace", journal::TRACE)] {
            if store::stat(self.folder().join(name))?.is_some() {
                paths.push((what, self.folder().join(name)));
            }
        }
        Ok(paths)
    }

    /// Where those are on the disk.
    pub fn files(&self) -> Result<serde_json::Map<String, Value>> {
        self.paths()?.into_iter().map(|(what, path)| Ok((what.into(), store::locate(path)?.into()))).collect()
    }

    /// The pictures of what was done so far, in order.
    pub fn keyframes(&self) -> Result<Vec<Path>> {
        let folder = self.folder().join(journal::KEYFRAMES);
        let mut names: Vec<_> = store::entries(&folder)?.into_iter().map(|entry| entry.name).collect();
        names.sort();
        Ok(names.iter().map(|name| folder.join(name)).collect())
    }

    /// Whether its job is still making the video.
    pub fn is_rendering(&self) -> Result<bool> {
        let has_frames = store::stat(self.folder().join(journal::FRAMES))?.is_some();
        Ok(has_frames && self.status != Status::Recording && job_status(&self.id)?.state == State::Running)
    }

    fn save(&self) -> Result<()> {
        store::write_json(file(&self.id), self)
    }

    /// Makes the playbook from the journal, once. The writes are never stored, so a crash leaves them to the first run.
    fn finish(id: &str, warning: Option<String>, watched: Option<&Watched>) -> Result<Self> {
        let _guard = store::lock(file(id))?;
        let mut recording: Self =
            store::read_versioned(file(id), VERSION)?.ok_or_else(|| Error::not_found("It is gone."))?;
        if recording.status == Status::Recording {
            let flow = recording.analyse(watched);
            let doubts = flow.as_ref().ok().and_then(analysis::doubts);
            match flow.and_then(|flow| Playbook::add(flow, IfTaken::Number)) {
                Ok(playbook) => (recording.status, recording.playbook) = (Status::Done, Some(playbook.key)),
                Err(error) => (recording.status, recording.error) = (Status::Failed, Some(error.message)),
            }
            recording.warning = warning.into_iter().chain(doubts).reduce(|one, other| format!("{one} {other}"));
            recording.save()?;
        }
        store::remove(marker(id))?;
        Ok(recording)
    }

    fn analyse(&self, watched: Option<&Watched>) -> Result<Flow> {
        let events: Vec<analysis::Observed> = read_lines(&self.folder().join(journal::EVENTS))?;
        let steps = analysis::steps(&events, watched);
        if steps.is_empty() {
            return Err(Error::invalid("Nothing was done in the recorded tab, so there is no playbook."));
        }
        let mut flow = Flow::from_steps("", steps);
        flow.name = self.name.clone().unwrap_or_else(|| analysis::name_for(&flow));
        flow.description.clone_from(&self.purpose);
        flow.viewport = events.iter().find_map(|observed| observed.event.viewport);
        // A call that only salvages a recording has no time for the model.
        if gemini::is_available() && backlot_sdk::context().job.is_some() {
            match gemini::naming::improved(&flow, self.name.is_some()) {
                Ok(better) => return Ok(better),
                Err(error) => log::warning(error.during("The playbook keeps the names that it was given here")),
            }
        }
        Ok(flow)
    }
}

/// The ids of the recordings that have no playbook yet.
pub fn unfinished() -> Result<Vec<String>> {
    Ok(store::entries(UNFINISHED)?.into_iter().map(|entry| entry.name).collect())
}

/// Makes playbooks of the recordings whose hosts died.
pub fn recover_interrupted() -> Result<()> {
    for entry in store::entries(UNFINISHED)? {
        if let Err(error) = Recording::wait(&entry.name, Duration::ZERO, |_| true) {
            log::warning(error);
            store::remove(marker(&entry.name))?;
        }
    }
    Ok(())
}

/// Removes the recordings that a deleted playbook came from.
pub fn forget(playbook: &str) -> Result<()> {
    for entry in store::entries(FOLDER)? {
        let recording = store::read_versioned::<Recording>(file(&entry.name), VERSION).ok().flatten();
        if recording.is_some_and(|recording| recording.playbook.as_deref() == Some(playbook)) {
            store::remove(folder(&entry.name))?;
        }
    }
    Ok(())
}
