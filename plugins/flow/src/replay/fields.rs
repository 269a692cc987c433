//! The fields that were filled in one go. A page may reset one when another changes, or when it finishes loading, and
//! a form is not sent like that.

use backlot_sdk::browser::{Element, Outcome, Query, State};
use backlot_sdk::{Error, Result};

use super::Replay;
use crate::words::{holds, plain};

/// A field that a step has set.
pub(super) struct Filled {
    pub index: usize,
    pub reference: String,
    selector: Option<String>,
    /// What it held before the step, and after it.
    before: State,
    after: Option<String>,
}

impl Filled {
    pub fn new(index: usize, outcome: &Outcome) -> Option<Self> {
        let Element { reference, selector, state, .. } = outcome.element.clone()?;
        Some(Self { index, reference, selector: selector.last().cloned(), before: state, after: outcome.value.clone() })
    }

    /// Whether it has lost its value. One that the page has only put another way has not.
    fn is_undone(&self, now: &Element) -> bool {
        let Some((after, held)) = self.after.as_ref().zip(now.state.value.as_ref()) else { return false };
        now.reference == self.reference
            && held != after
            && (held.is_empty() || Some(held) == self.before.value.as_ref() && plain(held) != plain(after))
    }
}

impl Replay {
    /// Goes back to the first field that has lost its value, once.
    pub(super) fn refill(&mut self) -> Result<()> {
        // The last one was read back a moment ago.
        let earlier = self.filled.split_last().map_or(&[][..], |(_, earlier)| earlier);
        if earlier.is_empty() {
            return Ok(());
        }
        let also_selectors = earlier.iter().filter_map(|field| field.selector.clone()).collect();
        let fields = self.page().describe(&Query { roles: vec!["none".into()], also_selectors, ..Query::default() })?;
        let mut undone: Vec<_> =
            earlier.iter().filter(|field| fields.elements.iter().any(|now| field.is_undone(now))).collect();
        if !undone.is_empty() {
            // A field that makes a tag of its text empties itself.
            let shown = plain(&self.page().facts()?.text);
            undone.retain(|field| {
                field.before.options.len() > 1 || !holds(&shown, &plain(field.after.as_deref().unwrap_or_default()))
            });
        }
        let Some(index) = undone.first().map(|field| field.index) else { return Ok(()) };
        if self.refilled.contains(&index) {
            let step = self.flow.steps[index].summary();
            return Err(Error::failed(format!(
                "The page keeps undoing step {} ({step}), so the form was not sent.",
                index + 1
            )));
        }
        self.refilled.push(index);
        self.filled.retain(|field| field.index != index);
        self.come_back_to = Some(std::mem::replace(&mut self.index, index));
        Ok(())
    }
}
