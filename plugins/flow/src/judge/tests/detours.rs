use std::collections::BTreeMap;

use super::*;
use crate::Description;
use crate::fixtures::{button, changed, inside, link, rows};
use crate::judge::detours::{closer, is_opener, last_in_list, opener};

fn closed(element: Element) -> Element {
    changed(element, |it| it.state.expanded = Some(false))
}

fn hidden(element: Element) -> Element {
    changed(element, |it| it.state.hidden = true)
}

fn invoices(name: &str, numbers: &[&str]) -> Vec<Element> {
    rows(name, &numbers.iter().map(|number| vec![number.to_string()]).collect::<Vec<_>>())
}

fn opened(was: &Element, page: &[Element]) -> Option<Element> {
    opener(&Description::among(was, &[]), &BTreeMap::new(), page, |_| true).cloned()
}

#[test]
fn only_what_merely_opens_is_an_opener() {
    assert!(is_opener(&closed(button("Advanced"))) && is_opener(&button("More actions")));
    let submits = changed(closed(button("Advanced")), |it| it.submits = true);
    for element in [button("Advanced"), closed(button("Delete")), link("More", "/more"), submits] {
        assert!(!is_opener(&element), "{element:?}");
    }
}

#[test]
fn a_hidden_target_is_reached_through_what_stands_before_it_or_through_its_tab() {
    let (export, menu) = (button("Export"), closed(button("Tools")));
    assert_eq!(opened(&export, &[closed(button("Help")), menu.clone(), hidden(export.clone())]), Some(menu));
    let [data, profile] = ["Data", "Profile"].map(|name| changed(button(name), |it| it.role = "tab".into()));
    assert_eq!(
        opened(&export, &[data.clone(), profile, hidden(inside("section", "Data", export.clone()))]),
        Some(data)
    );
}

#[test]
fn a_menu_that_is_drawn_on_demand_is_opened_only_in_the_targets_row() {
    let (remind, menus) = (invoices("Remind", &["INV-7", "INV-8"]), invoices("Actions", &["INV-7", "INV-8", "INV-9"]));
    assert_eq!(opened(&remind[1], &menus).as_ref(), menus.get(1));
    assert_eq!(opened(&remind[1], &menus[..1]), None);
    assert_eq!(opened(&button("Export"), &menus), None);
}

#[test]
fn with_no_sign_of_the_target_only_what_is_plainly_a_menu_is_opened() {
    let is_opened = |control: Element| opened(&button("Export"), &[control]).is_some();
    for name in ["More", "More options", "Open menu", "Load more", "Más opciones", "⋯"] {
        assert!(is_opened(button(name)), "{name}");
    }
    for name in ["plus", "Más", "Mais", "Get Plus", "Order more", "Execute action", "Quick actions"] {
        assert!(!is_opened(button(name)), "{name}");
    }
    assert!(is_opened(closed(button("Quick actions"))) && is_opened(closed(button("Plus d'actions"))));
    let named = invoices("Actions for INV-8", &["INV-8"]);
    assert_eq!(opened(&invoices("Remind", &["INV-8"])[0], &named).as_ref(), named.first());
    let cells = [vec!["Order 12".into(), "Order more".into()]];
    assert!(!is_opened(rows("Order more", &cells).remove(0)));
}

#[test]
fn a_list_is_scrolled_at_its_last_row_once_it_has_three() {
    let shown = invoices("Remind", &["INV-7", "INV-8", "INV-9"]);
    let was = Description::from(&shown[0]);
    assert_eq!((last_in_list(&was, &shown), last_in_list(&was, &shown[..2])), (shown.last(), None));
}

#[test]
fn a_cover_is_closed_or_refused_and_never_agreed_to() {
    let closing = |text: &str, names: &[&str]| {
        let buttons: Vec<_> = names.iter().map(|name| inside("dialog", "", button(name))).collect();
        closer(&button(text), &buttons, |_| true).map(|it| it.name.clone())
    };
    assert_eq!(closing("We use cookies.", &["Reject all", "Accept all"]), Some("Reject all".into()));
    assert_eq!(closing("Take the tour.", &["No thanks", "Start"]), Some("No thanks".into()));
    assert_eq!(closing("New terms.", &["Reject", "I agree", "Close account"]), None);
}
