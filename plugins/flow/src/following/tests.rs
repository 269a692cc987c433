use backlot_shapes::browser::{Element, Message};
use serde_json::json;

use super::*;
use crate::fixtures::{button, changed, field, link, rows};
use crate::matcher::find;
use crate::{Criterion, Spot, Values};

fn customers(name: &str) -> Vec<Element> {
    let texts = [["Due", "Birch & Co · Oslo", "b@birch.example"], ["Due", "Maple · Rome", "m@maple.example"]];
    rows(name, &texts.map(|row| row.map(String::from).to_vec()))
}

fn click(element: &Element, page: &[Element]) -> Step {
    Step::new(StepAction::CLICK, Some(Description::among(element, page)))
}

/// A flow of these steps with no parameters, whatever the analysis would make of them.
fn fixed(steps: Vec<Step>) -> Flow {
    Flow { steps, success_criteria: Vec::new(), ..Flow::from_steps("Task", Vec::new()) }
}

fn found(flow: &Flow, given: Value, page: &[Element]) -> Option<usize> {
    let values = Values::new(flow, given.as_object().unwrap()).unwrap();
    find(flow.steps[0].target.as_ref().unwrap(), values.open(), page).index()
}

#[test]
fn a_rows_button_follows_the_text_that_tells_its_row_and_is_fixed_again() {
    let page = customers("Remind");
    let mut flow = fixed(vec![click(&page[0], &page)]);
    flow.steps[0].caused.messages.push(Message { kind: "status".into(), text: "Reminded Birch & Co.".into() });
    flow.success_criteria.push(Criterion::Message { text: "Reminded Birch & Co.".into() });
    let before = flow.clone();
    flow.follow(0, "customer").unwrap();
    assert_eq!([&flow.parameters[0].default, &flow.parameters[0].example], [&Some(json!("Birch & Co")); 2]);
    assert_eq!(flow.success_criteria[0].summary(), "the page reports \"Reminded {customer}.\"");
    let runs = [json!({}), json!({ "customer": "Maple" }), json!({ "customer": "Oak" })];
    assert_eq!(runs.map(|given| found(&flow, given, &page)), [Some(0), Some(1), None]);
    flow.fix(0).unwrap();
    assert_eq!((flow.steps, flow.success_criteria), (before.steps, before.success_criteria));
}

#[test]
fn an_existing_parameters_example_says_which_column_it_is_in() {
    let page = customers("Remind");
    let mut flow = fixed(vec![click(&page[0], &page)]);
    let example = Some(json!("b@birch.example"));
    flow.parameters.push(Parameter { name: "email".into(), example, ..Parameter::default() });
    flow.follow(0, "email").unwrap();
    assert_eq!(found(&flow, json!({ "email": "m@maple.example" }), &page), Some(1));
    assert_eq!(flow.parameters[0].default, None);
}

#[test]
fn a_description_from_before_a_heal_does_not_lead_back_to_the_recorded_row() {
    let (old, new) = (customers("Remind"), customers("Nudge"));
    let mut flow = fixed(vec![click(&new[0], &new)]);
    flow.steps[0].target.as_mut().unwrap().formerly.push(Description::among(&old[0], &old));
    flow.follow(0, "customer").unwrap();
    assert_eq!(found(&flow, json!({ "customer": "Maple" }), &old), Some(1));
}

#[test]
fn a_step_on_the_picked_things_page_is_fixed_with_the_pick() {
    let page = customers("Open");
    let mut flow = fixed(vec![click(&page[0], &page), click(&button("Archive"), &[])]);
    flow.follow(0, "customer").unwrap();
    let trailing = flow.steps[1].target.as_mut().unwrap();
    trailing.follows.insert("customer".into(), "Birch & Co".into());
    trailing.picks.insert("Birch & Co".into(), Spot::Page);
    flow.parameters.push(Parameter { name: "other".into(), ..Parameter::default() });
    flow.follow(0, "other").unwrap();
    assert_eq!(flow.steps[1].parameters(), ["other".into()].into());
    flow.fix(0).unwrap();
    assert_eq!(flow.unused_parameters().len(), 2);
}

#[test]
fn what_has_a_name_of_its_own_follows_that() {
    let text = |element: &Element| match click(element, &[]).subject() {
        Some(Subject::Target { text, .. }) => text,
        _ => String::new(),
    };
    let in_row = |element| changed(element, |it| it.containers = customers("")[0].containers[..].into());
    assert_eq!(text(&link("Billing", "/billing")), "Billing");
    assert_eq!(text(&in_row(link("Invoice 7", "/7"))), "Invoice 7");
    assert_eq!(text(&changed(in_row(link("Edit", "/7")), |it| it.containers[0].texts = vec!["Oak".into()])), "Oak");
    assert_eq!(text(&button("")), "");
}

#[test]
fn a_fields_value_follows_and_what_cannot_is_refused() {
    let typing = Step::new(StepAction::Type { value: Some("Ada".into()) }, Some((&field("Name")).into()));
    let mut flow = fixed(vec![typing.clone(), Step::new(StepAction::Back {}, None), click(&button("Go"), &[])]);
    flow.follow(0, "who").unwrap();
    assert_eq!(flow.steps[0].summary(), "Type {who} into textbox \"Name\"");
    flow.fix(0).unwrap();
    assert_eq!(flow.steps[0], typing);
    assert!(flow.follow(1, "who").is_err());
    flow.parameters[0].kind = ParameterType::Secret;
    assert!(flow.follow(2, "who").unwrap_err().message.contains("cannot name an element"));
}

#[test]
fn a_second_step_in_the_same_row_and_an_unused_parameter_are_warned_of() {
    let page = customers("Remind");
    let mut flow = fixed(vec![click(&page[0], &page), click(&page[0], &page)]);
    flow.follow(0, "customer").unwrap();
    flow.parameters.push(Parameter { name: "idle".into(), ..Parameter::default() });
    let warnings = flow.warnings();
    assert!(warnings[0].contains("\"idle\"") && warnings[1].starts_with("Step 2 is fixed to \"Birch & Co\""));
    flow.follow(1, "customer").unwrap();
    flow.follow(0, "client").unwrap();
    assert_eq!(flow.steps[1].parameters(), ["client".into()].into(), "a new name for one is a new name for both");
}

#[test]
fn a_written_name_may_hold_parameters() {
    let parse = |name: Value| {
        let step = json!({ "action": "click", "target": { "role": "button", "name": name } });
        let flow =
            json!({ "format": "backlot-flow", "version": 1, "parameters": [{ "name": "who" }], "steps": [step] });
        Flow::parse(&flow.to_string())
    };
    let page = ["Open Ann Lee", "Open Ann", "Close Ann", "Ann"].map(button);
    let whole = parse(json!({ "parameter": "who" })).unwrap();
    let joined = parse(json!(["Open ", { "parameter": "who" }])).unwrap();
    assert_eq!([&whole, &joined].map(|flow| found(flow, json!({ "who": "Ann" }), &page)), [Some(3), Some(1)]);
    assert_eq!([&whole, &joined].map(|flow| found(flow, json!({ "who": "Bo" }), &page)), [None, None]);
    let refusal = parse(json!({ "parameter": "whom" })).unwrap_err().message;
    assert!(refusal.contains("steps[0]") && refusal.contains("no parameter \"whom\""), "{refusal}");
}
