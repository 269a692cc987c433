//! Gathers what the page said in return for each step.

use backlot_shapes::browser::{Effects, Facts, Message, Outcome};
use backlot_shapes::{Error, Result};

use super::reports::{complaints, did_something, is_complaint, refusal};
use crate::words::terms;
use crate::{Criterion, Flow, Step, Values};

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

/// The error of a step whose write failed as `how` says, with what the page made of that.
pub fn failure(how: &str, step: &Step, outcome: &Outcome, values: &Values) -> Error {
    Error::failed(format!("{how}{}", complaints(step, outcome, &messages_of(outcome), values)))
}

fn messages_of(Outcome { effects, .. }: &Outcome) -> Vec<Message> {
    let alerts = effects.dialogs.iter().filter(|dialog| dialog.kind == "alert");
    let alerts = alerts.map(|dialog| Message { kind: "alert".into(), text: dialog.message.clone() });
    effects.messages.iter().cloned().chain(alerts).collect()
}

/// What the steps so far have caused.
#[derive(Clone, Default)]
pub struct Evidence {
    /// The page before the first step whose reports count. Until it is given, none do.
    pub baseline: Option<Facts>,
    pub(super) messages: Vec<Message>,
    pub(super) downloaded: Option<String>,
    /// A control had other words than when it was shown, so the page's reports may have too.
    pub is_reworded: bool,
    /// The last step that did anything.
    pub(super) last: Option<(Step, Outcome)>,
}

impl Evidence {
    /// Goes on from the steps of another playbook, whose evidence that is.
    pub fn take_over(&mut self, inner: Self) {
        self.messages.extend(inner.messages.into_iter().filter(|_| self.baseline.is_some()));
        (self.downloaded, self.last) = (inner.downloaded.or(self.downloaded.take()), inner.last.or(self.last.take()));
    }

    /// Sets aside what the page said of a write that it then sent again with success.
    pub fn forgive(&mut self, outcome: &mut Outcome) {
        let complaints: Vec<_> = outcome.effects.messages.extract_if(.., |message| is_complaint(message)).collect();
        self.baseline.iter_mut().for_each(|before| before.messages.extend(complaints.clone()));
    }

    /// Takes in what a step caused. It fails if the page refused the step.
    pub fn note(&mut self, step: &Step, outcome: &Outcome, values: &Values) -> Result<()> {
        let messages = messages_of(outcome);
        if let Some(refusal) = refusal(step, outcome, &messages, values) {
            return Err(Error::failed(refusal));
        }
        if self.baseline.is_some() {
            self.messages.extend(messages);
        }
        self.downloaded = outcome.effects.downloads.last().map(|it| it.name.clone()).or(self.downloaded.take());
        if !step.only_looks() {
            self.last = Some((step.clone(), Outcome { picture: None, ..outcome.clone() }));
        }
        Ok(())
    }
}
