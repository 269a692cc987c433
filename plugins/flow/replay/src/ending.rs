//! Gathers the evidence for the judge, and waits for its verdict.

use backlot_flow::Step;
use backlot_flow::judge::evidence::{FinalCheck, GRACE, Proof};
use backlot_sdk::Result;
use backlot_sdk::browser::Outcome;

use crate::{Finished, Replay};

impl Replay {
    /// Reads the page, once, if reports count at the step that comes so many after the next.
    pub(crate) fn take_baseline(&mut self, ahead: usize) -> Result<()> {
        if self.evidence.baseline.is_none() && self.cursor.until(self.reports_from).len() <= ahead {
            self.evidence.baseline = Some(self.host.facts(self.page())?);
        }
        Ok(())
    }

    /// Takes note of a step that was done in the replay's tab. It fails if the page refused it.
    pub(crate) fn observe(&mut self, step: &Step, outcome: &Outcome) -> Result<()> {
        let page = self.page().clone();
        self.tabs.note(step, outcome);
        self.evidence.note(step, outcome, &self.values)?;
        self.downloads.extend(outcome.effects.downloads.iter().map(|download| (page.clone(), download.clone())));
        Ok(())
    }

    /// Waits for the success criteria.
    pub(crate) fn await_proof(&mut self) -> Result<Finished> {
        let mut check = FinalCheck::new(&self.evidence, &self.learned().success_criteria, self.options.patience);
        let began = self.host.elapsed();
        loop {
            let facts = match self.host.facts(self.page()) {
                Err(_) if self.refresh_tabs(usize::MAX)? => continue,
                facts => facts?,
            };
            if let Some(Proof { messages, seen }) = check.judge(&facts, &self.values, self.time_since(began))? {
                let downloads = self.downloads.clone();
                return Ok(Finished { url: facts.url, title: facts.title, messages, downloads, seen });
            }
            self.wait_for_change(&facts.revision, GRACE)?;
        }
    }
}
