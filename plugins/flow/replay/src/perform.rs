//! Does one step.

use std::time::Duration;

use backlot_flow::judge::evidence::had_no_effect;
use backlot_flow::judge::fields::{missing_option, other_default_button};
use backlot_flow::{Description, Step, StepAction};
use backlot_sdk::browser::{Element, Outcome, Query, Sought, failure};
use backlot_sdk::{Error, ErrorKind, Result, json};

use crate::locate::Located;
use crate::stray::{is_between_controls, unfit};
use crate::{Done, Heal, ObstacleKind, Progress, Replay};

/// How long a page that has shown no reaction to a step gets to show one.
pub(crate) const SLOW_REACTION: Duration = Duration::from_secs(3);
/// The wait between two attempts.
const PAUSE: Duration = Duration::from_millis(40);

impl Replay {
    pub(crate) fn perform(&mut self, step: &Step) -> Result<Progress> {
        if let Some((done, dialog)) = self.current.asking.take() {
            return self.answer_dialogs(step, done, Some(dialog));
        }
        self.tabs.turn_to(step.tab);
        let began = self.host.elapsed();
        if let (StepAction::Wait { gone: true }, Some(target)) = (&step.action, &step.target) {
            return self.wait_until_gone(step, target, began);
        }
        loop {
            let mut located = Vec::new();
            self.rules.clear();
            for description in step.descriptions() {
                match self.find_or_take_chosen(step, description, began)? {
                    Ok(found) => located.push(found),
                    Err(progress) => return Ok(progress),
                }
            }
            let is_open = |found: &Located| found.element.state.expanded == Some(true);
            let opens = step.target.as_ref().is_some_and(|target| target.element.state.expanded == Some(false));
            if step.action == StepAction::CLICK && opens && located.first().is_some_and(is_open) {
                return Ok(self.skipped("what it opens is already open"));
            }
            if let Some(obstacle) = self.check_enter(step, &mut located)? {
                return Ok(obstacle);
            }
            self.prepare_departure(step)?;
            self.take_baseline(0)?;
            self.check_confirmation(&located);
            self.announce(step, &located)?;
            let sent_before = self.current.chosen.is_some().then(|| self.count_writes());
            let sent = match located.first().filter(|_| step.reads_data()) {
                Some(found) => self.read(step, &found.element).map(|outcome| (None, outcome)),
                None => self.send(step, &located),
            };
            match sent {
                Ok((_, outcome)) if !step.reads_data() && self.was_idle_pick(step, &outcome, sent_before)? => {
                    self.watch.ledger().withdraw();
                    if let Some(progress) = self.ask_again(step, "a click on it did nothing")? {
                        return Ok(progress);
                    }
                }
                Err(error) if error.kind == ErrorKind::INVALID && self.current.chosen.is_some() => {
                    self.watch.ledger().withdraw();
                    if let Some(progress) = self.ask_again(step, unfit(step))? {
                        return Ok(progress);
                    }
                }
                Ok((action, outcome)) => {
                    self.watch.ledger().finish(outcome.value.as_deref());
                    let heal = self.learn_from(step, located);
                    self.current.heal.clone_from(&heal);
                    return self.answer_dialogs(
                        step,
                        Box::new(Done { step: self.cursor.here(), action, outcome, heal }),
                        None,
                    );
                }
                Err(error) => {
                    self.watch.ledger().withdraw();
                    if let Some(progress) = self.retry_or_block(error, located, began)? {
                        return Ok(progress);
                    }
                }
            }
        }
    }

    /// A yes is for the element that was named in the question. The page may have changed since.
    fn check_confirmation(&mut self, located: &[Located]) {
        let named = located.first().map(|found| Description::from(&found.element).summary());
        self.current.confirmed &= self.current.was_asked.take().is_none_or(|asked| Some(asked) == named);
    }

    /// Enter in a field sets off its form's first button, which may be another one now.
    fn check_enter(&self, step: &Step, located: &mut [Located]) -> Result<Option<Progress>> {
        let recorded = step.target.as_ref().and_then(|target| target.sets_off.as_deref());
        let Some((recorded, field)) = recorded.zip(located.first_mut()) else { return Ok(None) };
        let buttons = self.elements(&Query { roles: vec!["button".into()], ..Query::default() })?.elements;
        let other = |can_vouch| other_default_button(recorded, &field.element, &buttons, &self.values, can_vouch);
        let Some(first) = other(self.can_vouch(step)) else {
            field.needs_vouching |= other(false).is_some();
            return Ok(None);
        };
        let message =
            format!("Enter would now set off {}, not {}.", Description::from(first).summary(), recorded.summary());
        Ok(Some(self.blocked(
            ObstacleKind::Lost,
            message,
            buttons.iter().filter(|it| it.submits).take(8).cloned().collect(),
        )))
    }

    /// A helper's choice stands for whichever of the step's elements cannot be found.
    fn find_or_take_chosen(
        &mut self,
        step: &Step,
        description: &Description,
        began: Duration,
    ) -> Result<Result<Located, Progress>> {
        let Some(element) = self.current.chosen.clone() else { return self.locate(step, description, began) };
        let look = self.look(step, description)?;
        if let Some(readable) = &description.element.readable {
            let sought = Some(Sought { kind: readable.kind, ..Sought::default() });
            let meant = self.elements(&Query { target: Some((&element).into()), sought, ..Query::default() })?.elements;
            if let Some(element) = meant.into_iter().next() {
                let description = Some(Description::from(&element));
                return Ok(Ok(Located { element, description, healed_by: Some("helper"), needs_vouching: false }));
            }
            return match self.ask_again(step, "there is nothing to read there")? {
                Some(progress) => Ok(Err(progress)),
                None => self.locate(step, description, began),
            };
        }
        if matches!(step.action, StepAction::Drag { .. }) && look.element().is_some() {
            return self.locate(step, description, began);
        }
        if is_between_controls(step, &element, &look.page.elements) {
            return match self.ask_again(step, "that is only what lies around the controls")? {
                Some(progress) => Ok(Err(progress)),
                None => self.locate(step, description, began),
            };
        }
        self.note_rules(&look);
        let description = Some(Description::among(&element, &look.page.elements));
        Ok(Ok(Located { element, description, healed_by: Some("helper"), needs_vouching: false }))
    }

    /// Decides what follows an action that sent no input: another attempt, or an obstacle.
    fn retry_or_block(&mut self, error: Error, located: Vec<Located>, began: Duration) -> Result<Option<Progress>> {
        let candidates: Vec<_> = located.into_iter().map(|found| found.element).collect();
        if error.kind == failure::UNCONFIRMED {
            let target = candidates.first().map(Description::from);
            self.current.was_asked = target.as_ref().map(Description::summary);
            let step = self.step().map(|step| Step { target, ..step.clone() }.summary()).unwrap_or_default();
            let message = match self.step().map(|step| &step.action) {
                Some(StepAction::Reload {}) => "Reloading the page would send its form again.".into(),
                _ => format!("{step} looks destructive, and needs to be confirmed."),
            };
            return Ok(Some(self.blocked(ObstacleKind::Confirmation, message, candidates)));
        }
        let passing = [failure::STALE, failure::HIDDEN, failure::DISABLED, failure::COVERED, ErrorKind::NOT_FOUND];
        if !passing.contains(&error.kind) || candidates.is_empty() {
            return Err(error);
        }
        let cover = error.detail.as_ref().and_then(|detail| json::from_value::<Element>(detail["cover"].clone()).ok());
        if let Some(cover) = cover
            && self.dismiss(&cover)?
        {
            return Ok(None);
        }
        let was_chosen = self.current.chosen.take().is_some();
        if self.time_since(began) < self.options.patience && !was_chosen {
            self.host.sleep(PAUSE)?;
            return Ok(None);
        }
        Ok(Some(self.not_found(missing_option(&error), error.message, candidates)))
    }

    /// Keeps in the flow what was found out about the next step's targets, and reports the heal if there was one.
    fn learn_from(&mut self, step: &Step, located: Vec<Located>) -> Option<Heal> {
        let (here, mut heal) = (self.cursor.here(), None);
        let report = |(was, now): (String, String), by: &str| Heal { step: here.number, was, now, by: by.into() };
        for (slot, (was, found)) in step.descriptions().zip(located).enumerate() {
            let Some(now) = found.description else { continue };
            heal = heal.or(found.healed_by.map(|by| report(was.contrast(&now, &self.values), by)));
            self.evidence.is_reworded |= found.healed_by.is_some() && was.was_seen() && now.title() != was.title();
            // Which row someone took for this run's value says nothing of the next run's.
            let is_for_once = found.healed_by == Some("helper") && !was.picking(self.values.open()).is_empty();
            if let Some(healed) = self.step().filter(|_| !is_for_once).and_then(|it| it.healed(slot, now, &self.values))
            {
                self.cursor.rewrite(here.id, healed);
            }
        }
        if let (false, Some(target)) = (self.current.detours.is_empty(), &step.target) {
            let summary = target.summary_with(&self.values);
            let heal = heal.get_or_insert_with(|| report((summary.clone(), summary), "matcher"));
            heal.now += &self.after_detours();
        }
        heal
    }

    /// Ends a step whose input was sent and whose dialogs are answered.
    pub(crate) fn finish_step(&mut self, step: &Step, mut done: Box<Done>) -> Result<Progress> {
        self.note_way_back(step, &done.outcome);
        self.note_departure(step, &done.outcome);
        self.note_filled(step, &done.outcome);
        self.await_writes(step, &mut done.outcome)?;
        self.await_download(step, &mut done.outcome)?;
        self.observe(step, &done.outcome)?;
        self.check_reaction(step, &done.outcome)?;
        self.check_writes_came(step)?;
        self.move_on();
        Ok(Progress::Done(done))
    }

    /// Later steps must not build on one that fell flat. The last one is judged by the success criteria.
    fn check_reaction(&mut self, step: &Step, outcome: &Outcome) -> Result<()> {
        let is_last = self.is_at_last_step();
        if is_last || !had_no_effect(step, outcome) || self.has_written(step) {
            return Ok(());
        }
        let revision = self.wait_for_change("", Duration::ZERO)?.revision;
        if self.wait_for_change(&revision, self.options.patience.min(SLOW_REACTION))?.met
            || self.refresh_tabs(step.tab + 1)?
        {
            return Ok(());
        }
        Err(Error::failed(
            "The page did not react to it at all, as it did in the recording, so no later step was done.",
        ))
    }

    fn wait_until_gone(&mut self, step: &Step, target: &Description, began: Duration) -> Result<Progress> {
        loop {
            let look = self.look(step, target)?;
            let Some(element) = look.element() else {
                let done = Done {
                    step: self.cursor.here(),
                    action: None,
                    outcome: self.outcome_without_input(None)?,
                    heal: None,
                };
                return self.finish_step(step, Box::new(done));
            };
            let Some(left) = self.options.patience.checked_sub(self.time_since(began)) else {
                let message = format!("The {} is still there.", target.summary());
                return Ok(self.blocked(ObstacleKind::Lost, message, vec![element.clone()]));
            };
            self.wait_for_change(&look.page.revision, left)?;
        }
    }
}
