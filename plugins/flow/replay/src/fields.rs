//! The fields that were filled in one go. A page may reset one when another changes, or when it finishes loading, and
//! a form is not sent like that.

use backlot_flow::Step;
use backlot_flow::judge::fields::Filled;
use backlot_sdk::browser::Outcome;
use backlot_sdk::{Error, Result};

use crate::Replay;

impl Replay {
    /// Adds the field that the next step has set. Any other step ends the form.
    pub(crate) fn note_filled(&mut self, step: &Step, outcome: &Outcome) {
        if outcome.effects.navigated || !step.sets_a_field() {
            self.filled.clear();
        } else {
            self.filled.extend(Filled::new(outcome).map(|field| (self.cursor.here().id, field)));
        }
    }

    /// Goes back to the first field that has lost its value, once.
    pub(crate) fn refill(&mut self) -> Result<()> {
        // The last one was read back a moment ago.
        let earlier = self.filled.split_last().map_or(&[][..], |(_, earlier)| earlier);
        if earlier.is_empty() {
            return Ok(());
        }
        let now = self.elements(&Filled::query(earlier.iter().map(|(_, field)| field)))?.elements;
        let mut undone: Vec<_> = earlier.iter().filter(|(_, field)| field.is_undone(&now)).collect();
        if !undone.is_empty() {
            let text = self.host.facts(self.page())?.text;
            undone.retain(|(_, field)| !field.has_become_tag(&text));
        }
        let Some(&&(id, _)) = undone.first() else { return Ok(()) };
        if let Some((step, number)) = self.cursor.find(id).filter(|_| self.refilled.contains(&id)) {
            let step = step.summary();
            return Err(Error::failed(format!(
                "The page keeps undoing step {number} ({step}), so the form was not sent."
            )));
        }
        self.refilled.push(id);
        self.filled.retain(|(step, _)| *step != id);
        self.cursor.revisit(id);
        Ok(())
    }
}
