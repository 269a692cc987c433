//! Answers the browser's dialogs as they were answered in the recording, if they still ask the same.

use backlot_flow::Step;
use backlot_flow::judge::dialogs::{Reply, permission_answer, reply};
use backlot_sdk::Result;
use backlot_sdk::browser::{ActOptions, Action, Answer, Dialog, Outcome, Target, failure};

use crate::{Done, ObstacleKind, Progress, Replay};

impl Replay {
    /// Answers each dialog that a step opens, and then ends the step. `held` is one that had to wait.
    pub(crate) fn answer_dialogs(
        &mut self,
        step: &Step,
        mut done: Box<Done>,
        mut held: Option<Dialog>,
    ) -> Result<Progress> {
        loop {
            let dialogs = &mut done.outcome.effects.dialogs;
            let is_open = |it: &Dialog| it.answer.is_none() && it.kind != "alert";
            let open = dialogs.iter().position(|it| is_open(it) && it.kind != Dialog::PERMISSION);
            let Some(dialog) = held.take().or_else(|| open.map(|index| dialogs.remove(index))) else {
                let Some(request) = dialogs.iter().position(is_open).map(|index| dialogs.remove(index)) else {
                    return self.finish_step(step, done);
                };
                let (answer, after) = self.answer_permission(&request)?;
                merge(&mut done.outcome, Dialog { answer: Some(answer), ..request }, after);
                continue;
            };
            let Reply { answer, is_expected } = reply(step, dialogs, &dialog, &self.values);
            let agreed = self.current.confirmed && self.current.was_asked.as_ref() == Some(&dialog.message);
            let expected = is_expected || agreed;
            let options = ActOptions { picture: None, ..self.act_options() };
            let send = || self.host.act(self.page(), Action::Answer(answer.clone()), Target::focused(), &options);
            match expected.then(send) {
                Some(Ok(after)) => merge(&mut done.outcome, Dialog { answer: Some(answer), ..dialog }, after),
                Some(Err(error)) if error.kind != failure::UNCONFIRMED => return Err(error),
                _ => {
                    let why =
                        if expected { "that looks destructive" } else { "the recording did not have that question" };
                    let message = format!("The page asks \"{}\", and {why}.", dialog.message);
                    (self.current.confirmed, self.current.was_asked) = (false, Some(dialog.message.clone()));
                    self.current.asking = Some((done, dialog));
                    return Ok(self.blocked(ObstacleKind::Confirmation, message, Vec::new()));
                }
            }
        }
    }

    /// Says to a request for a permission what was said when the task was shown. What nobody allowed is refused.
    pub(crate) fn answer_permission(&self, request: &Dialog) -> Result<(Answer, Outcome)> {
        let answer = permission_answer(&self.learned().steps, request).unwrap_or_default();
        let action = Action::Answer(answer.clone());
        Ok((answer, self.host.act(self.page(), action, Target::focused(), &ActOptions::default())?))
    }
}

/// Adds what followed an answer to what its step had caused so far.
fn merge(outcome: &mut Outcome, answered: Dialog, after: Outcome) {
    let (effects, more) = (&mut outcome.effects, after.effects);
    let repeated = |dialog: &Dialog| dialog.answer.is_some() && dialog.message == answered.message;
    let further: Vec<_> = more.dialogs.into_iter().filter(|dialog| !repeated(dialog)).collect();
    effects.dialogs.push(answered);
    effects.dialogs.extend(further);
    effects.navigated |= more.navigated;
    effects.changed |= more.changed;
    effects.closed |= more.closed;
    effects.busy = more.busy;
    effects.status = more.status.or(effects.status);
    effects.opened.extend(more.opened);
    effects.downloads.extend(more.downloads);
    effects.messages.extend(more.messages);
    effects.invalid.extend(more.invalid);
    effects.failed_requests.extend(more.failed_requests);
    effects.blocked.extend(more.blocked);
    effects.denied_writes.extend(more.denied_writes);
    (outcome.url, outcome.title) = (after.url, after.title);
}
