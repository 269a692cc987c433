//! What makes a flow fit to run. Every error names its place.

use std::collections::{BTreeMap, BTreeSet};

use backlot_shapes::{Error, Result};
use serde_json::Value;
use url::Url;

use crate::{Description, FORMAT, Flow, MAX_STEPS, Parameter, ParameterType, Step, StepAction, Text, VERSION};

const KEYS: [&str; 10] = [
    "format",
    "version",
    "name",
    "description",
    "viewport",
    "read_only",
    "parameters",
    "login_parameters",
    "steps",
    "success_criteria",
];

/// Checks what can be told before the document is read in full.
pub(crate) fn check_outline(document: &Value) -> Result<()> {
    if document["format"] != FORMAT {
        return Err(Error::invalid(format!("format: this is not a Backlot flow, whose format is \"{FORMAT}\".")));
    }
    match document["version"].as_u64() {
        Some(version) if version > VERSION.into() => {
            let message = format!("version: {version} is newer than this Backlot, which reads up to {VERSION}.");
            return Err(Error::invalid(message + " Update Backlot."));
        }
        Some(1..) => {}
        _ => return Err(Error::invalid("version: it must be a whole number from 1 up.")),
    }
    check_length(document["steps"].as_array().map_or(0, Vec::len))?;
    match document.as_object().into_iter().flatten().find(|(key, _)| !KEYS.contains(&key.as_str())) {
        Some((key, _)) => {
            Err(Error::invalid(format!("{key:.64}: a flow has no such field. It has {}.", KEYS.join(", "))))
        }
        None => Ok(()),
    }
}

pub(crate) fn check_length(steps: usize) -> Result<()> {
    if steps > MAX_STEPS {
        return Err(Error::limit(format!("steps: there are {steps}, and the limit is {MAX_STEPS}.")));
    }
    Ok(())
}

pub(crate) fn check(flow: &Flow) -> Result<()> {
    check_length(flow.steps.len())?;
    if flow.steps.is_empty() {
        return Err(Error::invalid("steps: there are none."));
    }
    let at =
        |list: &'static str, index: usize| move |fault: String| Error::invalid(format!("{list}[{index}]: {fault}."));
    let mut kinds = BTreeMap::new();
    for (list, parameters) in [("parameters", &flow.parameters), ("login_parameters", &flow.login_parameters)] {
        for (index, parameter) in parameters.iter().enumerate() {
            check_parameter(flow, parameter).map_err(at(list, index))?;
            if kinds.insert(parameter.name.as_str(), parameter.kind).is_some() {
                return Err(at(list, index)(format!("another parameter is named \"{}\"", parameter.name)));
            }
        }
    }
    let mut writes = BTreeSet::new();
    for (index, step) in flow.steps.iter().enumerate() {
        check_step(step.clone(), &kinds).map_err(at("steps", index))?;
        if let Some(write) = step.writes.iter().flatten().find(|write| !writes.insert(write.id)) {
            let fault = format!("another write has the id {}. Leave out `writes`, and a run learns them", write.id);
            return Err(at("steps", index)(fault));
        }
    }
    for (index, mut criterion) in flow.success_criteria.iter().cloned().enumerate() {
        let Some(text) = criterion.text_mut() else { continue };
        let mut names = Vec::new();
        text.visit(&mut |name| names.push(name.clone()));
        check_uses(&names, &kinds, None).map_err(at("success_criteria", index))?;
        if text.to_string().trim().is_empty() {
            return Err(at("success_criteria", index)("its text is empty".into()));
        }
    }
    Ok(())
}

fn check_parameter(flow: &Flow, parameter: &Parameter) -> Result<(), String> {
    let Parameter { name, kind, .. } = parameter;
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || "_.-".contains(letter);
    if name.is_empty() || name.len() > 64 || !name.chars().all(allowed) {
        return Err(format!("the name \"{name:.70}\" must be 1 to 64 of A-Z a-z 0-9 _ . -"));
    }
    if *kind == ParameterType::Enum && parameter.options.is_empty() {
        return Err(format!("the enum \"{name}\" has no options"));
    }
    if *kind == ParameterType::Secret && parameter.example.is_some() {
        return Err(format!("the secret \"{name}\" may not have an example"));
    }
    // The page says which options there are.
    let is_open =
        |default: &&Value| default.as_str().is_some_and(|it| !it.trim().is_empty()) && flow.is_open_choice(parameter);
    match parameter.default.as_ref().filter(|default| !is_open(default)).map(|default| parameter.read(default)) {
        Some(Err(wanted)) => Err(format!("the default of \"{name}\" must be {wanted}")),
        _ => Ok(()),
    }
}

fn check_step(mut step: Step, kinds: &BTreeMap<&str, ParameterType>) -> Result<(), String> {
    if step.descriptions_mut().any(|description| !says_anything(description)) {
        return Err("its target needs a name, a text or a selector".into());
    }
    let mut names = Vec::new();
    step.visit_parameters(&mut |name| names.push(name.clone()));
    let typed = match &step.action {
        StepAction::Type { value: Some(Text::Parameter { parameter }) } => Some(parameter.as_str()),
        _ => None,
    };
    check_uses(&names, kinds, typed)?;
    let masked = step.target.as_ref().is_some_and(|target| target.element.state.secret.is_some());
    match &step.action {
        StepAction::Navigate { url: Text::Literal(url) }
            if !Url::parse(url).is_ok_and(|it| it.scheme().starts_with("http")) =>
        {
            Err(format!("\"{url:.100}\" is not an http or https address"))
        }
        StepAction::Navigate { .. }
        | StepAction::Scroll { .. }
        | StepAction::Back {}
        | StepAction::Forward {}
        | StepAction::Reload {} => Ok(()),
        StepAction::Press { keys } if keys.is_empty() => Err("it names no key".into()),
        StepAction::Press { .. } => Ok(()),
        _ if step.target.is_none() => Err("it needs a target".into()),
        StepAction::Type { value: None } => Err("it needs a value".into()),
        StepAction::Type { .. } if masked && typed.is_none_or(|name| kinds[name] != ParameterType::Secret) => {
            Err("a masked field takes only a parameter of type secret, so that its value is never stored".into())
        }
        StepAction::Check { parameter: Some(name), .. } if kinds[name.as_str()] != ParameterType::Boolean => {
            Err(format!("the parameter \"{name}\" must be a boolean"))
        }
        _ => Ok(()),
    }
}

/// `typed` is the one parameter that may be a secret.
fn check_uses(names: &[String], kinds: &BTreeMap<&str, ParameterType>, typed: Option<&str>) -> Result<(), String> {
    names.iter().try_for_each(|name| match kinds.get(name.as_str()) {
        None => Err(format!("there is no parameter \"{name:.64}\"")),
        Some(ParameterType::Secret) if typed != Some(name) => Err(format!("the secret \"{name}\" can only be typed")),
        Some(_) => Ok(()),
    })
}

fn says_anything(description: &Description) -> bool {
    let selects = !description.element.selector.is_empty() || !description.alternatives.is_empty();
    selects || description.was_seen() || !description.title().is_empty()
}
