//! Makes the small moves that get at a target. Each click is reported, as a heal or with the obstacle.

use backlot_flow::Description;
use backlot_flow::judge::detours::{closer, is_opener, last_in_list, opener};
use backlot_flow::judge::target::{STILL, query};
use backlot_sdk::browser::{ActOptions, Action, Element, Elements, Query};
use backlot_sdk::{ErrorKind, Result};

use crate::Replay;

/// The most moves that are made for one step.
const MOST_DETOURS: usize = 3;
/// A list may have no end.
const MOST_SCROLLS: usize = 40;
/// Little enough that no row passes unseen.
const SCROLL_STEP: f64 = 120.0;

impl Replay {
    /// Opens what may hide a lost target. Says whether there was anything to open.
    pub(crate) fn reveal(&mut self, description: &Description, shown: &Elements) -> Result<bool> {
        let is_untried = |element: &Element| !self.has_tried("opening", element);
        let has_opener = || shown.elements.iter().any(|element| is_opener(element) && is_untried(element));
        if self.current.detours.len() >= MOST_DETOURS || !has_opener() {
            return Ok(false);
        }
        let values = self.values.open();
        let all = self.elements(&Query { hidden: true, ..query(description, values) })?.elements;
        opener(description, values, &all, is_untried).map_or(Ok(false), |opener| self.detour("opening", opener))
    }

    /// Scrolls on in a list that draws its rows as they come into view. Says whether that brought any others.
    pub(crate) fn scroll_on(&mut self, description: &Description, shown: &Elements) -> Result<bool> {
        let Some(last) = last_in_list(description, &shown.elements) else { return Ok(false) };
        let seen = (last.name.clone(), last.containers.clone());
        if self.current.scrolled_to.contains(&seen) || self.current.scrolled_to.len() >= MOST_SCROLLS {
            return Ok(false);
        }
        self.current.scrolled_to.push(seen);
        let scroll = Action::Scroll { x: 0.0, y: SCROLL_STEP };
        match self.host.act(self.page(), scroll, last.into(), &ActOptions::default()) {
            Err(error) if error.kind == ErrorKind::CANCELLED => Err(error),
            _ => Ok(self.wait_for_change(&shown.revision, STILL)?.met),
        }
    }

    /// Closes a banner or a dialog that the recording did not have.
    pub(crate) fn dismiss(&mut self, cover: &Element) -> Result<bool> {
        if self.current.detours.len() >= MOST_DETOURS {
            return Ok(false);
        }
        let shown = self.elements(&Query::default())?.elements;
        let closer = closer(cover, &shown, |element| !self.has_tried("closing", element));
        closer.map_or(Ok(false), |closer| self.detour("closing", closer))
    }

    /// The clicks that were made for this step, as the end of a clause.
    pub(crate) fn after_detours(&self) -> String {
        let detours = &self.current.detours;
        if detours.is_empty() { String::new() } else { format!(", after {}", detours.join(" and ")) }
    }

    fn has_tried(&self, doing: &str, element: &Element) -> bool {
        self.current.detours.contains(&detour(doing, element))
    }

    fn detour(&mut self, doing: &str, element: &Element) -> Result<bool> {
        self.current.detours.push(detour(doing, element));
        let options = ActOptions { timeout_ms: Some(1000), ..ActOptions::default() };
        match self.host.act(self.page(), Action::CLICK, element.into(), &options) {
            Err(error) if error.kind == ErrorKind::CANCELLED => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }
}

fn detour(doing: &str, element: &Element) -> String {
    let way = if doing == "closing" { "what covered it with " } else { "" };
    format!("{doing} {way}{}", Description::from(element).summary())
}
