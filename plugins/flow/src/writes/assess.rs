//! What a write of a run is, and what is wrong with it.

use backlot_shapes::browser::{Sender, Write};

use super::check::{Finding, check, mentions, stale, stranger};
use super::input::Input;
use super::ledger::{Begun, Entry, Found, Ledger, places};
use super::request::{Likeness, Request};
use super::roles::{is_command, is_query};
use super::shape::{Carried, Expected, Role};
use crate::StepAction;

impl Ledger {
    /// What a write is, and what is wrong with it.
    pub(super) fn assess(&self, request: &Request) -> (Entry, Option<String>) {
        let (write, current) = (request.write, self.begun.last());
        let inputs: Vec<_> = self.steps().filter(|(_, step)| !step.signs_in).flat_map(|(_, it)| &it.inputs).collect();
        let values = inputs.iter().filter(|input| input.is_value() && mentions(request, input)).count();
        let after = self.begun.len().checked_sub(1);
        let role = self.unexpected_role(write, values);
        let is_by_hand = self.signs_in && current.is_some_and(|step| !step.signs_in);
        let mut entry = Entry {
            write: write.clone(),
            after,
            role,
            expected: None,
            is_early: false,
            values,
            checked: vec![],
            is_by_hand,
        };
        let candidates = self.candidates(request);
        let judged: Vec<_> =
            candidates.iter().map(|(it, likeness)| (*it, *likeness, self.finding(request, it.id))).collect();
        let best = judged.iter().find(|(_, _, finding)| *finding == Finding::Right).or(judged.first());
        let Some((expected, likeness, finding)) = best else {
            let fault =
                (entry.role == Role::Task).then(|| self.fault_of_unexpected(request, &inputs, values)).flatten();
            return (entry, fault);
        };
        let owner = self.owner(expected.id).map(|index| &self.begun[index]);
        let is_free =
            owner.or(current).is_some_and(|it| it.signs_in || it.step.reads) || owner.is_none() && self.signs_in;
        entry.role = if is_free { Role::Read } else { expected.role };
        (entry.expected, entry.is_early) = (Some(expected.id), *finding == Finding::Early);
        entry.checked = self.steps().flat_map(|(_, it)| places(it, expected.id)).map(|it| it.field.clone()).collect();
        let is_own = current.is_some_and(|it| it.step.task_writes().any(|own| own.id == expected.id));
        let is_other_command = match current.map(|it| it.found).filter(|_| entry.role == Role::Task) {
            Some(Found::Unvouched) => !(is_own && likeness.same_words && likeness.same_fields),
            Some(Found::Healed) => is_own && !likeness.some_words,
            _ => false,
        };
        let fault = match finding {
            _ if is_free => None,
            Finding::Wrong(fault) => Some(fault.clone()),
            _ if is_other_command => Some(other_command(expected)),
            _ => self.resent(write, is_own),
        };
        (entry, fault)
    }

    /// The expected writes that a write is most like. Those that are awaited come before those that are not.
    fn candidates(&self, request: &Request) -> Vec<(&Expected, Likeness)> {
        let alike = self.expected.iter().filter_map(|expected| Some((expected, request.likeness(expected)?)));
        // What passes unchecked must be just what was shown.
        let alike = alike.filter(|(it, likeness)| matches!(it.role, Role::Task | Role::Aside) || likeness.same_words);
        let rank = |(it, likeness): &(&Expected, Likeness)| {
            let is_awaited = self.is_awaited(it.id);
            let turn = (is_awaited && it.role == Role::Task, is_awaited, self.owner(it.id).filter(|_| !is_awaited));
            (likeness.same_words, likeness.some_words, likeness.same_fields, turn, *likeness)
        };
        let alike: Vec<_> = alike.collect();
        let best = alike.iter().map(rank).max();
        alike.into_iter().filter(|it| Some(rank(it)) == best).collect()
    }

    /// The worst that can be said of the values in a write, taken as an expected one.
    fn finding(&self, request: &Request, id: u32) -> Finding {
        let mut worst = Finding::Right;
        for (index, step) in self.steps() {
            let (places, is_set) = (places(step, id), !self.is_under_way || index + 1 < self.begun.len());
            for input in step.inputs.iter().filter(|_| !places.is_empty()) {
                let others: Vec<_> = self.steps().flat_map(|(_, it)| &it.inputs).filter(|it| it.is_value()).collect();
                match check(request, input, &places, &others, is_set) {
                    Finding::Right => {}
                    Finding::Early => worst = Finding::Early,
                    wrong => return wrong,
                }
            }
            let all: Vec<_> = self.steps().flat_map(|(_, it)| &it.inputs).collect();
            for Carried { field, .. } in places.into_iter().filter(|place| place.alone) {
                if let Some(other) = stranger(request, field, &all) {
                    return Finding::Wrong(format!(
                        "its field \"{field}\" should hold only what was picked, and it also holds \"{other:.200}\""
                    ));
                }
            }
        }
        worst
    }

    /// The role of a write that was not seen when the task was shown.
    fn unexpected_role(&self, write: &Write, values: usize) -> Role {
        if is_query(write) || self.signs_in {
            return Role::Read;
        }
        let Some(Begun { step, time, found, .. }) = self.begun.last() else { return Role::Background };
        let is_direct = write.own_site && write.sender != Sender::Beacon;
        let on_load = write.loaded > *time
            || matches!(step.action, StepAction::Navigate { .. })
            || step.follows_a_link() && !is_command(write) && step.task_writes().next().is_none();
        // A step that was shown to send nothing may have come to send something, but a stray POST is no sign of that.
        let may_send = !step.only_looks() && !matches!(step.action, StepAction::Type { .. });
        let may_send = may_send && (step.writes.is_none() || step.task_writes().any(|it| self.is_awaited(it.id)));
        let may_send = may_send || *found == Found::Unvouched;
        match (values > 0, is_command(write)) {
            _ if step.reads => Role::Read,
            (_, true) if write.sender == Sender::Form && (write.own_site || !on_load) => Role::Task,
            (false, false) if on_load || !is_direct => Role::Background,
            _ if on_load || write.sender == Sender::Beacon => Role::Aside,
            (false, false) if !may_send => Role::Aside,
            _ => Role::Task,
        }
    }

    /// A new release may have another API. What can still be told is a stale value, and another kind of command.
    fn fault_of_unexpected(&self, request: &Request, inputs: &[&Input], values: usize) -> Option<String> {
        let (write, current) = (request.write, self.begun.last()?);
        let awaited: Vec<_> = current.step.task_writes().filter(|it| self.is_awaited(it.id)).collect();
        let is_other_kind = |expected: &&Expected| {
            let is_plain_post = !is_command(write) && values == 0 && !request.is_at(expected);
            (expected.method != write.method || expected.operation != write.operation) && !is_plain_post
                || request.is_at(expected)
        };
        match (current.found, awaited.first()) {
            (Found::Unvouched, Some(expected)) => return Some(other_command(expected)),
            (Found::Unvouched, None) => {
                return Some("the control has changed, and the recorded one sent nothing".into());
            }
            (Found::Healed, Some(expected)) if awaited.iter().all(is_other_kind) => {
                return Some(other_command(expected));
            }
            _ => {}
        }
        let given: Vec<_> = inputs.iter().copied().filter(|input| input.is_value()).collect();
        let finished =
            self.steps().filter(|(index, it)| !it.signs_in && (!self.is_under_way || index + 1 < self.begun.len()));
        let is_due =
            |step: &Begun| current.step.writes.is_none() || awaited.iter().any(|it| !places(step, it.id).is_empty());
        for (_, step) in finished.filter(|(_, step)| is_due(step)) {
            for input in step.inputs.iter().filter(|input| !input.is_search || current.step.writes.is_some()) {
                let is_kept = |it: &&Carried| it.named && request.named(&it.field).next().is_some();
                let kept: Vec<_> = awaited.iter().flat_map(|it| places(step, it.id)).filter(is_kept).collect();
                let was_sent =
                    || self.entries.iter().any(|it| it.has_left() && mentions(&Request::new(&it.write), input));
                match check(request, input, &kept, &given, true) {
                    Finding::Wrong(fault) if !mentions(request, input) => return Some(fault),
                    _ => {}
                }
                if let Some(fault) = stale(request, input, &given).filter(|_| !awaited.is_empty() || !was_sent()) {
                    return Some(fault);
                }
            }
        }
        self.resent(write, false)
    }

    /// The browser sends a form again when its answer is loaded again.
    fn resent(&self, write: &Write, is_own: bool) -> Option<String> {
        let action = &self.begun.last()?.step.action;
        let goes_back = matches!(action, StepAction::Reload {} | StepAction::Back {} | StepAction::Forward {});
        (goes_back && write.sender == Sender::Form && !is_own).then(|| "it would send a form a second time".into())
    }
}

fn other_command(expected: &Expected) -> String {
    format!("the control has changed, and this is not the request that the recorded one sent ({})", expected.summary())
}
