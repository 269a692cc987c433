use backlot_shapes::browser::{Answer, Dialog};

use super::*;
use crate::Text;
use crate::fixtures::button;
use crate::judge::dialogs::{Reply, reply};

fn dialog(kind: &str, message: &str, accept: bool) -> Dialog {
    read(json!({ "kind": kind, "message": message, "answer": { "accept": accept } }))
}

fn asked(dialogs: &[Dialog]) -> Step {
    let mut step = click(button("Send report"));
    step.caused.dialogs = dialogs.into();
    step
}

fn is_expected(step: &Step, question: &str) -> bool {
    reply(step, &[], &dialog("confirm", question, true), &values(&[])).is_expected
}

#[test]
fn a_question_may_be_reworded_but_not_be_graver_or_about_another_thing() {
    let step = asked(&[dialog("confirm", "Send the report on order 7 now?", true)]);
    assert!(is_expected(&step, "Really send the report on order 7?"));
    for question in [
        "Send the report on order 7 to all customers?",
        "Send the report on order 8 now?",
        "Send the report on invoice 7 now?",
        "Order 7 is locked. Send the report?",
    ] {
        assert!(!is_expected(&step, question), "{question}");
    }
}

#[test]
fn a_new_question_passes_only_if_it_repeats_the_button() {
    assert!(is_expected(&asked(&[]), "Really send the report?"));
    assert!(!is_expected(&asked(&[]), "Send the report to the auditors?"));
}

#[test]
fn each_question_gets_its_own_answer_and_a_no_needs_nobodys_consent() {
    let (prompt, alert) = (dialog("prompt", "To whom?", true), dialog("alert", "Noted.", true));
    let step = asked(&[prompt.clone(), dialog("confirm", "Keep a copy?", false)]);
    let (step, values) = (Step { reply: Some(Text::parameter("to")), ..step }, values(&[("to", "Bo")]));
    let expected =
        |accept, text: Option<&str>| Reply { answer: Answer { accept, text: text.map(Into::into) }, is_expected: true };
    assert_eq!(reply(&step, std::slice::from_ref(&alert), &prompt, &values), expected(true, Some("Bo")));
    assert_eq!(reply(&step, &[alert, prompt], &dialog("confirm", "Delete all?", true), &values), expected(false, None));
}
