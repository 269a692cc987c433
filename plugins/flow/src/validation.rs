//! What makes a flow fit to run. Every error names its place.

use std::collections::{BTreeMap, BTreeSet};

use backlot_shapes::{Error, Result};
use serde_json::Value;
use url::Url;

use crate::data::MOST_ROWS;
use crate::{
    Description, FORMAT, Flow, MAX_DEPTH, MAX_STEPS, Parameter, ParameterType, Step, StepAction, Text, VERSION,
};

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
    let mut names = BTreeSet::new();
    for (list, parameters) in [("parameters", &flow.parameters), ("login_parameters", &flow.login_parameters)] {
        for (index, parameter) in parameters.iter().enumerate() {
            check_parameter(flow, parameter).map_err(at(list, index))?;
            if !names.insert(&parameter.name) {
                return Err(at(list, index)(format!("another parameter is named \"{}\"", parameter.name)));
            }
        }
    }
    let mut writes = BTreeSet::new();
    for (index, step) in flow.steps.iter().enumerate() {
        check_place(flow, index).and_then(|()| check_data(step)).map_err(at("steps", index))?;
        if let Some(write) = step.writes.iter().flatten().find(|write| !writes.insert(write.id)) {
            let fault = format!("another write has the id {}. Leave out `writes`, and a run learns them", write.id);
            return Err(at("steps", index)(fault));
        }
    }
    check_uses_in(flow, false)
}

fn at(list: &'static str, index: usize) -> impl Fn(String) -> Error {
    move |fault| Error::invalid(format!("{list}[{index}]: {fault}."))
}

/// Checks each step with the parameters that it can use. What another playbook reads is known only `with_calls`.
pub(crate) fn check_uses_in(flow: &Flow, with_calls: bool) -> Result<()> {
    let kinds_at = |index: usize, names: Vec<String>| {
        let earlier = || flow.steps[..index].iter().enumerate().rev();
        let kind_of = |name: &String| {
            let is_open = |at: usize| at + crate::count_within(&flow.steps[at..]) >= index || index == flow.steps.len();
            let given = earlier().filter(|(_, step)| step.gives(name)).find_map(|(at, step)| match step.action {
                StepAction::ReadTable { .. } => Some(Kind::Table),
                StepAction::ForEach { .. } if !is_open(at) => None,
                _ => Some(Kind::Found),
            });
            let declared = flow.all_parameters().find(|it| it.name == *name).map(|it| Kind::Declared(it.kind));
            let may_be_read = !with_calls && earlier().any(|(_, step)| matches!(step.action, StepAction::Run { .. }));
            given.or(declared).or(may_be_read.then_some(Kind::Unknown))
        };
        names.iter().map(|name| (name.clone(), kind_of(name))).collect::<Kinds>()
    };
    for (index, step) in flow.steps.iter().enumerate().filter(|(_, step)| !step.is_borrowed) {
        let number = flow.steps[..index].iter().filter(|step| !step.is_borrowed).count();
        check_step(step, &kinds_at(index, Vec::from_iter(step.parameters()))).map_err(at("steps", number))?;
    }
    for (index, mut criterion) in flow.success_criteria.iter().cloned().enumerate() {
        let Some(text) = criterion.text_mut() else { continue };
        let mut names = Vec::new();
        text.visit(&mut |name| names.push(name.clone()));
        check_uses(&kinds_at(flow.steps.len(), names), |_| false, None).map_err(at("success_criteria", index))?;
        if text.to_string().trim().is_empty() {
            return Err(at("success_criteria", index)("its text is empty".into()));
        }
    }
    Ok(())
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Declared(ParameterType),
    /// A value that was read, or a loop's item.
    Found,
    Table,
    /// Perhaps something that another playbook reads.
    Unknown,
}

type Kinds = BTreeMap<String, Option<Kind>>;

pub(crate) fn is_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter))
}

/// Checks that a step is within one that takes steps, and has some within it if it must.
fn check_place(flow: &Flow, index: usize) -> Result<(), String> {
    let (step, outer) = (&flow.steps[index], flow.around(index).next());
    let sibling =
        flow.steps[..index].iter().rev().find(|it| it.depth <= step.depth).filter(|it| it.depth == step.depth);
    match outer {
        _ if step.depth > MAX_DEPTH => Err(format!("steps may be nested {MAX_DEPTH} deep at most")),
        _ if step.holds_steps() && crate::count_within(&flow.steps[index..]) == 0 => {
            Err("it has no steps within it".into())
        }
        _ if step.depth > 0 && outer.is_none_or(|it| !it.holds_steps() || it.depth + 1 != step.depth) => {
            Err("only for_each and if have steps within them".into())
        }
        _ if step.otherwise && outer.is_none_or(|it| it.action != StepAction::If {}) => {
            Err("only if has an else".into())
        }
        _ if !step.otherwise && sibling.is_some_and(|it| it.otherwise) => {
            Err("it follows a step of the else, so it must be one too".into())
        }
        _ => Ok(()),
    }
}

fn check_data(step: &Step) -> Result<(), String> {
    if let Some(name) = step.defines().filter(|name| !is_name(name)) {
        return Err(format!("`as` is \"{name:.70}\", and must be 1 to 64 of A-Z a-z 0-9 _ . -"));
    }
    let StepAction::ReadTable { limit, columns, next, .. } = &step.action else { return Ok(()) };
    let mut names = BTreeSet::new();
    match columns.iter().find(|column| column.name.trim().is_empty() || !names.insert(&column.name)) {
        Some(column) => Err(format!("each column needs a name of its own, unlike \"{:.70}\"", column.name)),
        None if limit.is_some_and(|limit| !(1..=MOST_ROWS).contains(&limit)) => {
            Err(format!("its limit must be from 1 to {MOST_ROWS}"))
        }
        None if next.as_ref().is_some_and(|next| !says_anything(next)) => {
            Err("its next needs a name, a text or a selector".into())
        }
        None => Ok(()),
    }
}

fn check_parameter(flow: &Flow, parameter: &Parameter) -> Result<(), String> {
    let Parameter { name, kind, .. } = parameter;
    if !is_name(name) {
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

fn check_step(step: &Step, kinds: &Kinds) -> Result<(), String> {
    // A page may well have only one table.
    let is_role =
        |it: &Description| (step.reads_data() || step.steers() || it.row.is_some()) && !it.element.role.is_empty();
    let is_label = |it: &Description| step.reads_data() && !it.element.label.trim().is_empty();
    if step.descriptions().any(|it| !says_anything(it) && !is_role(it) && !is_label(it)) {
        return Err("its target needs a name, a text or a selector".into());
    }
    let is_whole = |name: &str| match &step.action {
        StepAction::Type { value } => *value == Some(Text::parameter(name)),
        StepAction::Run { parameters, .. } => parameters.values().any(|it| *it == Text::parameter(name)),
        _ => false,
    };
    let list = if let StepAction::ForEach { over, .. } = &step.action { Some(over.as_str()) } else { None };
    check_uses(kinds, is_whole, list)?;
    let is_a = |name: &str, kind| kinds[name] == Some(Kind::Declared(kind));
    let types_secret = kinds.keys().any(|name| is_whole(name) && is_a(name, ParameterType::Secret));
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
        | StepAction::Reload {}
        | StepAction::Run { .. } => Ok(()),
        StepAction::ForEach { over, .. } => match kinds[over] {
            Some(Kind::Table | Kind::Unknown | Kind::Declared(ParameterType::List)) => Ok(()),
            _ => Err(format!("\"{over}\" must be a parameter of type list, or a table that was read")),
        },
        StepAction::If {} if step.target.is_none() => Err("it needs `shown`, a target".into()),
        StepAction::Press { keys } if keys.is_empty() => Err("it names no key".into()),
        StepAction::Press { .. } => Ok(()),
        _ if step.target.is_none() => Err("it needs a target".into()),
        StepAction::Type { value: None } => Err("it needs a value".into()),
        StepAction::Type { .. } if masked && !types_secret => {
            Err("a masked field takes only a parameter of type secret, so that its value is never stored".into())
        }
        StepAction::Check { parameter: Some(name), .. } if matches!(kinds[name], Some(Kind::Declared(kind)) if kind != ParameterType::Boolean) => {
            Err(format!("the parameter \"{name}\" must be a boolean"))
        }
        _ => Ok(()),
    }
}

/// A secret may only be used where it `is_whole`, and a table only as a loop's `list`.
fn check_uses(kinds: &Kinds, is_whole: impl Fn(&str) -> bool, list: Option<&str>) -> Result<(), String> {
    kinds.iter().try_for_each(|(name, kind)| match kind {
        None => Err(format!("there is no parameter \"{name:.64}\"")),
        Some(Kind::Declared(ParameterType::Secret)) if !is_whole(name) => {
            Err(format!("the secret \"{name}\" can only be typed"))
        }
        Some(Kind::Table) if list != Some(name) => {
            Err(format!("\"{name}\" is a table, whose rows only for_each can use"))
        }
        Some(_) => Ok(()),
    })
}

fn says_anything(description: &Description) -> bool {
    let selects = !description.element.selector.is_empty() || !description.alternatives.is_empty();
    selects || description.was_seen() || !description.title().is_empty()
}
