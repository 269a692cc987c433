//! Listing, reading and deleting playbooks.

use backlot_flow::Step;
use backlot_flow::analysis::Repetition;
use backlot_flow::writes::Expected;
use backlot_sdk::json::{fitting, without_nulls};
use backlot_sdk::prelude::*;

use super::{PAGE_BYTES, next_offset, reply};
use crate::editing::{Update, Updated};
use crate::library::{self, Listing, Playbook, names};
use crate::recording;

#[derive(Deserialize, JsonSchema)]
pub struct List {
    search: Option<String>,
    offset: Option<usize>,
}

pub fn list(args: List) -> Result<Reply> {
    recording::recover_interrupted()?;
    let (listings, offset) = (library::index()?.search(&args.search.unwrap_or_default()), args.offset.unwrap_or(0));
    let page = fitting(listings.iter().skip(offset).map(brief), PAGE_BYTES);
    let next = next_offset(offset, page.len(), listings.len());
    reply(json!({ "playbooks": page, "total": listings.len(), "next_offset": next }))
}

fn brief((_, listing): &(String, Listing)) -> Value {
    without_nulls(match &listing.error {
        Some(error) => json!({ "name": listing.name, "error": error }),
        None => json!({
            "name": listing.name,
            "description": Some(&listing.description).filter(|text| !text.is_empty()),
            "parameters": listing.parameters,
            "steps": listing.steps,
        }),
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct Get {
    playbook: String,
    /// With each step's whole target.
    full: Option<bool>,
    offset: Option<usize>,
}

pub fn get(args: Get) -> Result<Reply> {
    describe(&Playbook::find(&args.playbook)?, args.offset.unwrap_or(0), args.full == Some(true))
}

pub fn update(args: Update) -> Result<Reply> {
    let Updated { playbook, removed } = args.save()?;
    let gone = |name| format!("The parameter \"{name}\" was removed, since no step uses it any more.");
    describe_with(&playbook, 0, false, removed.iter().map(gone).collect())
}

pub(super) fn describe(playbook: &Playbook, offset: usize, full: bool) -> Result<Reply> {
    describe_with(playbook, offset, full, Vec::new())
}

fn describe_with(
    playbook @ Playbook { key, flow }: &Playbook,
    offset: usize,
    full: bool,
    mut warnings: Vec<String>,
) -> Result<Reply> {
    warnings.extend(flow.warnings());
    let listing = library::index()?.playbooks.remove(key).unwrap_or_default();
    let steps = fitting(
        flow.steps.iter().zip(1..).skip(offset).map(|(step, number)| describe_step(step, number, full)),
        PAGE_BYTES,
    );
    reply(json!({
        "name": flow.name,
        "playbook": flow.name,
        "description": flow.description,
        "warnings": Some(warnings).filter(|warnings| !warnings.is_empty()),
        "returns": Some(flow.returns()).filter(|it| !it.is_empty()).map(Value::from_iter),
        "loop": flow.repetition().as_ref().map(loop_offer),
        "learned": Some(playbook.proposed()?).filter(|changes| !changes.is_empty()).map(|changes| fitting(changes.into_iter().map(Value::from), 6000)),
        "read_only": flow.read_only.then_some(true),
        "parameters": flow.parameters,
        "login_parameters": flow.login_parameters,
        "login_points": flow.login_points(),
        "success_criteria": flow.success_criteria,
        "total_steps": flow.steps.len(),
        "next_offset": next_offset(offset, steps.len(), flow.steps.len()),
        "steps": steps,
        "tool": listing.has_tool.then(|| names::tool(&flow.name)),
        "recording_mcp_path": listing.endpoint,
        "file": store::locate(library::file(key))?,
    }))
}

pub(super) fn loop_offer(repetition: &Repetition) -> String {
    format!("{} If the user wants that, give update_playbook loop: true.", repetition.summary())
}

/// A step's own fields after its number and summary, so that `update_playbook` takes it back.
fn describe_step(step: &Step, number: usize, full: bool) -> Value {
    let mut described = json!({ "step": number, "summary": step.summary() });
    for (name, value) in json!(step).as_object().into_iter().flatten() {
        if full
            || !matches!(
                name.as_str(),
                "target" | "to" | "next" | "list" | "caused" | "page" | "keyframe" | "writes" | "carried"
            )
        {
            described[name] = value.clone();
        }
    }
    match step.parameters() {
        names if names.is_empty() => described["fixed"] = true.into(),
        names => described["follows"] = json!(names),
    }
    let sends: Vec<_> = step.task_writes().map(Expected::summary).collect();
    if !sends.is_empty() {
        described["sends"] = sends.into();
    }
    described
}

#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    playbook: String,
}

pub fn delete(args: Delete) -> Result<Reply> {
    recording::forget(&Playbook::delete(&args.playbook)?)?;
    reply(json!({ "deleted": args.playbook }))
}
