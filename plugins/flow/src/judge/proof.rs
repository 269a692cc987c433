//! Judges, once the steps are done, whether the writes and the page show that the task was.

use std::time::Duration;

use backlot_shapes::browser::{Facts, Message};
use backlot_shapes::{Error, Result};
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::expected_report::fixed_rows;
pub use super::last_page::Ending;
use super::last_page::LastPage;
use super::reports::fresh_lines;
use crate::analysis::is_recorded;
use crate::words::{Tone, tone};
use crate::writes::{Basis, Objection};
use crate::{Criterion, Description, Flow, Step, Values};

/// Where a page has said nothing of success, it gets this long to complain.
pub const GRACE: Duration = Duration::from_millis(350);
/// How long a page whose writes were accepted gets to show what it showed in the recording.
const SILENCE: Duration = Duration::from_millis(1500);

/// What showed that a task was done.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    /// What it rests on.
    pub kind: ProofKind,
    /// What the page reported.
    pub messages: Vec<String>,
    /// What was seen of each success criterion, in words.
    pub seen: Vec<String>,
}

/// What a proof rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProofKind {
    /// The site accepted each write, and the page said nothing against that.
    Writes,
    /// It accepted each, and the page showed what was expected.
    WritesAndPage,
    /// Only the page's own word.
    Page,
    /// The task only reads, and all that it was to read was there.
    Read,
}

/// What a flow must be seen to have done.
#[derive(Clone)]
pub struct Criteria {
    /// Each with whether it only says what the recording showed. One that a person wrote is meant as written.
    all: Vec<(Criterion, bool)>,
    targets: Vec<Description>,
    /// There are none, and the flow ends by reading.
    pub are_met_by_reading: bool,
}

impl Criteria {
    /// With no criteria, the page must have reacted to the last step.
    pub fn of(flow: &Flow) -> Self {
        let all = Some(flow.success_criteria.clone()).filter(|all| !all.is_empty());
        let known = |it: Criterion| match it {
            Criterion::Reaction {} => (it, true),
            Criterion::Download {} => (it, false),
            _ => (it.clone(), is_recorded(flow, &it)),
        };
        Self {
            all: all.unwrap_or(vec![Criterion::Reaction {}]).into_iter().map(known).collect(),
            are_met_by_reading: flow.success_criteria.is_empty() && flow.steps.last().is_some_and(Step::reads_data),
            targets: flow.steps.iter().filter_map(|step| step.target.clone()).collect(),
        }
    }

    /// Whether any is about all of a page's text.
    pub fn read_the_text(&self) -> bool {
        self.any(|it| matches!(it, Criterion::Text { .. } | Criterion::NoText { .. }))
    }

    fn any(&self, is_it: impl Fn(&Criterion) -> bool) -> bool {
        self.all.iter().any(|(criterion, _)| is_it(criterion))
    }
}

/// The wait for the success criteria.
pub struct FinalCheck {
    evidence: Evidence,
    criteria: Criteria,
    patience: Duration,
    /// Those of the steps, and then those that came late.
    messages: Vec<Message>,
    /// After a failure: what the page had against the writes, if it was not only a criterion that a person wrote.
    pub objection: Option<Objection>,
}

impl FinalCheck {
    /// `patience` is how long the criteria are waited for.
    pub fn new(evidence: &Evidence, criteria: &Criteria, patience: Duration) -> Self {
        Self {
            evidence: evidence.clone(),
            criteria: criteria.clone(),
            patience,
            messages: evidence.messages.clone(),
            objection: None,
        }
    }

    /// Takes in the messages that have come late.
    pub fn note(&mut self, facts: &Facts) {
        let before = self.evidence.baseline.as_ref().map_or(&[][..], |facts| &facts.messages);
        let late: Vec<_> =
            facts.messages.iter().filter(|it| !before.contains(it) && !self.messages.contains(it)).collect();
        self.messages.extend(late.into_iter().cloned());
    }

    /// Gives nothing while the page should get more time, and fails if the page complains or the time is up.
    pub fn judge(&mut self, ending: &Ending, values: &Values) -> Result<Option<Proof>> {
        self.note(ending.facts);
        let (Self { evidence, criteria, patience, messages, .. }, Ending { facts, waited, basis, .. }) =
            (&*self, ending);
        let expects_report = criteria.any(|it| matches!(it, Criterion::Message { .. } | Criterion::Download {}));
        let before = evidence.baseline.as_ref().map_or(&[][..], |facts| &facts.messages);
        let lines = evidence.baseline.as_ref().map_or(Vec::new(), |before| fresh_lines(&before.text, &facts.text));
        let rows = fixed_rows(&criteria.targets, values);
        let page = LastPage { evidence, ending, messages, lines: &lines, rows: &rows, values };

        let sights: Vec<_> = criteria.all.iter().map(|(it, is_recorded)| page.sight(it, *is_recorded)).collect();
        let is_reported = expects_report && sights.iter().all(Option::is_some);
        let is_time_up = *waited >= (*patience).max(GRACE * 3);
        let is_quiet = *waited >= SILENCE || is_time_up;
        if let Some(complaint) = page.complaint(is_reported || expects_report && !is_quiet) {
            self.objection = Some(Objection::Refusal);
            return Err(Error::failed(format!("The steps were done, but {complaint}")));
        }
        let is_pending = |message: &Message| tone(&message.text) == Tone::Pending && !before.contains(message);
        let is_working = !is_reported && facts.messages.iter().any(is_pending);
        let is_waived = |(it, is_recorded): &(Criterion, bool)| *is_recorded && is_quiet && page.can_do_without(it);
        let unseen = criteria.all.iter().zip(&sights).find(|(it, sight)| sight.is_none() && !is_waived(it));
        let only_reacts = !criteria.any(|it| !matches!(it, Criterion::Reaction {}));
        let doubt = match basis {
            Basis::Nothing(why) => Some(why),
            Basis::Report(why) if only_reacts => Some(why),
            _ => None,
        };
        let is_over = evidence.last.as_ref().is_none_or(|(step, it)| step.sets_a_field() || it.effects.navigated);
        let has_had_time = (is_reported || is_over || *waited >= GRACE) && (!facts.busy || *waited >= GRACE * 3);
        if unseen.is_none() && doubt.is_none() && has_had_time && !is_working {
            let kind = match basis {
                Basis::Writes | Basis::WritesAndPage if only_reacts || sights.contains(&None) => ProofKind::Writes,
                Basis::Writes | Basis::WritesAndPage => ProofKind::WritesAndPage,
                _ => ProofKind::Page,
            };
            let messages = messages.iter().map(|message| message.text.clone()).collect();
            return Ok(Some(Proof { kind, messages, seen: sights.into_iter().flatten().collect() }));
        }
        if !is_time_up {
            return Ok(None);
        }
        let expected = unseen.map_or(&Criterion::Reaction {}, |((criterion, _), _)| criterion);
        let expected = (unseen.is_some() || doubt.is_none()).then(|| page.expectation(expected));
        let error = page.unproven(doubt.cloned().into_iter().chain(expected).collect::<Vec<_>>().join(", and "));
        self.objection = unseen.is_none_or(|((_, is_recorded), _)| *is_recorded).then_some(Objection::Doubt);
        Err(error)
    }
}
