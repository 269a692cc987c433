//! A helper's pick that is not the step's target. It costs another question, and not the run.

use std::time::Duration;

use backlot_flow::{Description, Step, StepAction};
use backlot_sdk::Result;
use backlot_sdk::browser::{Effects, Element, Outcome};

use crate::perform::SLOW_REACTION;
use crate::{Progress, Replay};

/// Whether a click is to go to an element that is no control and holds some. Its middle may well be one of those.
pub(crate) fn is_between_controls(step: &Step, picked: &Element, controls: &[Element]) -> bool {
    let outer = picked.bounds;
    let is_inside = |it: &Element| {
        let (x, y) = (it.bounds.x + it.bounds.width / 2.0, it.bounds.y + it.bounds.height / 2.0);
        let is_smaller = it.bounds.width * it.bounds.height < outer.width * outer.height;
        is_smaller && (outer.x..outer.x + outer.width).contains(&x) && (outer.y..outer.y + outer.height).contains(&y)
    };
    let is_control = controls.iter().any(|it| it.reference == picked.reference) || picked.tag == "canvas";
    let holds_controls = || controls.iter().any(|it| !it.state.inert && is_inside(it));
    matches!(step.action, StepAction::Click { .. })
        && (matches!(picked.tag.as_str(), "html" | "body") || !is_control && holds_controls())
}

/// Why the browser would not give a step's input to an element.
pub(crate) fn unfit(step: &Step) -> &'static str {
    match step.action {
        StepAction::Type { .. } => "it does not take this text",
        StepAction::Choose { .. } => "it has nothing to choose from",
        StepAction::Check { .. } => "it cannot be ticked",
        StepAction::Upload { .. } => "it does not take these files",
        _ => "the step cannot be done to it",
    }
}

impl Replay {
    pub(crate) fn count_writes(&self) -> usize {
        let report = self.watch.ledger().report();
        report.writes.len() + report.earlier_writes
    }

    /// Whether a click on a helper's pick neither changed nor sent anything. `sent_before` counts the writes until
    /// then, and is none if nothing was picked. Who picks the same element again is believed.
    pub(crate) fn was_idle_pick(&mut self, step: &Step, outcome: &Outcome, sent_before: Option<usize>) -> Result<bool> {
        let Some((picked, sent_before)) = self.current.chosen.clone().zip(sent_before) else { return Ok(false) };
        let only_focuses = step.target.as_ref().is_some_and(|target| target.element.state.editable);
        let shows_effect = matches!(step.action, StepAction::Click { .. }) && !only_focuses && picked.tag != "canvas";
        let is_insisted_on = self.current.idle_pick.as_ref() == Some(&picked.reference);
        if !shows_effect || is_insisted_on || outcome.effects != Effects::default() || self.count_writes() > sent_before
        {
            return Ok(false);
        }
        let delay = Duration::from_millis(step.task_writes().map(|write| write.after_ms).max().unwrap_or(0));
        let revision = self.wait_for_change("", Duration::ZERO)?.revision;
        let has_changed = self.wait_for_change(&revision, delay + self.options.patience.min(SLOW_REACTION))?.met;
        self.tend_writes()?;
        let is_idle = !has_changed && self.count_writes() == sent_before && !self.refresh_tabs(step.tab + 1)?;
        self.current.idle_pick = is_idle.then_some(picked.reference);
        Ok(is_idle)
    }

    /// Forgets the pick, and gives the step's obstacle again with the reason. None if its target has come meanwhile.
    pub(crate) fn ask_again(&mut self, step: &Step, why: &str) -> Result<Option<Progress>> {
        let picked = self.current.chosen.take().map(|it| Description::from(&it).summary()).unwrap_or_default();
        self.current.confirmed = false;
        for description in step.descriptions() {
            // The step has had its time.
            if let Err(mut progress) = self.locate(step, description, Duration::ZERO)? {
                if let Progress::Blocked(obstacle) = &mut progress {
                    obstacle.message = format!("The {picked} was picked, but {why}. {}", obstacle.message);
                }
                return Ok(Some(progress));
            }
        }
        Ok(None)
    }
}
