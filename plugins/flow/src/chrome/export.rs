//! Writes a flow as Chrome Recorder's, with each parameter's example in its place.

use std::collections::HashMap;

use backlot_shapes::browser::Button;
use serde_json::{Value, json};

use super::{OWN_STEP, frames};
use crate::{Description, Flow, Step, StepAction, keys};

/// A flow in Chrome's format.
pub struct Exported {
    /// The recording.
    pub document: Value,
    /// What Chrome will not do as the flow does, in words.
    pub gaps: Vec<String>,
}

/// Writes a flow as a recording. A secret is typed as nothing.
///
/// The format has no key that depends on the system, so a recording is for macOS or for the others.
pub fn export(flow: &Flow, macos: bool) -> Exported {
    let viewport = flow.viewport.map(|size| {
        json!({
            "type": "setViewport", "width": size.width, "height": size.height,
            "deviceScaleFactor": 1, "isMobile": false, "hasTouch": false, "isLandscape": false,
        })
    });
    let (mut steps, mut gaps, mut scrolled) = (Vec::from_iter(viewport), Vec::new(), HashMap::new());
    for (step, number) in flow.literal_steps().iter().zip(1..) {
        let mut written = write(step, &mut scrolled, keys::shortcut_key(macos));
        let gap = match &step.action {
            _ if written[0]["type"] == "customStep" => "is left out by Chrome, which has no such step",
            StepAction::Type { value: None } => "types a secret, whose value is left empty",
            _ if !step.caused.dialogs.is_empty() => "opens a dialog, which Chrome does not answer",
            _ => "",
        };
        gaps.extend((!gap.is_empty()).then(|| format!("Step {number} {gap}.")));
        let imported = step.target.as_ref().and_then(|target| frames::to_step(target).0);
        if let Some(target) = imported.or((step.tab > 0).then_some(&step.page)) {
            written.iter_mut().for_each(|part| part["target"] = json!(target));
        }
        if let Some(url) = &step.caused.url {
            scrolled.clear();
            let cause = written.iter_mut().rfind(|part| part["type"] != "keyUp" && part["type"] != "customStep");
            cause.into_iter().for_each(|part| part["assertedEvents"] = json!([{ "type": "navigation", "url": url }]));
        }
        steps.extend(written);
    }
    Exported { document: json!({ "title": flow.name, "steps": steps }), gaps }
}

fn write(step: &Step, scrolled: &mut HashMap<String, (f64, f64)>, shortcut: &str) -> Vec<Value> {
    let element = step.target.clone().unwrap_or_default().element;
    let on_target = |mut written: Value| {
        if let Some(target) = &step.target {
            written["selectors"] = json!(selectors(target));
            let (_, frame) = frames::to_step(target);
            if !frame.is_empty() {
                written["frame"] = frame.into();
            }
        }
        written
    };
    let click = |kind: &str, button: &str, (x, y): (f64, f64)| {
        on_target(json!({ "type": kind, "button": button, "offsetX": x, "offsetY": y }))
    };
    let middle = ((element.bounds.width / 2.0).max(1.0), (element.bounds.height / 2.0).max(1.0));
    let change = |value: String| on_target(json!({ "type": "change", "value": value }));
    vec![match &step.action {
        StepAction::Navigate { url } => json!({ "type": "navigate", "url": url }),
        StepAction::Click { button, double, modifiers, offset } => {
            let button = match button {
                Button::Left => "primary",
                Button::Middle => "auxiliary",
                Button::Right => "secondary",
            };
            let spot = offset.map_or(middle, |point| (point.x, point.y));
            let held: Vec<_> = modifiers.iter().map(|key| keys::spelled(key)).collect();
            return holding(&held, shortcut, Some(click(if *double { "doubleClick" } else { "click" }, button, spot)));
        }
        StepAction::Hover {} => on_target(json!({ "type": "hover" })),
        StepAction::Type { value } => change(value.as_ref().map(ToString::to_string).unwrap_or_default()),
        StepAction::Choose { options, .. } if options.len() == 1 && element.tag == "select" => {
            let label = options[0].to_string();
            change(element.state.options.iter().find(|it| it.label == label).map_or(label, |it| it.value.clone()))
        }
        StepAction::Choose { options, .. } if options.len() == 1 && options[0].to_string() == element.name => {
            click("click", "primary", middle)
        }
        StepAction::Check { .. } => click("click", "primary", middle),
        StepAction::Press { keys } => return holding(&keys::spelled_parts(keys), shortcut, None),
        StepAction::Scroll { x, y } => {
            let place = scrolled.entry(element.selector.concat()).or_default();
            *place = ((place.0 + x).max(0.0), (place.1 + y).max(0.0));
            on_target(json!({ "type": "scroll", "x": place.0, "y": place.1 }))
        }
        StepAction::Wait { gone } => {
            on_target(json!({ "type": "waitForElement", "operator": ">=", "count": 1, "visible": !gone }))
        }
        _ => json!({ "type": "customStep", "name": OWN_STEP, "parameters": step }),
    }]
}

/// Presses keys, does something, and lets them go.
fn holding(keys: &[String], shortcut: &str, meanwhile: Option<Value>) -> Vec<Value> {
    let event = |kind: &str, key: &str| json!({ "type": kind, "key": key.replace(keys::SHORTCUT, shortcut) });
    let downs = keys.iter().map(|key| event("keyDown", key));
    downs.chain(meanwhile).chain(keys.iter().rev().map(|key| event("keyUp", key))).collect()
}

/// Chrome takes whichever selector first finds anything, so each must name only this element.
fn selectors(target: &Description) -> Vec<Vec<String>> {
    let element = &target.element;
    let has_role = !matches!(element.role.as_str(), "" | "generic");
    let role = if has_role { format!("[role=\"{}\"]", element.role) } else { String::new() };
    let is_known_by_name = element.place.twins == 0 && (has_role || !target.was_seen()) && !element.name.is_empty();
    let by_name = is_known_by_name.then(|| vec![format!("aria/{}{role}", element.name)]);
    let own = by_name.into_iter().chain([element.selector.clone()]).filter(|chain| !chain.is_empty());
    let found: Vec<_> = if target.alternatives.is_empty() { own.collect() } else { target.alternatives.clone() };
    if found.is_empty() { vec![vec![format!("text/{}", target.title())]] } else { found }
}
