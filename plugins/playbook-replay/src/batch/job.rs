//! The job that hands a batch's rows out, and decides what follows from the end of each.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use backlot_flow::Step;
use backlot_sdk::jobs::State;
use backlot_sdk::prelude::*;
use backlot_sdk::{Caller, ErrorKind};
use serde_json::Map;

use super::record::{self, Batch};
use super::report::Report;
use super::workers::{Task, Worker, rows_a_tab};
use crate::config::Config;
use crate::library::Playbook;
use crate::run::journal::{self, Entry};
use crate::run::{self, Order, Row, RowEnded, Run, Status, Trouble};
use crate::storage::own_job;

pub const JOB: &str = "batch";
/// How soon it sees that a row waits for a login, or has died without a word.
const PULSE: Duration = Duration::from_millis(500);
/// How often a row is put back that had no effect, and was not at fault.
const MOST_RETRIES: usize = 2;
/// How often a pool is asked for a browser in place of one that was lost.
const REPLACING_TRIES: usize = 3;
const STOPPING: &str = "It ends with the rows that are under way.";

/// What the job is to do. It may hold secrets, and is never written.
#[derive(Serialize, Deserialize)]
pub struct Work {
    pub(super) batch: String,
    pub(super) order: Order,
    /// Each with its number.
    pub(super) rows: Vec<(usize, Map<String, Value>)>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Message {
    Ended(RowEnded),
    /// What was typed under `backlot run`.
    Typed {
        line: String,
    },
    Stop {
        stop: bool,
    },
}

/// Has a batch end once its rows under way have. Asked again, it cancels those too.
pub fn stop(batch: &Batch) -> Result<()> {
    match jobs::send(&batch.job, &json!({ "stop": true })) {
        Err(error) if [ErrorKind::CONFLICT, ErrorKind::NOT_FOUND].contains(&error.kind) => Ok(()),
        sent => sent,
    }
}

/// What to ask before an order is run so many times, if a step is known to be destructive.
pub(super) fn question(order: &Order, rows: usize) -> Option<String> {
    let is_destructive = |step: &&Step| !step.login && step.descriptions().any(|it| it.element.destructive);
    let flow = order.whole_flow().ok()?;
    let step = flow.steps.iter().find(is_destructive).filter(|_| !order.confirm && rows > 0)?;
    Some(format!("{} looks destructive, and would be done for {}.", step.summary(), super::report::rows(rows)))
}

pub(super) fn how_to_confirm() -> &'static str {
    match backlot_sdk::context().caller {
        Caller::Command => "To allow it for all rows, add --confirm.",
        Caller::Web => "To allow it for all rows, tick the box that says so.",
        Caller::Client => "Ask the user. To allow it for all rows, give confirm: true.",
    }
}

struct Coordinator {
    batch: Batch,
    config: Config,
    order: Order,
    queue: VecDeque<Task>,
    workers: Vec<Worker>,
    rows_a_tab: usize,
    /// The browsers in which a row has ended well. Until then one has a single row at a time, which signs in.
    proven: BTreeSet<u32>,
    /// No row has ended well yet, so each runs alone.
    is_opening: bool,
    /// What has to be confirmed before the next row.
    question: Option<String>,
    /// Why no more rows are handed out.
    halt: Option<Error>,
    /// Rows that need no more from this job, those of them that failed in it, and how many of those came last.
    finished: usize,
    failed: usize,
    failed_in_a_row: usize,
}

/// Gives what `backlot call run_batch` prints.
pub fn work(Work { batch, order, rows }: Work) -> Result<String> {
    // Whoever started this job names it in the batch's file before letting go of the lock.
    let batch = record::lock().and_then(|_guard| Batch::stored(&batch))?;
    if batch.job != own_job() {
        return Err(Error::conflict("The batch's file could not be written."));
    }
    let config = Config::read()?;
    let mut coordinator = Coordinator {
        finished: batch.total - rows.len(),
        question: question(&order, rows.len()),
        queue: rows.into_iter().map(|(number, values)| Task { number, values, retries: Vec::new() }).collect(),
        workers: (0..config.batch_at_once).map(Worker::new).collect(),
        rows_a_tab: rows_a_tab(&order.playbook.flow),
        proven: BTreeSet::new(),
        is_opening: true,
        halt: None,
        failed: 0,
        failed_in_a_row: 0,
        batch,
        config,
        order,
    };
    let ending = coordinator.run_all();
    coordinator.end(ending)
}

impl Coordinator {
    fn run_all(&mut self) -> Result<()> {
        self.tell_progress();
        loop {
            if self.halt.is_none() && self.question.is_none() {
                self.halt = self.hand_out().err();
            }
            if self.is_busy() {
                self.listen()?;
            } else if let Some(halt) = self.halt.take() {
                return Err(halt);
            } else if self.queue.is_empty() {
                return Ok(());
            } else if let Some(question) = self.question.take() {
                self.ask(&question)?;
            }
        }
    }

    fn is_busy(&self) -> bool {
        self.workers.iter().any(|worker| worker.task.is_some())
    }

    fn hand_out(&mut self) -> Result<()> {
        for index in 0..self.workers.len() {
            let Some(task) = self.queue.front().filter(|_| !(self.is_opening && self.is_busy())) else { break };
            if !self.workers[index].is_free() {
                continue;
            }
            let Some(tab) = self.tab_for(index, if task.retries.is_empty() { self.rows_a_tab } else { 1 })? else {
                continue;
            };
            let is_taken = |worker: &Worker| worker.task.is_some() && worker.browser() == Some(tab.browser);
            if !self.proven.contains(&tab.browser) && self.workers.iter().any(is_taken) {
                continue;
            }
            let Some(task) = self.queue.pop_front() else { break };
            self.order.parameters = task.values.clone();
            self.order.row = Some(Row::new(&self.batch.id, task.number, tab, self.is_opening));
            let run_id = loop {
                match jobs::start(run::JOB, &self.order) {
                    // The host lets a plugin start only so many jobs a minute.
                    Err(error) if error.kind == ErrorKind::LIMIT => system::sleep(PULSE)?,
                    started => break started?,
                }
            };
            let entry = Entry::begun(task.number, &run_id);
            self.workers[index].task = Some((task, run_id));
            journal::add(&self.batch.id, &entry)?;
        }
        Ok(())
    }

    /// A worker that gets no browser retires. Only the last one's failure is the batch's.
    fn tab_for(&mut self, index: usize, most_uses: usize) -> Result<Option<run::Tab>> {
        let mut tries = if self.workers[index].browser().is_some() { REPLACING_TRIES } else { 1 };
        let error = loop {
            tries -= 1;
            match self.workers[index].tab(self.order.profile.as_deref(), most_uses) {
                Ok(tab) => return Ok(Some(tab)),
                Err(error) if error.kind == ErrorKind::CANCELLED => return Err(error),
                Err(error) if tries == 0 => break error,
                Err(_) => system::sleep(2 * PULSE)?,
            }
        };
        self.retire(index, error).map(|()| None)
    }

    fn retire(&mut self, index: usize, why: Error) -> Result<()> {
        self.workers[index].retire();
        if self.workers.iter().all(|worker| worker.is_retired) {
            return Err(why);
        }
        log::warning(format_args!("The batch goes on with one browser fewer. {why}"));
        Ok(())
    }

    fn listen(&mut self) -> Result<()> {
        match jobs::receive(PULSE)? {
            Some(Message::Ended(ended)) => self.take_in(ended),
            Some(Message::Stop { stop: true }) => {
                let is_again = self.halt.as_ref().is_some_and(|halt| halt.kind == ErrorKind::CANCELLED);
                self.halt = Some(Error::cancelled("It was cancelled."));
                if is_again || self.batch.status == Status::WaitingForLogin {
                    self.cancel_rows()?;
                }
                self.show(Status::Running, Some(STOPPING.into()));
            }
            Some(_) => {}
            None => self.look_in()?,
        }
        Ok(())
    }

    fn running(&self) -> Vec<(usize, String)> {
        self.workers.iter().flat_map(|worker| &worker.task).map(|(task, id)| (task.number, id.clone())).collect()
    }

    fn cancel_rows(&self) -> Result<()> {
        self.running().iter().try_for_each(|(_, run_id)| jobs::cancel(run_id))
    }

    /// Sees to the rows that have been silent for a while.
    fn look_in(&mut self) -> Result<()> {
        let mut wall = None;
        for (number, run_id) in self.running() {
            match jobs::status(&run_id)?.state {
                State::Running => wall = wall.or(Run::read(&run_id)?.pause.map(|pause| pause.message)),
                // It has sent its message, which comes next.
                State::Succeeded => {}
                _ => {
                    let entry = journal::read(&self.batch.id)?.remove(&number).filter(|it| it.run_id == run_id);
                    let entry = entry.ok_or_else(|| Error::failed("The batch's journal has lost a row."))?;
                    journal::add(&self.batch.id, &entry)?;
                    self.take_in(RowEnded { entry, trouble: None, has_downloads: false });
                }
            }
        }
        self.show_wall(wall);
        Ok(())
    }

    /// Says that a row waits for a login, or that none does any more.
    fn show_wall(&mut self, message: Option<String>) {
        if message.is_some() {
            self.show(Status::WaitingForLogin, message);
        } else if self.batch.status == Status::WaitingForLogin {
            self.show(Status::Running, None);
        }
    }

    fn show(&mut self, status: Status, message: Option<String>) {
        if message != self.batch.message {
            (self.batch.status, self.batch.message) = (status, message);
            self.batch.save().unwrap_or_else(log::warning);
            self.tell_progress();
        }
    }

    fn take_in(&mut self, RowEnded { entry, trouble, has_downloads }: RowEnded) {
        let has_it = |worker: &Worker| worker.task.as_ref().is_some_and(|(_, id)| *id == entry.run_id);
        let Some(index) = self.workers.iter().position(has_it) else { return };
        let browser = self.workers[index].browser().unwrap_or_default();
        let Some(mut task) = self.workers[index].finish(entry.status == Status::Succeeded && !has_downloads) else {
            return;
        };
        let cause = || format!("Row {}: {}", entry.row, entry.error.as_deref().unwrap_or_default());
        let is_blameless = match trouble {
            Some(Trouble::TabLost) => {
                self.proven.remove(&browser);
                true
            }
            Some(Trouble::Confirmation) if !self.order.confirm => {
                self.question = Some(cause());
                true
            }
            Some(Trouble::Login) => {
                // Where all have one browser, or no row has signed in yet, no other worker would do better.
                let why = Error::failed(cause());
                let halt = if self.proven.iter().any(|other| *other != browser) {
                    self.retire(index, why).err()
                } else {
                    Some(why)
                };
                self.halt = self.halt.take().or(halt);
                true
            }
            trouble => trouble == Some(Trouble::Leftovers),
        };
        if is_blameless && entry.may_be_repeated() && task.retries.len() < MOST_RETRIES {
            task.retries.extend(trouble);
            self.queue.push_front(task);
        } else {
            // A new tab has cured it. If that happens again, the site needs one for each row.
            if entry.has_ended_well() && task.retries.contains(&Trouble::Leftovers) {
                self.rows_a_tab = (self.rows_a_tab / 8).max(1);
            }
            self.count(&entry, browser);
        }
        self.show_wall(None);
        self.tell_progress();
    }

    /// Counts a row that this job is done with.
    fn count(&mut self, entry: &Entry, browser: u32) {
        self.finished += 1;
        if entry.has_ended_well() {
            self.failed_in_a_row = 0;
            self.proven.insert(browser);
            // The other rows are checked by what the first has learned.
            if std::mem::take(&mut self.is_opening) && !self.order.is_from_file() {
                match Playbook::load(&self.order.playbook.key) {
                    Ok(now) if now.flow.parameters == self.order.playbook.flow.parameters => self.order.playbook = now,
                    _ => {}
                }
            }
            return;
        }
        (self.failed, self.failed_in_a_row) = (self.failed + 1, self.failed_in_a_row + 1);
        if self.failed_in_a_row >= self.config.batch_failures && !self.queue.is_empty() {
            let why = format!("It stopped after {} failures in a row.", self.failed_in_a_row);
            self.halt.get_or_insert(Error::failed(why));
        }
    }

    fn tell_progress(&self) {
        let failed = if self.failed > 0 { format!(", {} failed", self.failed) } else { String::new() };
        let count = format!("{} of {} rows{failed}", self.finished, self.batch.total);
        log::progress(self.finished, Some(self.batch.total), self.batch.message.as_ref().unwrap_or(&count));
    }

    /// Returns once a person in a terminal has said yes, for all rows.
    fn ask(&mut self, question: &str) -> Result<()> {
        let context = backlot_sdk::context();
        if context.caller != Caller::Command || !context.interactive {
            return Err(Error::failed(format!("{question} {}", how_to_confirm())));
        }
        log::progress(
            self.finished,
            Some(self.batch.total),
            format_args!("{question}\nGo ahead with all rows? (yes/no)"),
        );
        loop {
            match jobs::receive(self.config.longest_pause())? {
                Some(Message::Typed { line }) => match line.trim().to_lowercase().as_str() {
                    "y" | "yes" => break,
                    "n" | "no" => return Err(Error::cancelled("It was declined.")),
                    _ => {}
                },
                Some(Message::Stop { .. }) => return Err(Error::cancelled("It was cancelled.")),
                Some(Message::Ended(_)) => {}
                None => return Err(Error::timeout("It waited for an answer for as long as pause_minutes allows.")),
            }
        }
        (self.order.confirm, self.batch.confirm) = (true, true);
        self.batch.save()
    }

    fn end(mut self, ending: Result<()>) -> Result<String> {
        if self.batch.status == Status::WaitingForLogin {
            self.cancel_rows()?;
        }
        self.workers.iter_mut().filter(|worker| worker.task.is_none()).for_each(Worker::close);
        let is_busy = self.is_busy();
        let Self { mut batch, config, .. } = self;
        batch.duration_ms += system::elapsed().as_millis() as u64;
        batch.message = ending.as_ref().err().map(|error| error.message.clone());
        batch.status = match &ending {
            Err(error) if error.kind == ErrorKind::CANCELLED => Status::Cancelled,
            Err(_) => Status::Failed,
            Ok(()) if !journal::read(&batch.id)?.values().all(Entry::has_ended_well) => Status::Failed,
            Ok(()) if batch.dry_run => Status::Rehearsed,
            Ok(()) => Status::Succeeded,
        };
        // While rows are still under way, a report would soon be wrong.
        let report = (!is_busy).then(|| Report::of(&batch)).transpose();
        if let Ok(Some(report)) = &report {
            report.keep().unwrap_or_else(log::warning);
        }
        batch.save()?;
        let summary = report?.map_or(STOPPING.into(), |report| report.summary());
        run::prune(config.keep_runs.max(batch.total)).and_then(|()| record::prune()).unwrap_or_else(log::debug);
        match (batch.status, ending) {
            (Status::Succeeded | Status::Rehearsed, _) => Ok(summary),
            (_, Ok(())) => Err(Error::failed(summary)),
            (_, Err(error)) => Err(Error { message: summary, ..error }),
        }
    }
}
