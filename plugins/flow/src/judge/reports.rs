//! What a page's messages and address say about a step.

use std::collections::HashMap;

use backlot_shapes::browser::{Message, Outcome};
use url::Url;

use crate::address::path_of;
use crate::words::age::Aged;
use crate::words::{Kind, Term, Terms, Tone, terms, tone};
use crate::{Step, StepAction, Values};

/// Whether a step may have asked the site to do something, rather than filled a field or followed a link.
pub(super) fn commits(step: &Step, outcome: &Outcome) -> bool {
    let is_link = outcome.element.as_ref().is_some_and(|element| element.role == "link") && outcome.effects.navigated;
    matches!(step.action, StepAction::Click { .. } | StepAction::Press { .. } | StepAction::Drag { .. }) && !is_link
}

/// Whether a button or a link led to another page, or to a report of success, when it was recorded.
pub(crate) fn did_something(step: &Step) -> bool {
    let is_command = step.target.as_ref().is_some_and(|it| matches!(it.element.role.as_str(), "button" | "link"));
    let moved = step.caused.url.as_deref().is_some_and(|url| path_of(url) != path_of(&step.page));
    let praised = step.caused.messages.iter().any(|it| it.kind == "success" || tone(&it.text) == Tone::Good);
    matches!(step.action, StepAction::Click { .. }) && is_command && (moved || praised)
}

/// Why the page refused a step, if it did.
pub(super) fn refusal(step: &Step, outcome: &Outcome, messages: &[Message], values: &Values) -> Option<String> {
    let effects = &outcome.effects;
    if let Some(address) = effects.blocked.first().filter(|_| step.caused.url.is_some() && !effects.navigated) {
        return Some(format!("The policy kept the tab from going to {address}."));
    }
    // A step that is known to send nothing loses nothing, and another site's write is a tracker's.
    let may_send = commits(step, outcome) && step.writes.as_ref().is_none_or(|writes| !writes.is_empty());
    let origin_of = |address: &str| Url::parse(address).ok().map(|url| url.origin());
    let is_own =
        |write: &&String| write.split_once(' ').is_some_and(|(_, to)| origin_of(to) == origin_of(&outcome.url));
    if let Some(write) = effects.denied_writes.iter().find(is_own).filter(|_| may_send) {
        return Some(format!("The policy has `writes = \"deny\"`, so {write} was not sent."));
    }
    let recorded = || step.caused.failed_requests.iter().filter_map(|request| request.rsplit(' ').next());
    let failed_then = |address: &str| recorded().any(|recorded| path_of(recorded) == path_of(address));
    // A wall in front of the page may answer 401 or 403, and is met at the next step.
    let is_wall = |status: u16| matches!(status, 401 | 403) && !commits(step, outcome);
    let reasons = complaints(step, outcome, messages, values);
    match effects.status.filter(|status| *status >= 400 && !is_wall(*status) && !failed_then(&outcome.url)) {
        Some(status) => Some(format!("{} answered with HTTP {status}.{reasons}", outcome.url)),
        None => (!reasons.is_empty()).then(|| format!("The page refused it.{reasons}")),
    }
}

/// What the page said against a step, as sentences that each begin with a space.
pub(super) fn complaints(step: &Step, outcome: &Outcome, messages: &[Message], values: &Values) -> String {
    let complaint = complaint_among(step, messages, values).filter(|_| commits(step, outcome));
    let sends = step.submits() || outcome.element.as_ref().is_some_and(|element| element.submits);
    let invalid = outcome.effects.invalid.iter().filter(|field| sends && !step.caused.invalid.contains(&field.name));
    let invalid = invalid.map(|field| format!(" {}: {}", field.name.trim_end_matches(':'), field.message));
    complaint.map(|message| format!(" It reported \"{}\"", message.text)).into_iter().chain(invalid).collect()
}

/// The first complaint that the recording did not have too.
pub(super) fn complaint_among<'a>(step: &Step, messages: &'a [Message], values: &Values) -> Option<&'a Message> {
    messages.iter().find(|message| {
        let text = without_values(&message.text, values);
        let known = step.caused.reports().any(|it| tone(it) == tone(&text) && likeness(it, &text) > 0.8);
        is_complaint(&Message { kind: message.kind.clone(), text }) && !known
    })
}

/// Whether a message says that something went wrong.
pub(crate) fn is_complaint(message: &Message) -> bool {
    message.kind == "error" || message.kind != "success" && tone(&message.text) == Tone::Bad
}

/// The share of meanings that two texts have in common, numbers aside.
pub(super) fn likeness(one: &str, other: &str) -> f64 {
    let said = |text: &str| terms(text).into_iter().filter(|term: &Term| term.kind != Kind::Number).collect::<Terms>();
    let (one, other) = (said(one), said(other));
    match one.len() + other.len() {
        0 => 1.0,
        both => 2.0 * one.intersection(&other).count() as f64 / both as f64,
    }
}

/// A text without the run's own values, so that a ticket called "Login failed" is no complaint.
pub(super) fn without_values(text: &str, values: &Values) -> String {
    let long = values.open().values().filter(|value| value.len() > 2 && value.contains(char::is_alphabetic));
    long.fold(text.into(), |text: String, value| {
        let is_edge = |letter: Option<char>| !letter.is_some_and(char::is_alphanumeric);
        match text.split_once(value.as_str()) {
            Some((before, after)) if is_edge(before.chars().next_back()) && is_edge(after.chars().next()) => {
                format!("{before} {after}")
            }
            _ => text,
        }
    })
}

/// The lines of a page's text that it did not have, or had fewer of. One that has only grown older is not among them.
pub(crate) fn fresh_lines<'a>(before: &str, after: &'a str) -> Vec<&'a str> {
    let mut had = HashMap::<&str, usize>::new();
    before.lines().for_each(|line| *had.entry(line.trim()).or_default() += 1);
    let mut is_fresh = |line: &&str| match had.get_mut(*line).filter(|count| **count > 0) {
        Some(count) => {
            *count -= 1;
            false
        }
        None => !line.is_empty(),
    };
    let mut fresh: Vec<_> = after.lines().map(str::trim).filter(|line| is_fresh(line)).collect();
    let gone = had.into_iter().flat_map(|(line, count)| std::iter::repeat_n(line, count));
    let mut gone: Vec<_> = gone.filter_map(Aged::of).collect();
    gone.sort_by_key(|it| std::cmp::Reverse(it.seconds));
    fresh.retain(|line| {
        let earlier = Aged::of(line).and_then(|it| gone.iter().position(|earlier| it.grew_from(earlier)));
        earlier.map(|at| gone.remove(at)).is_none()
    });
    fresh
}
