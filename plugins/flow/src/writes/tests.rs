use std::time::Duration;

use backlot_shapes::browser::{Container, Element, Field, MASK, Response, Sender, Stage, Write, Writes};
use proptest::prelude::*;
use serde_json::{Map, json};

use super::compare::Content;
use super::*;
use crate::fixtures::{button, changed, field, link, rows, seeded, with};
use crate::{Flow, Step, StepAction, Values};

const SITE: &str = "https://shop.example";

fn fields(pairs: &[(&str, &str)]) -> Vec<Field> {
    pairs.iter().map(|(name, value)| Field { name: (*name).into(), value: (*value).into() }).collect()
}

/// An answered write, from a line such as `POST /tickets`.
fn write(line: &str, pairs: &[(&str, &str)]) -> Write {
    let (method, path) = line.split_once(' ').unwrap();
    let (method, url, fields) = (method.into(), format!("{SITE}{path}"), fields(pairs));
    answered(Write { method, url, own_site: true, fields, ..Write::default() }, 200, &[])
}

fn answered(write: Write, status: u16, pairs: &[(&str, &str)]) -> Write {
    let response = Some(Response { status, fields: fields(pairs), ..Response::default() });
    Write { stage: Stage::Answered, response, ..write }
}

fn fill(label: &str, value: &str) -> Step {
    Step::new(StepAction::Type { value: Some(value.into()) }, Some((&field(label)).into()))
}

fn click(element: Element) -> Step {
    Step::new(StepAction::CLICK, Some((&element).into()))
}

/// A flow of steps that began ten seconds apart, each with its writes. Their `time` counts from their step.
fn shown(script: Vec<(Step, Vec<Write>)>) -> Flow {
    let began: Vec<_> = (1..=script.len() as u64).map(|number| number * 10_000).collect();
    let (mut steps, writes): (Vec<_>, Vec<_>) = script.into_iter().unzip();
    let timed = |(writes, began): (Vec<Write>, &u64)| -> Vec<_> {
        writes.into_iter().map(|write| Write { time: began + write.time, ..write }).collect()
    };
    let watched = Watched { writes: writes.into_iter().zip(&began).flat_map(timed).collect(), ended: u64::MAX };
    watched.teach_by_time(&mut steps, &began);
    Flow::from_steps("Task", steps)
}

/// A form of one field, whose button sent this.
fn ticket(example: &str, sent: Write) -> Flow {
    shown(vec![(fill("Subject", example), vec![]), (click(button("Create")), vec![sent])])
}

/// A run that has come to its last step. Each parameter has `value`, or its example if that is empty. `found` and
/// `last` are about that step's target.
fn run_with(flow: &Flow, value: &str, found: Found, last: Option<&Element>) -> Ledger {
    let given: Map<_, _> = flow
        .parameters
        .iter()
        .filter(|it| it.default.is_none() && !value.is_empty())
        .map(|it| (it.name.clone(), json!(value)))
        .collect();
    let (values, mut ledger) = (Values::with_examples(flow, &given).unwrap(), Ledger::new(flow, Mode::Live));
    for (key, step) in flow.steps.iter().enumerate() {
        let is_last = key + 1 == flow.steps.len();
        let element = last.filter(|_| is_last).or(step.target.as_ref().map(|target| &target.element));
        let (inputs, found) =
            (Input::given(step, element, &values, Some(flow)), if is_last { found } else { Found::Surely });
        ledger.begin(Begun { key, number: key + 1, step: step.clone(), inputs, found, signs_in: false, time: 1 });
        ledger.finish(None);
    }
    ledger
}

fn run(flow: &Flow, value: &str) -> Ledger {
    run_with(flow, value, Found::Surely, None)
}

/// Holds a write and, if it may leave, lets it come to its end. Gives `sent`, or why not.
fn send(ledger: &mut Ledger, write: Write) -> String {
    let write = Write { id: ledger.entries.len() as u32 + 1, ..write };
    if ledger.admits(&Write { stage: Stage::Held, response: None, ..write.clone() }) {
        ledger.update(Writes { writes: vec![write], ..Writes::default() });
        return "sent".into();
    }
    if let Some(Halt::Stopped(why)) = ledger.halt() { why.clone() } else { "dropped".into() }
}

fn standing(ledger: &Ledger, seconds: u64) -> Standing {
    ledger.standing(Duration::from_secs(seconds), Duration::from_secs(10), true)
}

#[track_caller]
fn assert_says(verdict: String, words: &str) {
    assert!(verdict.contains(words), "{verdict}");
}

fn roles(flow: &Flow) -> Vec<Vec<Role>> {
    flow.steps.iter().map(|step| step.writes.iter().flatten().map(|write| write.role).collect()).collect()
}

#[test]
fn a_field_that_holds_the_example_nothing_or_something_else_is_stopped() {
    let post = |title: &str, token: &str| write("POST /tickets", &[("t", title), ("csrf", token)]);
    let flow = ticket("Printer", post("Printer", "x7Kq92LmZp01aBcD33"));
    let verdict = |title| send(&mut run(&flow, "Scanner"), post(title, "another"));
    assert_eq!(verdict(" scanner"), "sent");
    assert_says(verdict("Printer"), r#"its field "t" should hold "Scanner", and it holds "Printer""#);
    assert_says(verdict(""), "it holds nothing");
    assert_says(verdict("Scanner 2"), r#"it holds "Scanner 2""#);
    assert!(!flow.to_json().contains("x7Kq"));
}

#[test]
fn a_value_that_the_page_transforms_is_checked_as_far_as_it_can_be_known() {
    let forms = [
        ["12.50", "1250", "7", "700", "7"],
        ["2031-01-24", "24.01.2031", "2031-03-04", "04.03.2031", "03.04.2031"],
        ["Ann & Bo", "<p>Ann &amp; Bo</p>", "Cy < Di", "<p>Cy &lt; Di</p>", "<p></p>"],
        ["Big News", "big-news", "Other Tale", "other-tale-2", "big-news"],
        ["Printer", "ticket|Printer|1", "Fax", "ticket|Fax|1", "ticket|Faxes|1"],
    ];
    for [example, then, value, right, wrong] in forms {
        let post = |sent| write("POST /save", &[("body", sent)]);
        let verdict = |sent| send(&mut run(&ticket(example, post(then)), value), post(sent));
        assert_eq!(verdict(right), "sent", "{right}");
        assert_says(verdict(wrong), "should hold");
    }
}

#[test]
fn a_write_that_names_another_row_is_stopped() {
    let table = rows("Ship", &[vec!["123".into(), "Acme".into()], vec!["131".into(), "Birch".into()]]);
    let flow = shown(vec![(click(table[0].clone()), vec![write("POST /orders/123/ship", &[])])]);
    assert_eq!(send(&mut run(&flow, ""), write("POST /orders/123/ship", &[])), "sent");
    assert_says(send(&mut run(&flow, ""), write("POST /orders/124/ship", &[])), r#"it holds "124""#);
    assert_eq!(
        send(&mut run_with(&flow, "", Found::Surely, Some(&table[1])), write("POST /orders/131/ship", &[])),
        "sent"
    );
}

#[test]
fn a_row_is_also_known_by_the_id_in_its_links_or_in_its_own_form() {
    let marks: [fn(&mut Element, &str); 2] = [
        |button, id| button.containers[0].links.push(format!("/users/{id}")),
        |button, id| {
            let attributes = [("action".into(), format!("/users/{id}"))].into();
            button.containers.insert(0, Container { kind: "form".into(), attributes, ..Container::default() });
        },
    ];
    for mark in marks {
        let mut table = rows("Retire", &[vec!["Bernd".into()], vec!["Dora".into()]]);
        table.iter_mut().zip(["4", "9"]).for_each(|(button, id)| mark(button, id));
        let flow = shown(vec![(click(table[0].clone()), vec![write("POST /users/4", &[])])]);
        let verdict = |line| send(&mut run_with(&flow, "", Found::Surely, Some(&table[1])), write(line, &[]));
        assert_eq!(verdict("POST /users/9"), "sent");
        assert_says(verdict("POST /users/4"), r#"stands for "Dora""#);
    }
}

#[test]
fn a_write_that_names_one_more_row_than_was_ticked_is_stopped() {
    let tick =
        with("value", "shed", with("name", "sel", rows("", &[vec!["shed".into()], vec!["barn".into()]]).remove(0)));
    let tick = Step::new(StepAction::Check { checked: true, parameter: None }, Some((&tick).into()));
    let remove = |names: &[&str]| write("POST /remove", &names.iter().map(|name| ("sel", *name)).collect::<Vec<_>>());
    let verdict = |then: &[_], now: &[_]| {
        let flow = shown(vec![(tick.clone(), vec![]), (click(button("Remove")), vec![remove(then)])]);
        send(&mut run(&flow, ""), remove(now))
    };
    assert_says(verdict(&["shed"], &["shed", "barn"]), r#"it also holds "barn""#);
    assert_eq!([verdict(&["shed"], &["shed"]), verdict(&["shed", "hut"], &["shed", "barn"])], ["sent"; 2]);
}

#[test]
fn the_keeping_of_a_layout_and_the_opening_of_a_file_are_not_the_task() {
    let layout = |time, tab| Write { time, ..write("PUT /layout", &[("tab", tab)]) };
    let search = Step::new(StepAction::Type { value: Some("notes.txt".into()) }, Some((&field("Filter")).into()));
    let mut open = click(changed(button("File"), |it| it.role = "generic".into()));
    open.caused.url = Some(format!("{SITE}/edit"));
    let flow = shown(vec![
        (search, vec![layout(1700, "list")]),
        (open, vec![write("POST /files/notes.txt/locks", &[])]),
        (click(button("Save")), vec![write("PUT /files/notes.txt", &[]), layout(900, "editor")]),
    ]);
    assert_eq!(roles(&flow), [vec![Role::Aside], vec![Role::Aside], vec![Role::Task, Role::Aside]]);
    assert_eq!(send(&mut run(&flow, "pla"), write("PUT /files/plans.txt", &[])), "sent");
    assert_says(send(&mut run(&flow, "pla"), write("PUT /files/notes.txt", &[])), "should hold");
}

#[test]
fn a_post_that_fills_the_view_behind_a_link_is_a_read() {
    let following = |href: &str| {
        let mut step = Step { page: format!("{SITE}/#/all"), ..click(link("Alpha", href)) };
        step.caused.url = Some(format!("{SITE}/#/alpha/overview"));
        roles(&shown(vec![(step, vec![write("POST /runs", &[("limit", "50")])])]))
    };
    assert_eq!([following("#/alpha"), following("#")], [[[Role::Read]], [[Role::Task]]]);
}

#[test]
fn what_the_page_makes_of_a_bare_200_decides_the_effect() {
    let post = |value| write("POST /t", &[("subject", value)]);
    for (objection, effect) in [(Objection::Refusal, Effect::Partial), (Objection::Doubt, Effect::Unknown)] {
        let mut ledger = run(&ticket("Printer", post("Printer")), "Scanner");
        send(&mut ledger, post("Scanner"));
        assert_eq!(ledger.report().effect, Effect::Done);
        ledger.object(objection);
        assert_eq!(ledger.report().effect, effect);
    }
}

#[test]
fn values_in_a_plain_list_may_move_with_their_labels_but_not_swap_places() {
    let verdict = |then: &str, now: &str| {
        let steps = [(fill("From", "Oak"), vec![]), (fill("To", "Elm"), vec![])];
        let pay = (click(button("Pay")), vec![write("POST /pay", &[("body", then)])]);
        let flow = shown(steps.into_iter().chain([pay]).collect());
        send(&mut run_with(&flow, "", Found::Surely, None), write("POST /pay", &[("body", now)]))
    };
    assert_eq!(verdict("from=Oak|to=Elm", "to=Elm|from=Oak"), "sent");
    assert_eq!(verdict("pay|Oak|Elm", "v2|pay|Oak|Elm|7"), "sent");
    assert_says(verdict("pay|Oak|Elm|7", "pay|Elm|Oak|7"), "should hold");
}

#[test]
fn a_tick_is_checked_by_its_name() {
    let tick = changed(with("name", "urgent", button("Urgent")), |it| it.role = "checkbox".into());
    let tick = Step::new(StepAction::Check { checked: true, parameter: None }, Some((&tick).into()));
    let flow =
        shown(vec![(tick, vec![]), (click(button("Save")), vec![write("POST /s", &[("urgent", "on"), ("a", "1")])])]);
    assert_eq!(send(&mut run(&flow, ""), write("POST /s", &[("urgent", "on"), ("a", "1")])), "sent");
    assert_says(send(&mut run(&flow, ""), write("POST /s", &[("a", "1")])), "should hold a tick");
}

#[test]
fn a_healed_control_must_send_the_same_kind_of_request_and_a_doubtful_one_the_very_same() {
    let flow = shown(vec![(click(button("Update")), vec![write("PATCH /items/7", &[("op", "update")])])]);
    let verdict = |found, line, op| send(&mut run_with(&flow, "", found, None), write(line, &[("op", op)]));
    assert_eq!(verdict(Found::Unvouched, "PATCH /items/8", "update"), "sent");
    assert_eq!(verdict(Found::Healed, "PATCH /v2/things/8", "update"), "sent");
    assert_eq!(verdict(Found::Surely, "PUT /v2/things/8", "update"), "sent");
    assert_says(verdict(Found::Healed, "DELETE /items/8", "update"), "the control has changed");
    assert_says(verdict(Found::Healed, "PATCH /items/8", "erase"), "the control has changed");
    assert_says(verdict(Found::Unvouched, "PATCH /v2/things/8", "update"), "the control has changed");
}

#[test]
fn a_doubtful_control_for_one_that_sent_nothing_must_send_nothing() {
    let flow = shown(vec![(click(button("Next")), vec![])]);
    let verdict = |found| send(&mut run_with(&flow, "", found, None), write("POST /items/8/erase", &[]));
    assert_eq!(verdict(Found::Surely), "sent");
    assert_says(verdict(Found::Unvouched), "the recorded one sent nothing");
}

#[test]
fn another_api_may_carry_the_value_but_not_the_example() {
    let flow = ticket("Printer", write("POST /tickets", &[("subject", "Printer")]));
    let mut moved = run(&flow, "Scanner");
    assert_eq!(send(&mut moved, write("PUT /v2/cases", &[("title", "Scanner")])), "sent");
    assert_eq!((standing(&moved, 0), moved.basis(), moved.has_shown_more()), (Standing::Settled, Basis::Page, true));
    assert_says(send(&mut run(&flow, "Scanner"), write("PUT /v2/cases", &[("title", "Printer")])), "should hold");
}

#[test]
fn noise_and_reads_are_known_by_what_they_do_and_not_by_their_address() {
    let beat = |time| Write { time, ..write("POST /save", &[("alive", "1")]) };
    let note = Write { sender: Sender::Beacon, ..write("POST /orders", &[("event", "click")]) };
    let query = Write { operation: "query Tags".into(), ..write("POST /graphql", &[]) };
    let task = write("POST /analytics/track", &[("subject", "Printer")]);
    let flow = shown(vec![
        (fill("Subject", "Printer"), vec![beat(4000), query]),
        (click(button("Go")), vec![task, note, beat(5000)]),
    ]);
    assert_eq!(roles(&flow), [vec![Role::Background, Role::Read], vec![Role::Task, Role::Aside, Role::Background]]);

    let mut ledger = run(&flow, "Scanner");
    send(&mut ledger, answered(beat(0), 500, &[]));
    assert_eq!((standing(&ledger, 0), ledger.report()), (Standing::Waiting, Report::default()));
    assert!(matches!((standing(&ledger, 5), ledger.basis()), (Standing::Overdue, Basis::Nothing(_))));
}

#[test]
fn an_answer_of_200_may_refuse_in_any_language() {
    let post = |value, answer: &[_]| answered(write("POST /t", &[("subject", value)]), 200, answer);
    let flow = ticket("Printer", post("Printer", &[("gespeichert", "true")]));
    let after = |answer: &[_]| {
        let mut ledger = run(&flow, "Scanner");
        send(&mut ledger, post("Scanner", answer));
        (standing(&ledger, 0), ledger.basis(), ledger.report().effect)
    };
    assert_eq!(after(&[("gespeichert", "true")]), (Standing::Settled, Basis::Writes, Effect::Done));
    assert!(matches!(after(&[("gespeichert", "false")]), (Standing::Failed(_), _, Effect::Partial)));
    assert!(matches!(after(&[("errors[0].message", "Nein")]), (Standing::Failed(_), ..)));
    assert!(matches!(after(&[("fehler", "Kontingent voll")]), (Standing::Settled, Basis::Report(_), Effect::Unknown)));
}

#[test]
fn only_a_socket_that_was_used_after_the_input_may_stand_in_for_a_write() {
    let after = |socket_at| {
        let mut ledger = run(&ticket("Printer", write("POST /t", &[("subject", "Printer")])), "Scanner");
        ledger.update(Writes { socket_at: Some(socket_at), ..Writes::default() });
        (ledger.basis(), ledger.report().effect)
    };
    assert!(matches!(after(0), (Basis::Nothing(_), Effect::None)));
    assert!(matches!(after(5), (Basis::Report(_), Effect::Unknown)));
}

#[test]
fn a_write_with_no_answer_may_have_taken_effect() {
    let post = |value| write("POST /t", &[("subject", value)]);
    for (stage, seconds) in [(Stage::Sent, 30), (Stage::Failed, 3)] {
        let mut ledger = run(&ticket("Printer", post("Printer")), "Scanner");
        send(&mut ledger, Write { stage, response: None, ..post("Scanner") });
        assert_eq!((standing(&ledger, seconds - 1), ledger.report().effect), (Standing::Waiting, Effect::Unknown));
        assert!(matches!(standing(&ledger, seconds), Standing::Failed(why) if why.contains("may have taken effect")));
    }
}

#[test]
fn a_body_that_cannot_be_read_is_no_silent_pass() {
    let unread = || Write { unread: Some("It is too large.".into()), ..write("POST /t", &[]) };
    let flow = ticket("Printer", write("POST /t", &[("subject", "Printer")]));
    assert_says(send(&mut run(&flow, "Scanner"), unread()), "could not be read (It is too large)");
    let mut never_read = run(&ticket("Printer", unread()), "Scanner");
    assert_eq!(send(&mut never_read, unread()), "sent");
    assert_eq!((never_read.basis(), never_read.report().writes[0].unread.is_some()), (Basis::Page, true));
}

#[test]
fn a_report_shows_values_and_no_token() {
    let post = |value| {
        write(
            "POST /t",
            &[("subject", value), ("n", "a8F3kd92LmQp0ZxT7v"), ("_csrf", "abc"), ("tag", "a"), ("tag", "b")],
        )
    };
    let mut ledger = run(&ticket("Printer", post("Printer")), "X1y2Z3w4V5u6T7s8R9");
    send(&mut ledger, post("X1y2Z3w4V5u6T7s8R9"));
    let fields = json!({ "subject": "X1y2Z3w4V5u6T7s8R9", "n": MASK, "_csrf": MASK, "tag": ["a", "b"] });
    let record = json!({ "step": 2, "method": "POST", "url": "https://shop.example/t", "sent": true, "status": 200, "fields": fields });
    assert_eq!(json!(ledger.report()), json!({ "effect": "done", "writes": [record] }));
}

/// The ways in which pages put a value into a field.
fn wrapped(way: usize, value: &str) -> String {
    match way {
        0 => value.into(),
        1 => format!("save|{value}|3"),
        2 => format!("<p>{}</p>", html_escape::encode_text(value)),
        _ => url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_value_always_leaves_and_the_example_never_does(
        value in "\\PC{1,30}", way in 0..4usize, name in "[a-z]{1,8}", others in prop::collection::vec(("[A-Z]{3}", "[0-9a-f]{20}"), 0..4),
    ) {
        let post = |value: &str| {
            let sent = wrapped(way, value);
            let pairs: Vec<_> = others.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain([(name.as_str(), sent.as_str())]).collect();
            write("POST /save", &pairs)
        };
        let flow = ticket("Old printer", post("Old printer"));
        prop_assert_eq!(send(&mut run(&flow, &value), post(&value)), "sent");
        prop_assert!(send(&mut run(&flow, &value), post("Old printer")).contains("should hold"));
        prop_assert!(others.iter().all(|(_, token)| !flow.to_json().contains(token)));
    }

    #[test]
    fn a_field_holds_a_value_in_the_form_that_it_was_found_in(field in "\\PC{0,40}|[0-9.,/ -]{1,12}", value in "\\PC{0,6}|[0-9.,-]{1,10}") {
        let content = Content::new(&format!("{field}{value}"));
        prop_assert!(content.form_of(&value).is_none_or(|form| content.holds(&value, &form)));
    }

    #[test]
    fn whatever_is_sent_is_learned_as_a_valid_flow_that_lets_it_leave_again(
        value in "\\PC{1,12}", path in "[a-z0-9/%.]{0,20}", pairs in prop::collection::vec(("\\PC{0,8}", "\\PC{0,16}"), 0..6),
    ) {
        let pairs: Vec<_> = pairs.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let sent = write(&format!("POST /{path}"), &pairs);
        let flow = ticket(&value, sent.clone());
        prop_assert_eq!(Flow::parse(&flow.to_json()), Ok(flow.clone()));
        prop_assert_eq!(send(&mut run(&flow, &value), sent), "sent");
    }
}
