//! Answers the browser's dialogs as they were answered in the recording, if they still ask the same.

use backlot_sdk::Result;
use backlot_sdk::browser::{ActOptions, Action, Answer, Dialog, Outcome, Target, failure};

use super::{Done, ObstacleKind, Progress, Replay};
use crate::Step;
use crate::matcher::says_more;
use crate::words::{Kind, Terms, Tone, terms, tone};

impl Replay {
    /// Answers each dialog that a step opens, and then ends the step. `held` is one that had to wait.
    pub(super) fn answer_dialogs(
        &mut self,
        step: &Step,
        mut done: Box<Done>,
        mut held: Option<Dialog>,
    ) -> Result<Progress> {
        let is_question = |dialog: &&Dialog| dialog.kind != "alert";
        loop {
            let dialogs = &mut done.outcome.effects.dialogs;
            let open = dialogs.iter().position(|dialog| dialog.answer.is_none() && dialog.kind != "alert");
            let Some(dialog) = held.take().or_else(|| open.map(|index| dialogs.remove(index))) else {
                return self.finish_step(step, done);
            };
            let recorded =
                step.caused.dialogs.iter().filter(is_question).nth(dialogs.iter().filter(is_question).count());
            let accept = recorded.and_then(|it| it.answer.as_ref()).is_none_or(|answer| answer.accept);
            let text = step.reply.as_ref().filter(|_| dialog.kind == "prompt").map(|reply| self.values.text(reply));
            let answer = Answer { accept, text };
            let agreed = self.current.confirmed && self.current.was_asked.as_ref() == Some(&dialog.message);
            let expected = !accept || agreed || self.expects(step, recorded, &dialog);
            let options = ActOptions { picture: None, ..self.act_options() };
            match expected.then(|| self.page().act(Action::Answer(answer.clone()), Target::focused(), &options)) {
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

    fn expects(&self, step: &Step, recorded: Option<&Dialog>, dialog: &Dialog) -> bool {
        let button = step.target.as_ref().map(|target| self.wanted(target)).unwrap_or_default();
        let values = self.values.open().values().map(String::as_str).collect::<Vec<_>>().join(" ");
        let known = format!("{} {button} {values}", recorded.map_or("", |recorded| &recorded.message));
        let objects = |dialog: &Dialog| tone(&dialog.message) == Tone::Bad;
        if says_more(&known, &dialog.message) || objects(dialog) && !recorded.is_some_and(objects) {
            return false;
        }
        let mut fresh: Terms = &terms(&dialog.message) - &terms(&known);
        fresh.retain(|term| !matches!(term.meaning.as_str(), "really" | "confirm" | "next" | "ok"));
        match recorded {
            // With other values, a question names other things.
            Some(recorded) => {
                let varied = step.target.as_ref().is_some_and(|target| !target.follows.is_empty());
                let lost = &terms(&recorded.message) - &terms(&dialog.message);
                let swapped =
                    |kind: Kind| [&fresh, &lost].iter().all(|terms| terms.iter().any(|term| term.kind == kind));
                let related = !terms(&recorded.message).is_disjoint(&terms(&dialog.message)) || fresh.is_empty();
                recorded.kind == dialog.kind && related && (varied || !swapped(Kind::Number) && !swapped(Kind::Noun))
            }
            None => dialog.kind == "confirm" && fresh.is_empty(),
        }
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
    (outcome.url, outcome.title) = (after.url, after.title);
}
