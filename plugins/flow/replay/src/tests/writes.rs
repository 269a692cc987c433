use backlot_flow::writes::Effect;
use backlot_sdk::browser::Stage;
use serde_json::json;

use super::*;

/// A run for the subject "Scanner", on a site whose Create button does `create`.
fn run(flow: &Flow, dry_run: bool, create: fn(&mut Site)) -> Run {
    let values = Values::new(flow, json!({ "subject": "Scanner" }).as_object().unwrap()).unwrap();
    let react = move |site: &mut Site, input: &str| {
        if input == "click Create" {
            create(site);
        }
    };
    let host = Rc::new(FakeHost::new(vec![field("Subject"), button("Create"), button("Next")], react));
    let options = Options { dry_run, ..Options::default() };
    let replay = Replay::with_host(host.clone(), Page::from_id("tab"), flow.clone(), values, options).unwrap();
    Run { replay, host, numbers: Vec::new(), heals: Vec::new() }
}

/// The task as its first proven run leaves it.
fn learned(more: impl IntoIterator<Item = Step>) -> Flow {
    let flow = flow([fill("Subject", "Printer"), click("Create")].into_iter().chain(more));
    let mut first = run(&flow, false, |site| site.post("Scanner", 0, 200));
    first.finish();
    Flow { steps: first.replay.with_writes().expect("it has learned"), ..flow }
}

fn arrived(run: &Run) -> usize {
    run.host.site().writes.iter().filter(|write| write.stage == Stage::Answered).count()
}

#[test]
fn a_write_that_comes_late_is_waited_for_and_learned_once() {
    let mut late = run(&learned([]), false, |site| site.post("Scanner", 1200, 200));
    late.finish();
    assert_eq!((arrived(&late), late.replay.writes().effect), (1, Effect::Done));
    assert_eq!(late.replay.with_writes(), None);
}

#[test]
fn a_wrong_value_is_stopped_at_its_step_and_nothing_more_is_done() {
    let mut wrong = run(&learned([click("Next")]), false, |site| site.post("Printer", 0, 200));
    let error = wrong.go_on().unwrap_err();
    assert!(
        error.starts_with("Step 3") && error.contains(r#""subject" should hold "Scanner", and it holds "Printer""#)
    );
    assert_eq!((arrived(&wrong), wrong.replay.writes().effect, wrong.inputs().len()), (0, Effect::None, 2));
}

#[test]
fn no_step_builds_on_a_write_that_never_came() {
    let mut silent = run(&learned([click("Next")]), false, |site| site.say("Saved."));
    assert!(silent.go_on().unwrap_err().contains("did not send POST https://shop.example/tickets"));
    assert_eq!(silent.inputs().len(), 2);
}

#[test]
fn a_refusal_fails_unless_the_page_sends_it_again_with_success() {
    let mut refused = run(&learned([]), false, |site| site.post("Scanner", 0, 500));
    assert!(refused.go_on().unwrap_err().contains("failed with HTTP 500"));
    let mut retried = run(&learned([]), false, |site| {
        site.say("That failed.");
        site.post("Scanner", 0, 429);
        site.post("Scanner", 4000, 200);
    });
    retried.finish();
    assert_eq!(retried.replay.writes().effect, Effect::Done);
}

#[test]
fn a_dry_run_shows_the_write_and_sends_nothing() {
    for flow in [learned([click("Next")]), flow([fill("Subject", "Printer"), click("Create"), click("Next")])] {
        let mut dry = run(&flow, true, |site| site.post("Scanner", 0, 200));
        dry.finish();
        let report = dry.replay.writes();
        assert_eq!((arrived(&dry), report.effect, dry.inputs().len()), (0, Effect::None, 2));
        assert_eq!(json!(report.writes[0].fields), json!({ "subject": "Scanner" }));
    }
}

#[test]
fn a_dry_run_of_a_task_that_is_known_to_send_nothing_leaves_out_its_last_input() {
    let mut known = flow([fill("Subject", "Printer"), click("Create")]);
    assert!(run(&known, true, |_| {}).go_on().unwrap_err().contains("no write that could be stopped"));
    known.steps.iter_mut().for_each(|step| step.writes = Some(Vec::new()));
    let mut dry = run(&known, true, |_| {});
    dry.finish();
    assert_eq!(dry.inputs(), ["type Subject: Scanner"]);
}

#[test]
fn a_read_only_playbook_lets_out_only_what_is_named_a_read() {
    let mut flow = Flow { read_only: true, ..learned([]) };
    let mut writing = run(&flow, false, |site| site.post("Scanner", 0, 200));
    assert!(writing.go_on().unwrap_err().contains("read-only") && arrived(&writing) == 0);
    flow.steps[2].reads = true;
    let mut reading = run(&flow, false, |site| site.post("Scanner", 0, 200));
    reading.finish();
    assert_eq!((arrived(&reading), reading.replay.writes().effect), (1, Effect::None));
}
