//! `batch.json`: what a batch is, and how it ended. Its rows are in its input and its journal.

use std::time::Duration;

use backlot_sdk::jobs::State;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use crate::run::Status;
use crate::run::journal::{self, BATCHES};
use crate::storage::{is_id, job_status};

/// Of the whole folder.
pub const VERSION: u32 = 1;
/// How many batches are kept.
const MOST_KEPT: usize = 200;
/// How soon a waiting caller sees that a job has died.
const PULSE: Duration = Duration::from_millis(250);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Batch {
    pub(super) version: u32,
    pub id: String,
    /// The one that last worked on it. Each resume has another.
    pub job: String,
    /// The playbook's name then, and its key. One that was run from a file has no key.
    pub playbook: String,
    pub key: String,
    /// The name of the file that the rows came from.
    pub source: Option<String>,
    pub total: usize,
    pub confirm: bool,
    pub dry_run: bool,
    pub base_url: Option<String>,
    pub profile: Option<String>,
    /// What was left out of the source.
    pub notes: Vec<String>,
    pub status: Status,
    /// What it waits for, or why it ended before its last row.
    pub message: Option<String>,
    pub started_at: String,
    /// Of its jobs that have ended by themselves.
    pub duration_ms: u64,
}

fn file(id: &str) -> Path {
    journal::folder(id).join("batch.json")
}

impl Batch {
    /// A batch as it stands now.
    pub fn read(id: &str) -> Result<Self> {
        // The job writes the file before it ends, so that is read once more after the job is seen to be over.
        let batch = Self::stored(id)?;
        let Some(job) = (!batch.status.has_ended()).then(|| job_status(&batch.job)).transpose()? else {
            return Ok(batch);
        };
        if job.state == State::Running {
            return Ok(batch);
        }
        let mut now = Self::stored(id)?;
        if !now.status.has_ended() && now.job == batch.job {
            (now.status, now.message) = match job.state {
                State::Cancelled => (Status::Cancelled, None),
                State::Failed => (Status::Failed, job.error.map(|error| error.message)),
                _ => (Status::Interrupted, Some("Its host ended before it did.".into())),
            };
        }
        Ok(now)
    }

    pub(super) fn stored(id: &str) -> Result<Self> {
        let stored = is_id(id).then(|| store::read_versioned(file(id), VERSION)).transpose()?.flatten();
        stored
            .ok_or_else(|| Error::not_found(format!("There is no batch \"{id:.64}\". The last {MOST_KEPT} are kept.")))
    }

    /// A batch, after waiting up to `patience` for it to be `ready`.
    pub fn wait(id: &str, patience: Duration, ready: impl Fn(&Self) -> bool) -> Result<Self> {
        let deadline = system::elapsed() + patience;
        loop {
            let (batch, left) = (Self::read(id)?, deadline.saturating_sub(system::elapsed()));
            if ready(&batch) || left.is_zero() {
                return Ok(batch);
            }
            jobs::wait(&batch.job, left.min(PULSE))?;
        }
    }

    /// The batch that a job works on.
    pub fn of_job(job: &str) -> Result<Option<Self>> {
        let is_it = |id: &String| Self::stored(id).is_ok_and(|batch| batch.job == job);
        newest_first()?.into_iter().find(is_it).map(|id| Self::read(&id)).transpose()
    }

    pub fn folder(&self) -> Path {
        journal::folder(&self.id)
    }

    pub(super) fn save(&self) -> Result<()> {
        store::write_json(file(&self.id), self)
    }
}

/// Batches begin and resume in turn, among all hosts.
pub(super) fn lock() -> Result<store::Guard> {
    store::lock(BATCHES)
}

/// The ids of the batches, by when they last changed.
pub fn newest_first() -> Result<Vec<String>> {
    let mut entries = store::entries(BATCHES)?;
    entries.retain(|entry| entry.is_folder);
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.modified));
    Ok(entries.into_iter().map(|entry| entry.name).collect())
}

pub(super) fn is_running(id: &str) -> bool {
    Batch::read(id).is_ok_and(|batch| !batch.status.has_ended())
}

/// Removes the batches that have ended and are not among the newest.
pub(super) fn prune() -> Result<()> {
    let _guard = lock()?;
    newest_first()?
        .iter()
        .skip(MOST_KEPT)
        .filter(|id| !is_running(id))
        .try_for_each(|id| store::remove(journal::folder(id)))
}
