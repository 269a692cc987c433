use backlot_shapes::browser::{Facts, Outcome};

use super::*;
use crate::fixtures::{button, changed, field, link, rows};
use crate::judge::evidence::{Evidence, had_no_effect, steps_before_reports};
use crate::judge::proof::{Criteria, Ending, FinalCheck, GRACE, Proof, ProofKind};
use crate::writes::Basis;

/// The last step of a task whose `subject` sounds like a failure, and the page before it.
struct Task {
    step: Step,
    before: Value,
    criterion: Value,
    basis: Basis,
}

impl Task {
    fn expecting(criterion: Value) -> Self {
        let step = click(changed(button("Create"), |it| it.submits = true));
        Self { step, before: json!({ "text": "New ticket" }), criterion, basis: Basis::Page }
    }

    fn reporting() -> Self {
        let text = json!(["Ticket 41 “", { "parameter": "subject" }, "” was created."]);
        Self::recorded("Ticket 41 “Printer” was created.", text)
    }

    fn recorded(report: &str, text: Value) -> Self {
        let mut task = Self::expecting(json!({ "type": "message", "text": text }));
        task.step.caused = read(saying(report));
        task
    }

    fn on(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    fn proof(&self, effects: Value, page: Value, waited: Duration) -> backlot_shapes::Result<Option<Proof>> {
        let (values, mut evidence) = (values(&[("subject", "Login failed")]), Evidence::default());
        evidence.baseline = Some(read(self.before.clone()));
        let element = self.step.target.as_ref().map(|target| target.element.clone());
        let outcome = Outcome { element, ..read(json!({ "url": "https://shop.example/new", "effects": effects })) };
        evidence.note(&self.step, &outcome, &values)?;
        let (steps, success_criteria) = (vec![self.step.clone()], vec![read(self.criterion.clone())]);
        let flow = Flow { steps, success_criteria, ..Flow::from_steps("Task", Vec::new()) };
        let facts: Facts = read(page);
        let ending = Ending { facts: &facts, text: &facts.text, basis: self.basis.clone(), waited };
        FinalCheck::new(&evidence, &Criteria::of(&flow), PATIENCE).judge(&ending, &values)
    }

    /// `proved`, `waiting`, or the error.
    fn judge(&self, effects: Value, page: Value, waited: Duration) -> String {
        let verdict = self.proof(effects, page, waited);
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
fn a_report_counts_with_other_values_and_when_it_has_gone_and_is_quoted() {
    let text = "Ticket 42 “Login failed” was created.";
    assert_eq!(Task::reporting().judge(json!({}), saying(text), ms(900)), "proved");
    let proof = Task::reporting().proof(saying(text), json!({}), ms(0)).unwrap().unwrap();
    assert_eq!((proof.kind, proof.seen), (ProofKind::Page, vec![format!("the page reports \"{text}\"")]));
}

#[test]
fn other_good_news_counts_only_beside_an_accepted_write() {
    for text in ["Thanks! We have received it.", "Link copied successfully", "Ticket “Login failed” was copied."] {
        assert_says(Task::reporting().verdict(saying(text), json!({})), "no sign");
        assert_eq!(Task::reporting().on(Basis::WritesAndPage).verdict(saying(text), json!({})), "proved");
    }
}

#[test]
fn a_report_that_names_someone_else_never_counts() {
    let filed = || Task::recorded("Zapisano: Printer", json!(["Zapisano: ", { "parameter": "subject" }]));
    let mut shipped = Task::recorded("Order 123 was shipped", json!("Order 123 was shipped"));
    shipped.step.target = Some((&rows("Ship", &[vec!["123".into(), "Acme".into()]])[0]).into());
    assert_eq!(shipped.verdict(saying("Order 123 was shipped"), json!({})), "proved");
    for basis in [Basis::Page, Basis::WritesAndPage, Basis::Writes] {
        assert_says(filed().on(basis.clone()).verdict(saying("Zapisano: Kettle"), json!({})), "Zapisano: Login failed");
        shipped = shipped.on(basis);
        assert_says(shipped.verdict(saying("Order 124 was shipped"), json!({})), "no sign");
    }
}

#[test]
fn a_criterion_that_a_person_wrote_is_meant_as_written() {
    let written = |criterion| Task { criterion, ..Task::recorded("Invoice 41 was paid", json!("")).on(Basis::Writes) };
    let message = written(json!({ "type": "message", "text": "Invoice 77 was paid" }));
    assert_eq!(message.verdict(saying("Done: invoice 77 was paid."), json!({})), "proved");
    assert_says(message.verdict(saying("Invoice 41 was paid"), json!({})), "Invoice 77 was paid");
    let mut address = written(json!({ "type": "url", "path": "/invoices/paid" }));
    address.step = click(link("Open", "/invoices/open"));
    let ending = json!({ "url": "https://shop.example/invoices/open" });
    assert_says(address.verdict(json!({ "navigated": true }), ending), "ends at /invoices/paid");
}

#[test]
fn writes_make_up_for_silence_but_only_a_telling_answer_for_words_that_mean_nothing() {
    let (accepted, confirmed) = (Task::reporting().on(Basis::WritesAndPage), Task::reporting().on(Basis::Writes));
    assert_eq!([ms(900), ms(1500)].map(|waited| accepted.judge(json!({}), json!({}), waited)), ["waiting", "proved"]);
    assert_says(accepted.verdict(saying("Kiintiö on täynnä"), json!({})), "no sign");
    let proof = confirmed.proof(saying("Tiketti luotu"), json!({}), ms(1500)).unwrap().unwrap();
    assert_eq!((proof.kind, proof.seen.len()), (ProofKind::Writes, 0));
    assert_says(confirmed.verdict(json!({}), saying("It was not saved")), "the page reported");
}

#[test]
fn the_very_report_does_not_make_up_for_a_write_that_never_came() {
    let task = Task::reporting().on(Basis::Nothing("the page did not send it".into()));
    assert_says(task.verdict(saying("Ticket 42 “Login failed” was created."), json!({})), "did not send it");
    let task = Task::expecting(json!({ "type": "reaction" })).on(Basis::Report("it went elsewhere".into()));
    assert_says(task.verdict(json!({ "changed": true }), json!({})), "it went elsewhere");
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
    assert_says(task.verdict(json!({}), showing("Your ticket was not sent.")), "the page says");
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
