//! Which open tab stands for which of the recording's.

use backlot_flow::Step;
use backlot_sdk::browser::{Outcome, Page, PageInfo};

pub(crate) struct Tabs {
    /// By the recording's numbers. One that should have opened and has not yet is none.
    recorded: Vec<Option<Page>>,
    /// All that belong to the replay, oldest first.
    known: Vec<Page>,
    current: Page,
}

impl Tabs {
    pub fn new(page: Page) -> Self {
        Self { recorded: vec![Some(page.clone())], known: vec![page.clone()], current: page }
    }

    pub fn current(&self) -> &Page {
        &self.current
    }

    /// Turns to a step's tab. Where that never opened, the site now stays in one tab.
    pub fn turn_to(&mut self, tab: usize) {
        if let Some(Some(page)) = self.recorded.get(tab) {
            self.current = page.clone();
        }
    }

    /// How many the recording has had so far.
    pub fn count(&self) -> usize {
        self.recorded.len()
    }

    /// Forgets all but the first so many, and gives those others, which are to be closed.
    pub fn keep_first(&mut self, count: usize) -> Vec<Page> {
        let mut others: Vec<_> =
            self.recorded.split_off(count.min(self.recorded.len())).into_iter().flatten().collect();
        others.retain(|page| !self.recorded.contains(&Some(page.clone())));
        others.iter().for_each(|page| self.forget(page));
        others
    }

    /// Takes in the tabs that a step opened or closed.
    pub fn note(&mut self, step: &Step, outcome: &Outcome) {
        if step.caused.opened_tab {
            self.recorded.push(None);
        }
        if outcome.effects.closed {
            self.forget(&self.current.clone());
        }
        for id in &outcome.effects.opened {
            self.adopt(Page::from_id(id), step.tab);
        }
    }

    /// Takes in the tabs that opened or closed by themselves. Says whether the current one changed.
    pub fn refresh(&mut self, open: &[PageInfo], tab: usize) -> bool {
        let before = self.current.clone();
        for info in open {
            let ours = info.opener.as_ref().is_some_and(|opener| self.known.iter().any(|page| page.id() == opener));
            if ours && self.known.iter().all(|page| page.id() != info.id) {
                self.adopt(Page::from_id(&info.id), tab);
            }
        }
        for page in self.known.clone().iter().filter(|page| open.iter().all(|info| info.id != page.id())) {
            self.forget(page);
        }
        self.turn_to(tab);
        self.current != before
    }

    /// A tab that the recording did not have takes over from the one that opened it.
    fn adopt(&mut self, page: Page, opener: usize) {
        let awaited = self.recorded.iter().position(Option::is_none);
        if let Some(slot) = self.recorded.get_mut(awaited.unwrap_or(opener)) {
            *slot = Some(page.clone());
        }
        self.known.push(page.clone());
        self.current = page;
    }

    fn forget(&mut self, closed: &Page) {
        self.known.retain(|page| page != closed);
        let Some(newest) = self.known.last() else { return };
        let stale = self.recorded.iter_mut().flatten().chain([&mut self.current]).filter(|page| *page == closed);
        stale.for_each(|page| *page = newest.clone());
    }
}
