use backlot_sdk::browser::{Dialog, Effects, Message};

use super::*;
use crate::ObstacleKind;

/// A click that made the page report success when it was recorded.
fn saving(name: &str) -> Step {
    let mut step = click(name);
    step.caused.messages.push(Message { kind: "status".into(), text: "Saved.".into() });
    step
}

#[test]
fn an_unchanged_page_gets_each_step_once_with_no_wait() {
    let mut known = flow([fill("Name", "Ada"), saving("Save")]);
    known.steps.iter_mut().for_each(|step| step.writes = Some(Vec::new()));
    let mut run = Run::new(known, [field("Name"), button("Save")], |site, input| {
        if input == "click Save" {
            site.say("Saved.");
        }
    });
    run.finish();
    assert_eq!(run.inputs(), ["type Name: Ada", "click Save"]);
    assert_eq!((run.numbers, run.replay.has_learned(), run.host.site().clock.is_zero()), (vec![1, 2, 3], false, true));
}

#[test]
fn an_earlier_steps_report_does_not_prove_the_last() {
    let mut run =
        Run::new(flow([click("Attach"), saving("Save")]), [button("Attach"), button("Save")], |site, input| {
            if input == "click Attach" {
                site.say("Saved.");
            }
        });
    assert!(run.go_on().unwrap_err().contains("no sign that the task was"));
}

#[test]
fn nothing_is_built_on_a_step_that_fell_flat_or_was_refused() {
    let failure = |react: fn(&mut Site, &str)| {
        let mut run = Run::new(flow([saving("Attach"), saving("Send")]), [button("Attach"), button("Send")], react);
        let error = run.go_on().unwrap_err();
        assert_eq!(run.inputs(), ["click Attach"]);
        error
    };
    let flat = failure(|site, _| site.effects = Effects::default());
    assert!(flat.starts_with("Step 2 (Click button \"Attach\"): The page did not react"), "{flat}");
    let refused = failure(|site, _| site.say("The file is too large."));
    assert!(refused.starts_with("Step 2 (Click button \"Attach\"): The page refused it."), "{refused}");
}

#[test]
fn a_missing_optional_step_is_left_out() {
    let mut run =
        Run::new(flow([Step { optional: true, ..click("Accept") }, click("Renew")]), [button("Renew")], |_, _| {});
    run.finish();
    assert_eq!((run.inputs(), run.numbers), (vec!["click Renew".into()], vec![1, -2, 3]));
}

#[test]
fn a_confirmation_is_for_one_step() {
    let destructive = Element { destructive: true, ..button("Delete") };
    let mut run = Run::new(flow([click("Delete"), click("Delete")]), [destructive], |_, _| {});
    for number in [2, 3] {
        let Obstacle { step, kind, .. } = run.obstacle();
        assert_eq!((step.number, kind, run.inputs().len()), (number, ObstacleKind::Confirmation, number - 2));
        run.replay.confirm();
    }
    run.finish();
}

#[test]
fn a_new_question_waits_for_its_own_yes_and_the_step_is_not_done_twice() {
    let mut run = Run::new(flow([click("Send")]), [button("Send")], |site, input| {
        let question = Dialog { kind: "confirm".into(), message: "Send it to all?".into(), ..Dialog::default() };
        site.effects.dialogs.extend((input == "click Send").then_some(question));
    });
    run.replay.advance().unwrap();
    run.replay.confirm();
    assert!(run.obstacle().message.contains("the recording did not have that question"));
    assert_eq!(run.inputs(), ["click Send"]);
    run.replay.confirm();
    run.finish();
    assert_eq!(run.inputs(), ["click Send", "answer"]);
}
