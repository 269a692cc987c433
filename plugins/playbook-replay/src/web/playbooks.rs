//! The list of playbooks, and the four pages of each: its keyframes, its analysis, a form that runs it, and Connect.

use backlot_flow::analysis;
use backlot_sdk::context;
use backlot_sdk::json::from_value;
use backlot_sdk::prelude::*;
use backlot_sdk::web::Response;
use serde_json::Map;

use super::{PAGE_SIZE, address_of, call, page, paging, recordings, views};
use crate::editing::Update;
use crate::library::{self, Listing, Playbook};
use crate::recording::Recording;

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

/// `removed` lists the parameters that the edit before took away.
pub fn show(key: &str, template: &str, removed: &str) -> Result<Response> {
    let listing = listing(key)?;
    // It is read first, so that it is never newer than what the page shows.
    let version = library::version(key)?;
    let playbook = Playbook::load(key)?;
    let flow = &playbook.flow;
    let criterion = |it: &backlot_flow::Criterion| json!({ "summary": it.summary(), "json": json!(it).to_string() });
    let is_gone =
        |name: &str| !name.is_empty() && !name.contains(' ') && flow.all_parameters().all(|it| it.name != name);
    let values = json!({
        "key": key,
        "version": version,
        "name": flow.name,
        "description": flow.description,
        "read_only": flow.read_only,
        "steps": views::steps(flow),
        "parameters": views::parameters(flow, &flow.parameters),
        "login_parameters": views::parameters(flow, &flow.login_parameters),
        "removed": removed.split(',').filter(|name| is_gone(name)).collect::<Vec<_>>(),
        "warnings": flow.warnings(),
        "returns": flow.returns(),
        "repetition": flow.repetition().map(|it| it.summary()),
        "learned": playbook.proposed()?,
        "links": Recording::behind(flow).as_ref().map(recordings::links).transpose()?,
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
    /// The editing goes on afterwards.
    #[serde(default)]
    stay: bool,
}

pub fn edit(key: &str, Edit { version, mut changes, stay }: Edit) -> Result<String> {
    changes.insert("playbook".into(), listing(key)?.name.into());
    if library::version(key)? != version {
        return Err(Error::conflict(
            "The playbook has changed since this page was opened, so nothing was saved. Reload it.",
        ));
    }
    let removed = from_value::<Update>(changes.into())?.save().map_err(for_people)?.removed;
    let removed = Vec::from_iter(removed).join(",");
    let (tab, query) = (if stay { "/analysis" } else { "" }, if removed.is_empty() { "" } else { "?removed=" });
    Ok(format!("/playbook/{key}{tab}{query}{removed}"))
}

/// Has an error about a place in the playbook's file name the step by its number, and nothing else by its place.
fn for_people(error: Error) -> Error {
    let reworded = error.message.split_once(": ").and_then(|(place, fault)| {
        let (list, index) = place.split_once('[').unwrap_or((place, ""));
        let subject = match (list, index.trim_end_matches(']').parse::<usize>()) {
            ("steps", Ok(index)) => format!("Step {}", index + 1),
            ("steps", _) => "The steps".into(),
            ("parameters" | "login_parameters", _) => "The parameters".into(),
            ("success_criteria", _) => "The criteria".into(),
            _ => return None,
        };
        Some(format!("{subject}: {fault}"))
    });
    Error { message: reworded.unwrap_or(error.message), ..error }
}

pub fn analyze(key: &str) -> Result<String> {
    listing(key)?;
    Playbook::change(key, |flow| {
        *flow = analysis::again(flow);
        Ok(())
    })?;
    Ok(format!("/playbook/{key}/analysis"))
}

/// Takes what a playbook's page offers: its loop, or a verdict on what runs have learned.
pub fn take_offer(key: &str, mut changes: Map<String, Value>) -> Result<String> {
    let version = from_value(changes.shift_remove("version").unwrap_or_default())?;
    changes.retain(|name, _| name == "learned");
    if changes.is_empty() {
        changes.insert("loop".into(), true.into());
    }
    edit(key, Edit { version, changes, stay: false }).map(|_| format!("/playbook/{key}"))
}

pub fn import(arguments: Value) -> Result<String> {
    call("import_playbook", arguments).map(|()| "/".into())
}

pub fn delete(key: &str) -> Result<String> {
    call("delete_playbook", json!({ "playbook": listing(key)?.name })).map(|()| "/".into())
}
