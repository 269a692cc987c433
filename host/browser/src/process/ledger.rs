//! Which of a launched browser's tabs are this host's, written down in case the host is killed.

use std::collections::HashMap;
use std::sync::Mutex;

use super::profile::Share;

/// Targets are the browser's names for tabs.
#[derive(Default)]
pub struct Ledger {
    entries: Mutex<Entries>,
    /// The sessions, by target, of the tabs that a loan opens for a moment. They belong to no family.
    pub blank_documents: Mutex<HashMap<String, String>>,
}

#[derive(Default)]
struct Entries {
    /// Our hold on a launched browser. An attached one has none.
    share: Option<Share>,
    targets: Vec<String>,
    /// The target of a blank tab that no family has yet.
    spare: Option<String>,
}

impl Ledger {
    fn change<T>(&self, change: impl FnOnce(&mut Entries) -> T) -> T {
        let entries = &mut *self.entries.lock().unwrap();
        let result = change(entries);
        if let Some(share) = &entries.share {
            let targets: Vec<_> = entries.targets.iter().chain(&entries.spare).map(String::as_str).collect();
            let _ = share.note_tabs(&targets);
        }
        result
    }

    pub fn set_targets(&self, targets: Vec<String>) {
        self.change(|entries| entries.targets = targets);
    }

    pub fn wants_spare(&self) -> bool {
        let entries = self.entries.lock().unwrap();
        entries.share.is_some() && entries.spare.is_none()
    }

    pub fn swap_spare(&self, target: Option<String>) -> Option<String> {
        self.change(|entries| std::mem::replace(&mut entries.spare, target))
    }

    pub fn swap_share(&self, share: Option<Share>) -> Option<Share> {
        std::mem::replace(&mut self.entries.lock().unwrap().share, share)
    }

    /// Takes the targets that killed hosts left.
    pub fn take_orphans(&self) -> Vec<String> {
        self.entries.lock().unwrap().share.iter().flat_map(Share::take_orphans).collect()
    }
}
