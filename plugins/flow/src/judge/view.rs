//! A click may swap the view late. The next step must not act in the old one, where a namesake of its target may be.

use std::time::Duration;

use backlot_shapes::browser::Element;
use url::Url;

use super::target::{LONGEST_UNSETTLED, Look};
use crate::address::path_of;
use crate::{Rebase, Step, StepAction};

/// What was seen before a step that, in the recording, led to another address.
#[derive(Clone, Debug)]
pub struct Departure {
    /// The tab's address.
    from: String,
    /// The recorded address of the steps that are to be done in the new view.
    to: String,
    /// What the target of a later step would have been taken for there.
    namesake: Option<Element>,
    /// The step has loaded a document, though perhaps at the same address.
    pub has_loaded: bool,
}

/// Whether a target that was found is in the view that it was recorded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Nothing says otherwise.
    Reached,
    /// It may be in the old one, which gets more time to go.
    Awaited,
    /// It is in the old one, and the time is up.
    Missed,
}

/// The first of the `later` steps that must be done, if the recording had it at another address than `step`.
pub fn next_elsewhere<'a>(step: &Step, later: &'a [Step], here: &str, rebase: &Rebase) -> Option<&'a Step> {
    let leads_on = matches!(step.action, StepAction::Click { .. } | StepAction::Press { .. });
    let next =
        later.iter().find(|it| !it.optional).filter(|it| leads_on && it.tab == step.tab && it.target.is_some())?;
    let [from, to] = [step, next].map(|it| Url::parse(&rebase.apply(&it.page)).ok());
    let (from, to, here) = (from?, to?, Url::parse(here).unwrap_or(Url::parse(&step.page).ok()?));
    let path = |url: &Url| path_of(url.as_str());
    if path(&from) != path(&to) {
        return (path(&here) != path(&to)).then_some(next);
    }
    // A query may hold a run's own values, so only a part that is as it was before the recorded step is still to change.
    let value =
        |url: &Url, name: &str| url.query_pairs().find(|(it, _)| it == name).map(|(_, value)| value.into_owned());
    let mut names = from.query_pairs().chain(to.query_pairs()).map(|(name, _)| name);
    let by_query = names.any(|it| value(&from, &it) != value(&to, &it) && value(&from, &it) == value(&here, &it));
    (by_query || from.fragment() != to.fragment() && from.fragment() == here.fragment()).then_some(next)
}

impl Departure {
    /// `look` is one for the target of `next`, which [`next_elsewhere`] gave, from before the click.
    pub fn new(next: &Step, look: &Look) -> Self {
        Self {
            from: look.page.url.clone(),
            to: next.page.clone(),
            namesake: look.element().cloned(),
            has_loaded: false,
        }
    }

    /// Judges a look for a step's target, after `waited`.
    pub fn view(&self, step: &Step, look: &Look, waited: Duration, patience: Duration) -> View {
        if step.optional || step.page != self.to || look.element().is_none() {
            return View::Reached;
        }
        let wait_for = |time: Duration, then: View| if waited < time.min(patience) { View::Awaited } else { then };
        let has_left = look.page.url != self.from;
        match (&self.namesake, look.element()) {
            (Some(_), _) if !has_left && !self.has_loaded => wait_for(patience, View::Missed),
            // What appears without a new address, as a form in a dialog does, is a new view too.
            (None, _) if !has_left && !self.has_loaded && !look.is_exact() => {
                wait_for(LONGEST_UNSETTLED, View::Reached)
            }
            // The address may change before the view does.
            (Some(old), Some(found)) if is_left_over(old, found) && path_of(&self.from) != path_of(&look.page.url) => {
                wait_for(LONGEST_UNSETTLED, View::Reached)
            }
            _ => View::Reached,
        }
    }
}

/// Whether an element is the very one that was there before, and is no part of the frame that all views share.
fn is_left_over(old: &Element, found: &Element) -> bool {
    let is_shared = |kind: &str| matches!(kind, "navigation" | "header" | "footer" | "aside");
    old.reference == found.reference
        && old.place.heading == found.place.heading
        && !found.containers.iter().any(|container| is_shared(&container.kind))
}
