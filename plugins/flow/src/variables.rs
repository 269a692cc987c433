//! The values that a run comes by itself: what it has read, and the item of a loop. Steps use them as parameters.

use crate::data::ValueType;
use crate::{Flow, Parameter, Step, StepAction};

impl Step {
    /// The name under which it reads something, or has each item of its loop.
    pub fn defines(&self) -> Option<&str> {
        match &self.action {
            StepAction::Read { name, .. } | StepAction::ReadTable { name, .. } | StepAction::ForEach { name, .. } => {
                Some(name)
            }
            _ => None,
        }
    }

    /// Whether a parameter of this name is what it reads, or its loop's item, or a column of that.
    pub(crate) fn gives(&self, name: &str) -> bool {
        let is_loop = matches!(self.action, StepAction::ForEach { .. });
        let rest = self.defines().and_then(|own| name.strip_prefix(own));
        rest.is_some_and(|rest| rest.is_empty() || is_loop && rest.starts_with('.'))
    }

    /// The value that it reads, as a parameter with what it showed then.
    pub(crate) fn as_parameter(&self) -> Option<Parameter> {
        let StepAction::Read { name, example, .. } = &self.action else { return None };
        let example = Some(example.as_str()).filter(|it| !it.is_empty()).map(Into::into);
        Some(Parameter { name: name.clone(), example, ..Parameter::default() })
    }
}

impl Flow {
    /// Its parameters, and the single values that it reads.
    pub fn known_values(&self) -> Vec<Parameter> {
        self.all_parameters().cloned().chain(self.steps.iter().filter_map(Step::as_parameter)).collect()
    }

    /// Whether no parameter has a name, nor anything that is read.
    pub(crate) fn is_free(&self, name: &str) -> bool {
        self.all_parameters().all(|it| it.name != name) && !self.steps.iter().any(|step| step.gives(name))
    }

    /// Whether a step gives a parameter its value before any uses it, so that no caller has to.
    pub fn gives_itself(&self, name: &str) -> bool {
        let giver = self.steps.iter().position(|step| step.gives(name));
        giver.is_some_and(|giver| self.steps[..=giver].iter().all(|step| !step.parameters().contains(name)))
    }

    /// What a run brings back, each as its name and what it is, in words.
    pub fn returns(&self) -> Vec<(String, String)> {
        let kind = |kind: &ValueType| serde_json::json!(kind).as_str().unwrap_or_default().to_owned();
        let in_loop = |index: usize| self.around(index).any(|it| matches!(it.action, StepAction::ForEach { .. }));
        let returned = self.steps.iter().enumerate().filter_map(|(index, step)| match &step.action {
            StepAction::Read { name, kind: its, .. } if in_loop(index) => {
                Some((name, format!("rows, each with its {}", kind(its))))
            }
            StepAction::Read { name, kind: its, .. } => Some((name, kind(its))),
            StepAction::ReadTable { name, columns, .. } if columns.is_empty() => Some((name, "rows".into())),
            StepAction::ReadTable { name, columns, .. } => {
                let names =
                    columns.iter().flat_map(|it| [it.name.clone()].into_iter().chain(it.link.then(|| it.link_name())));
                Some((name, format!("rows of {}", names.collect::<Vec<_>>().join(", "))))
            }
            _ => None,
        });
        returned.map(|(name, what)| (name.clone(), what)).collect()
    }

    /// The steps that the one at an index is within, innermost first.
    pub(crate) fn around(&self, index: usize) -> impl Iterator<Item = &Step> {
        let mut depth = self.steps[index].depth;
        self.steps[..index]
            .iter()
            .rev()
            .filter(move |step| step.depth < depth && std::mem::replace(&mut depth, step.depth) > 0)
    }
}
