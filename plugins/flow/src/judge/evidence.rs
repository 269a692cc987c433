//! Gathers what the page said in return, and judges whether it shows that the task was done.

use std::time::Duration;

use backlot_shapes::browser::{Effects, Facts, Message, Outcome};
use backlot_shapes::{Error, Result};

use super::reports::{
    commits, complaint_among, did_something, fresh_lines, is_report_of, likeness, refusal, without_values,
};
use crate::address::{is_path, path_of};
use crate::words::{Tone, holds, means, plain, terms, tone};
use crate::{Criterion, Flow, Step, Values};

/// Where a page has said nothing of success, it gets this long to complain.
pub const GRACE: Duration = Duration::from_millis(350);

/// How many steps come before the first whose reports count. What those make the page say is about something else.
pub fn steps_before_reports(flow: &Flow) -> usize {
    let last = flow.steps.iter().rposition(|step| !step.only_looks()).unwrap_or(0);
    let reported = flow.success_criteria.iter().filter_map(|criterion| {
        let Criterion::Message { text } = criterion else { return None };
        let wanted = terms(&text.render(&mut |_| " ".into()));
        let says = |step: &Step| step.caused.reports().any(|report| wanted.is_subset(&terms(report)));
        flow.steps.iter().rposition(says).or(flow.steps.iter().rposition(Step::submits))
    });
    reported.fold(last, usize::min)
}

/// Whether the page showed no reaction at all to a step that did something in the recording.
pub fn had_no_effect(step: &Step, outcome: &Outcome) -> bool {
    !step.optional && did_something(step) && outcome.effects == Effects::default()
}

/// What the steps so far have caused.
#[derive(Clone, Default)]
pub struct Evidence {
    /// The page before the first step whose reports count. Until it is given, none do.
    pub baseline: Option<Facts>,
    messages: Vec<Message>,
    downloaded: bool,
    /// The last step that did anything.
    last: Option<(Step, Outcome)>,
}

impl Evidence {
    /// Takes in what a step caused. It fails if the page refused the step.
    pub fn note(&mut self, step: &Step, outcome: &Outcome, values: &Values) -> Result<()> {
        let alerts = outcome.effects.dialogs.iter().filter(|dialog| dialog.kind == "alert");
        let mut messages = outcome.effects.messages.clone();
        messages.extend(alerts.map(|dialog| Message { kind: "alert".into(), text: dialog.message.clone() }));
        if let Some(refusal) = refusal(step, outcome, &messages, values) {
            return Err(Error::failed(refusal));
        }
        if self.baseline.is_some() {
            self.messages.extend(messages);
        }
        self.downloaded |= !outcome.effects.downloads.is_empty();
        if !step.only_looks() {
            self.last = Some((step.clone(), Outcome { picture: None, ..outcome.clone() }));
        }
        Ok(())
    }
}

/// What showed that a task was done.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    /// What the page reported.
    pub messages: Vec<String>,
    /// Each success criterion, in words.
    pub seen: Vec<String>,
}

/// The wait for the success criteria, once the steps are done.
pub struct FinalCheck {
    evidence: Evidence,
    criteria: Vec<Criterion>,
    patience: Duration,
    /// Those of the steps, and then those that came late.
    messages: Vec<Message>,
}

impl FinalCheck {
    /// With no criteria, the page must have reacted to the last step.
    pub fn new(evidence: &Evidence, criteria: &[Criterion], patience: Duration) -> Self {
        let criteria = if criteria.is_empty() { vec![Criterion::Reaction {}] } else { criteria.to_vec() };
        Self { evidence: evidence.clone(), criteria, patience, messages: evidence.messages.clone() }
    }

    /// Judges the page as it is after `waited`. It gives nothing while the page should get more time, and fails if the
    /// page complains or the time is up.
    pub fn judge(&mut self, facts: &Facts, values: &Values, waited: Duration) -> Result<Option<Proof>> {
        let Self { evidence, criteria, patience, messages } = self;
        let expects_report = criteria.iter().any(|it| matches!(it, Criterion::Message { .. } | Criterion::Download {}));
        let is_over =
            evidence.last.as_ref().is_none_or(|(step, outcome)| step.sets_a_field() || outcome.effects.navigated);
        let grace = if expects_report || is_over { Duration::ZERO } else { GRACE };
        let before = evidence.baseline.as_ref().map_or(&[][..], |facts| &facts.messages);
        let late: Vec<_> = facts.messages.iter().filter(|it| !before.contains(it) && !messages.contains(it)).collect();
        messages.extend(late.into_iter().cloned());
        let lines = evidence.baseline.as_ref().map_or(Vec::new(), |before| fresh_lines(&before.text, &facts.text));
        let page = LastPage { evidence, facts, messages, lines: &lines, values };
        if let Some(complaint) = page.complaint(expects_report) {
            return Err(Error::failed(format!("The steps were done, but {complaint}")));
        }
        let is_pending = |message: &Message| tone(&message.text) == Tone::Pending && !before.contains(message);
        let working = !expects_report && facts.messages.iter().any(is_pending);
        match criteria.iter().find(|criterion| !page.shows(criterion)) {
            None if waited >= grace && (!facts.busy || waited >= GRACE * 3) && !working => Ok(Some(Proof {
                messages: messages.iter().map(|message| message.text.clone()).collect(),
                seen: criteria.iter().map(Criterion::summary).collect(),
            })),
            unseen if waited >= (*patience).max(GRACE * 3) => {
                Err(unproven(unseen.unwrap_or(&Criterion::Reaction {}), facts, messages))
            }
            _ => Ok(None),
        }
    }
}

fn unproven(criterion: &Criterion, facts: &Facts, messages: &[Message]) -> Error {
    let said = messages.last().map_or("reported nothing".into(), |message| format!("reported \"{}\"", message.text));
    Error::failed(format!(
        "The steps were done, but there is no sign that the task was: it was expected that {}. The page {said}, at {}. \
         Check the site before you run this again, since the task may have taken effect.",
        criterion.summary(),
        facts.url
    ))
}

/// The page at the end of a replay.
struct LastPage<'a> {
    evidence: &'a Evidence,
    facts: &'a Facts,
    messages: &'a [Message],
    /// The lines of text that it gained.
    lines: &'a [&'a str],
    values: &'a Values,
}

impl LastPage<'_> {
    fn shows(&self, criterion: &Criterion) -> bool {
        let last = self.evidence.last.as_ref();
        match criterion {
            Criterion::Message { text } => {
                let (template, whole) = (text.render(&mut |_| " ".into()), plain(&self.values.text(text)));
                let reports = |message: &Message| is_report_of(&template, message, self.values);
                let in_plain_text = |line: &&str| {
                    let said = without_values(line, self.values);
                    let repeats = holds(&plain(line), &whole) && tone(&said) != Tone::Bad;
                    let message = Message { kind: "status".into(), text: (*line).into() };
                    let is_about_it = self.lines.len() <= 4 || likeness(&template, &said) > 0.7;
                    repeats || line.len() < 200 && is_about_it && reports(&message)
                };
                self.messages.iter().any(reports) || self.lines.iter().any(in_plain_text)
            }
            Criterion::Url { path } => {
                // A link leads where it says, even if that has moved.
                let followed = last.is_some_and(|(_, outcome)| {
                    let href = outcome.element.as_ref().and_then(|element| element.attributes.get("href"));
                    let said = href.map(|href| href.trim_matches(['.', '/']));
                    let arrived = outcome.effects.navigated || !outcome.effects.opened.is_empty();
                    arrived && said.is_some_and(|it| it.len() > 1 && self.facts.url.trim_end_matches('/').ends_with(it))
                });
                followed || is_path(&self.values.text(path), &path_of(&self.facts.url))
            }
            Criterion::Text { text } => holds(&plain(&self.facts.text), &plain(&self.values.text(text))),
            Criterion::NoText { text } => !holds(&plain(&self.facts.text), &plain(&self.values.text(text))),
            Criterion::Download {} => self.evidence.downloaded,
            Criterion::Reaction {} => last.is_none_or(|(step, Outcome { effects, .. })| {
                let reported = !effects.opened.is_empty() || !effects.downloads.is_empty() || !self.messages.is_empty();
                let acted = effects.changed || effects.navigated || effects.closed || reported;
                acted || !self.lines.is_empty() || step.sets_a_field() || step.target.is_none() && !step.submits()
            }),
        }
    }

    /// What speaks against success, beyond what the steps' own outcomes did.
    fn complaint(&self, expects_report: bool) -> Option<String> {
        let (step, outcome) = self.evidence.last.as_ref()?;
        let late = if step.sets_a_field() { self.messages } else { &self.messages[self.evidence.messages.len()..] };
        let counts = commits(step, outcome) || step.sets_a_field();
        if let Some(message) = complaint_among(step, late, self.values).filter(|_| counts) {
            return Some(format!("the page reported \"{}\"", message.text));
        }
        let signs_out = step.target.as_ref().is_some_and(|it| means(&it.title(), &["signout", "signup", "password"]));
        let was_asking = self.evidence.baseline.as_ref().is_some_and(|facts| facts.asks_for_login) && !step.login;
        if self.facts.asks_for_login && !signs_out && !was_asking && !expects_report && !self.facts.busy {
            return Some("the site asks you to sign in, so the last of them may not have counted.".into());
        }
        // A page full of other things may well hold the word "failed".
        let brief = self.lines.len() <= 6;
        let headings = self.facts.headings.iter().take(1).map(String::as_str).filter(|it| self.lines.contains(it));
        let mut lines = self.lines.iter().copied().filter(|_| brief).chain(headings);
        let is_new = |line: &str| step.caused.reports().all(|report| likeness(report, line) < 0.8);
        let bad = lines
            .find(|line| line.len() < 200 && tone(&without_values(line, self.values)) == Tone::Bad && is_new(line));
        bad.filter(|_| !expects_report && commits(step, outcome)).map(|line| format!("the page says \"{line}\""))
    }
}
