//! Making a step follow a parameter, and fixing it again.

mod criteria;
mod subject;
#[cfg(test)]
mod tests;
mod written;

use std::collections::BTreeMap;

use backlot_shapes::{Error, Result};
use serde_json::Value;

pub use self::subject::Subject;
use self::subject::{shows, spot_of};
pub use self::written::spell_out_targets;
use crate::{Description, Flow, Parameter, ParameterType, Step, StepAction, Text, writes};

impl Flow {
    /// Has the [`Subject`] of the step at `index` follow a parameter. A new one has the recorded text as its default.
    pub fn follow(&mut self, index: usize, name: &str) -> Result<()> {
        let found = || Parameter { name: name.into(), ..Parameter::default() };
        let found = self.steps[..index].iter().any(|step| step.gives(name)).then(found);
        let existing = self.known_values().into_iter().find(|it| it.name == name).or(found);
        let step = &self.steps[index];
        if let Some(old) = self.picking_parameter(step).filter(|_| existing.is_none()) {
            // The other steps that follow it are about the same thing.
            self.rename_parameter(&old, name);
            return Ok(());
        }
        let subject = match (&step.action, &step.target, existing.as_ref().map(|it| it.kind)) {
            (StepAction::Check { checked, .. }, _, Some(ParameterType::Boolean)) => Some(Subject::Tick(*checked)),
            // A text cannot say whether to tick, so it says which box.
            (StepAction::Check { .. }, Some(target), Some(_)) => Subject::of_target(target),
            _ => step.subject(),
        };
        let (title, login) = (step.target.as_ref().map(Description::title).unwrap_or_default(), step.login);
        let (kind, description, recorded) = match subject.ok_or_else(|| Error::invalid(no_subject(step)))? {
            Subject::Target { text, noun } => {
                let text = self.follow_with_target(index, name, existing.as_ref(), text)?;
                (ParameterType::String, noun, Some(text.into()))
            }
            Subject::Tick(checked) => {
                self.steps[index].action = StepAction::Check { checked, parameter: Some(name.into()) };
                (ParameterType::Boolean, title, Some(checked.into()))
            }
            Subject::Value(text) => {
                let is_upload = matches!(step.action, StepAction::Upload { .. });
                let recorded = self.recorded(&text).map(Value::from);
                self.steps[index].texts_mut().take(1).for_each(|text| *text = Text::parameter(name));
                (if is_upload { ParameterType::File } else { ParameterType::String }, title, recorded)
            }
        };
        if existing.is_none() {
            let (example, default) = (recorded.clone(), recorded);
            let parameter =
                Parameter { name: name.into(), kind, description, example, default, ..Parameter::default() };
            if login { self.login_parameters.push(parameter) } else { self.parameters.push(parameter) }
        } else if self.steps.iter().filter(|step| step.parameters().contains(name)).count() == 1 {
            // It was only declared so far.
            let all = self.parameters.iter_mut().chain(&mut self.login_parameters);
            for it in all.filter(|it| it.name == name && it.example.is_none() && it.kind == ParameterType::String) {
                (it.example, it.default) = (recorded.clone(), it.default.take().or(recorded.clone()));
            }
        }
        Ok(())
    }

    /// The one parameter that a step's target follows, if that was made for what it picks.
    fn picking_parameter(&self, step: &Step) -> Option<String> {
        let (name, _) = step.target.as_ref()?.picked_by()?;
        let parameter = self.all_parameters().find(|it| it.name == *name)?;
        (parameter.default.is_some() && parameter.default == parameter.example).then(|| name.clone())
    }

    /// Gives the text that the parameter stands for: its own example if the target shows that, and otherwise `telling`.
    fn follow_with_target(
        &mut self,
        index: usize,
        name: &str,
        existing: Option<&Parameter>,
        telling: String,
    ) -> Result<String> {
        existing.map_or(Ok(()), can_pick)?;
        let Some(mut target) = self.steps[index].target.clone() else { return Ok(telling) };
        let example = existing.and_then(Parameter::example_text).filter(|example| shows(&target, example));
        let text = target.follows.get(name).cloned().or(example).unwrap_or(telling);
        let before = std::mem::replace(&mut target.follows, [(name.into(), text.clone())].into());
        let spot = target.picks.get(&text).copied().or(spot_of(&target, &text));
        target.picks = spot.map(|spot| (text.clone(), spot)).into_iter().collect();
        // An earlier description that followed nothing would go on finding the recorded element.
        target.formerly.retain(|former| shows(former, &text));
        for former in &mut target.formerly {
            (former.follows, former.picks) = (target.follows.clone(), target.picks.clone());
        }
        criteria::generalise(self, name, &text);
        self.steps[index].target = Some(target);
        writes::generalise(&mut self.steps[index..], &text);
        before.keys().for_each(|old| self.hand_over(old, Some(name)));
        Ok(text)
    }

    /// Has the step at `index` keep to what was recorded: its target if that follows a parameter, and else its value.
    pub fn fix(&mut self, index: usize) -> Result<()> {
        let step = &mut self.steps[index];
        if let Some(target) = step.target.as_mut().filter(|target| !target.follows.is_empty()) {
            for (name, text) in release(target) {
                self.hand_over(&name, None);
                criteria::hand_over(self, &name, &text.into());
            }
        } else if let Some(Subject::Value(text)) = step.subject() {
            let unknown = || Error::invalid(format!("no value of {text} was recorded, so give the step one."));
            let recorded = Text::from(self.recorded(&text).ok_or_else(unknown)?);
            self.steps[index].texts_mut().take(1).for_each(|text| text.clone_from(&recorded));
            if let Text::Parameter { parameter } = &text {
                criteria::hand_over(self, parameter, &recorded);
            }
        }
        Ok(())
    }

    /// Once nothing is picked or typed by a parameter, the steps that were only on the page of what it picked go with
    /// its successor, or are fixed.
    fn hand_over(&mut self, name: &str, successor: Option<&str>) {
        let only_trails = |step: &Step| {
            let mut rest = step.clone();
            rest.target.take_if(|target| target.picked_by().is_none());
            !rest.parameters().contains(name)
        };
        if !self.steps.iter().all(only_trails) {
            return;
        }
        for target in self.steps.iter_mut().flat_map(|step| &mut step.target) {
            match successor {
                _ if !target.follows.contains_key(name) => {}
                Some(successor) => {
                    target.formerly.clear();
                    let text = target.follows.remove(name);
                    target.follows.extend(text.map(|text| (successor.into(), text)));
                }
                None => drop(release(target)),
            }
        }
        successor.into_iter().for_each(|successor| criteria::hand_over(self, name, &Text::parameter(successor)));
    }

    /// A text with the examples put in, if each of its parameters has one.
    fn recorded(&self, text: &Text) -> Option<String> {
        let mut is_known = true;
        let rendered = text.render(&mut |name| {
            let example = self.all_parameters().find(|it| it.name == name).and_then(Parameter::example_text);
            is_known &= example.is_some();
            example.unwrap_or_default()
        });
        is_known.then_some(rendered)
    }

    /// What its owner would not expect of a run, in words: a value that changes nothing, or only some of the steps
    /// that it seems to be about.
    pub fn warnings(&self) -> Vec<String> {
        let unused = |name| format!("No step uses the parameter \"{name}\", so its value changes nothing.");
        let followed: Vec<_> = self.steps.iter().flat_map(|step| &step.target).flat_map(|it| &it.follows).collect();
        let left_behind = self.steps.iter().zip(1..).filter_map(|(step, number)| {
            step.target.as_ref().filter(|target| target.follows.is_empty())?;
            let Some(Subject::Target { text, .. }) = step.subject() else { return None };
            let (name, _) = followed.iter().find(|(_, recorded)| **recorded == text)?;
            Some(format!("Step {number} is fixed to \"{text:.60}\", though another step follows \"{name}\" for that."))
        });
        self.unused_parameters().into_iter().map(unused).chain(left_behind).take(20).collect()
    }
}

/// Has a target follow nothing, and gives what it followed.
fn release(target: &mut Description) -> BTreeMap<String, String> {
    let followed = std::mem::take(&mut target.follows);
    target.picks.clear();
    // One from a run with other values describes another row.
    target.formerly.retain(|former| former.follows == followed);
    target.formerly.iter_mut().for_each(|former| drop(release(former)));
    followed
}

/// Fails unless a parameter's value is a text that a page could show as a name.
fn can_pick(parameter: &Parameter) -> Result<()> {
    use ParameterType::{Date, Enum, Integer, Number, String};
    match parameter.kind {
        String | Number | Integer | Enum | Date => Ok(()),
        kind => Err(Error::invalid(format!(
            "the parameter \"{}\" is of the type {}, which cannot name an element.",
            parameter.name,
            serde_json::json!(kind)
        ))),
    }
}

fn no_subject(step: &Step) -> &'static str {
    match step.action {
        StepAction::Navigate { .. } => "it picks nothing on a page. Put the parameter into its address instead.",
        StepAction::Choose { .. } | StepAction::Upload { .. } => "it has several values. Put a parameter into each.",
        _ => "it acts on nothing that has a name or a row, so no value could pick another.",
    }
}
