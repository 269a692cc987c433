//! Puts the value that a control was given in the place of the clicks and keys that gave it.

use backlot_shapes::browser::{Event, Happening};

use crate::{Caused, Step, StepAction};

/// A step as the recorder reported it.
pub(super) struct Gesture {
    pub step: Step,
    /// In Unix milliseconds.
    pub began: u64,
    /// It is a click on what lies between the controls, to which the page did not react.
    pub is_blank: bool,
    /// It is a Tab that did more than move the keyboard on.
    pub mattered: bool,
}

/// For an event that says what earlier actions came to, and is none itself: when those ended.
pub fn sums_up_until(event: &Event) -> Option<u64> {
    match event.what {
        Happening::Picked { until, .. } | Happening::Adjusted { until, .. } => Some(until),
        _ => None,
    }
}

/// Has `value` stand for the gestures from its beginning `until` a time, with all that those caused.
pub(super) fn replace(gestures: &mut Vec<Gesture>, mut value: Gesture, until: u64) {
    let is_part = |it: &Gesture| (value.began..until).contains(&it.began) && it.step.tab == value.step.tab;
    // The mouse may have had to rest somewhere for the control to be there at all.
    let Some(first) = gestures.iter().position(|it| is_part(it) && it.step.action != StepAction::Hover {}) else {
        return;
    };
    let count = gestures[first..].iter().take_while(|it| is_part(it)).count();
    value.step.page.clone_from(&gestures[first].step.page);
    for Gesture { step, .. } in gestures.drain(first..first + count) {
        value.step.keyframe = step.keyframe;
        value.step.reply = value.step.reply.or(step.reply);
        absorb(&mut value.step.caused, step.caused);
    }
    gestures.insert(first, value);
}

/// What a page says on the way to a value, such as how many options match, is not the value's doing.
fn absorb(all: &mut Caused, later: Caused) {
    all.url = later.url.or(all.url.take());
    all.opened_tab |= later.opened_tab;
    all.dialogs.extend(later.dialogs);
    all.downloads.extend(later.downloads);
    (all.messages, all.invalid, all.failed_requests) = (later.messages, later.invalid, later.failed_requests);
}
