//! What the page shows, for and against success, at the end of a replay.

use std::time::Duration;

use backlot_shapes::Error;
use backlot_shapes::browser::{Facts, Message, Outcome};

use super::evidence::Evidence;
use super::expected_report::{Closeness, ExpectedReport};
use super::reports::{commits, complaint_among, likeness, without_values};
use crate::address::{is_path, path_of};
use crate::words::{Tone, holds, means, plain, tone};
use crate::writes::Basis;
use crate::{Criterion, Text, Values};

/// One look at the last page.
pub struct Ending<'a> {
    /// The page.
    pub facts: &'a Facts,
    /// All of its text, where a criterion is about that.
    pub text: &'a str,
    /// How far the writes go as proof.
    pub basis: Basis,
    /// Since the steps were done.
    pub waited: Duration,
}

/// The page at the end of a replay.
pub(super) struct LastPage<'a> {
    pub evidence: &'a Evidence,
    pub ending: &'a Ending<'a>,
    pub messages: &'a [Message],
    /// The lines of text that it gained.
    pub lines: &'a [&'a str],
    pub rows: &'a [String],
    pub values: &'a Values,
}

impl LastPage<'_> {
    fn has_writes(&self) -> bool {
        matches!(self.ending.basis, Basis::Writes | Basis::WritesAndPage)
    }

    /// What is seen of a criterion, if it holds.
    pub fn sight(&self, criterion: &Criterion, is_recorded: bool) -> Option<String> {
        let (last, url) = (self.evidence.last.as_ref(), &self.ending.facts.url);
        let shows = |text: &Text| holds(&plain(self.ending.text), &plain(&self.values.text(text)));
        match criterion {
            Criterion::Message { text } => {
                let (closeness, said) = self.reports(text).max_by_key(|(closeness, _)| *closeness)?;
                let least = match (is_recorded, self.has_writes()) {
                    (false, _) => Closeness::Verbatim,
                    (true, false) => Closeness::SameDeed,
                    (true, true) if self.names_another(text) => Closeness::SameDeed,
                    (true, true) if self.is_in_the_reports_place(said) => Closeness::Unknown,
                    (true, true) => Closeness::GoodNews,
                };
                (closeness >= least).then(|| format!("the page reports \"{said:.300}\""))
            }
            Criterion::Url { path } => {
                // A link leads where it says, even if that has moved.
                let followed = last.is_some_and(|(_, outcome)| {
                    let href = outcome.element.as_ref().and_then(|element| element.attributes.get("href"));
                    let said = href.map(|href| href.trim_matches(['.', '/']));
                    let arrived = outcome.effects.navigated || !outcome.effects.opened.is_empty();
                    arrived && said.is_some_and(|it| it.len() > 1 && url.trim_end_matches('/').ends_with(it))
                });
                let is_there = is_recorded && followed || is_path(&self.values.text(path), &path_of(url));
                is_there.then(|| format!("the tab ends at {}", path_of(url)))
            }
            Criterion::Text { text } => shows(text).then(|| criterion.summary_with(self.values)),
            Criterion::NoText { text } => (!shows(text)).then(|| criterion.summary_with(self.values)),
            Criterion::Download {} => self.evidence.downloaded.as_ref().map(|name| format!("{name} is downloaded")),
            Criterion::Reaction {} => {
                let has_reacted = last.is_none_or(|(step, Outcome { effects, .. })| {
                    let opened = !effects.opened.is_empty() || !effects.downloads.is_empty();
                    let acted = effects.changed || effects.navigated || effects.closed || opened;
                    let said = !self.messages.is_empty() || !self.lines.is_empty();
                    acted || said || step.sets_a_field() || step.target.is_none() && !step.submits()
                });
                ((has_reacted || self.has_writes()) && !self.has_new_alert()).then(|| criterion.summary())
            }
        }
    }

    /// All that the page has said since, each with how close it is to a report.
    fn reports(&self, text: &Text) -> impl Iterator<Item = (Closeness, &str)> {
        let report = ExpectedReport::new(text, self.rows, self.values);
        let live = self.messages.iter().map(|message| (report.closeness(message), message.text.as_str()));
        let in_plain_text = self.lines.iter().filter_map(|line| {
            let closeness = report.closeness(&Message { kind: "status".into(), text: (*line).into() });
            // A page full of other things may well hold the word "done".
            let is_about_it = line.len() < 200 && (self.lines.len() <= 4 || report.is_like(line));
            (closeness == Closeness::Verbatim || is_about_it).then_some((closeness, *line))
        });
        in_plain_text.chain(live).collect::<Vec<_>>().into_iter()
    }

    fn names_another(&self, text: &Text) -> bool {
        self.reports(text).any(|(closeness, _)| closeness == Closeness::NamesAnother)
    }

    /// A site in another language reports in words that mean nothing here, but in the same kind of place.
    fn is_in_the_reports_place(&self, said: &str) -> bool {
        let recorded = || self.evidence.last.iter().flat_map(|(step, _)| &step.caused.messages);
        let is_there = |message: &Message| message.text == said && recorded().any(|it| it.kind == message.kind);
        self.evidence.is_reworded && self.messages.iter().any(is_there)
    }

    /// An alert that the recording did not have may be a refusal, in words that mean nothing here.
    fn has_new_alert(&self) -> bool {
        let Some((step, outcome)) = &self.evidence.last else { return false };
        let was_silent = step.writes.is_some() && step.caused.reports().next().is_none() && !outcome.effects.navigated;
        let is_alert = |it: &Message| it.kind == "alert" && tone(&it.text) != Tone::Good;
        was_silent && self.ending.basis != Basis::Writes && commits(step, outcome) && self.messages.iter().any(is_alert)
    }

    /// Whether the writes make up for something that the recording showed.
    pub fn can_do_without(&self, criterion: &Criterion) -> bool {
        match (&self.ending.basis, criterion) {
            (Basis::Writes, Criterion::Message { text }) => {
                self.reports(text).all(|(closeness, _)| closeness > Closeness::Against)
            }
            (Basis::Writes, _) => true,
            (Basis::WritesAndPage, Criterion::Message { .. }) => self.messages.is_empty() && self.lines.is_empty(),
            _ => false,
        }
    }

    /// What speaks against success, beyond what the steps' own outcomes did. The page's plain text is not held against
    /// a report that has come or may yet come.
    pub fn complaint(&self, has_report: bool) -> Option<String> {
        let ((step, outcome), facts) = (self.evidence.last.as_ref()?, self.ending.facts);
        let late = if step.sets_a_field() { self.messages } else { &self.messages[self.evidence.messages.len()..] };
        let counts = commits(step, outcome) || step.sets_a_field();
        if let Some(message) = complaint_among(step, late, self.values).filter(|_| counts) {
            return Some(format!("the page reported \"{}\"", message.text));
        }
        let signs_out = step.target.as_ref().is_some_and(|it| means(&it.title(), &["signout", "signup", "password"]));
        let was_asking = self.evidence.baseline.as_ref().is_some_and(|facts| facts.asks_for_login) && !step.login;
        // A page may well have a form for signing in, if the write led to it as it did in the recording.
        let leads_on = step.task_writes().any(|write| write.answer.as_ref().is_some_and(|it| !it.location.is_empty()));
        let is_as_shown = self.ending.basis == Basis::Writes || self.has_writes() && leads_on;
        if facts.asks_for_login && !is_as_shown && !signs_out && !was_asking && !has_report && !facts.busy {
            return Some("the site asks you to sign in, so the last of them may not have counted.".into());
        }
        // A page full of other things may well hold the word "failed".
        let brief = self.lines.len() <= 6;
        let headings = facts.headings.iter().take(1).map(String::as_str).filter(|it| self.lines.contains(it));
        let mut lines = self.lines.iter().copied().filter(|_| brief).chain(headings);
        let is_new = |line: &str| step.caused.reports().all(|report| likeness(report, line) < 0.8);
        let bad = lines
            .find(|line| line.len() < 200 && tone(&without_values(line, self.values)) == Tone::Bad && is_new(line));
        bad.filter(|_| !has_report && commits(step, outcome)).map(|line| format!("the page says \"{line}\""))
    }

    pub fn expectation(&self, criterion: &Criterion) -> String {
        format!("it was expected that {}", criterion.summary_with(self.values))
    }

    pub fn unproven(&self, why: String) -> Error {
        let said = self.messages.last().map_or("reported nothing".into(), |it| format!("reported \"{}\"", it.text));
        Error::failed(format!(
            "The steps were done, but there is no sign that the task was: {why}. The page {said}, at {}. Check the \
             site before you run this again, since the task may have taken effect.",
            self.ending.facts.url
        ))
    }
}
