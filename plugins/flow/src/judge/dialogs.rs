//! Whether a dialog of the browser's still asks what it asked in the recording.

use backlot_shapes::browser::{Answer, Dialog};

use crate::matcher::says_more;
use crate::words::{Kind, Terms, Tone, terms, tone};
use crate::{Step, Values};

/// What to say to a dialog.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// As in the recording, or else yes.
    pub answer: Answer,
    /// It may be given without asking anyone.
    pub is_expected: bool,
}

/// The reply to a dialog that a step opened. `earlier` are the step's other dialogs so far.
pub fn reply(step: &Step, earlier: &[Dialog], dialog: &Dialog, values: &Values) -> Reply {
    let is_question = |dialog: &&Dialog| dialog.kind != "alert" && dialog.kind != Dialog::PERMISSION;
    let recorded = step.caused.dialogs.iter().filter(is_question).nth(earlier.iter().filter(is_question).count());
    let accept = recorded.and_then(|it| it.answer.as_ref()).is_none_or(|answer| answer.accept);
    let text = step.reply.as_ref().filter(|_| dialog.kind == "prompt").map(|reply| values.text(reply));
    Reply { answer: Answer { accept, text }, is_expected: !accept || asks_the_same(step, recorded, dialog, values) }
}

/// What was said to this request for a permission when the steps were shown. A page may ask at another step each time.
pub fn permission_answer(steps: &[Step], request: &Dialog) -> Option<Answer> {
    let dialogs = steps.iter().flat_map(|step| &step.caused.dialogs);
    dialogs.filter(|it| it.kind == request.kind && it.message == request.message).find_map(|it| it.answer.clone())
}

fn asks_the_same(step: &Step, recorded: Option<&Dialog>, dialog: &Dialog, values: &Values) -> bool {
    let button = step.target.as_ref().map(|target| target.summary_with(values)).unwrap_or_default();
    let given = values.open().values().map(String::as_str).collect::<Vec<_>>().join(" ");
    let known = format!("{} {button} {given}", recorded.map_or("", |recorded| &recorded.message));
    let objects = |dialog: &Dialog| tone(&dialog.message) == Tone::Bad;
    if says_more(&known, &dialog.message) || objects(dialog) && !recorded.is_some_and(objects) {
        return false;
    }
    let mut fresh: Terms = &terms(&dialog.message) - &terms(&known);
    fresh.retain(|term| !matches!(term.meaning.as_str(), "really" | "confirm" | "next" | "ok"));
    match recorded {
        // With other values, a question names other things.
        Some(recorded) => {
            let varied = step.target.as_ref().is_some_and(|target| target.followed(values.open()).next().is_some());
            let lost = &terms(&recorded.message) - &terms(&dialog.message);
            let swapped = |kind: Kind| [&fresh, &lost].iter().all(|terms| terms.iter().any(|term| term.kind == kind));
            let related = !terms(&recorded.message).is_disjoint(&terms(&dialog.message)) || fresh.is_empty();
            recorded.kind == dialog.kind && related && (varied || !swapped(Kind::Number) && !swapped(Kind::Noun))
        }
        None => dialog.kind == "confirm" && fresh.is_empty(),
    }
}
