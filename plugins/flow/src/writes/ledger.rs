//! Decides about each write of a run before it leaves, and remembers what became of it.

use backlot_shapes::browser::{Stage, Write, Writes};

use super::input::Input;
use super::learn::{Shown, Sighting};
use super::report::WriteRecord;
use super::request::Request;
use super::shape::{Carried, Expected, Role};
use crate::{Flow, Step};

/// Which writes a run lets out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Those that are right.
    #[default]
    Live,
    /// Only reads and signing in. The run ends at the task's first write.
    DryRun,
    /// Only reads and signing in. A write of the task is a fault.
    ReadOnly,
}

/// How a step's target was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Found {
    /// As it was recorded, or by someone's choice.
    #[default]
    Surely,
    /// By a heal, so it must send the same kind of request.
    Healed,
    /// By words that are merely related, so it must send the very same request.
    Unvouched,
}

/// A step whose input is about to be sent.
#[derive(Clone, Debug)]
pub struct Begun {
    /// Stays the same when the step is done again.
    pub key: usize,
    /// From 1.
    pub number: usize,
    /// The step.
    pub step: Step,
    /// What it gives.
    pub inputs: Vec<Input>,
    /// How its target was found.
    pub found: Found,
    /// It signs in on the way to the task.
    pub signs_in: bool,
    /// In Unix milliseconds.
    pub time: u64,
}

/// Why no more writes leave.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// One was stopped, as this says.
    Stopped(String),
    /// A dry run has come to its first.
    Rehearsed,
    /// The run is over.
    Ended,
}

/// What a page has against writes whose answers accepted them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// It did not show what it showed in the recording.
    Doubt,
    /// It reported a refusal.
    Refusal,
}

/// A write of the run.
pub(super) struct Entry {
    pub write: Write,
    /// The index of the step that it followed.
    pub after: Option<usize>,
    pub role: Role,
    /// The expected write that it is.
    pub expected: Option<u32>,
    /// It has only the beginning of a value.
    pub is_early: bool,
    /// How many of the run's values it carries.
    pub values: usize,
    /// The fields in which it carried one when it was shown.
    pub checked: Vec<String>,
    /// A person sent it by signing in while the run waited.
    pub is_by_hand: bool,
}

/// The writes of one run.
#[derive(Default)]
pub struct Ledger {
    pub(super) mode: Mode,
    pub(super) expected: Vec<Expected>,
    /// The writes without which the task is not done.
    pub(super) required: Vec<u32>,
    /// Each step knows its writes.
    pub(super) is_learned: bool,
    pub(super) begun: Vec<Begun>,
    pub(super) entries: Vec<Entry>,
    /// The last of `begun` is still giving its input.
    pub(super) is_under_way: bool,
    pub(super) signs_in: bool,
    pub(super) halt: Option<Halt>,
    pub(super) is_proved: bool,
    pub(super) objection: Option<Objection>,
    /// The host's log, without its writes.
    pub(super) log: Writes,
    /// The flow has writes within loops or conditions, so only its end shows that none is left to send.
    pub(super) is_open_ended: bool,
    pub(super) past: Past,
}

/// What is kept of the turns that a loop has ended.
#[derive(Default)]
pub(super) struct Past {
    /// The last of their writes.
    pub records: Vec<WriteRecord>,
    pub count: usize,
    /// The host's id of the last write.
    pub last_id: u32,
}

impl Ledger {
    /// An empty ledger for a run of a flow.
    pub fn new(flow: &Flow, mode: Mode) -> Self {
        let expected = flow.steps.iter().flat_map(|step| step.writes.iter().flatten()).cloned().collect();
        let sure = flow.steps.iter().filter(|step| step.depth == 0 && !step.login && !step.optional);
        let required = sure.flat_map(Step::task_writes).map(|write| write.id).collect();
        let is_open_ended = flow.steps.iter().any(|step| step.depth > 0 && step.task_writes().next().is_some());
        Self { mode, expected, required, is_open_ended, is_learned: flow.knows_its_writes(), ..Self::default() }
    }

    /// Takes note of a step, just before its input.
    pub fn begin(&mut self, step: Begun) {
        (self.is_under_way, self.signs_in) = (true, step.signs_in);
        if step.step.depth > 0 && !step.step.login && !step.step.optional {
            self.required.extend(step.step.task_writes().map(|write| write.id));
        }
        self.begun.push(step);
    }

    /// How many steps it knows of.
    pub fn count_steps(&self) -> usize {
        self.begun.len()
    }

    /// Forgets the steps after the first so many, and their writes, which have been proved. So a loop's next turn is
    /// judged by itself.
    pub fn forget_after(&mut self, count: usize) {
        self.keep_in_report(count);
        self.past.last_id = self.entries.iter().map(|entry| entry.write.id).fold(self.past.last_id, u32::max);
        self.entries.retain(|entry| entry.after.is_none_or(|after| after < count));
        for begun in self.begun.split_off(count.min(self.begun.len())) {
            self.required.retain(|id| begun.step.task_writes().all(|write| write.id != *id));
        }
    }

    /// Changes which writes leave, and gives the mode that it had.
    pub fn swap_mode(&mut self, mode: Mode) -> Mode {
        std::mem::replace(&mut self.mode, mode)
    }

    /// Whether any write of the task has left.
    pub fn has_written(&self) -> bool {
        self.past.count > 0 || self.entries.iter().any(|entry| entry.role == Role::Task && entry.has_left())
    }

    /// Forgets the step under way, whose input was not sent after all.
    pub fn withdraw(&mut self) {
        let last = self.begun.len().checked_sub(1);
        if std::mem::take(&mut self.is_under_way) && self.entries.iter().all(|entry| entry.after != last) {
            self.begun.pop();
        }
    }

    /// The step under way has given its input, and its control shows this.
    pub fn finish(&mut self, shown: Option<&str>) {
        let step = self.begun.last_mut().filter(|_| std::mem::take(&mut self.is_under_way));
        step.into_iter().flat_map(|step| &mut step.inputs).for_each(|input| input.read_back(shown.unwrap_or_default()));
    }

    /// What is sent from now until the next step is a person signing in.
    pub fn await_login(&mut self) {
        self.signs_in = true;
    }

    /// Takes note of what the page has made of the last step.
    pub fn object(&mut self, objection: Objection) {
        self.objection = Some(objection);
    }

    /// The run is over. If it was not proved, no later write leaves.
    pub fn end(&mut self, is_proved: bool) {
        self.is_proved = is_proved;
        if !is_proved {
            self.halt.get_or_insert(Halt::Ended);
        }
    }

    /// Why no more writes leave, if that is so.
    pub fn halt(&self) -> Option<&Halt> {
        self.halt.as_ref()
    }

    /// A dry run of a task that makes no write has come to its last input.
    pub fn rehearse(&mut self) {
        self.halt.get_or_insert(Halt::Rehearsed);
    }

    /// Grows when a write that may be the task's begins or ends. What a page keeps sending by itself is no news.
    pub fn news(&self) -> usize {
        let weight = |entry: &Entry| {
            let is_known = entry.expected.is_some() || entry.values > 0;
            let has_ended = entry.write.stage != Stage::Sent;
            usize::from(is_known) + usize::from(has_ended && (is_known || !self.is_accepted(entry)))
        };
        self.entries.iter().filter(|entry| entry.role == Role::Task).map(weight).sum()
    }

    /// For the next look at the host's log.
    pub fn revision(&self) -> u64 {
        self.log.revision
    }

    /// Takes in what has become of the writes. One that was never held is judged now, too late to be stopped.
    pub fn update(&mut self, mut log: Writes) {
        for write in std::mem::take(&mut log.writes).into_iter().filter(|write| write.stage != Stage::Held) {
            if write.id > self.past.last_id && self.entries.iter().all(|entry| entry.write.id != write.id) {
                let before = self.halt.clone();
                self.admits(&write);
                if write.stage != Stage::Dropped && self.halt != before {
                    self.halt = Some(Halt::Stopped(format!("{} left before it could be held.", describe(&write))));
                }
            }
            self.entries.iter_mut().filter(|entry| entry.write.id == write.id).for_each(|it| it.write = write.clone());
        }
        if log.lost {
            self.halt.get_or_insert(Halt::Stopped("The page sent more writes than can be followed.".into()));
        }
        self.log = log;
    }

    /// Whether a held write may leave.
    pub fn admits(&mut self, write: &Write) -> bool {
        let request = Request::new(write);
        let (mut entry, fault) = self.assess(&request);
        let refusal = |why: &str| Halt::Stopped(format!("{} was stopped before it left: {why}.", describe(write)));
        let is_task = entry.role == Role::Task;
        let halt = match (fault, self.mode) {
            (Some(fault), _) if is_task => Some(refusal(&fault)),
            (_, Mode::DryRun) if is_task && !entry.is_early => Some(Halt::Rehearsed),
            (_, Mode::ReadOnly) if is_task => Some(refusal(
                "the playbook is read-only. If the request only reads, set `reads` on its step, and otherwise unset \
                 `read_only`",
            )),
            (Some(_), _) => {
                entry.write.stage = Stage::Dropped;
                None
            }
            _ => None,
        };
        self.halt = self.halt.take().or(halt);
        let is_open = self.halt.is_none() && (self.mode == Mode::Live || entry.role == Role::Read);
        let leaves = is_open && entry.write.stage != Stage::Dropped;
        entry.write.stage = if leaves { Stage::Sent } else { Stage::Dropped };
        self.entries.push(entry);
        leaves
    }

    /// What was seen of the step with this key, if it was done, for [`learn`](super::learn).
    pub fn shown(&self, key: usize) -> Option<Shown> {
        let index = self.begun.iter().rposition(|step| step.key == key)?;
        let entries = self.entries.iter().filter(|entry| entry.after == Some(index) && !entry.is_by_hand);
        let sightings = entries.map(|entry| Sighting::new(&entry.write, self.begun[index].time)).collect();
        Some(Shown { inputs: self.begun[index].inputs.clone(), sightings })
    }

    /// The steps so far with their indexes, each only as it was last done.
    pub(super) fn steps(&self) -> impl DoubleEndedIterator<Item = (usize, &Begun)> {
        let is_latest = |(index, step): &(usize, &Begun)| self.begun[index + 1..].iter().all(|it| it.key != step.key);
        self.begun.iter().enumerate().filter(is_latest)
    }

    /// The index of the step that a write is expected of, if that has begun.
    pub(super) fn owner(&self, id: u32) -> Option<usize> {
        self.begun.iter().rposition(|begun| begun.step.writes.iter().flatten().any(|write| write.id == id))
    }

    /// The writes that were let go as an expected one. One that came a step early counts until another comes.
    pub(super) fn tries(&self, id: u32) -> Vec<&Entry> {
        let all = self.entries.iter().filter(|it| it.expected == Some(id) && !it.is_early && it.has_left());
        let owner = self.owner(id);
        let (own, early): (Vec<_>, Vec<_>) = all.partition(|entry| entry.after >= owner);
        let is_just_before = |entry: &&Entry| entry.after.map(|after| after + 1) == owner;
        if own.is_empty() { early.into_iter().filter(is_just_before).collect() } else { own }
    }

    /// Whether a write is expected of a step that has begun, and has not been seen.
    pub(super) fn is_awaited(&self, id: u32) -> bool {
        self.owner(id).is_some_and(|owner| self.tries(id).iter().all(|entry| entry.after < Some(owner)))
    }
}

impl Entry {
    pub fn has_left(&self) -> bool {
        !matches!(self.write.stage, Stage::Held | Stage::Dropped)
    }
}

/// Where an expected write carried a step's inputs.
pub(super) fn places(step: &Begun, id: u32) -> Vec<&Carried> {
    step.step.carried.iter().filter(|place| place.write == id).collect()
}

pub(super) fn describe(write: &Write) -> String {
    let operation = if write.operation.is_empty() { String::new() } else { format!(" ({})", write.operation) };
    format!("The page's {} to {}{operation}", write.method, write.url)
}
