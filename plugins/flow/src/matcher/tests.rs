use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::*;
use crate::fixtures::{button, changed, field, link, rows, seeded, under, with};

const COMMANDS: [&str; 12] = [
    "Save",
    "Save draft",
    "Publish",
    "Delete",
    "Archive",
    "Send",
    "Send to all",
    "Print",
    "Lock",
    "Unlock",
    "Export CSV",
    "Export PDF",
];
const CUSTOMERS: [&str; 8] = ["Oak", "Oak Ltd", "Oakley", "Elm", "Elm & Sons", "Fir 1", "Fir 12", "Ünal"];

fn found(was: &Element, among: &[Element], now: &[Element]) -> Option<usize> {
    find(&Description::among(was, among), &BTreeMap::new(), now).index()
}

fn passes_for(was: Element, now: Element) -> bool {
    found(&was, &[], &[now]).is_some()
}

fn table(customers: &[&str], sum: u32) -> Vec<Element> {
    rows("Remind", &customers.iter().map(|name| vec![name.to_string(), format!("${sum}")]).collect::<Vec<_>>())
}

fn some_of(items: &[&'static str]) -> impl Strategy<Value = Vec<&'static str>> + use<> {
    subsequence(items.to_vec(), 1..=items.len()).prop_shuffle()
}

#[test]
fn a_button_is_known_in_other_words() {
    for (was, now) in [
        ("Log in", "Sign in"),
        ("Remove", "Delete"),
        ("Delete", "Delete record"),
        ("Save", "SAVE CHANGES…"),
        ("Save", "Speichern"),
    ] {
        assert!(passes_for(button(was), button(now)), "{was} and {now}");
    }
}

#[test]
fn a_button_that_promises_something_else_is_not() {
    let pairs = [
        ("Add user", "Add group"),
        ("Delete", "Delete forever"),
        ("Pay $5", "Pay $50"),
        ("Subscribe", "Unsubscribe"),
        ("Save", "Don't save"),
        ("Discard changes", "Delete record"),
        ("Änderungen verwerfen", "Löschen"),
        ("Remove file", "Delete record"),
        ("Update", "Create"),
        ("Aktualisieren", "Anlegen"),
    ];
    for (one, other) in pairs {
        // Not even at the end of one form, with one id.
        let button = |name| changed(with("id", "commit", button(name)), |it| it.submits = true);
        assert!(
            !passes_for(button(one), button(other)) && !passes_for(button(other), button(one)),
            "{one} and {other}"
        );
    }
}

#[test]
fn a_field_is_not_taken_for_its_neighbour() {
    let pairs = [
        ("First name", "Last name"),
        ("Email", "Confirm email"),
        ("Address 1", "Address 2"),
        ("Min price", "Max price"),
        ("Name", "Company name"),
        ("Street", "Street number"),
    ];
    for (one, other) in pairs {
        assert!(!passes_for(field(one), field(other)) && !passes_for(field(other), field(one)), "{one} and {other}");
    }
    assert!(!passes_for(field("Search"), button("Search")));
}

#[test]
fn a_bare_verb_belongs_to_its_heading() {
    let turn_off = |heading| under(heading, button("Turn off"));
    assert!(passes_for(turn_off("Newsletter"), turn_off("Our newsletter")));
    assert!(!passes_for(turn_off("Newsletter"), turn_off("Backups")));
}

#[test]
fn only_a_control_that_commits_and_that_nothing_identifies_needs_vouching() {
    let needs = |was: Element, now: Element| {
        let decision = find(&(&was).into(), &BTreeMap::new(), &[now]);
        assert_eq!(decision.index(), Some(0), "{}", was.name);
        decision.needs_vouching()
    };
    for (was, now) in [("Save", "Apply"), ("Remove", "Delete"), ("Save", "Speichern"), ("Delete", "Delete record")] {
        assert!(needs(button(was), button(now)), "{was} and {now}");
    }
    assert!(!needs(button("Save"), button("Save changes")) && !needs(button("Send bill"), button("Send the bill")));
    let menu = |name| changed(button(name), |it| it.state.expanded = Some(false));
    assert!(!needs(button("Save"), link("Save", "#")) && !needs(field("Email"), field("E-mail")));
    assert!(!needs(button("Export"), button("Download")) && !needs(menu("New"), menu("Add")));
    assert!(!needs(link("New user", "/new"), link("Add user", "/add")));
    assert!(!needs(with("id", "store", button("Save")), with("id", "store", button("Apply"))));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_command_is_found_wherever_it_stands_and_never_replaced(wanted in select(&COMMANDS[..]), now in some_of(&COMMANDS), id in "[a-z]{4}[0-9]") {
        // Every button now has the id and the selector that the recorded one had.
        let alike = |name: &str| Element { attributes: [("id".into(), id.clone())].into(), selector: vec!["button".into()], ..button(name) };
        let page: Vec<_> = now.iter().map(|name| alike(name)).collect();
        prop_assert_eq!(found(&alike(wanted), &[], &page), now.iter().position(|name| *name == wanted));
    }

    #[test]
    fn a_row_is_found_by_its_name_whatever_its_place_and_sum(then in some_of(&CUSTOMERS), now in some_of(&CUSTOMERS), which: Index, sum in 1..999u32) {
        let (before, wanted) = (table(&then, 10), which.index(then.len()));
        prop_assert_eq!(found(&before[wanted], &before, &table(&now, sum)), now.iter().position(|name| *name == then[wanted]));
    }

    #[test]
    fn a_row_follows_its_parameter_and_is_never_a_longer_name(now in some_of(&CUSTOMERS), value in select(&CUSTOMERS[..])) {
        let before = table(&["Yew"], 10);
        let description = Description { follows: [("name".into(), "Yew".into())].into(), ..Description::among(&before[0], &before) };
        let found = find(&description, &[("name".into(), value.into())].into(), &table(&now, 10));
        prop_assert_eq!(found.index(), now.iter().position(|name| *name == value));
    }

    #[test]
    fn twins_that_nothing_tells_apart_are_declined(name in select(&COMMANDS[..]), count in 2..6u32) {
        let twin = |index| {
            let mut twin = button(name);
            (twin.place.twins, twin.place.index) = (count - 1, index);
            twin
        };
        prop_assert_eq!(found(&button(name), &[], &(0..count).map(twin).collect::<Vec<_>>()), None);
    }

    #[test]
    fn an_unchanged_element_is_exact_whatever_it_says(name in "\\PC{1,30}", heading in "\\PC{0,30}") {
        for element in [under(&heading, button(&name)), under(&heading, field(&name))] {
            prop_assert_eq!(find(&(&element).into(), &BTreeMap::new(), std::slice::from_ref(&element)).found, Match::Exact(0));
        }
    }
}
