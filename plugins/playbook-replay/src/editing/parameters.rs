//! Edits to parameters. Each is named as it was before any of them, so that two can swap their names.

use std::collections::{BTreeMap, BTreeSet};

use backlot_flow::{Flow, Parameter, ParameterType};
use backlot_sdk::prelude::*;

use super::{Object, patched};
use crate::run::check_host_secret;

pub fn set_defaults(flow: &mut Flow, defaults: Object) -> Result<()> {
    for (name, default) in defaults {
        if !has(flow, &name) {
            return Err(Error::invalid(format!("defaults: there is no parameter \"{name:.64}\".")));
        }
        set_fields(flow, &name, Object::from_iter([("default".into(), default)]))?;
    }
    Ok(())
}

/// Gives those that are to be removed, which has to wait for the edits to the steps.
pub fn edit(flow: &mut Flow, edits: BTreeMap<String, Object>) -> Result<BTreeSet<String>> {
    let (mut new_names, mut unwanted) = (BTreeMap::new(), BTreeSet::new());
    for (name, mut fields) in edits {
        if fields.shift_remove("remove") != Some(true.into()) {
            new_names.insert(name.clone(), set_fields(flow, &name, fields)?);
        } else if has(flow, &name) {
            unwanted.insert(name);
        } else {
            return Err(Error::invalid(format!("parameters: there is no parameter \"{name:.64}\" to remove.")));
        }
    }
    let mut taken = BTreeSet::new();
    let new_name = |it: &Parameter| new_names.get(&it.name).unwrap_or(&it.name).clone();
    if let Some(name) = flow.all_parameters().map(new_name).find(|name| !taken.insert(name.clone())) {
        return Err(Error::invalid(format!("parameters: another parameter is named \"{name:.64}\".")));
    }
    flow.rename_parameters(&new_names);
    Ok(unwanted)
}

fn has(flow: &Flow, name: &str) -> bool {
    flow.all_parameters().any(|parameter| parameter.name == name)
}

/// Sets all but the name, and gives the one that it is to have.
fn set_fields(flow: &mut Flow, name: &str, fields: Object) -> Result<String> {
    let named = |error: Error| error.during(format_args!("The parameter \"{name:.64}\""));
    let sets_default = fields.contains_key("default");
    let before = flow.all_parameters().find(|it| it.name == name).map_or(json!({ "name": name }), |it| json!(it));
    let mut after: Parameter = patched(before, fields).map_err(named)?;
    if after.kind == ParameterType::Secret {
        after.example = None;
        after.default =
            after.default.filter(|default| sets_default || default.as_str().is_some_and(settings::has_secret));
        let default = after.default.as_ref().map(|default| default.as_str().unwrap_or_default());
        default.map_or(Ok(()), check_host_secret).map_err(named)?;
    }
    let new_name = std::mem::replace(&mut after.name, name.into());
    match flow.parameters.iter_mut().chain(&mut flow.login_parameters).find(|it| it.name == name) {
        Some(parameter) => *parameter = after,
        None => flow.parameters.push(after),
    }
    Ok(new_name)
}
