use backlot_sdk::browser::Message;

use super::*;
use crate::StepRef;

fn insert(run: &mut Run, step: Step) -> StepRef {
    run.replay.insert_step(step.action, step.target, 1).unwrap()
}

/// Does a step as one of those that stand in for the next.
fn substitute(run: &mut Run, step: Step) {
    let inserted = insert(run, step);
    let Ok(Progress::Done(done)) = run.replay.advance() else { panic!("the step is not done") };
    assert_eq!(done.step, inserted);
    run.replay.record_effects(&done);
}

#[test]
fn substitutes_take_a_lost_steps_place_and_its_parameter() {
    let elements = [button("Edit"), field("Alias"), button("Download")];
    let mut run = Run::new(flow([fill("Name", "Ada"), click("Export")]), elements, |_, _| {});
    let (lost, since) = (run.obstacle().step, run.replay.cursor().mark(0));
    run.replay.prepare_to_replace(1).unwrap();
    substitute(&mut run, click("Edit"));
    assert_eq!(run.replay.unused_parameters(since, 1), ["name".into()].into());
    assert_eq!(run.replay.cursor().here(), StepRef { number: 3, ..lost });
    substitute(&mut run, fill("Alias", "Ada"));
    assert_eq!(run.replay.unused_parameters(since, 1), [].into());
    run.replay.remove_steps(1);
    run.finish();
    assert_eq!(
        run.summaries(),
        ["Click button \"Edit\"", "Type {name} into textbox \"Alias\"", "Click button \"Download\""]
    );
    assert_eq!(run.heals.iter().map(|heal| heal.step).collect::<Vec<_>>(), [4]);
}

#[test]
fn reports_count_from_the_same_step_after_others_are_put_in_before_it() {
    let mut save = click("Save");
    save.caused.messages.push(Message { kind: "status".into(), text: "Saved.".into() });
    let outcome = |reporting: &'static str| {
        let elements = ["Pick", "Add", "Save"].map(button);
        let mut run = Run::new(flow([click("Attach"), save.clone()]), elements, move |site, input| {
            if input == reporting {
                site.say("Saved.");
            }
        });
        run.obstacle();
        run.replay.prepare_to_replace(1).unwrap();
        ["Pick", "Add"].into_iter().for_each(|name| substitute(&mut run, click(name)));
        run.replay.remove_steps(1);
        run.go_on().map(|obstacle| obstacle.is_none())
    };
    assert_eq!(outcome("click Save"), Ok(true));
    assert!(outcome("click Add").unwrap_err().contains("no sign"));
}

#[test]
fn a_substitute_that_cannot_be_done_leaves_the_steps_as_they_were() {
    let mut run = Run::new(flow([click("Save")]), [], |_, _| {});
    let lost = run.obstacle().step;
    let inserted = insert(&mut run, click("Publish"));
    assert_eq!(run.obstacle().step, inserted);
    run.replay.remove_step(inserted.id);
    assert_eq!((run.replay.cursor().here(), run.replay.learned()), (lost, &flow([click("Save")])));
}

#[test]
fn an_address_and_a_step_that_is_being_done_again_are_not_replaced() {
    let steps = [fill("Name", "Ada"), fill("City", "Rome"), click("Save")];
    let mut run = Run::new(flow(steps), [field("Name"), field("City"), button("Save")], |site, input| {
        if input == "type City: Rome" {
            *site.element("Name") =
                Element { reference: "Name".into(), selector: vec!["#Name".into()], ..field("Price") };
        }
    });
    assert_eq!(run.replay.replaceable_steps(9), 0);
    run.replay.advance().unwrap();
    assert_eq!([run.replay.replaceable_steps(9), run.replay.replaceable_steps(1)], [3, 1]);
    assert_eq!((run.obstacle().step.number, run.replay.replaceable_steps(9)), (2, 0));
}
