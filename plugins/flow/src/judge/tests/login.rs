use backlot_shapes::browser::{Elements, Outcome};

use super::*;
use crate::fixtures::{field, link};
use crate::judge::login::*;
use crate::{Rebase, Text};

fn page(url: &str, asks_for_login: bool) -> Elements {
    Elements { url: url.into(), asks_for_login, ..Elements::default() }
}

#[test]
fn a_form_is_typed_into_with_credentials_and_is_a_wall_without() {
    let form = AtLogin { is_in_sight: true, is_field: true, asks_for_login: true, has_credentials: true };
    assert_eq!(form.approach(), Approach::Type);
    assert_eq!(AtLogin { has_credentials: false, ..form }.approach(), Approach::Wall);
    assert_eq!(AtLogin { is_in_sight: false, is_field: false, ..form }.approach(), Approach::SkipAndType);
    assert_eq!(AtLogin { is_field: false, asks_for_login: false, ..form }.approach(), Approach::Perform);
    assert_eq!(AtLogin::default().approach(), Approach::LookForTask);
}

#[test]
fn with_no_form_the_task_is_waited_for() {
    let arrival = |task, busy, waited| AtLogin::default().arrival(task, busy, ms(waited), PATIENCE);
    assert_eq!(arrival(Some(true), true, 0), Arrival::SignedIn);
    assert_eq!([arrival(Some(false), false, 500), arrival(Some(false), true, 5000)], [Arrival::Wait; 2]);
    assert_eq!(arrival(Some(false), false, 5000), Arrival::Elsewhere);
    assert_eq!([arrival(None, false, 0), arrival(None, false, 500)], [Arrival::Wait, Arrival::SignedIn]);
    let user_name_first = AtLogin { is_in_sight: true, has_credentials: true, ..AtLogin::default() };
    assert_eq!(user_name_first.arrival(Some(false), false, ms(0), PATIENCE), Arrival::Type);
}

#[test]
fn credentials_are_every_value_and_a_secret() {
    let typing = |name| Step { action: StepAction::Type { value: Some(Text::parameter(name)) }, ..fill(field(name)) };
    let (steps, both) = (["user", "password"].map(typing), values(&[("user", "ada"), ("password", "lantern")]));
    assert!(has_credentials(&steps, &both));
    assert!(!has_credentials(&steps, &values(&[("password", "lantern")])) && !has_credentials(&steps[..1], &both));
}

#[test]
fn only_a_general_page_is_probed_and_only_from_a_form_that_was_asked_for() {
    let (login, home) = ("https://shop.example/login", "https://shop.example/home");
    assert!(is_worth_probing(home, login, &page(login, true)));
    assert!(!is_worth_probing(home, home, &page(login, true)));
    assert!(!is_worth_probing("https://shop.example/orders/7", login, &page(login, true)));
    assert!(is_open(home, &Outcome::default(), &page(home, false)));
    assert!(!is_open(home, &Outcome::default(), &page(login, false)));
    assert!(!is_open(home, &read(json!({ "effects": { "status": 403 } })), &page(home, false)));
}

#[test]
fn the_way_back_is_a_link_that_was_followed_and_never_a_button() {
    let back = |element: Element, navigated: bool| {
        let step = Step { page: "https://shop.example/admin/".into(), ..click(element.clone()) };
        let outcome = Outcome { element: Some(element), ..read(json!({ "effects": { "navigated": navigated } })) };
        way_back(&step, &outcome, &values(&[]), &Rebase::default())
    };
    assert_eq!(back(link("Notes", "notes"), true), Some("https://shop.example/admin/notes".into()));
    assert_eq!([back(link("Notes", "notes"), false), back(link("Notes", "javascript:go()"), true)], [None, None]);
    assert_eq!(back(crate::fixtures::button("Save"), true), None);
}

#[test]
fn a_person_is_not_interrupted_and_is_done_only_when_back_on_the_site() {
    let (login, homes) = ("https://shop.example/login", ["https://shop.example/home".into()]);
    let typed = |value| Elements { elements: vec![read(json!({ "state": { "value": value } }))], ..page(login, true) };
    assert!(is_untouched_wall(&typed(""), login) && !is_untouched_wall(&typed("ad"), login));
    assert!(is_signed_in(&page("https://shop.example/", false), &homes));
    assert!(
        !is_signed_in(&page("https://id.example/consent", false), &homes) && !is_signed_in(&page(login, true), &homes)
    );
}
