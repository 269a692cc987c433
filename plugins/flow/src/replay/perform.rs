//! Does one step.

use std::time::Duration;

use backlot_sdk::browser::{ActOptions, Action, Effects, Element, MASK, Outcome, Point, Query, Target, failure};
use backlot_sdk::store::{self, Path};
use backlot_sdk::{Error, ErrorKind, Result, json, settings, system};

use super::fields::Filled;
use super::locate::Located;
use super::reading::did_something;
use super::{Done, Heal, ObstacleKind, Progress, Replay};
use crate::description::default_button;
use crate::matcher;
use crate::words::plain;
use crate::{Description, Step, StepAction, Text};

/// How long the host waits for one element to be ready, before the page is searched afresh.
const ATTEMPT_MS: u32 = 800;
/// How long a page that has shown no reaction to a step gets to show one.
const SLOW_REACTION: Duration = Duration::from_secs(3);
/// The wait between two attempts.
const PAUSE: Duration = Duration::from_millis(40);

impl Replay {
    pub(super) fn perform(&mut self, step: &Step) -> Result<Progress> {
        if let Some((done, dialog)) = self.current.asking.take() {
            return self.answer_dialogs(step, done, Some(dialog));
        }
        self.tabs.turn_to(step.tab);
        let began = system::elapsed();
        if let (StepAction::Wait { gone: true }, Some(target)) = (&step.action, &step.target) {
            return self.wait_until_gone(step, target, began);
        }
        loop {
            let mut located = Vec::new();
            let destination = if let StepAction::Drag { to, .. } = &step.action { Some(&**to) } else { None };
            for description in step.target.iter().chain(destination) {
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
            if let Some(obstacle) = self.check_enter(step, &located)? {
                return Ok(obstacle);
            }
            self.evidence.prepare(self.index, self.tabs.current())?;
            match self.send(step, &located) {
                Ok((action, outcome)) => {
                    let heal = self.learn_from(step, located);
                    self.current.heal.clone_from(&heal);
                    return self.answer_dialogs(
                        step,
                        Box::new(Done { index: self.index, action, outcome, heal }),
                        None,
                    );
                }
                Err(error) => {
                    if let Some(progress) = self.retry_or_block(error, located, began)? {
                        return Ok(progress);
                    }
                }
            }
        }
    }

    /// Enter in a field sets off its form's first button, which may be another one now.
    fn check_enter(&self, step: &Step, located: &[Located]) -> Result<Option<Progress>> {
        let recorded = step.target.as_ref().and_then(|target| target.sets_off.as_deref());
        let Some((recorded, field)) = recorded.zip(located.first()) else { return Ok(None) };
        let buttons = self.page().describe(&Query { roles: vec!["button".into()], ..Query::default() })?.elements;
        let Some(first) = default_button(&field.element, &buttons) else { return Ok(None) };
        if matcher::find(recorded, self.values.open(), std::slice::from_ref(first)).index().is_some() {
            return Ok(None);
        }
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
        if matches!(step.action, StepAction::Drag { .. }) && look.element().is_some() {
            return self.locate(step, description, began);
        }
        let update = Some((Description::among(&element, &look.page.elements), Some("helper")));
        Ok(Ok(Located { element, update }))
    }

    /// Decides what follows an action that sent no input: another attempt, or an obstacle.
    fn retry_or_block(&mut self, error: Error, located: Vec<Located>, began: Duration) -> Result<Option<Progress>> {
        let candidates: Vec<_> = located.into_iter().map(|found| found.element).collect();
        if error.kind == failure::UNCONFIRMED {
            let message =
                format!("{} looks destructive, and needs to be confirmed.", self.next_summary().unwrap_or_default());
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
        if system::elapsed().saturating_sub(began) < self.options.patience && !was_chosen {
            system::sleep(PAUSE)?;
            return Ok(None);
        }
        Ok(Some(self.blocked(ObstacleKind::Lost, error.message, candidates)))
    }

    fn learn_from(&mut self, step: &Step, located: Vec<Located>) -> Option<Heal> {
        let mut heal = None;
        for (slot, Located { update, .. }) in located.into_iter().enumerate() {
            if let Some((description, by)) = update {
                heal = heal.or(self.learn(slot, description, by.unwrap_or_default()).filter(|_| by.is_some()));
            }
        }
        let detours = &self.current.detours;
        if let (false, Some(target)) = (detours.is_empty(), &step.target) {
            let same =
                || Heal { step: self.index + 1, was: target.summary(), now: target.summary(), by: "matcher".into() };
            heal.get_or_insert_with(same).now += &format!(", after {}", detours.join(" and "));
        }
        heal
    }

    /// Ends a step whose input was sent and whose dialogs are answered.
    pub(super) fn finish_step(&mut self, step: &Step, done: Box<Done>) -> Result<Progress> {
        self.note_way_back(step, &done.outcome);
        if done.outcome.effects.navigated || !step.sets_a_field() {
            self.filled.clear();
        } else {
            self.filled.extend(Filled::new(self.index, &done.outcome));
        }
        self.observe(step, &done.outcome)?;
        self.check_reaction(step, &done.outcome)?;
        self.move_on(1);
        Ok(Progress::Done(done))
    }

    /// Later steps must not build on one that fell flat. The last one is judged by the success criteria.
    fn check_reaction(&mut self, step: &Step, outcome: &Outcome) -> Result<()> {
        let is_last = self.index + 1 == self.flow.steps.len();
        if is_last || step.optional || !did_something(step) || outcome.effects != Effects::default() {
            return Ok(());
        }
        let revision = self.page().wait_for_change("", Duration::ZERO)?.revision;
        if self.page().wait_for_change(&revision, self.options.patience.min(SLOW_REACTION))?.met
            || self.tabs.refresh(step.tab + 1)?
        {
            return Ok(());
        }
        Err(Error::failed(
            "The page did not react to it at all, as it did in the recording, so no later step was done.",
        ))
    }

    pub(super) fn act_options(&self) -> ActOptions {
        let confirm = self.options.confirm || self.current.confirmed;
        ActOptions { confirm, picture: self.options.picture.clone(), ..ActOptions::default() }
    }

    fn send(&self, step: &Step, located: &[Located]) -> Result<(Option<Action>, Outcome)> {
        let (page, element) = (self.page(), located.first().map(|found| &found.element));
        let target = element.map(Target::from).unwrap_or_default();
        let mut options = ActOptions { timeout_ms: element.map(|_| ATTEMPT_MS), ..self.act_options() };
        if located.iter().any(|found| matches!(found.update, Some((_, Some(_))))) || !self.current.detours.is_empty() {
            options.picture = options.picture.or(self.heal_picture.clone());
        }
        let action = match &step.action {
            StepAction::Navigate { url } => {
                return Ok((None, page.navigate(&self.rebased(&self.values.address(url)), &options)?));
            }
            StepAction::Upload { files } => {
                let files: Vec<_> =
                    files.iter().map(|file| upload_path(&self.values.text(file))).collect::<Result<_>>()?;
                return Ok((None, page.upload(&files, target, &options)?));
            }
            StepAction::Wait { .. } => return Ok((None, self.outcome_without_input(element)?)),
            StepAction::Type { value: Some(Text::Parameter { parameter }) }
                if self.values.secret(parameter).is_some() =>
            {
                let text = self.values.secret(parameter).unwrap_or_default();
                let typed = |text: &str| Action::Type { text: text.into(), append: false, secret: true };
                let outcome = match settings::has_secret(text) {
                    true => page.type_secret(text, target, &options)?,
                    false => page.act(typed(text), target, &options)?,
                };
                return Ok((Some(typed(MASK)), outcome));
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
            StepAction::Choose { options: labels }
                if labels.len() == 1 && element.is_some_and(matcher::is_drawn_list) =>
            {
                let option = self.drawn_option(&self.values.text(&labels[0]), target, &options)?;
                return Ok((Some(Action::CLICK), page.act(Action::CLICK, &option, &options)?));
            }
            StepAction::Choose { options } => {
                let option = |text: &Text| option(&self.values.text(text), step.target.as_ref(), element);
                Action::Choose { options: options.iter().map(option).collect::<Result<_>>()? }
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
        Ok((Some(action.clone()), page.act(action, target, &options)?))
    }

    /// The option of this label in a list that the page now draws itself, which is opened if need be.
    fn drawn_option(&self, label: &str, list: Target, options: &ActOptions) -> Result<Element> {
        let shown = || self.page().describe(&Query { roles: vec!["option".into()], ..Query::default() });
        if shown()?.elements.is_empty() {
            self.page().act(Action::CLICK, list, &ActOptions { picture: None, ..options.clone() })?;
        }
        let mut same = shown()?.elements.into_iter().filter(|option| plain(&option.name) == plain(label));
        match (same.next(), same.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(Error::not_found(format!("The list has no one option \"{label}\"."))),
        }
    }

    /// The outcome of a step that only looks.
    fn outcome_without_input(&self, element: Option<&Element>) -> Result<Outcome> {
        let facts = self.page().facts()?;
        let picture = self.options.picture.as_ref().map(|options| self.page().picture(options)).transpose()?;
        Ok(Outcome { element: element.cloned(), picture, url: facts.url, title: facts.title, ..Outcome::default() })
    }

    fn wait_until_gone(&mut self, step: &Step, target: &Description, began: Duration) -> Result<Progress> {
        loop {
            let look = self.look(step, target)?;
            let Some(element) = look.element() else {
                let done =
                    Done { index: self.index, action: None, outcome: self.outcome_without_input(None)?, heal: None };
                return self.finish_step(step, Box::new(done));
            };
            let Some(left) = self.options.patience.checked_sub(system::elapsed().saturating_sub(began)) else {
                let message = format!("The {} is still there.", target.summary());
                return Ok(self.blocked(ObstacleKind::Lost, message, vec![element.clone()]));
            };
            self.page().wait_for_change(&look.page.revision, left)?;
        }
    }
}

/// The same spot of an element whose size has changed.
fn scaled(offset: Option<Point>, was: Option<&Description>, now: Option<&Element>) -> Option<Point> {
    let (offset, was, now) = (offset?, was?.element.bounds, now?.bounds);
    // A surface that is larger than any window has grown at its far end, and was not stretched.
    let scale = |along: f64, was: f64, now: f64| if was > 0.0 && was < 4000.0 { along / was * now } else { along };
    Some(Point { x: scale(offset.x, was.width, now.width), y: scale(offset.y, was.height, now.height) })
}

/// The label that an option has now. One that was reworded is known by its value, unless that is only its number.
fn option(label: &str, was: Option<&Description>, now: Option<&Element>) -> Result<String> {
    let options = now.map_or(&[][..], |element| &element.state.options);
    if options.is_empty() || options.len() >= 300 || options.iter().any(|option| option.label == label) {
        return Ok(label.into());
    }
    let recorded = was.map_or(&[][..], |was| &was.element.state.options);
    let value = recorded.iter().find(|option| option.label == label).map_or(label, |option| &option.value);
    let stem = |label: &str| plain(label.split(['(', '—', '–', '·']).next().unwrap_or_default());
    let is_new = |label: &str| recorded.iter().all(|option| option.label != label);
    let telling = value.len() > 1 && value != "on" && !value.contains(|letter: char| letter.is_ascii_digit());
    let mut same = options
        .iter()
        .filter(|it| is_new(&it.label) && (telling && it.value == value || stem(&it.label) == plain(label)));
    match (same.next(), same.next()) {
        (Some(only), None) => Ok(only.label.clone()),
        _ => {
            let labels: Vec<_> = options.iter().map(|option| option.label.as_str()).collect();
            // It may be on its way, as when one list fills another.
            Err(Error::not_found(format!("The list has no option \"{label}\". It has: {:.500}.", labels.join(", "))))
        }
    }
}

/// Where a file parameter's value points: into the store's `uploads` folder, or into a granted one.
pub fn upload_path(value: &str) -> Result<Path> {
    let mut roots = vec![(String::new(), Path::private("uploads"))];
    roots.extend(settings::folders().into_iter().map(|name| (format!("{name}/"), Path::in_folder(&name, ""))));
    let value = value.replace('\\', "/");
    let mut places = Vec::new();
    for (prefix, root) in roots {
        let place = store::locate(&root)?;
        let absolute = format!("{}/", place.replace('\\', "/").trim_end_matches('/'));
        let rest = value.strip_prefix(&absolute).or(value.strip_prefix(&prefix)).unwrap_or(&value);
        if store::stat(root.join(rest)).is_ok_and(|entry| entry.is_some_and(|entry| !entry.is_folder)) {
            return Ok(root.join(rest));
        }
        places.push(place);
    }
    Err(Error::invalid(format!(
        "The file \"{value}\" is in none of the folders that may be uploaded from: {}. Put it in one, or grant its \
         folder under `folders` in this plugin's entry of policy.toml.",
        places.join(", ")
    )))
}
