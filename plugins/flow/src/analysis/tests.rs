use backlot_shapes::browser::{Element, Event, Happening, Message};
use proptest::prelude::*;
use serde_json::{Map, json};

use super::*;
use crate::fixtures::{button, field, rows, secret, seeded, under};
use crate::{Criterion, ParameterType, Text, Values};

fn event(what: Happening, element: Option<Element>) -> Event {
    Event {
        what,
        around: element.iter().cloned().collect(),
        element,
        url: "https://shop.example/".into(),
        ..Event::default()
    }
}

fn clicked(element: Element) -> Event {
    event(serde_json::from_value(json!({ "type": "click", "count": 1 })).unwrap(), Some(element))
}

fn typed(field: Element, value: &str) -> Event {
    event(Happening::Type { value: field.state.secret.is_none().then(|| value.into()) }, Some(field))
}

fn pressed(element: Element, keys: &str) -> Event {
    event(Happening::Press { keys: keys.into() }, Some(element))
}

fn said(kind: &str, text: &str) -> Event {
    event(Happening::Message(Message { kind: kind.into(), text: text.into() }), None)
}

fn flow(events: impl IntoIterator<Item = Event>) -> Flow {
    Flow::from_steps("Task", steps(&events.into_iter().map(Observed::new).collect::<Vec<_>>(), None))
}

fn summaries(flow: &Flow) -> Vec<String> {
    flow.steps.iter().map(Step::summary).collect()
}

#[test]
fn keystrokes_merge_and_the_way_to_a_field_is_dropped() {
    let (name, city) = (|| field("Name"), || field("City"));
    let flow = flow([
        clicked(name()),
        typed(name(), "A"),
        typed(name(), "Al"),
        pressed(name(), "Tab"),
        typed(city(), "Rome"),
        typed(name(), "Ali"),
    ]);
    assert_eq!(summaries(&flow), ["Type {name} into textbox \"Name\"", "Type {city} into textbox \"City\""]);
    assert_eq!(flow.parameters[0].example, Some("Ali".into()));
}

#[test]
fn the_click_that_opens_a_chooser_is_part_of_the_upload() {
    let upload = event(Happening::Upload { files: vec!["a.pdf".into()] }, Some(button("Attach")));
    assert_eq!(summaries(&flow([clicked(button("Attach")), upload])), ["Upload {attach} through button \"Attach\""]);
}

#[test]
fn a_click_on_plain_text_is_a_step_only_if_the_page_reacted() {
    let plain = || Event {
        around: Vec::new(),
        ..clicked(Element { tag: "h2".into(), role: "heading".into(), ..button("Advanced") })
    };
    assert_eq!(flow([plain(), clicked(button("Save"))]).steps.len(), 1);
    assert_eq!(flow([plain(), event(Happening::Reacted, None), clicked(button("Save"))]).steps.len(), 2);
}

#[test]
fn signing_in_is_a_login_and_setting_a_password_is_a_parameter() {
    let login = [typed(field("Username"), "ada"), typed(secret("Password", "password"), ""), clicked(button("Log in"))];
    let fields = ["Password", "Password confirmation"].map(|label| typed(secret(label, "new-password"), ""));
    let task = fields
        .into_iter()
        .chain([clicked(button("Save"))])
        .map(|it| Event { url: "https://shop.example/add".into(), ..it });
    let flow = flow(login.into_iter().chain(task));
    assert_eq!(flow.login_points().iter().map(|point| point.steps.clone()).collect::<Vec<_>>(), [[1, 2, 3]]);
    assert_eq!(
        flow.parameters.iter().map(|it| (it.name.as_str(), it.kind)).collect::<Vec<_>>(),
        [("password", ParameterType::Secret)]
    );
}

#[test]
fn a_login_form_that_stays_to_the_end_is_the_task_itself() {
    let login = || {
        [typed(field("Username"), "ada"), typed(secret("Password", "password"), ""), clicked(button("Log in"))]
            .map(|it| Event { asks_for_login: true, ..it })
    };
    let task = flow(login().into_iter().chain([said("status", "Welcome")]));
    assert_eq!(task.parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["username", "password"]);
    assert!(task.steps.iter().all(|step| !step.login && step.target.as_ref().unwrap().beside_login));

    let moved = serde_json::from_value(json!({ "type": "navigate", "cause": "page" })).unwrap();
    for after in [Event { url: "https://shop.example/home".into(), ..event(moved, None) }, clicked(button("Save"))] {
        assert_eq!(flow(login().into_iter().chain([after])).login_points()[0].steps, [1, 2, 3]);
    }
}

#[test]
fn a_value_that_comes_back_in_a_row_or_a_report_follows_its_parameter() {
    let row = rows("Suspend", &[vec!["Fir Inc".into(), "Active".into()]]).remove(0);
    let flow = flow([typed(field("Search"), "Fir Inc"), clicked(row), said("status", "Fir Inc was updated")]);
    assert_eq!(flow.steps[1].target.as_ref().unwrap().follows, [("search".into(), "Fir Inc".into())].into());
    let text = Text::Joined(vec![Text::parameter("search"), " was updated".into()]);
    assert_eq!(flow.success_criteria, [Criterion::Message { text }]);
}

#[test]
fn a_line_that_has_only_grown_older_is_no_report() {
    let report = |before: &str, after: &str| report_in(before, after, &[]).map(|it| it.text);
    let line = |age: &str| format!("Ada added the due date August 3, 2027 {age}");
    let ages = ["now", "a few seconds ago", "40s ago", "1 minute ago", "5m ago", "about an hour ago", "2 months ago"];
    for (at, younger) in ages.map(line).iter().enumerate() {
        for older in &ages.map(line)[at + 1..] {
            assert_eq!(report(younger, older), None, "{younger}, and then {older}");
            assert_eq!(report(older, younger).as_ref(), Some(younger), "it was done again");
            assert!(report(younger, &format!("{older}\n{younger}")).is_some(), "there is one more");
        }
    }
    assert!(report("Ada added a label just now", "Bo added a label 2 seconds ago").is_some());
}

#[test]
fn a_line_that_only_repeats_a_value_which_sounds_good_is_no_report() {
    let flow = flow([typed(field("State"), "done"), clicked(button("Save")), said("text", "State: open -> done")]);
    assert_eq!(flow.success_criteria, [Criterion::Reaction {}]);
}

#[test]
fn a_complaint_is_no_criterion() {
    assert_eq!(
        flow([clicked(button("Save")), said("error", "That did not work")]).success_criteria,
        [Criterion::Reaction {}]
    );
}

#[test]
fn a_flow_is_named_after_its_last_action() {
    assert_eq!(name_for(&flow([clicked(under("New contact", button("Save")))])), "New contact: Save");
}

fn any_event() -> impl Strategy<Value = Event> {
    let label = || prop_oneof!["Name|Email|Confirm email|Save|Log in|OK", "\\PC{0,12}"];
    prop_oneof![
        label().prop_map(|name| clicked(button(&name))),
        (label(), "\\PC{0,12}").prop_map(|(label, value)| typed(field(&label), &value)),
        (label(), "password|new-password|card").prop_map(|(label, kind)| typed(secret(&label, &kind), "")),
        (label(), "Enter|Tab|Escape").prop_map(|(label, keys)| pressed(field(&label), &keys)),
        ("status|error|success", label()).prop_map(|(kind, text)| said(&kind, &text)),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn whatever_is_done_gives_a_valid_flow_that_survives_its_file(events in prop::collection::vec(any_event(), 0..14)) {
        let flow = flow(events.into_iter().chain([clicked(button("Finish"))]));
        prop_assert_eq!(Flow::parse(&flow.to_json()), Ok(flow));
    }

    #[test]
    fn each_field_gets_the_value_of_its_own_parameter(labels in prop::collection::btree_set("\\PC{1,12}", 1..6), value in "\\PC{0,20}") {
        let flow = flow(labels.iter().zip(0..).map(|(label, index)| typed(field(label), &format!("example {index}"))));
        let given: Map<_, _> = flow.parameters.iter().zip(0..).map(|(it, index)| (it.name.clone(), format!("{value}{index}").into())).collect();
        let values = Values::new(&flow, &given).unwrap();
        let entered = flow.steps.iter().filter_map(|step| if let StepAction::Type { value } = &step.action { value.as_ref() } else { None });
        let expected: Vec<_> = (0..labels.len()).map(|index| format!("{value}{index}")).collect();
        prop_assert_eq!(entered.map(|text| values.text(text)).collect::<Vec<_>>(), expected);
    }
}

fn at(began: u64, event: Event) -> Event {
    Event { began: Some(began), time: began, ..event }
}

fn picked(list: Element, options: &[&str], until: u64) -> Event {
    event(serde_json::from_value(json!({ "type": "picked", "options": options, "until": until })).unwrap(), Some(list))
}

#[test]
fn a_choice_stands_for_its_own_gestures_and_no_others() {
    let list = || Element { role: "combobox".into(), ..field("Owner") };
    let flow = flow([
        at(1, typed(field("Title"), "Roof")),
        at(2, typed(list(), "An")),
        at(3, pressed(list(), "Enter")),
        at(4, clicked(button("OK"))),
        at(2, picked(list(), &["Anna Lee"], 4)),
    ]);
    let expected =
        ["Type {title} into textbox \"Title\"", "Choose {owner} in combobox \"Owner\"", "Click button \"OK\""];
    assert_eq!(summaries(&flow), expected);
    assert_eq!(flow.parameters[1].example, Some("Anna Lee".into()));
}

#[test]
fn several_choices_are_one_list_and_two_days_are_a_range() {
    let kinds = |options: &[&str]| {
        let flow = flow([at(1, clicked(field("When"))), at(1, picked(field("When"), options, 2))]);
        flow.parameters.iter().map(|it| (it.name.clone(), it.kind)).collect::<Vec<_>>()
    };
    assert_eq!(kinds(&["noon", "night"]), [("when".into(), ParameterType::List)]);
    let range = [("when_from".into(), ParameterType::Date), ("when_to".into(), ParameterType::Date)];
    assert_eq!(kinds(&["2031-01-30", "2031-02-02"]), range);
}

#[test]
fn a_list_is_taken_as_an_array_as_json_or_as_lines() {
    let flow = flow([at(1, clicked(field("Tags"))), at(1, picked(field("Tags"), &["a", "b"], 2))]);
    let read = |tags| Values::new(&flow, &Map::from_iter([("tags".into(), tags)])).map(|it| it.open()["tags"].clone());
    for tags in [json!(["x, y", "z"]), json!("[\"x, y\", \"z\"]"), json!("x, y\r\n\r\n z \r\nz")] {
        assert_eq!(read(tags).unwrap(), "x, y\nz");
    }
    assert!(read(json!([["x"]])).is_err());
}

#[test]
fn tab_is_a_step_only_where_it_mattered() {
    let steps = |effect: Happening| {
        let events =
            [typed(field("Code"), "A1"), pressed(field("Code"), "Tab"), event(effect, None), clicked(button("Go"))];
        flow(events).steps.len()
    };
    assert_eq!([steps(Happening::Unknown), steps(Happening::Mattered)], [2, 3]);
}
