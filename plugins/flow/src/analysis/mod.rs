//! From what a person did to a flow, with no model.

mod again;
mod criteria;
mod events;
mod gestures;
mod kinds;
mod login;
mod loops;
mod names;
mod parameters;
mod picks;
mod reads;
mod retyping;
mod secrets;

use backlot_shapes::browser::Outcome;
use url::Url;

pub use self::again::again;
pub(crate) use self::criteria::is_recorded;
pub use self::criteria::{expecting, report_in};
pub use self::events::{Observed, steps};
pub use self::gestures::sums_up_until;
pub use self::loops::Repetition;
pub use self::parameters::identifier;
pub use self::reads::read_step;
pub use self::secrets::is_secret_field;
pub(crate) use self::secrets::mask;
use crate::words::{means, means_only, words};
use crate::{Caused, Description, Flow, Step, StepAction, Values};

/// Fills in a flow that has only its steps.
pub(crate) fn analyse(flow: &mut Flow) {
    flow.steps.iter_mut().for_each(Step::restate);
    let last = flow.steps.len().saturating_sub(1);
    for step in &mut flow.steps[..last] {
        step.optional |= is_incidental(step);
    }
    for index in 1..flow.steps.len() {
        let (previous, step) = (&flow.steps[index - 1], &flow.steps[index]);
        let ends_form = previous.sets_a_field() && previous.caused.url.is_none() && step.action == StepAction::CLICK;
        flow.steps[index].target.iter_mut().for_each(|target| target.ends_form = ends_form);
    }
    login::mark(&mut flow.steps);
    retyping::settle(&mut flow.steps);
    reads::tell_names_apart(&mut flow.steps);
    reads::link(&mut flow.steps);
    parameters::extract(flow);
    picks::extract(flow);
    flow.success_criteria = criteria::derive(flow);
    flow.read_only |= reads::only_looks_up(flow);
    if flow.repetition().is_none() {
        flow.steps.iter_mut().for_each(|step| step.list = None);
    }
}

/// What its owner should know of a new recording: the steps whose targets may not be found again.
pub fn doubts(flow: &Flow) -> Option<String> {
    let unsure = flow.steps.iter().zip(1..).filter(|(step, _)| step.descriptions().any(|it| it.is_unsure));
    let steps: Vec<_> = unsure.map(|(step, number)| format!("step {number} ({})", step.summary())).take(5).collect();
    let advice = "A run may stop there and ask for help.";
    (!steps.is_empty())
        .then(|| format!("Nothing tells the target of {} from others on its page. {advice}", steps.join(", ")))
}

/// A name for a flow that was given none: its last action, and where that was done.
pub fn name_for(flow: &Flow) -> String {
    let target = flow.steps.iter().rev().filter(|step| !step.login).find_map(|step| step.target.as_ref());
    let site = flow.steps.iter().find_map(|step| match &step.action {
        StepAction::Navigate { url } => Some(Url::parse(&url.to_string()).ok()?.host_str()?.to_owned()),
        _ => None,
    });
    let heading = target.map(|target| target.element.place.heading.clone()).filter(|heading| !heading.is_empty());
    let parts = [heading.or(site), target.map(Description::title).filter(|title| !title.is_empty())];
    let parts: Vec<_> = parts.into_iter().flatten().map(|part| format!("{part:.40}")).collect();
    if parts.is_empty() { "Task".into() } else { parts.join(": ") }
}

/// Fits a step that was made up during a run to stand in for `replaced`, which is not empty. It gets the run's
/// parameters wherever their values stand in it, and the questions that those steps were asked may be asked of it.
pub fn substitute(mut step: Step, replaced: &[Step], flow: &Flow, values: &Values) -> Step {
    (step.tab, step.depth, step.otherwise, step.is_borrowed) =
        (replaced[0].tab, replaced[0].depth, replaced[0].otherwise, replaced[0].is_borrowed);
    if let Some(asked) = replaced.iter().find(|step| !step.caused.dialogs.is_empty()) {
        step.caused.dialogs.clone_from(&asked.caused.dialogs);
        step.reply.clone_from(&asked.reply);
    }
    step.restate();
    parameters::bind(&mut step, replaced, flow, values);
    step
}

/// A [`substitute`] as a recording would have it, now that it is known what it causes.
pub fn with_effects(mut step: Step, outcome: &Outcome) -> Step {
    step.caused = Caused::from(outcome);
    step.reply.take_if(|_| step.caused.dialogs.iter().all(|dialog| dialog.kind != "prompt"));
    step.optional = is_incidental(&step);
    step
}

/// Whether a step only clears the way: it opens a menu, or sends a banner away.
fn is_incidental(step: &Step) -> bool {
    let Some(element) = step.target.as_ref().map(|target| &target.element) else { return false };
    if step.action != StepAction::CLICK {
        return matches!(step.action, StepAction::Hover {});
    }
    // A click beside the controls closes a menu or leaves a field, which another run may not need.
    if events::is_backdrop(element) && step.caused == Caused::default() && element.text.len() > 100 {
        return true;
    }
    let containers = element.containers.iter().flat_map(|it| it.attributes.values().chain([&it.name]));
    let mut around = containers.chain([&element.name, &element.place.before]).chain(element.attributes.get("id"));
    let answers = ["accept", "reject", "ok", "close", "all", "cookie", "only", "necessary", "essential"];
    let consent = means_only(&element.name, &answers) && around.any(|text| means(text, &["cookie"]));
    let in_dialog = element.containers.iter().any(|container| container.kind == "dialog");
    // "Close" alone may well close a ticket.
    let waves_off = means_only(&element.name, &["close"]) && (in_dialog || words(&element.name) != ["close"]);
    let in_record = element.place.twins > 0 || element.containers.iter().any(|container| container.kind == "row");
    let opens =
        element.state.expanded == Some(false) && element.role != "combobox" || means_only(&element.name, &["more"]);
    let quiet = step.caused.url.is_none() && step.caused.messages.is_empty() && !element.destructive;
    consent || (waves_off || opens) && quiet && !in_record
}

#[cfg(test)]
mod pick_tests;
#[cfg(test)]
mod tests;
