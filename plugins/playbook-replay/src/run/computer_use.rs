//! Gemini does steps in the replay's place: one that is lost, or all of them on request.

use backlot_flow::{Step, StepAction, Text};
use backlot_replay::{Heal, Obstacle, ObstacleKind, Progress, StepId};
use backlot_sdk::browser::{
    ActOptions, Action, Element, Format, Picture, PictureOptions, Point, Query, Target, failure,
};
use backlot_sdk::prelude::*;
use backlot_sdk::{Caller, ErrorKind};

use super::record::StepRecord;
use super::worker::Worker;
use crate::gemini::actions::{self, Move};
use crate::gemini::conversation::{Call, Conversation, Report, Turn};

const TURNS_A_STEP: usize = 8;

/// Whether the model goes on after a call.
enum Then {
    Continue,
    /// It reached for a later step, which the replay does itself.
    Finish,
    Stop(String),
}

/// The model's go at the next `count` steps.
struct Attempt<'a, 'w> {
    worker: &'a mut Worker<'w>,
    count: usize,
    /// The step that was lost, if that is why.
    lost: Option<Step>,
    /// What is replaced, in words.
    was: String,
}

impl Worker<'_> {
    /// Has the model do the next `count` steps, and learns what it did. Gives why not, if it did not.
    pub(super) fn use_computer(&mut self, count: usize, lost: Option<&Obstacle>) -> Result<Option<String>> {
        let (since, goal) = (self.replay.cursor().mark(0), self.goal(count, lost));
        let was = if count == 1 { self.replay.next_summary().unwrap_or_default() } else { format!("{count} steps") };
        self.replay.prepare_to_replace(count)?;
        let lost = lost.and(self.replay.step().cloned());
        let stopped = Attempt { worker: self, count, lost, was }.run_turns(&goal)?;
        let unused_parameters = self.replay.unused_parameters(since, count);
        // A tick that already stood right needs no action. The run is sound then, but the next one might not be.
        let is_tick = |name: &&String| {
            matches!(self.replay.values().open().get(*name).map(String::as_str), Some("true" | "false"))
        };
        Ok(match (stopped, unused_parameters.iter().find(|name| !is_tick(name))) {
            (Some(why), _) => Some(why),
            _ if self.replay.cursor().since(since).is_empty() => Some("it did nothing".into()),
            (_, Some(name)) => Some(format!("it did not use the parameter \"{name}\"")),
            (None, None) => {
                self.is_worth_learning &= unused_parameters.is_empty();
                self.replay.remove_steps(count);
                None
            }
        })
    }

    fn goal(&self, count: usize, lost: Option<&Obstacle>) -> String {
        let (flow, cursor) = (self.replay.learned(), self.replay.cursor());
        let line = |step: &Step| format!("- {}\n", step.summary_with(self.replay.values()));
        let lines = |steps: &[Step]| steps.iter().filter(|step| !step.login).map(line).collect::<String>();
        let mut open = self.replay.values().open().clone();
        open.retain(|name, _| flow.parameters.iter().any(|parameter| parameter.name == *name));
        format!(
            "The task: {}. {}\nAlready done:\n{}Do now:\n{}{}\nThe values of the {{names}}: {}",
            flow.name,
            flow.description,
            lines(&cursor.passed()[cursor.passed().len().saturating_sub(5)..]),
            lines(&cursor.upcoming()[..count]),
            lost.map_or("", |obstacle| &obstacle.message),
            json!(open),
        )
    }
}

impl Attempt<'_, '_> {
    fn run_turns(&mut self, goal: &str) -> Result<Option<String>> {
        let mut picture = self.look()?;
        let mut conversation = Conversation::new(self.worker.config, goal, &picture);
        let turns = (TURNS_A_STEP * self.count).min(self.worker.config.gemini_turns);
        for _ in 0..turns {
            let calls = match conversation.next_turn() {
                Ok(Turn::Calls(calls)) => calls,
                Ok(Turn::Over(words)) => {
                    log::debug(format_args!("Gemini: {words}"));
                    return Ok(None);
                }
                Err(error) if error.kind == ErrorKind::CANCELLED => return Err(error),
                Err(error) => return Ok(Some(error.message)),
            };
            for call in calls {
                let safety = &call.arguments["safety_decision"];
                let explanation = format!("{:.500}", safety["explanation"].as_str().unwrap_or_default());
                match safety["decision"].as_str() {
                    _ if safety.is_null() => {}
                    Some("require_confirmation") => self.ask(format!("Gemini asks for your consent: {explanation}"))?,
                    _ => return Ok(Some(format!("its safety check blocked the action: {explanation}"))),
                }
                let error = match self.do_call(&call, &picture) {
                    Ok(Then::Continue) => None,
                    Ok(Then::Finish) => return Ok(None),
                    Ok(Then::Stop(why)) => return Ok(Some(why)),
                    Err(error) if model_can_retry(&error) => Some(error.message),
                    Err(error) => return Err(error),
                };
                picture = self.look()?;
                let (url, acknowledged) = (self.worker.replay.page().facts()?.url, !safety.is_null());
                conversation.answer(&call, &Report { url, picture: picture.clone(), error, acknowledged });
            }
        }
        Ok(Some(format!("it had not finished after {turns} turns")))
    }

    fn look(&self) -> Result<Picture> {
        self.worker.replay.page().picture(&PictureOptions { format: Format::Png, ..PictureOptions::default() })
    }

    /// Waits for a person's yes. A run's own `confirm` is no answer to this.
    fn ask(&mut self, message: String) -> Result<()> {
        let context = backlot_sdk::context();
        if context.caller == Caller::Command && !context.interactive {
            return Err(Error::failed(format!("{message} Run it in a terminal or from an MCP client to answer.")));
        }
        let step = self.worker.replay.cursor().here();
        let obstacle =
            Obstacle { step, kind: ObstacleKind::Confirmation, message, candidates: Vec::new(), missing_value: None };
        while !self.worker.replay.take_confirmation() {
            self.worker.wait_until_cleared(&obstacle)?;
        }
        Ok(())
    }

    fn element_at(&self, point: Option<Point>) -> Result<Element> {
        let query = Query { target: Some(Target { point, ..Target::default() }), ..Query::default() };
        self.worker.replay.page().describe(&query)?.elements.pop().ok_or_else(|| Error::not_found("Nothing is there."))
    }

    fn do_call(&mut self, call: &Call, picture: &Picture) -> Result<Then> {
        match actions::read(call, picture.area)? {
            Move::GiveUp(reason) => return Ok(Then::Stop(format!("it gave up: {reason:.300}"))),
            Move::Wait(time) => system::sleep(time)?,
            Move::Raw(action, point) => self.send(action, point)?,
            Move::Step(action @ (StepAction::Navigate { .. } | StepAction::Back {} | StepAction::Forward {}), _) => {
                return self.perform(action, None);
            }
            Move::Step(mut action, point) => {
                let element = self.element_at(point)?;
                if let (StepAction::Click { offset, .. }, Some(point), "canvas") =
                    (&mut action, point, element.tag.as_str())
                {
                    *offset = Some(Point { x: point.x - element.bounds.x, y: point.y - element.bounds.y });
                }
                match action == StepAction::CLICK {
                    true if element.tag == "select" => return Err(Error::invalid("Call choose_option for this list.")),
                    // It only moves the keyboard there.
                    true if element.state.editable && element.role != "combobox" => self.send(Action::CLICK, point)?,
                    _ => return self.perform(action, Some(element).filter(|element| element.tag != "body")),
                }
            }
            Move::Drag(from, to) => {
                let to = Box::new(self.worker.replay.describe(&self.element_at(Some(to))?)?);
                return self.perform(
                    StepAction::Drag { to, from_offset: None, offset: None },
                    Some(self.element_at(Some(from))?),
                );
            }
            Move::Type { at, text, append, enter } => {
                let field = self.element_at(at)?;
                let value = self.value_for(&field, text, append)?;
                return match self.perform(StepAction::Type { value: Some(value) }, Some(field.clone()))? {
                    Then::Continue if enter => self.perform(StepAction::Press { keys: "Enter".into() }, Some(field)),
                    then => Ok(then),
                };
            }
        }
        Ok(Then::Continue)
    }

    /// The model knows a secret only by its name, and can have it typed only into a field that is masked.
    fn value_for(&self, field: &Element, text: String, append: bool) -> Result<Text> {
        let (values, name) = (self.worker.replay.values(), text.trim_start_matches('{').trim_end_matches('}'));
        let is_name = text == format!("{{{name}}}") && values.has(name);
        match (is_name && values.secret(name).is_some(), field.state.secret.is_some()) {
            (true, false) => Err(Error::invalid("A secret can be typed only into a masked field.")),
            (false, true) => Err(Error::invalid("A masked field takes only a secret, written as {name}.")),
            _ if !field.state.editable && field.tag != "select" => Err(Error::invalid("Click a field first.")),
            _ if is_name => Ok(Text::parameter(name)),
            _ => Ok((field.state.value.clone().filter(|_| append).unwrap_or_default() + &text).into()),
        }
    }

    /// Gives input that is no step, under the same guard.
    fn send(&mut self, action: Action, point: Option<Point>) -> Result<()> {
        self.worker.is_worth_learning &= matches!(action, Action::Scroll { .. } | Action::Click { .. });
        let (page, target) = (self.worker.replay.page().clone(), Target { point, ..Target::default() });
        let act = |confirm| page.act(action.clone(), target.clone(), &ActOptions { confirm, ..ActOptions::default() });
        match act(self.worker.confirm) {
            Err(error) if error.kind == failure::UNCONFIRMED => {
                self.ask("What Gemini is about to do looks destructive.".into())?;
                act(true).map(drop)
            }
            done => done.map(drop),
        }
    }

    /// Does a step of the model's through the replay.
    fn perform(&mut self, action: StepAction, element: Option<Element>) -> Result<Then> {
        let replay = &mut self.worker.replay;
        let target = element.as_ref().map(|element| replay.describe(element)).transpose()?;
        if let (Some(element), Some(target)) = (&element, &target)
            && !replay.is_target(0, element)?
        {
            if replay.is_target(self.count, element)? {
                return Ok(Then::Finish);
            }
            // The matcher saw this namesake, and turned it down for what stands around it.
            let wanted = self.lost.as_ref().and_then(|step| step.target.as_ref());
            if wanted.is_some_and(|it| element.has_role(&it.element.role) && it.title() == target.title()) {
                return Err(Error::invalid(format!("The {} is not the one that is meant.", target.summary())));
            }
        }
        let step = replay.insert_step(action, target, self.count)?;
        let (began, summary) = (system::elapsed(), replay.next_summary().unwrap_or_default());
        let (passed, total) = (replay.cursor().passed().len(), replay.learned().steps.len());
        log::progress(passed, Some(total), format_args!("Gemini: {summary}"));
        while !self.worker.replay.cursor().has_passed(step.id) {
            match self.worker.replay.advance() {
                Ok(Progress::Done(done)) if done.step.id == step.id => self.worker.replay.record_effects(&done),
                Ok(Progress::Blocked(obstacle)) if obstacle.kind != ObstacleKind::Lost => {
                    self.worker.wait_until_cleared(&obstacle)?
                }
                Ok(Progress::Blocked(obstacle)) if obstacle.step.id == step.id => {
                    return self.withdraw(step.id, Error::not_found(obstacle.message));
                }
                Ok(Progress::Blocked(obstacle)) => return Err(Error::failed(obstacle.message)),
                Ok(Progress::Rehearsed(_)) => return Ok(Then::Stop("the dry run has come to its first write".into())),
                Ok(_) => {}
                Err(error) => return self.withdraw(step.id, error),
            }
        }
        let now = if summary == self.was { format!("{summary}, where Gemini found it") } else { summary.clone() };
        let heal = Heal { step: step.number, was: self.was.clone(), now, by: "computer_use".into() };
        let ms = (system::elapsed() - began).as_millis() as u64;
        self.worker.run.add_step(&StepRecord {
            step: step.number,
            summary,
            ms,
            heal: Some(heal),
            ..StepRecord::default()
        })?;
        Ok(Then::Continue)
    }

    fn withdraw(&mut self, step: StepId, error: Error) -> Result<Then> {
        self.worker.replay.remove_step(step);
        Err(error)
    }
}

/// Whether nothing was done, for a cause that the model can see to. A page's refusal ends the run instead.
fn model_can_retry(error: &Error) -> bool {
    [ErrorKind::INVALID, ErrorKind::NOT_FOUND, ErrorKind::DENIED, failure::COVERED, failure::DISABLED]
        .contains(&error.kind)
}
