//! Reads the page between the person's actions. Many pages say "Saved" in plain text, which is no event.

use std::time::Duration;

use backlot_flow::analysis::{report_in, sums_up_until};
use backlot_sdk::browser::{Event, Facts, Happening, Page};

use super::journal::is_action;

pub struct PageReader {
    /// The tab of the last action.
    page: Page,
    /// What it said before that action, and what it has said since.
    before: Option<String>,
    since: Option<Facts>,
    typed: Vec<String>,
}

impl PageReader {
    pub fn new(page: Page) -> Self {
        Self { since: page.facts().ok(), page, before: None, typed: Vec::new() }
    }

    /// Reads the tab if it has changed. It may be closed or between documents, which is no fault.
    pub fn look(&self) -> Option<Facts> {
        let revision = self.since.as_ref().map(|facts| facts.revision.as_str());
        if revision.is_some_and(|seen| self.page.wait_for_change(seen, Duration::ZERO).is_ok_and(|it| !it.met)) {
            return None;
        }
        self.page.facts().ok().filter(|facts| facts.dialog.is_none())
    }

    /// Takes in a look, and the events that were fetched after it. With an action among those, it is not known
    /// which came first, and the look is dropped.
    pub fn note(&mut self, look: Option<Facts>, events: &[Event]) {
        let Some(last) = events.iter().rfind(|event| is_action(event) && sums_up_until(event).is_none()) else {
            self.since = look.or(self.since.take());
            return;
        };
        self.before = self.since.take().map(|facts| facts.text).or(self.before.take());
        self.page = Page::from_id(&last.page);
        for event in events {
            if let Happening::Type { value: Some(value) } = &event.what {
                self.typed.push(value.clone());
            }
        }
    }

    /// What the page said about the last action, as an event.
    pub fn report(&self) -> Option<Event> {
        let (before, after) = self.before.as_ref().zip(self.since.as_ref())?;
        let what = Happening::Message(report_in(before, &after.text, &self.typed)?);
        Some(Event { what, page: self.page.id().into(), url: after.url.clone(), ..Event::default() })
    }
}
