//! A playbook's steps and parameters, as its pages show them.

use backlot_flow::{Description, Flow, Parameter, ParameterType, Step, StepAction, Subject, Text};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use super::address_of;

/// The one field of a step that a person would edit, and its text. Options and files stand one a line.
fn editable(step: &Step) -> Option<(&'static str, String)> {
    let lines = |texts: &[Text]| texts.iter().map(Text::to_string).collect::<Vec<_>>().join("\n");
    match &step.action {
        StepAction::Navigate { url } => Some(("url", url.to_string())),
        StepAction::Type { value: Some(value) } => Some(("value", value.to_string())),
        StepAction::Choose { options, .. } => Some(("options", lines(options))),
        StepAction::Upload { files } => Some(("files", lines(files))),
        StepAction::Press { keys } => Some(("keys", keys.clone())),
        _ => None,
    }
}

/// What a parameter could decide for a step besides its value: what was recorded, and the name that it has or would get.
fn choice(flow: &Flow, step: &Step) -> Option<Value> {
    let target = step.target.as_ref()?;
    let (recorded, noun, parameter) = match (step.subject()?, &step.action) {
        (_, StepAction::Check { parameter: Some(name), .. }) => (None, target.title(), Some(name)),
        (Subject::Target { text, noun }, _) => (Some(text), noun, target.picked_by().map(|(name, _)| name)),
        (Subject::Tick(_), _) => (None, target.title(), None),
        (Subject::Value(_), _) => return None,
    };
    // Two steps about one thing share their parameter.
    let mut followed = flow.steps.iter().flat_map(|step| &step.target).flat_map(|target| &target.follows);
    let shared = followed.find(|(_, text)| Some(*text) == recorded.as_ref()).map(|(name, _)| name.clone());
    let suggestion = shared.unwrap_or_else(|| flow.free_name(&noun));
    Some(json!({ "recorded": recorded, "parameter": parameter, "suggestion": suggestion }))
}

pub fn steps(flow: &Flow) -> Vec<Value> {
    let row = |(index, step): (usize, &Step)| {
        let next = flow.steps.get(index + 1).filter(|_| step.caused.opened_tab);
        json!({
            "summary": step.summary(),
            "note": step.note,
            "sends": step.task_writes().map(|write| write.summary()).collect::<Vec<_>>(),
            "depth": step.depth,
            "is_else": step.otherwise && flow.steps[..index].iter().rfind(|it| it.depth <= step.depth).is_some_and(|it| !it.otherwise || it.depth < step.depth),
            "login": step.login,
            "optional": step.optional,
            "follows": step.parameters(),
            "choice": choice(flow, step),
            "editable": editable(step),
            "tab_after": next.unwrap_or(step).tab,
            "keyframe": (!step.keyframe.is_empty()).then(|| address_of(&Path::private(&step.keyframe))),
        })
    };
    flow.steps.iter().enumerate().map(row).collect()
}

/// Whether a parameter's value may well have several lines.
fn has_lines(flow: &Flow, parameter: &Parameter, shown: [&Option<String>; 2]) -> bool {
    // Nothing is known of a field that no run has seen, and a text area takes one line as well.
    let takes_lines = |field: &Description| {
        !matches!(field.element.tag.as_str(), "input" | "select") && field.element.role != "combobox"
    };
    let types_it = |step: &&Step| {
        matches!(step.action, StepAction::Type { .. })
            && step.parameters().contains(&parameter.name)
            && step.target.as_ref().is_some_and(|target| !target.follows.contains_key(&parameter.name))
    };
    let mut fields = flow.steps.iter().filter(types_it).flat_map(|step| &step.target);
    parameter.kind == ParameterType::String
        && (fields.any(takes_lines) || shown.into_iter().flatten().any(|text| text.contains('\n')))
}

/// Each has its default and its example as the very text that a run would type.
pub fn parameters(flow: &Flow, parameters: &[Parameter]) -> Vec<Value> {
    let unused = flow.unused_parameters();
    let view = |it: &Parameter| {
        let default = Parameter { example: it.default.clone(), ..Parameter::default() }.example_text();
        let example = it.example_text();
        json!({
            "name": it.name,
            "type": it.kind,
            "description": it.description,
            "options": it.options,
            "is_open": flow.is_open_choice(it),
            "is_unused": unused.contains(&it.name),
            "has_lines": it.kind == ParameterType::List || has_lines(flow, it, [&default, &example]),
            "default": default,
            "example": example,
        })
    };
    parameters.iter().filter(|it| !flow.gives_itself(&it.name)).map(view).collect()
}
