use backlot_sdk::browser::{Choice, Container};
use serde_json::json;

use super::*;

fn in_row(customer: &str, element: Element) -> Element {
    let row = Container { kind: "row".into(), texts: vec![customer.into()], ..Container::default() };
    Element { reference: format!("{} {customer}", element.name), containers: vec![row], ..element }
}

fn run_with(flow: Flow, value: &str, elements: Vec<Element>) -> Run {
    let given = [(flow.parameters[0].name.clone(), json!(value))].into_iter().collect();
    let values = Values::new(&flow, &given).unwrap();
    Run::with_values(flow, values, FakeHost::new(elements, |_, _| {}))
}

#[test]
fn related_words_alone_do_not_heal_a_control_that_commits() {
    let mut run = Run::new(flow([click("Save")]), [button("Apply")], |_, _| {});
    let obstacle = run.obstacle();
    assert!(obstacle.message.contains("nothing shows that it does the same"), "{}", obstacle.message);
    assert_eq!((obstacle.lacks_value(), obstacle.candidates, run.inputs()), (false, vec![button("Apply")], vec![]));
}

#[test]
fn a_value_with_no_row_is_told_from_a_row_that_has_lost_its_control() {
    let missing = |rows: &[(&str, &str)]| {
        let remind = Step::new(StepAction::CLICK, Some((&in_row("Oak Ltd", button("Remind"))).into()));
        let rows = rows.iter().map(|(customer, name)| in_row(customer, button(name)));
        let page = [field("Search")].into_iter().chain(rows).collect();
        run_with(flow([fill("Search", "Oak Ltd"), remind]), "Elm Ltd", page).obstacle().missing_value
    };
    assert_eq!(missing(&[]), Some("Elm Ltd".into()));
    assert_eq!(missing(&[("Oak Ltd", "Remind"), ("Elm Ltd Holdings", "Remind")]), Some("Elm Ltd".into()));
    assert_eq!(missing(&[("Oak Ltd", "Remind"), ("Elm Ltd", "Print")]), None);
    assert_eq!(missing(&[("Elm Ltd", "Remind"), ("Elm Ltd", "Remind")]), None);
}

#[test]
fn on_another_page_it_is_the_list_that_is_lost() {
    let remind = Step::new(StepAction::CLICK, Some((&in_row("Oak Ltd", button("Remind"))).into()));
    let steps = [fill("Search", "Oak Ltd"), Step { page: format!("{HOME}results"), ..remind }];
    assert!(!run_with(flow(steps), "Elm Ltd", vec![field("Search")]).obstacle().lacks_value());
}

#[test]
fn a_value_with_no_option_is_told_from_a_list_that_is_lost() {
    let list = |labels: &[&str]| {
        let mut list = Element { role: "combobox".into(), tag: "select".into(), ..button("Plan") };
        list.state.options = labels.iter().map(|&it| Choice { label: it.into(), ..Choice::default() }).collect();
        list
    };
    let lacks_value = |page| {
        let action = StepAction::choose(["Free"]);
        let choose = Step::new(action, Some((&list(&["Free", "Pro"])).into()));
        run_with(flow([choose]), "Pro", page).obstacle().lacks_value()
    };
    assert_eq!([vec![list(&["Free", "Team"])], vec![]].map(lacks_value), [true, false]);
}
