//! Turns a step whose target has been found into input.

use backlot_flow::judge::fields::option_label;
use backlot_flow::judge::target::scaled;
use backlot_flow::{Step, StepAction, Text};
use backlot_sdk::Result;
use backlot_sdk::browser::{ActOptions, Action, Element, MASK, Outcome, Target};

use crate::Replay;
use crate::locate::Located;

/// How long the host waits for one element to be ready, before the page is searched afresh.
const ATTEMPT_MS: u32 = 800;

impl Replay {
    pub(crate) fn act_options(&self) -> ActOptions {
        // Agreeing to a playbook's destructive steps is not agreeing to one that a helper has made destructive.
        let was_harmless = self
            .step()
            .and_then(|step| step.target.as_ref())
            .is_some_and(|it| it.was_seen() && !it.element.destructive);
        let is_new = was_harmless && self.current.chosen.as_ref().is_some_and(|element| element.destructive);
        let confirm = self.options.confirm && !is_new || self.current.confirmed;
        ActOptions { confirm, picture: self.options.picture.clone(), ..ActOptions::default() }
    }

    /// Gives the action, with a secret masked, and what it did.
    pub(crate) fn send(&self, step: &Step, located: &[Located]) -> Result<(Option<Action>, Outcome)> {
        let (host, page, element) = (&self.host, self.page(), located.first().map(|found| &found.element));
        let target = element.map(Target::from).unwrap_or_default();
        let mut options = ActOptions { timeout_ms: element.map(|_| ATTEMPT_MS), ..self.act_options() };
        if located.iter().any(|found| found.healed_by.is_some()) || !self.current.detours.is_empty() {
            options.picture = options.picture.or(self.heal_picture.clone());
        }
        let action = match &step.action {
            StepAction::Navigate { url } => {
                return Ok((None, host.navigate(page, &self.rebase.apply(&self.values.address(url)), &options)?));
            }
            StepAction::Upload { files } => {
                let files: Vec<_> = files.iter().map(|file| self.values.text(file)).collect();
                return Ok((None, host.upload(page, &files, target, &options)?));
            }
            StepAction::Wait { .. }
            | StepAction::Read { .. }
            | StepAction::ReadTable { .. }
            | StepAction::ForEach { .. }
            | StepAction::If {}
            | StepAction::Run { .. } => return Ok((None, self.outcome_without_input(element)?)),
            StepAction::Type { value: Some(Text::Parameter { parameter }) }
                if self.values.secret(parameter).is_some() =>
            {
                let secret = self.values.secret(parameter).unwrap_or_default();
                let masked = Action::Type { text: MASK.into(), append: false, secret: true };
                return Ok((Some(masked), host.type_secret(page, secret, target, &options)?));
            }
            StepAction::Type { value } => {
                let text = value.as_ref().map(|value| self.values.text(value)).unwrap_or_default();
                // Chrome Recorder has one step for typing and for choosing.
                if element.is_some_and(|it| it.tag == "select") {
                    Action::Choose { options: vec![text] }
                } else {
                    Action::fill(text)
                }
            }
            StepAction::Choose { options: labels, leave_open, only } => {
                let labels = self.values.labels(labels);
                let label = |label: &String| option_label(label, step.target.as_ref(), element);
                (options.leave_open, options.only) = (*leave_open, *only);
                Action::Choose { options: labels.iter().map(label).collect::<Result<_>>()? }
            }
            StepAction::Check { checked, parameter } => {
                let given = parameter.as_ref().and_then(|name| self.values.open().get(name));
                Action::Check { checked: given.map_or(*checked, |value| value == "true") }
            }
            StepAction::Click { button, double, modifiers, offset } => {
                options.modifiers.clone_from(modifiers);
                options.offset = scaled(*offset, step.target.as_ref(), element);
                Action::Click { button: *button, count: 1 + u8::from(*double) }
            }
            StepAction::Drag { to, from_offset, offset } => {
                let destination = located.last().map(|found| &found.element);
                options.offset = scaled(*from_offset, step.target.as_ref(), element);
                let offset = scaled(*offset, Some(to), destination);
                Action::Drag { to: Box::new(destination.map(Target::from).unwrap_or_default()), offset }
            }
            StepAction::Hover {} => Action::Hover,
            StepAction::Press { keys } => Action::Press { keys: keys.clone() },
            StepAction::Scroll { x, y } => Action::Scroll { x: *x, y: *y },
            StepAction::Back {} => Action::Back,
            StepAction::Forward {} => Action::Forward,
            StepAction::Reload {} => Action::Reload,
        };
        Ok((Some(action.clone()), host.act(page, action, target, &options)?))
    }

    /// The outcome of a step that only looks.
    pub(crate) fn outcome_without_input(&self, element: Option<&Element>) -> Result<Outcome> {
        let facts = self.host.facts(self.page())?;
        let picture =
            self.options.picture.as_ref().map(|options| self.host.picture(self.page(), options)).transpose()?;
        Ok(Outcome { element: element.cloned(), picture, url: facts.url, title: facts.title, ..Outcome::default() })
    }
}
