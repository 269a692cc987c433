//! A field that is typed in again, before anything has used what it held, has one value.

use crate::matcher::{Profile, commits};
use crate::words::means;
use crate::{Step, StepAction, Text};

/// Gives each step that types the value that its field was left with.
pub(super) fn settle(steps: &mut [Step]) {
    for later in (1..steps.len()).rev() {
        let since = steps[..later].iter().rposition(|step| is_one_field(step, &steps[later]));
        let Some(earlier) = since.filter(|earlier| is_revised(&steps[*earlier..=later])) else { continue };
        steps[earlier].action = steps[later].action.clone();
    }
}

/// Whether two steps type into one field.
pub(super) fn is_one_field(one: &Step, other: &Step) -> bool {
    let both =
        one.target.as_ref().zip(other.target.as_ref()).filter(|_| one.tab == other.tab && one.page == other.page);
    let types = |step: &Step| matches!(step.action, StepAction::Type { value: Some(_) });
    both.is_some_and(|(ours, theirs)| {
        let (ours, theirs) = (&ours.element, &theirs.element);
        let is_there = ours.selector == theirs.selector && ours.frames == theirs.frames;
        types(one) && types(other) && is_there && ours.name == theirs.name && ours.containers == theirs.containers
    })
}

/// Whether the last of these steps only revises what the first one typed.
fn is_revised(steps: &[Step]) -> bool {
    let [first, between @ .., last] = steps else { return false };
    let (Some(before), Some(after)) = (typed(first), typed(last)) else { return false };
    let leaves_it = |step: &Step| {
        let presses = step.target.as_ref().is_some_and(|target| {
            let profile = Profile::new(&target.element);
            let is_picked = target.one_of.is_some() && target.element.role != "tab";
            commits(&profile) || is_picked || means(&profile.title, &["search", "filter"])
        });
        let uses_it = step.submits() || presses && matches!(step.action, StepAction::Click { .. });
        !uses_it && step.caused.url.is_none() && step.task_writes().next().is_none() && step.target.is_some()
    };
    // Another tab may show the same field for something else, such as another language.
    let turns_tab = between.iter().flat_map(|step| &step.target).any(|target| target.element.role == "tab");
    let searches = first.target.as_ref().is_some_and(|target| {
        matches!(target.element.role.as_str(), "searchbox" | "combobox")
            || means(&target.title(), &["search", "filter"])
    });
    let is_unused = first.task_writes().next().is_none() && between.iter().all(leaves_it);
    is_unused && (after.starts_with(before) || !turns_tab && !searches)
}

fn typed(step: &Step) -> Option<&str> {
    match &step.action {
        StepAction::Type { value: Some(Text::Literal(text)) } if !text.is_empty() => Some(text),
        _ => None,
    }
}
