//! The tabs of one family.

use std::sync::{Arc, Mutex};

use backlot_shapes::browser::Effects;

use super::handle::Tab;

/// How many tabs one plugin may have open in one host, popups included.
pub const TAB_LIMIT: usize = 32;

/// The open tabs, with the latest of those that have closed, oldest first.
#[derive(Default)]
pub struct Tabs(Mutex<Vec<Arc<Tab>>>);

impl Tabs {
    pub fn add(&self, tab: Arc<Tab>) {
        let mut tabs = self.0.lock().unwrap();
        if tabs.len() > 2 * TAB_LIMIT
            && let Some(oldest) = tabs.iter().position(|tab| tab.opener.is_some() && tab.state().closed.is_some())
        {
            tabs.remove(oldest);
        }
        tabs.push(tab);
    }

    pub fn all(&self) -> Vec<Arc<Tab>> {
        self.0.lock().unwrap().clone()
    }

    pub fn ids(&self) -> Vec<String> {
        self.0.lock().unwrap().iter().map(|tab| tab.id.clone()).collect()
    }

    pub fn open(&self) -> Vec<Arc<Tab>> {
        self.all().into_iter().filter(|tab| tab.state().closed.is_none()).collect()
    }

    /// Whether there were some, and all have closed.
    pub fn have_ended(&self) -> bool {
        !self.all().is_empty() && self.open().is_empty()
    }

    /// Adds to the effects of the action under way in each.
    pub fn note(&self, change: impl Fn(&mut Effects)) {
        self.open().iter().for_each(|tab| tab.update(|state| state.note(&change)));
    }

    pub fn clear(&self) {
        self.0.lock().unwrap().clear();
    }
}
