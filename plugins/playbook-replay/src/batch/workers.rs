//! The places in which a batch's rows run. Each keeps its tab, since a new one takes as long as five steps.

use backlot_flow::{Flow, StepAction};
use backlot_sdk::Caller;
use backlot_sdk::browser::{Open, Page, pages};
use backlot_sdk::prelude::*;
use serde_json::Map;

use crate::config::PROFILE;
use crate::run::{Tab, Trouble};

/// What a page leaves behind, in memory and in its tab's history, is cleared away after so many rows.
const ROWS_A_TAB: usize = 50;

/// A row that is yet to be run, or is being run.
pub struct Task {
    /// From 1.
    pub number: usize,
    pub values: Map<String, Value>,
    /// Why it was put back, each time.
    pub retries: Vec<Trouble>,
}

#[derive(Default)]
pub struct Worker {
    /// Which of a pool's browsers it asks for.
    browser: u32,
    tab: Option<Tab>,
    /// The next row cannot have its tab.
    is_spent: bool,
    /// What it does now, with the run's id.
    pub task: Option<(Task, String)>,
    /// It has no browser, or cannot sign in.
    pub is_retired: bool,
}

impl Worker {
    pub fn new(browser: u32) -> Self {
        Self { browser, ..Self::default() }
    }

    pub fn is_free(&self) -> bool {
        self.task.is_none() && !self.is_retired
    }

    /// The number of the browser that its tab is in.
    pub fn browser(&self) -> Option<u32> {
        self.tab.as_ref().map(|tab| tab.browser)
    }

    /// The tab for its next row. One that has been used `most_uses` times is replaced.
    pub fn tab(&mut self, profile: Option<&str>, most_uses: usize) -> Result<Tab> {
        if let Some(tab) = self.tab.as_ref().filter(|tab| tab.uses == 0 || !self.is_spent && tab.uses < most_uses) {
            let (open, id) = (pages()?, tab.page.id());
            if open.iter().any(|it| it.id == id) && open.iter().all(|it| it.opener.as_deref() != Some(id)) {
                return Ok(tab.clone());
            }
        }
        // After Ctrl-C the rows under way outlast the batch's job, so that none is cut short as it writes.
        let keep = backlot_sdk::context().caller == Caller::Command;
        // The old tab closes second, or a pool would take its browser back, with the login.
        let page = Page::open_in(profile.unwrap_or(PROFILE), &Open { keep, browser: self.browser, ..Open::default() })?;
        self.close();
        let info = page.info()?.unwrap_or_default();
        self.is_spent = false;
        Ok(self.tab.insert(Tab { page, visible: info.visible, browser: info.browser, uses: 0 }).clone())
    }

    /// Takes back its task, whose run has ended.
    pub fn finish(&mut self, is_tab_fit: bool) -> Option<Task> {
        self.is_spent = !is_tab_fit;
        self.tab.iter_mut().for_each(|tab| tab.uses += 1);
        self.task.take().map(|(task, _)| task)
    }

    pub fn retire(&mut self) {
        self.is_retired = true;
        self.close();
    }

    pub fn close(&mut self) {
        self.tab.take().into_iter().for_each(|tab| tab.page.close().unwrap_or_else(log::debug));
    }
}

/// How many rows of a flow may have one tab.
pub fn rows_a_tab(flow: &Flow) -> usize {
    // To go to an address that differs only after its `#` loads nothing, and leaves the last row's page as it was.
    let loads_anew = flow.steps.first().is_some_and(|step| match &step.action {
        StepAction::Navigate { url } => !url.to_string().contains('#'),
        _ => false,
    });
    if loads_anew { ROWS_A_TAB } else { 1 }
}
