//! Gathers the evidence for the judge, and waits for its verdict.

use backlot_flow::judge::proof::{Criteria, Ending, FinalCheck, GRACE, Proof, ProofKind};
use backlot_flow::writes::{Basis, Objection};
use backlot_flow::{Criterion, Step};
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

    /// Waits for the file that a step gave when it was shown, or that the task ends with. A page may take its time
    /// to make or to print one.
    pub(crate) fn await_download(&self, step: &Step, outcome: &mut Outcome) -> Result<()> {
        let (began, effects) = (self.host.elapsed(), &mut outcome.effects);
        let is_refused = !effects.invalid.is_empty() || !effects.failed_requests.is_empty();
        let is_proof = self.downloads.is_empty() && self.learned().success_criteria.contains(&Criterion::Download {});
        let is_expected = !step.caused.downloads.is_empty() || is_proof && self.is_at_last_step();
        while is_expected && effects.downloads.is_empty() && !is_refused {
            let tab = self.host.pages()?.into_iter().find(|tab| tab.id == self.page().id());
            let Some(tab) = tab.filter(|_| self.time_since(began) < self.options.patience) else { break };
            effects.downloads = tab.late_downloads;
            if effects.downloads.is_empty() {
                self.host.sleep(GRACE / 7)?;
            }
        }
        Ok(())
    }

    /// Takes note of a step that was done in the replay's tab. It fails if the page refused it.
    pub(crate) fn observe(&mut self, step: &Step, outcome: &Outcome) -> Result<()> {
        let page = self.page().clone();
        self.tabs.note(step, outcome);
        self.evidence
            .note(step, outcome, &self.values)
            .inspect_err(|_| self.watch.ledger().object(Objection::Refusal))?;
        self.downloads.extend(outcome.effects.downloads.iter().map(|download| (page.clone(), download.clone())));
        Ok(())
    }

    fn has_only_read(&self) -> bool {
        !self.watch.ledger().has_written() && self.basis() == Basis::Page
    }

    /// Waits for the writes and the success criteria.
    pub(crate) fn await_proof(&mut self, criteria: &Criteria) -> Result<Finished> {
        let mut check = FinalCheck::new(&self.evidence, criteria, self.options.patience);
        let (began, mut settled) = (self.host.elapsed(), None);
        loop {
            // What the page reports meanwhile may soon be gone again.
            let is_settled = self.are_writes_settled(true)?;
            let facts = match self.host.facts(self.page()) {
                Err(_) if self.refresh_tabs(usize::MAX)? => continue,
                facts => facts?,
            };
            settled = is_settled.then(|| settled.unwrap_or(self.watch.last_news().max(began)));
            match settled {
                None => check.note(&facts),
                Some(_) if criteria.are_met_by_reading && self.has_only_read() => {
                    let proof = Proof { kind: ProofKind::Read, messages: Vec::new(), seen: Vec::new() };
                    return Ok(Finished {
                        url: facts.url,
                        title: facts.title,
                        downloads: self.downloads.clone(),
                        proof,
                    });
                }
                Some(since) => {
                    let text = if criteria.read_the_text() { self.host.text(self.page())? } else { String::new() };
                    let ending =
                        Ending { facts: &facts, text: &text, basis: self.basis(), waited: self.time_since(since) };
                    let verdict = check.judge(&ending, &self.values);
                    check.objection.into_iter().for_each(|objection| self.watch.ledger().object(objection));
                    if let Some(proof) = verdict? {
                        return Ok(Finished {
                            url: facts.url,
                            title: facts.title,
                            downloads: self.downloads.clone(),
                            proof,
                        });
                    }
                }
            }
            self.wait_for_change(&facts.revision, if is_settled { GRACE } else { GRACE / 7 })?;
        }
    }
}
