//! What a run leaves in the store: `run.json`, a line of `steps.jsonl` for each step, and its files.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_flow::judge::proof::ProofKind;
use backlot_flow::matcher::FiredRule;
use backlot_flow::writes::{Effect, Report};
use backlot_flow::{Flow, Values};
use backlot_replay::Heal;
use backlot_sdk::browser::{Page, Picture, PictureOptions, Rect};
use backlot_sdk::jobs::State;
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;
use backlot_sdk::store::Path;

use super::pause::Pause;
use super::{JOB, sent};
use crate::library::Playbook;
use crate::storage::{is_id, job_status, line, own_job, read_lines, timestamp};

const PROPOSED: &str = "proposed.json";
const FOLDER: &str = "runs";
/// The second adds what was sent, and the status `rehearsed`.
const VERSION: u32 = 2;
/// How soon a waiting caller sees that a job has died.
const PULSE: Duration = Duration::from_millis(250);
/// The most runs that one run removes, so that a lowered limit holds nothing up for long.
const PRUNED_AT_ONCE: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Running,
    WaitingForLogin,
    NeedsConfirmation,
    NeedsHelp,
    Succeeded,
    Rehearsed,
    Failed,
    Cancelled,
    Interrupted,
}

impl Status {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Succeeded | Self::Rehearsed | Self::Failed | Self::Cancelled | Self::Interrupted)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    version: u32,
    /// Also the id of its job.
    pub id: String,
    /// The playbook's name then, and its key.
    pub playbook: String,
    pub key: String,
    /// The batch that it is a row of.
    #[serde(skip_serializing_if = "is_default")]
    pub batch: Option<String>,
    pub status: Status,
    pub started_at: String,
    pub duration_ms: Option<u64>,
    /// Without the secrets.
    pub parameters: BTreeMap<String, String>,
    pub total_steps: usize,
    /// Why it waits.
    pub pause: Option<Pause>,
    /// It has not begun, since other runs have the site or the host's places.
    #[serde(skip_serializing_if = "is_default")]
    pub is_queued: bool,
    #[serde(flatten)]
    pub sent: Report,
    pub outputs: Outputs,
    /// What it has read, whatever came of it.
    #[serde(skip_serializing_if = "is_default")]
    pub data: super::data::Kept,
    /// The heals went into the playbook.
    pub learned: bool,
    /// The file that shows the page where it ended or waits.
    pub picture: Option<String>,
    pub error: Option<String>,
    /// It was given a value that no step uses.
    #[serde(skip_serializing_if = "is_default")]
    pub warning: Option<String>,
    /// Why it stopped, where a script may want to tell.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The page has no row or option for a value that was given.
    ValueNotFound,
    /// A control is lost.
    TargetNotFound,
    /// The page was about to send something wrong.
    WriteStopped,
    /// The page wants proof of a person.
    Captcha,
}

/// What a run brought back.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outputs {
    pub url: String,
    pub title: String,
    /// What the page reported.
    pub messages: Vec<String>,
    /// Files in the run's folder.
    pub downloads: Vec<String>,
    /// What was seen of the success criteria.
    pub seen: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub proof: Option<ProofKind>,
}

/// A step that was done, was left out or failed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepRecord {
    /// From 1.
    pub step: usize,
    pub summary: String,
    /// What it read or found, in short.
    #[serde(skip_serializing_if = "is_default")]
    pub result: Option<String>,
    /// In a loop, which turn it was of, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub turn: Option<usize>,
    /// Why it was left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    /// The run ended at it.
    #[serde(skip_serializing_if = "is_default")]
    pub failed: bool,
    pub ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heal: Option<Heal>,
    /// A file in the run's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// The matcher's rules that fired for its target.
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Vec<FiredRule>,
}

pub(super) fn picture_options() -> PictureOptions {
    PictureOptions { quality: Some(70), ..PictureOptions::default() }
}

fn folder(id: &str) -> Path {
    Path::private(FOLDER).join(id)
}

fn file(id: &str) -> Path {
    folder(id).join("run.json")
}

impl Run {
    /// The record of the job that calls this.
    pub(super) fn begin(
        playbook: &Playbook,
        values: &Values,
        warning: Option<String>,
        batch: Option<String>,
    ) -> Result<Self> {
        let shortened = values.open().iter().map(|(name, value)| (name.clone(), format!("{value:.500}")));
        let run = Self {
            version: VERSION,
            id: own_job(),
            playbook: playbook.flow.name.clone(),
            key: playbook.key.clone(),
            started_at: timestamp(),
            parameters: shortened.collect(),
            total_steps: playbook.flow.steps.len(),
            warning,
            batch,
            ..Self::default()
        };
        run.save().map(|()| run)
    }

    /// A run as it stands now.
    pub fn read(id: &str) -> Result<Self> {
        Self::wait(id, Duration::ZERO, |_| true)
    }

    /// A run, after waiting up to `patience` for it to be `ready`.
    pub fn wait(id: &str, patience: Duration, ready: impl Fn(&Self) -> bool) -> Result<Self> {
        let unknown =
            || Error::not_found(format!("There is no run \"{id:.64}\". list_runs gives those that are kept."));
        if !is_id(id) {
            return Err(unknown());
        }
        let deadline = system::elapsed() + patience;
        loop {
            // The job is looked at first, since it writes the file before it ends.
            let (job, seen) = (job_status(id)?, store::version(file(id))?);
            let (stored, left) =
                (store::read_versioned::<Self>(file(id), VERSION)?, deadline.saturating_sub(system::elapsed()));
            let has_begun = stored.is_some();
            if !has_begun && (job.kind != JOB || job.state == State::Succeeded) {
                return Err(unknown());
            }
            let queued = || Self { version: VERSION, id: id.into(), is_queued: true, ..Self::default() };
            let mut run = stored.unwrap_or_else(queued);
            if run.version < 2 {
                run.sent.effect = Effect::Unknown;
            } else if !run.status.has_ended() {
                run.sent = sent::read(&run.folder())?;
            }
            // A job that is not kept waiting writes its file as the first thing that it does.
            let is_known = has_begun || job.queued;
            if !run.status.has_ended() && job.state != State::Running {
                run.take_job_status(job);
            }
            if run.status.has_ended() || is_known && (left.is_zero() || ready(&run)) {
                return Ok(run);
            }
            store::wait(file(id), &seen, if is_known { left.min(PULSE) } else { PULSE })?;
        }
    }

    /// Reads the end of a run that could not write its own.
    fn take_job_status(&mut self, job: jobs::Status) {
        const INTERRUPTED: &str = "Its host ended before it did. It is not repeated by itself: check the site before \
                                   you run it again, since the steps listed, and the one after them, may have taken effect.";
        // A write that was held when its host died may have left all the same.
        if !std::mem::take(&mut self.is_queued) && self.sent.effect != Effect::Done {
            self.sent.effect = Effect::Unknown;
        }
        self.pause = None;
        (self.status, self.error) = match job.state {
            State::Cancelled => (Status::Cancelled, None),
            State::Failed => (Status::Failed, job.error.map(|error| error.message)),
            _ => (Status::Interrupted, Some(INTERRUPTED.into())),
        };
    }

    /// What to mind before it is repeated, if it has ended without success and may have changed something.
    pub fn caution(&self) -> Option<&'static str> {
        let has_failed = matches!(self.status, Status::Failed | Status::Cancelled | Status::Interrupted);
        sent::caution(self.sent.effect).filter(|_| has_failed)
    }

    pub fn folder(&self) -> Path {
        folder(&self.id)
    }

    /// Keeps what was learned of a playbook that was run from its file, which is the user's to change.
    pub(super) fn propose(&self, mut flow: Flow) -> Result<()> {
        flow.raise_version();
        store::write_quickly(self.folder().join(PROPOSED), flow.to_json())
    }

    /// Where that is, if a step was healed.
    pub fn proposed(&self) -> Result<Option<String>> {
        let file = self.folder().join(PROPOSED);
        (self.learned && store::stat(&file)?.is_some()).then(|| store::locate(file)).transpose()
    }

    pub fn steps(&self) -> Result<Vec<StepRecord>> {
        read_lines(&self.folder().join("steps.jsonl"))
    }

    pub(super) fn add_step(&self, step: &StepRecord) -> Result<()> {
        store::append_quickly(self.folder().join("steps.jsonl"), line(step))
    }

    /// Notes how the page looks now, and gives the part of the viewport that shows. A tab that is gone, or behind a
    /// dialog, has no picture.
    pub(super) fn take_picture(&mut self, page: &Page, name: &str) -> Option<Rect> {
        let picture = page.picture(&picture_options()).ok();
        self.picture = picture.as_ref().and_then(|picture| self.keep_picture(name, picture));
        picture.map(|picture| picture.area)
    }

    /// A task is not given up halfway for want of room for its picture.
    pub(super) fn keep_picture(&self, name: &str, picture: &Picture) -> Option<String> {
        let written = picture.bytes().and_then(|bytes| store::write_quickly(self.folder().join(name), bytes));
        written.inspect_err(|error| log::warning(error)).ok().map(|()| name.into())
    }

    /// Only its end is worth a wait for the disk: a run that a power cut takes reads `interrupted` anyway.
    pub(super) fn save(&self) -> Result<()> {
        match self.status.has_ended() {
            true => store::write_json(file(&self.id), self),
            false => store::write_quickly(file(&self.id), line(self)),
        }
    }
}

/// The ids of the runs, by when they last changed.
pub fn newest_first() -> Result<Vec<String>> {
    let mut entries = store::entries(FOLDER)?;
    entries.retain(|entry| entry.is_folder);
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.modified));
    Ok(entries.into_iter().map(|entry| entry.name).collect())
}

/// Removes the runs that have ended and are not among the newest.
pub fn prune(keep: usize) -> Result<()> {
    for id in newest_first()?.iter().skip(keep).rev().take(PRUNED_AT_ONCE) {
        if job_status(id)?.state != State::Running {
            store::remove(folder(id))?;
        }
    }
    Ok(())
}
