use std::time::Duration;

use backlot_flow::Description;
use backlot_sdk::browser::{Container, MASK};
use serde_json::json;

use super::*;
use crate::ObstacleKind;

fn heal(step: usize, was: &str, now: &str, by: &str) -> Heal {
    Heal { step, was: was.into(), now: now.into(), by: by.into() }
}

fn rules(run: &Run) -> Vec<&str> {
    run.replay.rules().iter().map(|fired| fired.rule.as_str()).collect()
}

#[test]
fn a_heal_is_reported_and_learned_and_the_old_page_still_matches() {
    let mut run = Run::new(flow([click("Export")]), [button("Download")], |_, _| {});
    run.finish();
    assert_eq!(run.heals, [heal(2, "button \"Export\"", "button \"Download\"", "matcher")]);
    assert!(run.replay.has_learned());
    for name in ["Download", "Export"] {
        let mut next = Run::new(run.replay.learned().clone(), [button(name)], |_, _| {});
        next.finish();
        assert_eq!((next.heals, next.replay.has_learned()), (vec![], false), "{name}");
    }
}

#[test]
fn a_heal_waits_for_the_true_target() {
    let mut run = Run::new(flow([click("Export")]), [button("Download")], |_, _| {});
    run.host.site().late = Some((Duration::from_millis(200), button("Export")));
    run.finish();
    assert_eq!((run.inputs(), run.heals), (vec!["click Export".into()], vec![]));
}

#[test]
fn a_drag_heals_the_end_that_changed() {
    let action = StepAction::Drag { to: Box::new((&button("Preview")).into()), from_offset: None, offset: None };
    let mut run = Run::new(flow([Step { action, ..click("Card") }]), [button("Card"), button("Vorschau")], |_, _| {});
    run.finish();
    assert_eq!(run.heals, [heal(2, "button \"Preview\"", "button \"Vorschau\"", "matcher")]);
    assert_eq!(run.summaries(), ["Drag button \"Card\" to button \"Vorschau\""]);
}

#[test]
fn a_written_step_learns_its_element_without_a_heal() {
    let written: Description = serde_json::from_value(json!({ "role": "button", "name": "Save" })).unwrap();
    let mut run = Run::new(flow([Step::new(StepAction::CLICK, Some(written))]), [button("Save")], |_, _| {});
    run.finish();
    assert_eq!((&run.heals, &run.replay.learned().steps[1].target), (&vec![], &click("Save").target));
}

#[test]
fn a_lost_step_takes_a_helpers_element_or_is_skipped() {
    let lost = || {
        let mut run = Run::new(flow([click("Save"), click("Print")]), [button("Publish"), button("Print")], |_, _| {});
        let obstacle = run.obstacle();
        assert_eq!((obstacle.step.number, obstacle.kind, obstacle.candidates.len()), (2, ObstacleKind::Lost, 2));
        assert_eq!((rules(&run), run.host.site().clock >= Options::default().patience), (vec!["other_wording"], true));
        run
    };
    let (mut helped, mut skipped) = (lost(), lost());
    helped.replay.choose(button("Publish"));
    helped.finish();
    assert_eq!(helped.heals, [heal(2, "button \"Save\"", "button \"Publish\"", "helper")]);
    skipped.replay.skip();
    skipped.finish();
    assert_eq!((skipped.inputs(), skipped.replay.has_learned()), (vec!["click Print".into()], false));
}

#[test]
fn two_fields_are_never_healed_to_one() {
    let mut run = Run::new(flow([fill("Email", "a@b.test"), fill("E-mail", "c@d.test")]), [field("Email")], |_, _| {});
    assert!(run.obstacle().message.contains("filled by an earlier step"));
    assert_eq!((run.inputs(), rules(&run)), (vec!["type Email: a@b.test".into()], vec!["already_filled"]));
}

#[test]
fn a_menu_is_opened_and_a_cover_closed_and_both_are_reported() {
    let mut export = button("Export");
    export.state.hidden = true;
    let close =
        Element { containers: vec![Container { kind: "dialog".into(), ..Container::default() }], ..button("Close") };
    let mut run = Run::new(flow([click("Export")]), [button("More"), export, close], |site, input| match input {
        "click More" => (site.element("Export").state.hidden, site.cover) = (false, Some(button("Tour"))),
        _ => site.cover = None,
    });
    run.finish();
    assert_eq!(run.inputs(), ["click More", "click Close", "click Export"]);
    let now = "button \"Export\", after opening button \"More\" and closing what covered it with button \"Close\"";
    assert_eq!(run.heals, [heal(2, "button \"Export\"", now, "matcher")]);
}

#[test]
fn a_step_that_fails_keeps_its_heal_and_its_rules() {
    let mut run = Run::new(flow([click("Export")]), [button("Download")], |site, _| site.say("That failed."));
    assert!(run.go_on().is_err());
    assert_eq!(run.replay.failed_heal(), Some(&heal(2, "button \"Export\"", "button \"Download\"", "matcher")));
    assert_eq!(rules(&run).first(), Some(&"reworded_name"));
}

#[test]
fn rules_do_not_repeat_a_secret_that_the_page_shows() {
    let flow = flow([Step { action: StepAction::Type { value: None }, ..fill("Token", "") }, click("Save")]);
    let values = Values::new(&flow, json!({ "token": "lantern" }).as_object().unwrap()).unwrap();
    let mut run =
        Run::with_values(flow, values, FakeHost::new(vec![field("Token"), button("Copy lantern")], |_, _| {}));
    run.obstacle();
    assert_eq!(run.replay.rules()[1].element, Some(format!("button \"Copy {MASK}\"")));
}
