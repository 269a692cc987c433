//! Whether the writes so far were sent and accepted, and how much that proves.

use std::time::Duration;

use backlot_shapes::browser::{Sender, Stage};

use super::answer::{Reception, reception};
use super::check::mentions;
use super::ledger::{Begun, Entry, Ledger, Mode, describe, places};
use super::request::Request;
use super::shape::{Expected, Role};
use crate::judge::reports::did_something;

/// How much longer than twice its recorded delay a write may take to begin. A step of which nothing is known gets this.
const LATENESS: Duration = Duration::from_millis(1500);
/// The least that an answer is waited for.
const ANSWER_TIME: Duration = Duration::from_secs(30);
/// How long a page gets to send a refused write again, unless the status itself asks for that.
const RETRY_TIME: Duration = Duration::from_millis(2500);

/// Where a step's writes stand.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// Nothing more is waited for.
    Settled,
    /// One has yet to begin, to be answered or to be sent again.
    Waiting,
    /// One has not begun in its time. That may yet change while the page is busy.
    Overdue,
    /// One was refused or lost, as this says.
    Failed(String),
}

/// What a run's success can rest on.
#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    /// Each write was accepted, with an answer like the recorded one. The page only must not say otherwise.
    Writes,
    /// Each was accepted, with an answer that says little. The page must agree, in any words.
    WritesAndPage,
    /// The page must report the very deed.
    Page,
    /// As `Page`, and a mere reaction is not enough, for this reason.
    Report(String),
    /// Nothing can show that the task was done, for this reason.
    Nothing(String),
}

/// What became of a write that left.
#[derive(PartialEq)]
pub(super) enum Fate {
    Open,
    Lost,
    Answered(Reception),
}

impl Ledger {
    pub(super) fn fate(&self, entry: &Entry) -> Fate {
        let expected = self.expected.iter().find(|it| Some(it.id) == entry.expected);
        // A page that leaves as it sends never hears the answer.
        let is_unheard = entry.write.sender == Sender::Beacon || expected.is_some_and(|it| it.answer.is_none());
        match (&entry.write.response, entry.write.stage) {
            (Some(response), _) => {
                Fate::Answered(reception(&entry.write, response, expected.and_then(|it| it.answer.as_ref())))
            }
            (None, Stage::Failed) if is_unheard => Fate::Answered(Reception::Doubtful),
            (None, Stage::Failed) => Fate::Lost,
            (None, _) => Fate::Open,
        }
    }

    pub(super) fn is_accepted(&self, entry: &Entry) -> bool {
        entry.has_left() && matches!(self.fate(entry), Fate::Answered(it) if !matches!(it, Reception::Refused(_)))
    }

    /// The writes that a step must send. One whose controls were all so already need not be sent.
    pub(super) fn due<'a>(&'a self, step: &'a Begun) -> impl Iterator<Item = &'a Expected> {
        step.step.task_writes().filter(move |write| {
            let givers = self.steps().filter(|(_, it)| !places(it, write.id).is_empty() || it.key == step.key);
            let mut values = givers.flat_map(|(_, it)| &it.inputs).filter(|input| input.is_value()).peekable();
            let is_idle = values.peek().is_some() && values.all(|input| input.is_unchanged);
            let is_waived = is_idle && (step.step.sets_a_field() || !step.step.submits()) || step.step.optional;
            !step.signs_in && self.mode != Mode::ReadOnly && !(is_waived && self.tries(write.id).is_empty())
        })
    }

    /// The task's writes since a step that nobody expected.
    pub(super) fn unexpected(&self, since: usize) -> impl Iterator<Item = &Entry> {
        let is_unexpected = |entry: &Entry| entry.expected.is_none_or(|id| self.owner(id).is_none());
        self.entries
            .iter()
            .filter(move |it| it.after >= Some(since) && it.role == Role::Task && it.has_left() && is_unexpected(it))
    }

    /// Where the writes of the last step stand, `quiet` after its input or after the last news of a write. At the end
    /// of the run, all that the page may still be about to send is waited for.
    pub fn standing(&self, quiet: Duration, patience: Duration, is_end: bool) -> Standing {
        let Some((index, step)) = self.steps().next_back().filter(|(_, step)| !step.signs_in) else {
            return Standing::Settled;
        };
        let others: Vec<_> = self.unexpected(index).collect();
        let mut standings = Vec::new();
        for write in self.due(step) {
            let tries = self.tries(write.id);
            let stands_in = others.iter().any(|it| self.is_accepted(it) && self.carries_all(it, write));
            standings.push(match tries.is_empty() {
                false => self.standing_of(&tries, quiet, patience),
                true if stands_in && self.values_of(write) > 0 => Standing::Settled,
                true if quiet < Duration::from_millis(write.after_ms.min(30_000) * 2) + LATENESS => Standing::Waiting,
                true => Standing::Overdue,
            });
        }
        // What nobody expected matters only where nothing else did the step's work.
        let has_own = self.due(step).any(|write| !self.tries(write.id).is_empty());
        let failed_then =
            |it: &&&Entry| step.step.caused.failed_requests.iter().any(|then| then.ends_with(&it.write.url));
        let most = others.iter().map(|it| it.values).max();
        let weighty: Vec<_> = others.iter().filter(|it| Some(it.values) == most && !failed_then(it)).copied().collect();
        if !has_own && !weighty.is_empty() && (is_end || !step.step.sets_a_field()) {
            standings.push(self.standing_of(&weighty, quiet, patience));
        }
        if is_end {
            standings.push(self.closing(index, step, quiet, patience));
        }
        let rank = |standing: &Standing| match standing {
            Standing::Settled => 0,
            Standing::Overdue => 1,
            Standing::Waiting => 2,
            Standing::Failed(_) => 3,
        };
        standings.into_iter().max_by_key(rank).unwrap_or(Standing::Settled)
    }

    /// Whether the tab may close: no write is on its way, and none is likely to come.
    fn closing(&self, index: usize, step: &Begun, quiet: Duration, patience: Duration) -> Standing {
        let is_open = |it: &&Entry| it.has_left() && it.role == Role::Task && self.fate(it) == Fate::Open;
        let is_aside_due = |it: &Expected| {
            let time = Duration::from_millis(it.after_ms.min(2000) * 2) + LATENESS / 3;
            let is_heard = self.tries(it.id).iter().any(|entry| self.fate(entry) != Fate::Open);
            it.role == Role::Aside && it.answer.as_ref().is_some_and(|it| it.status < 400) && !is_heard && quiet < time
        };
        let most_recent = self.steps().rev().find(|(_, it)| !it.step.only_looks()).map_or(index, |(index, _)| index);
        let is_unknown = step.step.writes.is_none() && step.step.target.is_some() && self.mode != Mode::ReadOnly;
        let may_come = is_unknown && quiet < LATENESS && !self.has_sent_all(most_recent);
        let is_waiting = self.entries.iter().filter(is_open).any(|it| it.values > 0 || it.expected.is_some());
        let has_aside = self.mode == Mode::Live && step.step.writes.iter().flatten().any(is_aside_due);
        match may_come || has_aside || is_waiting && quiet < answer_time(patience) {
            true => Standing::Waiting,
            false => Standing::Settled,
        }
    }

    /// Whether an accepted write has followed a step, with a value if the step or the one before it gave any.
    fn has_sent_all(&self, since: usize) -> bool {
        let gives = self.begun[since.saturating_sub(1)..].iter().any(|it| it.step.sets_a_field() && !it.signs_in);
        self.unexpected(since).any(|it| self.is_accepted(it) && (it.values > 0 || !gives))
    }

    fn standing_of(&self, tries: &[&Entry], quiet: Duration, patience: Duration) -> Standing {
        let Some(last) = tries.iter().rfind(|it| self.fate(it) == Fate::Open).or(tries.last()) else {
            return Standing::Settled;
        };
        if tries.iter().any(|entry| self.is_accepted(entry)) {
            return Standing::Settled;
        }
        let (write, status) = (describe(&last.write), last.write.response.as_ref().map(|it| it.status));
        let may_have = "It may have taken effect, so check the site before you run this again.";
        let retry_time = match status {
            _ if last.write.sender != Sender::Script => Duration::ZERO,
            Some(401 | 429 | 503) => patience.max(RETRY_TIME),
            None | Some(403 | 408 | 409 | 419 | 425 | 500..) => RETRY_TIME,
            Some(_) => Duration::ZERO,
        };
        let (time, fault) = match self.fate(last) {
            Fate::Answered(Reception::Refused(how)) => (retry_time, format!("{write} failed with {how}.")),
            Fate::Open => {
                let time = answer_time(patience);
                (time, format!("{write} was sent, and had no answer after {} s. {may_have}", time.as_secs()))
            }
            _ => {
                let error = last.write.error.as_deref().unwrap_or("no reason given");
                (retry_time, format!("{write} was sent, and its answer was lost ({error}). {may_have}"))
            }
        };
        if quiet < time { Standing::Waiting } else { Standing::Failed(fault) }
    }

    /// Whether a write of the last step was refused, and then sent again and accepted.
    pub fn has_retried(&self) -> bool {
        let last = self.begun.len().checked_sub(1);
        let own: Vec<_> = self.entries.iter().filter(|it| it.after == last && it.role == Role::Task).collect();
        let is_retried = |first: &&Entry| {
            let is_again = |it: &&Entry| it.write.id > first.write.id && it.write.url == first.write.url;
            !self.is_accepted(first) && own.iter().any(|it| is_again(it) && self.is_accepted(it))
        };
        own.iter().any(is_retried)
    }

    /// How many of the run's values an expected write is to carry.
    fn values_of(&self, write: &Expected) -> usize {
        self.steps().filter(|(_, it)| places(it, write.id).iter().any(|it| it.of == "text" || it.of == "value")).count()
    }

    fn carries_all(&self, entry: &Entry, write: &Expected) -> bool {
        let request = Request::new(&entry.write);
        let givers = self.steps().filter(|(_, it)| places(it, write.id).iter().any(|place| place.of == "text"));
        let mut givers = givers.map(|(_, step)| step);
        givers.all(|step| step.inputs.iter().any(|input| mentions(&request, input)))
    }

    /// What is left to go by where a step's write did not come.
    fn basis_without(&self, index: usize, step: &Begun, write: &Expected) -> Basis {
        let missing =
            format!("the page did not send {}, as it did when step {} was shown", write.summary(), step.number);
        let others: Vec<_> =
            self.unexpected(index).filter(|it| it.after == Some(index) && self.is_accepted(it)).collect();
        let since = |time: Option<u64>| time.is_some_and(|time| time >= step.time);
        // A POST that carried nothing, on the way to the task, may have been a read.
        let is_on_the_way = self.required.last() != Some(&write.id) && self.values_of(write) == 0;
        let is_followed = |it: &Expected| it.id > write.id && it.url == write.url && !self.tries(it.id).is_empty();
        match () {
            () if step.found == super::Found::Unvouched => Basis::Nothing(missing),
            () if others.iter().any(|it| self.carries_all(it, write)) => Basis::Page,
            () if !others.is_empty() || since(self.log.socket_at) => Basis::Report(missing),
            () if is_on_the_way && (since(self.log.read_at) || !did_something(&step.step)) => Basis::Report(missing),
            () if is_on_the_way && step.step.task_writes().any(is_followed) => Basis::Report(missing),
            () => Basis::Nothing(missing),
        }
    }

    /// What success can rest on, going by the steps so far.
    pub fn basis(&self) -> Basis {
        let mut bases = Vec::new();
        for (index, step) in self.steps() {
            for write in self.due(step) {
                let accepted = self.tries(write.id).into_iter().rfind(|entry| self.is_accepted(entry));
                let is_failed_aside =
                    |it: &Entry| it.after == Some(index) && it.role == Role::Aside && !self.is_accepted(it);
                bases.push(match accepted.map(|entry| (entry, self.fate(entry))) {
                    None => self.basis_without(index, step, write),
                    Some((entry, Fate::Answered(Reception::Doubtful))) if write.answer.is_some() => {
                        Basis::Report(format!("{} was answered otherwise than when it was shown", lower(entry)))
                    }
                    Some((entry, _)) if entry.write.unread.is_some() && entry.checked.is_empty() => Basis::Page,
                    Some((_, Fate::Answered(Reception::Doubtful))) => Basis::Page,
                    Some((_, Fate::Answered(Reception::Confirmed))) if !self.entries.iter().any(is_failed_aside) => {
                        Basis::Writes
                    }
                    Some(_) => Basis::WritesAndPage,
                });
            }
        }
        let last = self.steps().rev().find(|(_, it)| !it.step.only_looks() && !it.signs_in);
        if let Some((index, _)) = last.filter(|(_, it)| self.due(it).next().is_none()) {
            // The task goes on after its last known write, so the page has its say.
            let has_written = self.has_sent_all(index) || !bases.is_empty();
            bases.push(if has_written { Basis::WritesAndPage } else { Basis::Page });
        }
        let rank = |basis: &Basis| match basis {
            Basis::Writes => 0,
            Basis::WritesAndPage => 1,
            Basis::Page => 2,
            Basis::Report(_) => 3,
            Basis::Nothing(_) => 4,
        };
        bases.into_iter().rev().max_by_key(rank).unwrap_or(Basis::Page)
    }

    /// Whether the run has shown writes that the flow does not know.
    pub fn has_shown_more(&self) -> bool {
        let is_replaced = |(index, step): (usize, &Begun)| {
            let is_missed = self.due(step).any(|write| self.tries(write.id).is_empty());
            is_missed && self.unexpected(index).any(|it| it.after == Some(index) && self.is_accepted(it))
        };
        self.mode == Mode::Live && self.steps().any(|(index, it)| it.step.writes.is_none() || is_replaced((index, it)))
    }
}

fn answer_time(patience: Duration) -> Duration {
    ANSWER_TIME.max(patience * 3)
}

fn lower(entry: &Entry) -> String {
    describe(&entry.write).replacen("The", "the", 1)
}
