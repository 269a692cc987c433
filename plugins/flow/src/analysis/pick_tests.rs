use std::collections::BTreeMap;

use backlot_shapes::browser::{Container, Element};

use super::*;
use crate::fixtures::{button, changed, field, inside, link, rows, under, with};
use crate::matcher::{Match, find};

/// A flow that clicks the first of these.
fn clicking(page: &[Element]) -> Flow {
    Flow::from_steps("Task", vec![Step::new(StepAction::CLICK, Some(Description::recorded(&page[0], page)))])
}

fn defaults(flow: &Flow) -> Vec<String> {
    flow.parameters.iter().map(|it| format!("{}={}", it.name, it.default.as_ref().unwrap().as_str().unwrap())).collect()
}

/// Links that stand one under another.
fn links(names: &[&str]) -> Vec<Element> {
    let entry = |(index, name): (usize, &&str)| {
        let link = under("Open cases", link(name, &format!("/cases/{index}")));
        changed(link, |it| (it.bounds.y, it.bounds.height) = (index as f64 * 20.0, 18.0))
    };
    names.iter().enumerate().map(entry).collect()
}

fn going_to(addresses: &[&str]) -> Flow {
    let go = |path: &&str| Step::new(StepAction::Navigate { url: format!("https://shop.example{path}").into() }, None);
    Flow::from_steps("Task", addresses.iter().map(go).collect())
}

#[test]
fn an_entry_is_a_parameter_and_the_frame_of_a_site_or_a_form_is_not() {
    assert_eq!(defaults(&clicking(&links(&["Roof", "Fence"]))), ["open_case=Roof"]);
    let in_navigation = links(&["Orders", "Customers"]).into_iter().map(|it| inside("navigation", "", it));
    let in_a_line = links(&["Orders", "Customers"]).into_iter().map(|it| changed(it, |it| it.bounds.y = 0.0));
    let fixed = [
        in_navigation.collect(),
        in_a_line.collect(),
        links(&["Edit", "Delete", "History"]),
        links(&["Roof"]),
        links(&["Users", "Groups"]).into_iter().map(|it| with("href", "/admin/auth/user/", it)).collect(),
        ["Save", "Cancel", "Help"].map(button).into(),
    ];
    for page in fixed {
        assert_eq!(defaults(&clicking(&page)), [""; 0], "{}", page[0].name);
    }
}

#[test]
fn a_day_is_known_by_its_number_and_is_no_cell_of_a_record() {
    let days = ["12", "13", "14"].map(String::from).into();
    let week =
        Container { kind: "row".into(), texts: days, cell: Some(3), column: "Th".into(), ..Container::default() };
    let day =
        changed(button("15"), |it| (it.role, it.tag, it.containers) = ("gridcell".into(), "td".into(), vec![week]));
    assert_eq!(clicking(&[day]).steps[0].summary(), "Click gridcell \"15\" in \"12\"");
}

#[test]
fn the_default_heals_as_no_parameter_would_and_another_value_is_still_another() {
    let flow = clicking(&links(&["Roof", "Fence"]));
    let recorded = flow.steps[0].target.as_ref().unwrap();
    let value = |text: &str| BTreeMap::from([("open_case".to_owned(), text.to_owned())]);
    let page = links(&["Roof repair", "Fence", "Fence post"]);
    assert_eq!(find(recorded, &value("Roof"), &page).found, Match::Healed(0));

    let healed = Description::among(&page[0], &page).replacing(recorded, &value("Roof"));
    let found = |text| find(&healed, &value(text), &page).index();
    assert_eq!([found("Roof"), found("Fence"), found("post"), found("Gate")], [Some(0), Some(1), None, None]);
    assert_eq!(Description::among(&page[1], &page).replacing(&healed, &value("Fence")), healed);
}

#[test]
fn an_id_is_named_after_the_word_before_it() {
    let flow = going_to(&["/categories/4/items/INV-8?tab=2&user_id=4", "/#/categories/4"]);
    assert_eq!(defaults(&flow), ["category_id=4", "item_id=INV-8", "user_id=4"]);
    assert_eq!(flow.steps[1].summary(), "Go to https://shop.example/#/categories/{category_id}");
    assert_eq!(defaults(&going_to(&["/v2/list/page/3", "/api/1/step2.html?size=50"])), [""; 0]);
}

#[test]
fn a_field_keeps_its_name_beside_a_column_of_that_name() {
    let mut page = rows("Rename", &[vec!["Oak Ltd".into()], vec!["Elm Ltd".into()]]);
    for row in page.iter_mut().flat_map(|it| &mut it.containers) {
        (row.headers, row.cells, row.heading) = (vec!["Name".into()], vec![0], "Companies".into());
    }
    let typing = Step::new(StepAction::Type { value: Some("Ash SA".into()) }, Some((&field("Name")).into()));
    let flow =
        Flow::from_steps("Task", vec![Step::new(StepAction::CLICK, Some(Description::among(&page[0], &page))), typing]);
    assert_eq!(flow.parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["name", "company_name"]);
}

#[test]
fn a_field_is_typed_for_two_values_only_if_the_first_was_used() {
    let typing = |text: &str| Step::new(StepAction::Type { value: Some(text.into()) }, Some((&field("Note")).into()));
    let examples = |between: &str| {
        let click = Step::new(StepAction::CLICK, Some((&button(between)).into()));
        let flow = Flow::from_steps("Task", vec![typing("Milk"), click, typing("Eggs")]);
        flow.parameters.iter().flat_map(|it| it.example_text()).collect::<Vec<_>>()
    };
    assert_eq!((examples("Preview"), examples("Add")), (vec!["Eggs".into()], vec!["Milk".into(), "Eggs".into()]));
}

#[test]
fn a_description_that_does_not_lead_back_is_told_of() {
    let alike = |top: f64| changed(button("Send"), |it| (it.bounds.y, it.tag) = (top, format!("x-{top}")));
    let flow = clicking(&[alike(0.0), alike(40.0)]);
    assert!(doubts(&flow).is_some_and(|text| text.contains("step 1 (Click button \"Send\")")));
    assert_eq!(doubts(&clicking(&[alike(0.0)])), None);
}
