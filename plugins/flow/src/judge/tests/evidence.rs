use backlot_shapes::browser::{Facts, Outcome};

use super::*;
use crate::Criterion;
use crate::fixtures::{button, changed, field, link};
use crate::judge::evidence::{Evidence, FinalCheck, GRACE, had_no_effect, steps_before_reports};

/// The last step of a task whose `subject` sounds like a failure, and the page before it.
struct Task {
    step: Step,
    before: Value,
    criterion: Value,
}

impl Task {
    fn expecting(criterion: Value) -> Self {
        let step = click(changed(button("Create"), |it| it.submits = true));
        Self { step, before: json!({ "text": "New ticket" }), criterion }
    }

    fn reporting() -> Self {
        let text = json!(["Ticket 41 “", { "parameter": "subject" }, "” was created."]);
        Self::expecting(json!({ "type": "message", "text": text }))
    }

    /// `proved`, `waiting`, or the error.
    fn judge(&self, effects: Value, page: Value, waited: Duration) -> String {
        let (values, mut evidence) = (values(&[("subject", "Login failed")]), Evidence::default());
        evidence.baseline = Some(read(self.before.clone()));
        let element = self.step.target.as_ref().map(|target| target.element.clone());
        let outcome = Outcome { element, ..read(json!({ "url": "https://shop.example/new", "effects": effects })) };
        let verdict = evidence.note(&self.step, &outcome, &values).and_then(|()| {
            let criteria: [Criterion; 1] = [read(self.criterion.clone())];
            FinalCheck::new(&evidence, &criteria, PATIENCE).judge(&read::<Facts>(page), &values, waited)
        });
        verdict.map_or_else(|error| error.message, |proof| proof.map_or("waiting", |_| "proved").into())
    }

    fn verdict(&self, effects: Value, page: Value) -> String {
        self.judge(effects, page, PATIENCE)
    }
}

fn saying(text: &str) -> Value {
    json!({ "messages": [{ "kind": "status", "text": text }] })
}

fn showing(line: &str) -> Value {
    json!({ "text": format!("New ticket\n{line}") })
}

#[track_caller]
fn assert_says(verdict: String, words: &str) {
    assert!(verdict.contains(words), "{verdict}");
}

#[test]
fn a_report_counts_with_other_values_in_other_words_and_when_it_has_gone() {
    for text in ["Ticket 42 “Login failed” was created.", "Thanks! We have received it."] {
        assert_eq!(Task::reporting().judge(saying(text), json!({}), ms(0)), "proved", "at once: {text}");
        assert_eq!(Task::reporting().judge(json!({}), saying(text), ms(900)), "proved", "late: {text}");
    }
}

#[test]
fn a_report_that_never_comes_is_waited_for_and_then_missed() {
    assert_eq!(Task::reporting().judge(json!({}), json!({}), ms(9000)), "waiting");
    assert_says(Task::reporting().verdict(json!({}), json!({})), "no sign that the task was");
}

#[test]
fn a_report_that_was_there_before_or_says_less_is_none() {
    let old = saying("Ticket 40 “Login failed” was created.");
    assert_says(Task { before: old.clone(), ..Task::reporting() }.verdict(json!({}), old), "no sign");
    for text in ["Creating the ticket…", "Draft saved.", "0 tickets were created.", "All tickets were deleted."] {
        assert_says(Task::reporting().verdict(saying(text), json!({})), "no sign");
    }
}

#[test]
fn a_complaint_fails_the_step_or_the_run_unless_the_recording_had_it_too() {
    let refusal = || saying("Ticket “Login failed” was not created.");
    assert_says(Task::reporting().verdict(refusal(), json!({})), "The page refused it");
    assert_says(Task::reporting().judge(json!({}), refusal(), ms(0)), "The steps were done, but the page reported");
    let alert = json!({ "dialogs": [{ "kind": "alert", "message": "You do not have permission." }] });
    assert_says(Task::reporting().verdict(alert, json!({})), "permission");

    let mut task = Task::expecting(json!({ "type": "reaction" }));
    task.step.caused = read(saying("The preview is not available."));
    assert_eq!(task.verdict(saying("The preview is not available."), json!({})), "proved");
}

#[test]
fn only_a_failed_write_to_the_site_itself_fails_a_step() {
    let failing = |method, url| json!({ "failed_requests": [{ "method": method, "url": url, "status": 500 }] });
    let verdict = |method, url| Task::reporting().verdict(failing(method, url), saying("Saved."));
    assert_says(verdict("POST", "https://api.shop.example/tickets"), "failed with HTTP 500");
    assert_eq!(verdict("GET", "https://shop.example/tickets"), "proved");
    assert_eq!(verdict("POST", "https://adverts.test/tickets"), "proved");
    assert_eq!(verdict("POST", "https://shop.example/telemetry"), "proved");
}

#[test]
fn an_error_page_or_an_invalid_field_fails_a_step_but_a_wall_behind_a_link_does_not() {
    let answered = |status| json!({ "navigated": true, "status": status });
    assert_says(Task::reporting().verdict(answered(403), json!({})), "answered with HTTP 403");
    let following = Task { step: click(link("Tickets", "/tickets")), ..Task::expecting(json!({ "type": "reaction" })) };
    assert_eq!(following.verdict(answered(403), json!({})), "proved");
    assert_says(following.verdict(answered(500), json!({})), "answered with HTTP 500");
    let invalid = json!({ "invalid": [{ "name": "Team", "message": "Fill this in." }] });
    assert_says(Task::reporting().verdict(invalid, json!({})), "Team: Fill this in.");
}

#[test]
fn plain_text_can_be_the_report_or_the_refusal() {
    let task = Task::expecting(json!({ "type": "message", "text": "Your ticket was sent." }));
    assert_eq!(task.verdict(json!({}), showing("Your ticket was sent.")), "proved");
    assert_says(task.verdict(json!({}), showing("Your ticket was not sent.")), "no sign");
    let silent = Task::expecting(json!({ "type": "reaction" }));
    assert_says(silent.verdict(json!({}), showing("The subject is invalid.")), "the page says");
}

#[test]
fn text_must_be_shown_and_no_text_must_not() {
    let [text, no_text] =
        ["text", "no_text"].map(|kind| Task::expecting(json!({ "type": kind, "text": { "parameter": "subject" } })));
    let (listed, unlisted) = (|| showing("Login failed"), || showing("No toner"));
    assert_eq!([text.verdict(json!({}), listed()), no_text.verdict(json!({}), unlisted())], ["proved"; 2]);
    assert_says(text.verdict(json!({}), unlisted()), "the page shows");
    assert_says(no_text.verdict(json!({}), listed()), "the page does not show");
}

#[test]
fn the_last_address_may_have_another_number_but_is_not_the_form_or_a_login() {
    let task = Task::expecting(json!({ "type": "url", "path": "/tickets/*" }));
    let ending_at = |page| task.verdict(json!({ "navigated": true }), page);
    assert_eq!(ending_at(json!({ "url": "https://shop.example/tickets/42" })), "proved");
    assert_says(ending_at(json!({ "url": "https://shop.example/tickets/new" })), "no sign");
    assert_says(ending_at(json!({ "url": "https://shop.example/tickets/42", "asks_for_login": true })), "sign in");
}

#[test]
fn a_download_must_have_begun() {
    let task = Task::expecting(json!({ "type": "download" }));
    assert_eq!(task.verdict(json!({ "downloads": [{ "name": "a.csv" }] }), json!({})), "proved");
    assert_says(task.verdict(json!({ "changed": true }), json!({})), "a file is downloaded");
}

#[test]
fn a_mere_reaction_gets_time_to_turn_into_a_complaint() {
    let (task, reacted) = (Task::expecting(json!({ "type": "reaction" })), || json!({ "changed": true }));
    assert_eq!([ms(0), GRACE].map(|waited| task.judge(reacted(), json!({}), waited)), ["waiting", "proved"]);
    assert_eq!(task.judge(reacted(), json!({ "busy": true }), GRACE), "waiting");
    assert_eq!(task.judge(reacted(), saying("Saving…"), ms(9000)), "waiting");
    assert_says(task.verdict(json!({}), json!({})), "no sign");
}

#[test]
fn reports_count_from_the_step_that_gave_the_expected_one() {
    let save = Step { caused: read(saying("Saved.")), ..click(button("Save")) };
    let flow = |last| Flow::from_steps("Task", vec![fill(field("Name")), last, click(link("Back", "/"))]);
    assert_eq!([flow(save), flow(click(button("Save")))].map(|flow| steps_before_reports(&flow)), [1, 2]);
}

#[test]
fn only_a_step_that_did_something_then_must_do_something_now() {
    let attach = Step { caused: read(saying("Saved.")), ..click(button("Attach")) };
    assert!(had_no_effect(&attach, &Outcome::default()));
    assert!(!had_no_effect(&attach, &read(json!({ "effects": { "changed": true } }))));
    assert!(!had_no_effect(&click(button("Attach")), &Outcome::default()));
}
