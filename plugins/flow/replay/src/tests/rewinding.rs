use std::time::Duration;

use serde_json::json;

use super::*;
use crate::ObstacleKind;

fn form() -> Vec<Element> {
    vec![field("Name"), field("City"), field("Zip"), button("Save")]
}

fn task() -> [Step; 4] {
    [fill("Name", "Ada"), fill("City", "Rome"), fill("Zip", "00100"), click("Save")]
}

fn wipe(site: &mut Site, name: &str) {
    site.element(name).state.value = Some(String::new());
}

fn login_form() -> Vec<Element> {
    let mut password = field("Password");
    password.state.secret = Some("password".into());
    vec![password, button("Sign in")]
}

fn with_login() -> Flow {
    let password = Step::new(StepAction::Type { value: None }, Some((&login_form()[0]).into()));
    flow([password, click("Sign in")].into_iter().chain(task()))
}

fn show_login(site: &mut Site) {
    (site.url, site.asks_for_login, site.elements) = (format!("{HOME}login"), true, login_form());
}

fn show_form(site: &mut Site) {
    (site.url, site.asks_for_login, site.elements) = (HOME.into(), false, form());
}

/// Meets a wall at the step of this number, waits in vain, and then has the person sign in.
#[track_caller]
fn sign_in_at(run: &mut Run, number: usize) {
    let Obstacle { step, kind, .. } = run.obstacle();
    assert_eq!((step.number, kind), (number, ObstacleKind::Login));
    assert_eq!(run.replay.wait_for_login(Duration::ZERO, false), Ok(false));
    show_form(&mut run.host.site());
    assert_eq!(run.replay.wait_for_login(Duration::ZERO, false), Ok(true));
}

#[test]
fn a_wiped_field_alone_is_filled_again_before_the_form_is_sent() {
    let mut run = Run::new(flow(task()), form(), |site, input| {
        if input.starts_with("type Zip") {
            wipe(site, "Name");
        }
    });
    run.finish();
    assert_eq!(run.numbers, [1, 2, 3, 4, 2, 5]);
    assert_eq!(run.inputs()[3..], ["type Name: Ada", "click Save"]);
}

#[test]
fn a_form_that_keeps_wiping_a_field_is_not_sent() {
    let mut run = Run::new(flow(task()), form(), |site, input| match input {
        "type Zip: 00100" => wipe(site, "Name"),
        "type Name: Ada" => wipe(site, "Zip"),
        _ => {}
    });
    let error = run.go_on().unwrap_err();
    assert!(error.starts_with("The page keeps undoing step 2 (Type {name} into"), "{error}");
    assert_eq!(run.numbers, [1, 2, 3, 4, 2, 4]);
}

#[test]
fn login_steps_are_left_out_for_a_user_who_is_signed_in() {
    let mut run = Run::new(with_login(), form(), |_, _| {});
    run.finish();
    assert_eq!(run.numbers, [1, -2, -3, 4, 5, 6, 7]);
}

#[test]
fn login_steps_are_typed_when_the_run_has_the_password() {
    let values = Values::with_examples(&with_login(), json!({ "login_password": "lantern" }).as_object().unwrap());
    let host = FakeHost::new(Vec::new(), |site, input| match input {
        "click Sign in" => show_form(site),
        _ if input.starts_with("go ") => show_login(site),
        _ => {}
    });
    let mut run = Run::with_values(with_login(), values.unwrap(), host);
    run.finish();
    assert_eq!(run.inputs()[..3], ["secret Password: lantern", "click Sign in", "type Name: Ada"]);
}

#[test]
fn without_the_password_a_person_signs_in_in_their_place() {
    let mut run = Run::new(with_login(), [], |site, input| {
        if input.starts_with("go ") {
            show_login(site);
        }
    });
    sign_in_at(&mut run, 2);
    run.finish();
    assert_eq!(run.numbers, [1, -2, -3, 4, 5, 6, 7]);
}

#[test]
fn a_wall_within_a_form_rewinds_to_its_address_but_never_past_a_click() {
    let mut run = Run::new(with_login(), form(), |site, input| {
        if input == "type City: Rome" && site.log.len() < 3 {
            show_login(site);
        }
    });
    sign_in_at(&mut run, 6);
    run.finish();
    assert_eq!(run.numbers, [1, -2, -3, 4, 5, -2, -3, 4, 5, 6, 7]);

    let mut run = Run::new(flow([click("Save")].into_iter().chain(task())), form(), |site, input| {
        if input == "type Name: Ada" && site.log.len() < 3 {
            show_login(site);
        }
    });
    sign_in_at(&mut run, 4);
    run.finish();
    assert_eq!(run.numbers, [1, 2, 3, 4, 5, 3, 6], "the emptied field is filled again as a wiped one is");
}

#[test]
fn a_wall_in_answer_to_a_form_ends_the_run() {
    let send = Step::new(StepAction::CLICK, Some((&Element { submits: true, ..button("Save") }).into()));
    let mut run = Run::new(flow([send, click("Print")]), form(), |site, input| {
        if input == "click Save" {
            show_login(site);
        }
    });
    assert!(run.go_on().unwrap_err().contains("may not have counted"));
}
