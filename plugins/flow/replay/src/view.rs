//! Keeps a step from acting in the view that the step before it was to leave.

use backlot_flow::Step;
use backlot_flow::judge::target::{Look, namesake_query, query};
use backlot_flow::judge::view::{Departure, next_elsewhere};
use backlot_sdk::Result;
use backlot_sdk::browser::Outcome;

use crate::Replay;

impl Replay {
    /// Before a step's input: looks at the view that it is to leave, if it is to leave one.
    pub(crate) fn prepare_departure(&mut self, step: &Step) -> Result<()> {
        let later = &self.cursor.upcoming()[1..];
        let next = |here: &str| next_elsewhere(step, later, here, &self.rebase);
        let recorded = next(&self.rebase.apply(&step.page));
        let Some(target) = recorded.and_then(|next| next.target.as_ref()) else { return Ok(()) };
        let values = self.values.open();
        let page = self.elements(&namesake_query(target, values).unwrap_or_else(|| query(target, values)))?;
        self.current.departure = next(&page.url).map(|next| Departure::new(next, &Look::new(page, target, values)));
        Ok(())
    }

    /// After it. An optional step, such as closing a banner, does not end the wait for the new view.
    pub(crate) fn note_departure(&mut self, step: &Step, outcome: &Outcome) {
        let mut departure = self.current.departure.take();
        if let Some(departure) = &mut departure {
            departure.has_loaded = outcome.effects.navigated;
        }
        if departure.is_some() || !step.optional {
            self.departure = departure;
        }
    }
}
