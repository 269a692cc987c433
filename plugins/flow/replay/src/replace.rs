//! Steps that someone makes up during a replay, in place of recorded ones.
//!
//! Each is put into the flow and done by [`Replay::advance`] like any other, so it meets the same guard, and it is
//! only done if a later run could find its target too.

use std::collections::BTreeSet;

use backlot_flow::{Description, Step, StepAction, analysis};
use backlot_sdk::Result;
use backlot_sdk::browser::{Element, Query};

use crate::{Current, Done, Mark, Replay, StepId, StepRef};

impl Replay {
    /// How many of the next steps, up to `most`, others may stand in for. Signing in, files, addresses, reading and
    /// steering stay ours.
    pub fn replaceable_steps(&self, most: usize) -> usize {
        let is_open = |step: &&Step| {
            let is_ours = matches!(step.action, StepAction::Upload { .. } | StepAction::Navigate { .. });
            let is_beside =
                self.step().is_some_and(|next| (next.depth, next.otherwise) == (step.depth, step.otherwise));
            !step.login && !is_ours && !step.reads_data() && !step.steers() && is_beside
        };
        let count = self.cursor.upcoming().iter().take(most).take_while(is_open).count();
        if self.cursor.is_revisiting() { 0 } else { count }
    }

    /// Prepares for steps in place of the next `count`.
    pub fn prepare_to_replace(&mut self, count: usize) -> Result<()> {
        self.take_baseline(count.saturating_sub(1))
    }

    /// Describes an element of the page as a step's target.
    pub fn describe(&self, element: &Element) -> Result<Description> {
        Ok(Description::among(element, &self.elements(&Query::default())?.elements))
    }

    /// Whether an element is the target of the step that comes so many after the next.
    pub fn is_target(&self, ahead: usize, element: &Element) -> Result<bool> {
        let Some(target) = self.cursor.upcoming().get(ahead).and_then(|step| step.target.as_ref()) else {
            return Ok(false);
        };
        Ok(self.look_here(target)?.element().is_some_and(|found| found.reference == element.reference))
    }

    /// Makes a step the next one, as one of those that stand in for the next `count`.
    pub fn insert_step(&mut self, action: StepAction, target: Option<Description>, count: usize) -> Result<StepRef> {
        let step = Step { page: self.host.facts(self.page())?.url, ..Step::new(action, target) };
        let step = analysis::substitute(step, &self.cursor.upcoming()[..count], self.learned(), &self.values);
        self.current = Current::default();
        Ok(self.cursor.insert(step))
    }

    /// Notes what an inserted step caused.
    pub fn record_effects(&mut self, done: &Done) {
        if let Some((step, _)) = self.cursor.find(done.step.id) {
            self.cursor.rewrite(done.step.id, analysis::with_effects(step.clone(), &done.outcome));
        }
    }

    /// Takes a step out of the flow, such as an inserted one that could not be done.
    pub fn remove_step(&mut self, id: StepId) {
        self.cursor.remove(id);
        self.current = Current::default();
    }

    /// Takes the next `count` steps out of the flow, once others have been done in their place.
    pub fn remove_steps(&mut self, count: usize) {
        // The criteria are about what those steps reported.
        let reports: Vec<_> =
            self.cursor.upcoming()[..count].iter().flat_map(|it| it.caused.messages.clone()).collect();
        if let Some(mut last) = self.cursor.passed().last().cloned() {
            let unsaid: Vec<_> = reports.into_iter().filter(|it| !last.caused.messages.contains(it)).collect();
            last.caused.messages.splice(..0, unsaid);
            self.cursor.rewrite(self.cursor.ids()[self.cursor.passed().len() - 1], last);
        }
        (0..count).for_each(|_| self.remove_step(self.cursor.here().id));
    }

    /// The parameters of the next `count` steps that the steps done `since` a mark did not use.
    pub fn unused_parameters(&self, since: Mark, count: usize) -> BTreeSet<String> {
        let used = |steps: &[Step]| steps.iter().flat_map(Step::parameters).collect::<BTreeSet<_>>();
        &used(&self.cursor.upcoming()[..count]) - &used(self.cursor.since(since))
    }

    /// Whether [`Replay::confirm`] was called, which from now on it has not been.
    pub fn take_confirmation(&mut self) -> bool {
        std::mem::take(&mut self.current.confirmed)
    }
}
