//! The writes of families that are gone, for the plugin that closed one and then asks what it had sent.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::family::Family;
use crate::writes::WriteLog;

/// Each of a plugin's calls and jobs may be between closing and asking.
const MOST_KEPT: usize = 64;

struct PastLog {
    plugin: String,
    invocation: Option<u64>,
    pages: Vec<String>,
    log: Arc<WriteLog>,
}

#[derive(Default)]
pub struct PastLogs(Mutex<VecDeque<PastLog>>);

impl PastLogs {
    pub fn keep(&self, family: &Family) {
        let Some(log) = family.writes.log() else { return };
        let mut logs = self.0.lock().unwrap();
        if logs.len() >= MOST_KEPT {
            logs.pop_front();
        }
        logs.push_back(PastLog {
            plugin: family.plugin.clone(),
            invocation: family.invocation,
            pages: family.tabs.ids(),
            log,
        });
    }

    pub fn find(&self, plugin: &str, page: &str) -> Option<Arc<WriteLog>> {
        let logs = self.0.lock().unwrap();
        logs.iter()
            .find(|past| past.plugin == plugin && past.pages.iter().any(|id| id == page))
            .map(|past| past.log.clone())
    }

    /// Forgets those of the tabs that end with an invocation.
    pub fn release(&self, invocation: u64) {
        self.0.lock().unwrap().retain(|past| past.invocation != Some(invocation));
    }
}
