use std::collections::BTreeMap;

use backlot_shapes::browser::Elements;

use super::*;
use crate::fixtures::{button, field, inside, link, secret, under};
use crate::judge::wall::is_wall;
use crate::{Rebase, matcher};

/// The step was recorded at `/items/7`. The page has a login form, and these elements.
fn meets_wall(step: &Step, path: &str, others: &[Element]) -> bool {
    let login =
        [field("Email"), secret("Password", "password")].map(|it| under("Sign in", inside("form", "Sign in", it)));
    let (elements, url) = ([&login, others].concat(), format!("https://shop.example{path}"));
    let page = Elements { elements, url, asks_for_login: true, ..Elements::default() };
    let found = matcher::find(step.target.as_ref().unwrap(), &BTreeMap::new(), &page.elements).found;
    let step = Step { page: "https://shop.example/items/7".into(), ..step.clone() };
    is_wall(&step, &page, &found, &Rebase::default())
}

#[test]
fn a_target_beside_the_form_is_taken_though_it_has_changed() {
    assert!(!meets_wall(&fill(field("Quantity")), "/items/9", &[field("Qty")]));
    assert!(!meets_wall(&click(button("Export")), "/items/7", &[button("Download")]));
    assert!(!meets_wall(&click(link("Jobs", "/work")), "/", &[link("Careers", "/work")]));
}

#[test]
fn the_forms_own_field_and_a_missing_target_mean_a_wall() {
    assert!(meets_wall(&fill(under("Invite", field("Email"))), "/items/7", &[]));
    assert!(meets_wall(&fill(field("Quantity")), "/login", &[field("Qty")]));
    assert!(meets_wall(&click(button("Export")), "/items/7", &[]));
}

#[test]
fn a_form_that_the_recording_had_too_is_no_wall_on_that_page() {
    let mut step = click(button("Export"));
    step.target.as_mut().unwrap().beside_login = true;
    assert_eq!(["/items/7", "/login"].map(|path| meets_wall(&step, path, &[])), [false, true]);
}
