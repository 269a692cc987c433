//! Steps that someone makes up during a replay, in place of recorded ones.
//!
//! Each is put into the flow and done by [`Replay::advance`] like any other, so it meets the same guard, and it is
//! only done if a later run could find its target too.

use std::collections::BTreeSet;
use std::ops::Range;

use backlot_sdk::Result;
use backlot_sdk::browser::{Element, Query};

use super::{Done, Replay, look};
use crate::{Caused, Description, Step, StepAction, analysis};

impl Replay {
    /// How many of the next steps, up to `most`, others may stand in for. Signing in, files and addresses stay ours.
    pub fn replaceable_steps(&self, most: usize) -> usize {
        let is_open = |step: &&Step| {
            !step.login && !matches!(step.action, StepAction::Upload { .. } | StepAction::Navigate { .. })
        };
        let count = self.flow.steps[self.index..].iter().take(most).take_while(is_open).count();
        if self.come_back_to.is_some() { 0 } else { count }
    }

    /// Prepares for steps in place of the next `count`.
    pub fn prepare_to_replace(&mut self, count: usize) -> Result<()> {
        self.evidence.prepare(self.index + count.saturating_sub(1), self.tabs.current())
    }

    /// Describes an element of the page as a step's target.
    pub fn describe(&self, element: &Element) -> Result<Description> {
        Ok(Description::among(element, &self.page().describe(&Query::default())?.elements))
    }

    /// Whether an element is the target of the step that comes so many after the next.
    pub fn is_target(&self, ahead: usize, element: &Element) -> Result<bool> {
        let step = self.flow.steps.get(self.index + ahead);
        let Some(target) = step.and_then(|step| step.target.as_ref()) else { return Ok(false) };
        let look = look(self.page(), target, self.values.open())?;
        Ok(look.element().is_some_and(|found| found.reference == element.reference))
    }

    /// Makes a step the next one, with the run's parameters wherever their values stand in it. The questions that the
    /// next `count` steps were asked may now be asked of it.
    pub fn insert_step(&mut self, action: StepAction, target: Option<Description>, count: usize) -> Result<()> {
        let replaced = &self.flow.steps[self.index..][..count];
        let mut step = Step { tab: replaced[0].tab, page: self.page().facts()?.url, ..Step::new(action, target) };
        if let Some(asked) = replaced.iter().find(|step| !step.caused.dialogs.is_empty()) {
            step.caused.dialogs.clone_from(&asked.caused.dialogs);
            step.reply.clone_from(&asked.reply);
        }
        step.restate();
        analysis::bind(&mut step, replaced, &self.flow, &self.values);
        self.splice(self.index..self.index, Some(step));
        Ok(())
    }

    /// Notes what an improvised step caused.
    pub fn record_effects(&mut self, done: &Done) {
        let step = &mut self.flow.steps[done.index];
        step.caused = Caused::from(&done.outcome);
        step.reply.take_if(|_| step.caused.dialogs.iter().all(|dialog| dialog.kind != "prompt"));
        step.optional = analysis::is_incidental(step);
    }

    /// Takes the next steps out of the flow: an improvised one that could not be done, or those that were replaced.
    pub fn remove_steps(&mut self, count: usize) {
        self.splice(self.index..self.index + count, None);
    }

    /// The parameters of the next `count` steps that the steps done since the one at `since` did not use.
    pub fn unused_parameters(&self, since: usize, count: usize) -> BTreeSet<String> {
        let used = |steps: Range<usize>| {
            let mut names = BTreeSet::new();
            for mut step in self.flow.steps[steps].iter().cloned() {
                step.visit_parameters(&mut |name| _ = names.insert(name.clone()));
            }
            names
        };
        &used(self.index..self.index + count) - &used(since..self.index)
    }

    /// Whether [`Replay::confirm`] was called, which from now on it has not been.
    pub fn take_confirmation(&mut self) -> bool {
        std::mem::take(&mut self.current.confirmed)
    }

    fn splice(&mut self, replaced: Range<usize>, step: Option<Step>) {
        self.evidence.renumber(replaced.clone(), step.iter().len());
        self.flow.steps.splice(replaced, step);
        self.learned = true;
        self.move_on(0);
    }
}
