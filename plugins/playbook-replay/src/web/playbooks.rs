//! The list of playbooks, and the four pages of each: its keyframes, its analysis, a form that runs it, and Connect.

use backlot_flow::{Flow, Step, StepAction};
use backlot_sdk::context;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use backlot_sdk::web::Response;
use serde_json::Map;

use super::{PAGE_SIZE, address_of, call, page, paging, recordings};
use crate::library::{self, Listing, Playbook};

/// The library's entry for a key that came in an address.
pub fn listing(key: &str) -> Result<Listing> {
    library::index()?
        .playbooks
        .remove(key)
        .ok_or_else(|| Error::not_found("There is no such playbook. It may have been deleted."))
}

pub fn list(search: &str, offset: usize) -> Result<Response> {
    let recordings = recordings::under_way()?;
    let index = library::index()?;
    let (is_empty, listings) = (index.playbooks.is_empty(), index.search(search));
    let values = json!({
        "recordings": recordings,
        "is_empty": is_empty,
        "search": search,
        "paging": paging(offset, listings.len()),
        "playbooks": listings.iter().skip(offset).take(PAGE_SIZE).collect::<Vec<_>>(),
    });
    page("playbooks.html", values)
}

/// The one field of a step that a person would edit, and its text.
fn editable(step: &Step) -> Option<(&'static str, String)> {
    match &step.action {
        StepAction::Navigate { url } => Some(("url", url.to_string())),
        StepAction::Type { value: Some(value) } => Some(("value", value.to_string())),
        StepAction::Choose { options, .. } if options.len() == 1 => Some(("options", options[0].to_string())),
        StepAction::Press { keys } => Some(("keys", keys.clone())),
        _ => None,
    }
}

fn step_row(step: &Step) -> Value {
    json!({
        "summary": step.summary(),
        "note": step.note,
        "sends": step.task_writes().map(|write| write.summary()).collect::<Vec<_>>(),
        "login": step.login,
        "optional": step.optional,
        "editable": editable(step),
        "keyframe": (!step.keyframe.is_empty()).then(|| address_of(&Path::private(&step.keyframe))),
    })
}

pub fn show(key: &str, template: &str) -> Result<Response> {
    let listing = listing(key)?;
    // It is read first, so that it is never newer than what the page shows.
    let version = store::version(library::file(key))?;
    let Playbook { flow, .. } = Playbook::load(key)?;
    let criterion = |it: &backlot_flow::Criterion| json!({ "summary": it.summary(), "json": json!(it).to_string() });
    let values = json!({
        "key": key,
        "version": version,
        "name": flow.name,
        "description": flow.description,
        "read_only": flow.read_only,
        "steps": flow.steps.iter().map(step_row).collect::<Vec<_>>(),
        "parameters": flow.parameters,
        "login_parameters": flow.login_parameters,
        "login_points": flow.login_points(),
        "criteria": flow.success_criteria.iter().map(criterion).collect::<Vec<_>>(),
        "export": address_of(&library::file(key)),
        "endpoint": listing.endpoint.map(|path| context().origin + &path),
    });
    page(template, values)
}

#[derive(Deserialize)]
pub struct Edit {
    /// Of the file that the page was made from. Its step numbers mean nothing in another.
    version: String,
    /// The arguments of `update_playbook`.
    changes: Map<String, Value>,
}

pub fn edit(key: &str, Edit { version, mut changes }: Edit) -> Result<String> {
    changes.insert("playbook".into(), listing(key)?.name.into());
    if store::version(library::file(key))? != version {
        return Err(Error::conflict(
            "The playbook has changed since this page was opened, so nothing was saved. Reload it.",
        ));
    }
    call("update_playbook", changes.into()).map(|()| format!("/playbook/{key}"))
}

/// Works out the parameters, the login points and the criteria afresh, from the steps as they are now.
pub fn analyze(key: &str) -> Result<String> {
    listing(key)?;
    Playbook::change(key, |flow| {
        let fresh = Flow::from_steps(&flow.name, flow.literal_steps());
        *flow =
            Flow { description: flow.description.clone(), viewport: flow.viewport, read_only: flow.read_only, ..fresh };
        Ok(())
    })?;
    Ok(format!("/playbook/{key}/analysis"))
}

pub fn import(arguments: Value) -> Result<String> {
    call("import_playbook", arguments).map(|()| "/".into())
}

pub fn delete(key: &str) -> Result<String> {
    call("delete_playbook", json!({ "playbook": listing(key)?.name })).map(|()| "/".into())
}
