//! `update_playbook`.

use std::collections::BTreeMap;

use backlot_flow::{Flow, ParameterType, Step};
use backlot_sdk::json::{from_value, without_nulls};
use backlot_sdk::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Map;

use super::playbooks::describe;
use crate::library::Playbook;
use crate::run::check_host_secret;

type Object = Map<String, Value>;

#[derive(Deserialize, JsonSchema)]
pub struct Update {
    playbook: String,
    name: Option<String>,
    description: Option<String>,
    /// No write may leave. A step with `reads: true` may POST.
    read_only: Option<bool>,
    /// By parameter. null removes one.
    defaults: Option<Object>,
    /// By name: the fields to set, such as name, description, type or options. A new name adds one.
    parameters: Option<BTreeMap<String, Object>>,
    /// {step: N, fields to set}, {step: N, remove: true}, or {after: N, a new step's fields}.
    steps: Option<Vec<Object>>,
    /// Replaces all. {type: message|text|no_text, text}, {type: url, path} or {type: download|reaction}.
    success_criteria: Option<Vec<Object>>,
}

pub fn update(args: Update) -> Result<Reply> {
    let playbook = Playbook::change(&Playbook::find(&args.playbook)?.key, |flow| {
        let unused = flow.unused_parameters();
        apply(args, flow)?;
        flow.drop_parameters(&(&flow.unused_parameters() - &unused));
        Ok(())
    })?;
    describe(&playbook, 0, false)
}

fn apply(args: Update, flow: &mut Flow) -> Result<()> {
    flow.name = args.name.unwrap_or(flow.name.clone());
    flow.description = args.description.unwrap_or(flow.description.clone());
    flow.read_only = args.read_only.unwrap_or(flow.read_only);
    for (name, default) in args.defaults.unwrap_or_default() {
        if flow.all_parameters().all(|parameter| parameter.name != name) {
            return Err(Error::invalid(format!("defaults: there is no parameter \"{name:.64}\".")));
        }
        edit_parameter(flow, &name, Object::from_iter([("default".into(), default)]))?;
    }
    for (name, fields) in args.parameters.unwrap_or_default() {
        edit_parameter(flow, &name, fields)?;
    }
    if let Some(edits) = args.steps {
        flow.steps = edited_steps(&flow.steps, edits)?;
    }
    if let Some(criteria) = args.success_criteria {
        flow.success_criteria = from_value(json!(criteria)).map_err(|error| error.during("success_criteria"))?;
    }
    Ok(())
}

/// A value with some fields set anew. A null removes its field.
fn patched<T: DeserializeOwned>(value: Value, fields: Object) -> Result<T> {
    let mut all: Object = from_value(value)?;
    all.extend(fields);
    from_value(without_nulls(all.into()))
}

fn edit_parameter(flow: &mut Flow, name: &str, fields: Object) -> Result<()> {
    let named = |error: Error| error.during(format_args!("The parameter \"{name:.64}\""));
    let sets_default = fields.contains_key("default");
    let before = flow.all_parameters().find(|it| it.name == name).map_or(json!({ "name": name }), |it| json!(it));
    let mut after: backlot_flow::Parameter = patched(before, fields).map_err(named)?;
    if after.kind == ParameterType::Secret {
        after.example = None;
        after.default =
            after.default.filter(|default| sets_default || default.as_str().is_some_and(settings::has_secret));
        let default = after.default.as_ref().map(|default| default.as_str().unwrap_or_default());
        default.map_or(Ok(()), check_host_secret).map_err(named)?;
    }
    let new_name = after.name.clone();
    match flow.parameters.iter_mut().chain(&mut flow.login_parameters).find(|it| it.name == name) {
        Some(parameter) => *parameter = after,
        None => flow.parameters.push(after),
    }
    flow.rename_parameter(name, &new_name);
    Ok(())
}

/// Every number means a step as it was before any of the edits.
fn edited_steps(steps: &[Step], edits: Vec<Object>) -> Result<Vec<Step>> {
    // Each place holds a step, unless it is removed, and those that are added after it. Place 0 is before the first.
    let mut places: Vec<(Option<Step>, Vec<Step>)> = vec![Default::default()];
    places.extend(steps.iter().map(|step| (Some(step.clone()), Vec::new())));
    for (index, mut fields) in edits.into_iter().enumerate() {
        let at = |error: Error| error.during(format_args!("steps[{index}]"));
        let [step, after, remove, ..] =
            ["step", "after", "remove", "summary", "sends"].map(|name| fields.shift_remove(name));
        let number = step.as_ref().xor(after.as_ref()).and_then(Value::as_u64).and_then(|it| usize::try_from(it).ok());
        let place =
            number.and_then(|number| places.get_mut(number)).filter(|place| after.is_some() || place.0.is_some());
        let Some((own, added)) = place else {
            let last = steps.len();
            return Err(at(Error::invalid(format!("give either step, from 1 to {last}, or after, from 0 to {last}."))));
        };
        if after.is_some() {
            added.push(Step { writes: None, carried: Vec::new(), ..patched(json!({}), fields).map_err(at)? });
        } else if remove == Some(true.into()) {
            *own = None;
        } else {
            let (before, mut step) = (json!(own), patched::<Step>(json!(own), fields).map_err(at)?);
            // What it sent before says nothing of another control, so the next proven run learns that anew.
            if ["action", "target", "to", "keys", "url"].iter().any(|name| before[name] != json!(step)[name]) {
                (step.writes, step.carried) = (None, Vec::new());
            }
            *own = Some(step);
        }
    }
    Ok(places.into_iter().flat_map(|(own, added)| own.into_iter().chain(added)).collect())
}
