//! A run that is one row of a batch. It works in the batch's tab, asks nobody, and says in the batch's [`journal`]
//! how far it has come, so that a resume knows whether it may be repeated.

use std::cell::Cell;
use std::rc::Rc;

use backlot_flow::writes::{Effect, Report};
use backlot_flow::{Flow, Step, StepAction};
use backlot_replay::{ObstacleKind, Replay};
use backlot_sdk::ErrorKind;
use backlot_sdk::browser::Page;
use backlot_sdk::prelude::*;

use super::journal::{self, Entry};
use super::record::{Reason, Run, Status};
use crate::storage::own_job;

/// A tab that a batch lends to one row after another.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tab {
    pub page: Page,
    /// A person can see it.
    pub visible: bool,
    /// Which of a pool's browsers it is in.
    pub browser: u32,
    /// How many rows have had it before.
    pub uses: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub batch: String,
    /// The batch's job, which waits to hear of it.
    job: String,
    /// From 1.
    number: usize,
    pub tab: Tab,
    /// It runs alone, so what it learns may go into the playbook.
    pub learns: bool,
    #[serde(skip)]
    is_armed: Rc<Cell<bool>>,
    #[serde(skip)]
    trouble: Rc<Cell<Option<Trouble>>>,
}

/// A cause of failure that does not lie in the row's values.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Trouble {
    Login,
    Confirmation,
    /// Its tab or its browser has gone.
    TabLost,
    /// It failed in a tab that had been used, in a way that may come of that.
    Leftovers,
}

/// What a row tells its batch at its end.
#[derive(Serialize, Deserialize)]
pub struct RowEnded {
    pub entry: Entry,
    pub trouble: Option<Trouble>,
    /// The tab would hold them for as long as it lasts.
    pub has_downloads: bool,
}

impl Row {
    /// For the batch's own job to call.
    pub fn new(batch: &str, number: usize, tab: Tab, learns: bool) -> Self {
        Self {
            batch: batch.into(),
            job: own_job(),
            number,
            tab,
            learns,
            is_armed: Rc::default(),
            trouble: Rc::default(),
        }
    }

    /// Arms the row if the next step may write. A browser whose host is killed sends what it holds, unjudged.
    pub(super) fn before_step(&self, replay: &Replay) -> Result<()> {
        match replay.step().is_some_and(|step| may_write(replay.learned(), step)) {
            true => self.arm(),
            false => Ok(()),
        }
    }

    /// Arms the row before a write leaves that no step was known to send.
    pub(super) fn before_write(&self, report: &Report) {
        if report.writes.iter().any(|write| write.sent) {
            // Ending the run is the only way left to keep the write back.
            self.arm().expect("the batch's journal can be written");
        }
    }

    fn arm(&self) -> Result<()> {
        if !self.is_armed.get() {
            journal::add(&self.batch, &Entry::armed(self.number, &own_job()))?;
            self.is_armed.set(true);
        }
        Ok(())
    }

    /// Takes note of an obstacle, and says whether the run may wait at it.
    pub(super) fn may_wait_at(&self, obstacle: ObstacleKind) -> bool {
        let needs_person = matches!(obstacle, ObstacleKind::Login | ObstacleKind::Captcha);
        let may_wait = needs_person && self.tab.visible;
        self.trouble.set(match obstacle {
            _ if needs_person && !may_wait => Some(Trouble::Login),
            ObstacleKind::Confirmation => Some(Trouble::Confirmation),
            _ => None,
        });
        may_wait
    }

    /// Saves a run that has ended, and tells the batch.
    pub(super) fn end(&self, run: &mut Run) -> Result<()> {
        let (has_failed, is_armed) = (run.status == Status::Failed, self.is_armed.get());
        let may_be_leftovers = match run.reason {
            Some(Reason::TargetNotFound) => true,
            Some(Reason::ValueNotFound) => false,
            _ => !is_armed,
        };
        let trouble = match self.trouble.get() {
            _ if !has_failed => None,
            _ if self.tab.page.info()?.is_none() => Some(Trouble::TabLost),
            None if self.tab.uses > 0 && may_be_leftovers => Some(Trouble::Leftovers),
            trouble => trouble,
        };
        // A browser that has lost its connection may have sent what it never told of.
        if trouble == Some(Trouble::TabLost) && is_armed && run.sent.effect == Effect::None {
            run.sent.effect = Effect::Unknown;
        }
        // The run may be removed long before its batch.
        let data = run.folder().join("data.json");
        if store::stat(&data)?.is_some() {
            store::copy(data, journal::data_file(&self.batch, &run.id))?;
        }
        run.save()?;
        let entry = Entry::ended(self.number, run);
        journal::add(&self.batch, &entry)?;
        let ended = RowEnded { entry, trouble, has_downloads: !run.outputs.downloads.is_empty() };
        // A batch that was cancelled has not waited.
        jobs::send(&self.job, &ended)
            .or_else(|error| if error.kind == ErrorKind::CONFLICT { Ok(()) } else { Err(error) })
    }
}

fn may_write(flow: &Flow, step: &Step) -> bool {
    // A task with no write that is known may do its work by a link or over a socket.
    let is_unknown = step.writes.is_none() || flow.required_writes().next().is_none();
    let gives_a_command = match step.action {
        StepAction::Type { .. } => false,
        StepAction::Navigate { .. } => !step.parameters().is_empty(),
        _ => !step.only_looks(),
    };
    !flow.read_only && !step.login && (step.task_writes().next().is_some() || is_unknown && gives_a_command)
}
