//! Analysing a flow that has been analysed, and perhaps edited, before.

use std::collections::{BTreeMap, BTreeSet};

use super::criteria;
use crate::{Flow, Parameter, Step};

/// Makes parameters of the values that are fixed, and works out the login steps and the criteria afresh. The
/// parameters that the flow has stay as they are, since callers use their names and a person may have made them.
pub fn again(flow: &Flow) -> Flow {
    // What a loop's steps use has no example, so they cannot be told as they were shown.
    if flow.steps.iter().any(Step::steers) {
        return flow.clone();
    }
    let mut fresh = Flow::from_steps(&flow.name, flow.literal_steps());
    let known = counterparts(flow, &fresh);
    // A value that the flow builds in its own way, as of two parameters, has no name to give to other steps.
    let of_kept = flow.steps.iter().zip(&fresh.steps).filter(|(old, _)| !old.parameters().is_empty());
    let unnamed: BTreeSet<_> = of_kept.flat_map(|it| it.1.parameters()).filter(|it| !known.contains_key(it)).collect();
    let is_kept = |(old, new): (&Step, &Step)| !old.parameters().is_empty() || !new.parameters().is_disjoint(&unnamed);
    let kept: Vec<_> = flow.steps.iter().zip(&fresh.steps).map(is_kept).collect();

    let (mut result, mut names) = (flow.clone(), known);
    for parameter in fresh.all_parameters() {
        if !names.contains_key(&parameter.name) && !unnamed.contains(&parameter.name) {
            let name = result.free_name(&parameter.name);
            names.insert(parameter.name.clone(), name.clone());
            result.parameters.push(Parameter { name, ..parameter.clone() });
        }
    }
    fresh.rename_parameters(&names);
    for ((step, new), is_kept) in result.steps.iter_mut().zip(fresh.steps).zip(kept) {
        *step = if is_kept { Step { login: new.login, optional: new.optional, ..step.clone() } } else { new };
    }
    let added = &result.unused_parameters() - &flow.all_parameters().map(|it| it.name.clone()).collect();
    result.drop_parameters(&added);
    sort_by_login(&mut result);
    result.success_criteria = criteria::derive(&result);
    result
}

/// For each fresh parameter that the flow has already, its name there.
fn counterparts(flow: &Flow, fresh: &Flow) -> BTreeMap<String, String> {
    let used = |flow: &Flow, step: &Step| {
        let names = step.parameters();
        let own = flow.all_parameters().filter(|it| names.contains(&it.name));
        own.map(|it| (it.name.clone(), it.example_text())).collect::<Vec<_>>()
    };
    let mut names = BTreeMap::new();
    for (old, new) in flow.steps.iter().zip(&fresh.steps) {
        let theirs = used(flow, old);
        for (name, example) in used(fresh, new) {
            if let Some((own, _)) = theirs.iter().find(|(_, it)| *it == example) {
                names.entry(name).or_insert(own.clone());
            }
        }
    }
    names
}

/// A parameter is a login's, which a run may leave out, if only login steps use it.
fn sort_by_login(flow: &mut Flow) {
    let used_by = |login: bool| -> BTreeSet<_> {
        flow.steps.iter().filter(|step| step.login == login).flat_map(Step::parameters).collect()
    };
    let of_logins = &used_by(true) - &used_by(false);
    (flow.login_parameters, flow.parameters) =
        flow.all_parameters().cloned().partition(|it| of_logins.contains(&it.name));
}
