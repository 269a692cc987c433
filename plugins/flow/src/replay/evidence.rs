//! Gathers what the page said in return, and judges whether it shows that the task was done.

use std::ops::Range;
use std::time::Duration;

use backlot_sdk::browser::{Download, Facts, Message, Outcome, Page};
use backlot_sdk::{Error, Result, system};

use super::reading::{
    commits, complaint_among, fresh_lines, is_path, is_report_of, likeness, path_of, refusal, without_values,
};
use super::tabs::Tabs;
use crate::words::{Tone, holds, means, plain, terms, tone};
use crate::{Criterion, Flow, Step, Values};

/// Where a page has said nothing of success, it gets this long to complain.
const GRACE: Duration = Duration::from_millis(350);

/// How a replay ended well.
#[derive(Clone, Debug, Default)]
pub struct Finished {
    /// The last tab's address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// What the page reported at the end.
    pub messages: Vec<String>,
    /// What was downloaded, each with its tab.
    pub downloads: Vec<(Page, Download)>,
    /// Each success criterion, in words.
    pub seen: Vec<String>,
}

#[derive(Default)]
pub(super) struct Evidence {
    /// The step from which reports count. Earlier ones were about something else.
    from: usize,
    /// The page before that step.
    baseline: Option<Facts>,
    messages: Vec<Message>,
    downloads: Vec<(Page, Download)>,
    /// The last step that did anything.
    last: Option<(Step, Outcome)>,
}

impl Evidence {
    pub fn new(flow: &Flow) -> Self {
        let last = flow.steps.iter().rposition(|step| !step.only_looks()).unwrap_or(0);
        let reported = flow.success_criteria.iter().filter_map(|criterion| {
            let Criterion::Message { text } = criterion else { return None };
            let wanted = terms(&text.render(&mut |_| " ".into()));
            let says = |step: &Step| step.caused.reports().any(|report| wanted.is_subset(&terms(report)));
            flow.steps.iter().rposition(says).or(flow.steps.iter().rposition(Step::submits))
        });
        Self { from: reported.fold(last, usize::min), ..Self::default() }
    }

    /// Looks at the page before the step whose report matters.
    pub fn prepare(&mut self, index: usize, page: &Page) -> Result<()> {
        if index >= self.from && self.baseline.is_none() {
            self.baseline = Some(page.facts()?);
        }
        Ok(())
    }

    /// Follows the steps when `replaced` become `count` others.
    pub fn renumber(&mut self, replaced: Range<usize>, count: usize) {
        if self.from >= replaced.end {
            self.from = self.from + count - replaced.len();
        }
    }

    /// Takes in what a step caused. It fails if the page refused the step.
    pub fn note(&mut self, step: &Step, outcome: &Outcome, page: &Page, values: &Values) -> Result<()> {
        let alerts = outcome.effects.dialogs.iter().filter(|dialog| dialog.kind == "alert");
        let mut messages = outcome.effects.messages.clone();
        messages.extend(alerts.map(|dialog| Message { kind: "alert".into(), text: dialog.message.clone() }));
        if let Some(refusal) = refusal(step, outcome, &messages, values) {
            return Err(Error::failed(refusal));
        }
        if self.baseline.is_some() {
            self.messages.extend(messages);
        }
        self.downloads.extend(outcome.effects.downloads.iter().map(|download| (page.clone(), download.clone())));
        if !step.only_looks() {
            self.last = Some((step.clone(), Outcome { picture: None, ..outcome.clone() }));
        }
        Ok(())
    }

    /// Waits for the success criteria.
    pub fn judge(&self, flow: &Flow, values: &Values, tabs: &mut Tabs, patience: Duration) -> Result<Finished> {
        let fallback = [Criterion::Reaction {}];
        let criteria = if flow.success_criteria.is_empty() { &fallback[..] } else { &flow.success_criteria };
        let praised = criteria.iter().any(|it| matches!(it, Criterion::Message { .. } | Criterion::Download {}));
        let is_over = self.last.as_ref().is_none_or(|(step, outcome)| step.sets_a_field() || outcome.effects.navigated);
        let grace = if praised || is_over { Duration::ZERO } else { GRACE };
        let (began, mut messages) = (system::elapsed(), self.messages.clone());
        loop {
            let facts = match tabs.current().facts() {
                Err(_) if tabs.refresh(usize::MAX)? => continue,
                facts => facts?,
            };
            let before = self.baseline.as_ref().map_or(&[][..], |facts| &facts.messages);
            let late: Vec<_> =
                facts.messages.iter().filter(|it| !before.contains(it) && !messages.contains(it)).collect();
            messages.extend(late.into_iter().cloned());
            let lines = self.baseline.as_ref().map_or(Vec::new(), |before| fresh_lines(&before.text, &facts.text));
            let last_page = LastPage { evidence: self, facts: &facts, messages: &messages, lines: &lines, values };
            if let Some(complaint) = last_page.complaint(praised) {
                return Err(Error::failed(format!("The steps were done, but {complaint}")));
            }
            let waited = system::elapsed().saturating_sub(began);
            let working =
                facts.messages.iter().any(|it| tone(&it.text) == Tone::Pending && !before.contains(it)) && !praised;
            match criteria.iter().find(|criterion| !last_page.shows(criterion)) {
                None if waited >= grace && (!facts.busy || waited >= GRACE * 3) && !working => {
                    return Ok(Finished {
                        url: facts.url,
                        title: facts.title,
                        messages: messages.into_iter().map(|message| message.text).collect(),
                        downloads: self.downloads.clone(),
                        seen: criteria.iter().map(Criterion::summary).collect(),
                    });
                }
                unseen if waited >= patience.max(GRACE * 3) => {
                    return Err(unproven(unseen.unwrap_or(&fallback[0]), &facts, &messages));
                }
                _ => drop(tabs.current().wait_for_change(&facts.revision, GRACE)?),
            }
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
            Criterion::Download {} => !self.evidence.downloads.is_empty(),
            Criterion::Reaction {} => last.is_none_or(|(step, Outcome { effects, .. })| {
                let reported = !effects.opened.is_empty() || !effects.downloads.is_empty() || !self.messages.is_empty();
                let acted = effects.changed || effects.navigated || effects.closed || reported;
                acted || !self.lines.is_empty() || step.sets_a_field() || step.target.is_none() && !step.submits()
            }),
        }
    }

    /// What speaks against success, beyond what the steps' own outcomes did.
    fn complaint(&self, praised: bool) -> Option<String> {
        let (step, outcome) = self.evidence.last.as_ref()?;
        let late = if step.sets_a_field() { self.messages } else { &self.messages[self.evidence.messages.len()..] };
        let counts = commits(step, outcome) || step.sets_a_field();
        if let Some(message) = complaint_among(step, late, self.values).filter(|_| counts) {
            return Some(format!("the page reported \"{}\"", message.text));
        }
        let signs_out = step.target.as_ref().is_some_and(|it| means(&it.title(), &["signout", "signup", "password"]));
        let was_asking = self.evidence.baseline.as_ref().is_some_and(|facts| facts.asks_for_login) && !step.login;
        if self.facts.asks_for_login && !signs_out && !was_asking && !praised && !self.facts.busy {
            return Some("the site asks you to sign in, so the last of them may not have counted.".into());
        }
        // A page full of other things may well hold the word "failed".
        let brief = self.lines.len() <= 6;
        let headings = self.facts.headings.iter().take(1).map(String::as_str).filter(|it| self.lines.contains(it));
        let mut lines = self.lines.iter().copied().filter(|_| brief).chain(headings);
        let is_new = |line: &str| step.caused.reports().all(|report| likeness(report, line) < 0.8);
        let bad = lines
            .find(|line| line.len() < 200 && tone(&without_values(line, self.values)) == Tone::Bad && is_new(line));
        bad.filter(|_| !praised && commits(step, outcome)).map(|line| format!("the page says \"{line}\""))
    }
}
