//! The steps that say which come next: loops, conditions, and other playbooks.

use std::time::Duration;

use backlot_flow::data::{Datum, Table, as_text};
use backlot_flow::judge::conditions::{self, Sight};
use backlot_flow::judge::evidence::{Evidence, steps_before_reports};
use backlot_flow::judge::proof::Criteria;
use backlot_flow::judge::target::STILL;
use backlot_flow::writes::{Basis, Mode};
use backlot_flow::{Description, MAX_TURNS, Step, StepAction, analysis, count_within};
use backlot_sdk::browser::Outcome;
use backlot_sdk::{Error, Result};

use crate::{Done, Mark, Progress, Replay, StepId, StepRef};

/// A step that the replay is within.
pub(crate) struct Block {
    head: StepRef,
    depth: usize,
    kind: Kind,
}

enum Kind {
    Loop(Loop),
    /// With whether its condition held.
    Branch(bool),
    Call(Box<Call>),
}

struct Loop {
    /// The list's name, and that of its item.
    over: String,
    name: String,
    /// The parameters that each turn sets.
    names: Vec<String>,
    /// The values of those for the turns to come, last first.
    ahead: Vec<Vec<String>>,
    /// How many turns have begun.
    turn: usize,
    start: Mark,
    /// How many steps the ledger knew, and how many tabs there were, before the first turn.
    known_steps: usize,
    tabs: usize,
}

/// What judges the playbook that is run, and what judged the one around it.
struct Call {
    criteria: Criteria,
    evidence: Evidence,
    reports_from: Mark,
    mode: Mode,
}

impl Replay {
    /// Does a step that [`Step::steers`].
    pub(crate) fn enter(&mut self, step: &Step) -> Result<Progress> {
        let head = self.cursor.here();
        let (kind, said) = match (&step.action, &step.target, &step.callee) {
            (StepAction::ForEach { over, name }, ..) => {
                let each = self.loop_over(over, name)?;
                let said = format!("{} to do", each.ahead.len());
                (Kind::Loop(each), said)
            }
            (StepAction::If {}, Some(target), _) => match self.is_shown(step, target)? {
                Ok(is_shown) => (Kind::Branch(is_shown), if is_shown { "it is" } else { "it is not" }.into()),
                Err(progress) => return Ok(progress),
            },
            (StepAction::Run { parameters, .. }, _, Some(callee)) => {
                self.values.pass(callee, parameters)?;
                let own = self.watch.ledger().swap_mode(Mode::Live);
                self.watch.ledger().swap_mode(if callee.read_only && own == Mode::Live { Mode::ReadOnly } else { own });
                let reports_from = self.cursor.mark(1 + steps_before_reports(callee));
                let call = Call {
                    criteria: Criteria::of(callee),
                    evidence: std::mem::take(&mut self.evidence),
                    reports_from: std::mem::replace(&mut self.reports_from, reports_from),
                    mode: own,
                };
                (Kind::Call(Box::new(call)), String::new())
            }
            _ => return Err(Error::invalid("Another playbook can only be run by a playbook's own run.")),
        };
        let within = &self.cursor.upcoming()[1..=count_within(self.cursor.upcoming())];
        let passed_over = match &kind {
            Kind::Loop(_) => within.len(),
            Kind::Branch(false) => within.iter().take_while(|it| !(it.otherwise && it.depth == step.depth + 1)).count(),
            _ => 0,
        };
        self.move_on();
        self.cursor.pass_over(passed_over);
        self.blocks.push(Block { head, depth: step.depth, kind });
        self.login.keep_to(self.cursor.mark(0));
        let outcome = Outcome { value: Some(said).filter(|it| !it.is_empty()), ..Outcome::default() };
        Ok(Progress::Done(Box::new(Done { step: head, action: None, outcome, heal: None })))
    }

    fn loop_over(&self, over: &str, name: &str) -> Result<Loop> {
        let within = &self.cursor.upcoming()[1..=count_within(self.cursor.upcoming())];
        let used = within
            .iter()
            .flat_map(Step::parameters)
            .filter(|it| it.strip_prefix(name).is_some_and(|it| it.starts_with('.')));
        let mut names: Vec<_> = [name.to_owned()].into_iter().chain(used).collect();
        names[1..].sort();
        names.dedup();
        let listed =
            |items: &String| Table { columns: Vec::new(), rows: items.lines().map(|item| vec![item.into()]).collect() };
        let given = self.values.open().get(over).map(listed);
        let table = match self.data.items.iter().find(|(known, _)| known == over) {
            Some((_, Datum::Table(table))) => table,
            _ => given.as_ref().ok_or_else(|| Error::failed(format!("Nothing was read as \"{over}\".")))?,
        };
        if self.data.notes.iter().any(|note| note.name == over && note.is_cut) && !self.has_limit(over) {
            return Err(Error::failed(format!("Only a part of \"{over}\" was read, so the loop was not begun.")));
        }
        let place_of = |used: &String| {
            let Some(column) = used[name.len()..].strip_prefix('.') else { return Ok(0) };
            let is_like =
                |it: &String| analysis::identifier(it, 36) == analysis::identifier(column, 36) && column.is_ascii();
            let place =
                table.columns.iter().position(|it| it == column).or_else(|| table.columns.iter().position(is_like));
            let known = if table.columns.is_empty() { "none".into() } else { table.columns.join(", ") };
            let unknown = || Error::failed(format!("\"{over}\" has no column \"{column}\". It has: {known}."));
            place.or(table.rows.is_empty().then_some(0)).ok_or_else(unknown)
        };
        let places = names.iter().map(place_of).collect::<Result<Vec<_>>>()?;
        if self.turns + table.rows.len() > MAX_TURNS {
            let count = table.rows.len();
            return Err(Error::limit(format!(
                "\"{over}\" has {count} rows, and a run's loops may take {MAX_TURNS} turns in all."
            )));
        }
        let ahead = table
            .rows
            .iter()
            .rev()
            .map(|row| places.iter().map(|at| row.get(*at).map(as_text).unwrap_or_default()).collect());
        Ok(Loop {
            over: over.into(),
            name: name.into(),
            names,
            ahead: ahead.collect(),
            turn: 0,
            start: self.cursor.mark(1),
            known_steps: self.watch.ledger().count_steps(),
            tabs: self.tabs.count(),
        })
    }

    /// Whether a table's step asks for only so many rows.
    fn has_limit(&self, table: &str) -> bool {
        let steps = self.cursor.flow().steps.iter();
        steps
            .into_iter()
            .any(|step| matches!(&step.action, StepAction::ReadTable { name, limit: Some(_), .. } if name == table))
    }

    /// A page that is still, and does not show it, is not waited for.
    fn is_shown(&mut self, step: &Step, target: &Description) -> Result<Result<bool, Progress>> {
        self.tabs.turn_to(step.tab);
        let (began, mut still) = (self.host.elapsed(), None);
        loop {
            let (sight, page) = match conditions::plain_query(target, self.values.open()) {
                Some(query) => {
                    self.elements(&query).map(|page| (conditions::among(target, self.values.open(), &page), page))?
                }
                None => self.look_here(target).map(|look| (Sight::of(&look), look.page))?,
            };
            let is_settled = still.as_ref() == Some(&page.revision) && !page.busy;
            let is_overdue = self.time_since(began) >= self.options.patience;
            match sight {
                Sight::Sure => return Ok(Ok(true)),
                _ if !is_settled && !is_overdue => {}
                Sight::Likely => return Ok(Ok(true)),
                Sight::None if page.asks_for_login && !target.beside_login && !self.leads_to_login() => {
                    return self.login_wall(&page.url).map(Err);
                }
                Sight::None if page.busy => {
                    return Err(Error::failed("The page is still loading, so it cannot be told."));
                }
                Sight::None => return Ok(Ok(false)),
            }
            still = (!self.wait_for_change(&page.revision, STILL)?.met).then_some(page.revision);
        }
    }

    /// Whether the next step is there to tell if signing in is needed.
    fn leads_to_login(&self) -> bool {
        let signs_in =
            |step: &Step| step.login || step.parameters().iter().any(|name| self.values.secret(name).is_some());
        self.cursor.upcoming()[1..=count_within(self.cursor.upcoming())].iter().any(signs_in)
    }

    /// Whether the steps of the innermost block, or of its turn, are all done.
    pub(crate) fn is_at_end_of_block(&self) -> bool {
        let Some(block) = self.blocks.last().filter(|_| !self.cursor.is_revisiting()) else { return false };
        let is_else =
            |step: &Step| matches!(block.kind, Kind::Branch(true)) && step.otherwise && step.depth == block.depth + 1;
        self.cursor.upcoming().first().is_none_or(|next| next.depth <= block.depth || is_else(next))
    }

    /// Proves what the innermost block has done, and goes on to its next turn or to what follows it.
    pub(crate) fn end_block(&mut self) -> Result<Progress> {
        let Some(Block { head, depth, kind }) = self.blocks.pop() else { return Ok(Progress::Moved) };
        let summary = self.cursor.find(head.id).map(|(step, _)| step.summary()).unwrap_or_default();
        let during = |error: Error| error.during(format_args!("Step {} ({summary})", head.number));
        match kind {
            Kind::Branch(_) => {
                self.cursor.pass_over(self.cursor.upcoming().iter().take_while(|it| it.depth > depth).count())
            }
            Kind::Call(call) => {
                let Call { criteria, evidence, reports_from, mode } = *call;
                self.await_proof(&criteria).map_err(during)?;
                let inner = std::mem::replace(&mut self.evidence, evidence);
                self.evidence.take_over(inner);
                self.reports_from = reports_from;
                self.watch.ledger().swap_mode(mode);
            }
            Kind::Loop(mut each) => {
                if each.turn > 0 {
                    let item = self.values.open().get(&each.name).cloned().unwrap_or_default();
                    self.prove_turn().map_err(|error| during(error.during(format_args!("\"{item:.60}\""))))?;
                }
                if let Some(values) = each.ahead.pop() {
                    self.begin_turn(&mut each, values)?;
                    self.blocks.push(Block { head, depth, kind: Kind::Loop(each) });
                }
            }
        }
        self.login.keep_to(self.cursor.mark(0));
        Ok(Progress::Moved)
    }

    fn prove_turn(&mut self) -> Result<()> {
        while !self.are_writes_settled(true)? {
            self.follow_writes(Duration::from_millis(50))?;
        }
        match self.basis() {
            Basis::Nothing(why) | Basis::Report(why) => {
                Err(Error::failed(format!("No later row was done, since {why}.")))
            }
            _ => Ok(()),
        }
    }

    fn begin_turn(&mut self, each: &mut Loop, values: Vec<String>) -> Result<()> {
        each.names.iter().zip(values).for_each(|(name, value)| self.values.set(name, value));
        if each.turn > 0 {
            self.watch.ledger().forget_after(each.known_steps);
            self.tabs.keep_first(each.tabs).iter().try_for_each(|page| self.host.close(page))?;
            let is_within = |id: &StepId| self.cursor.is_since(each.start, *id);
            self.filled.retain(|(id, _)| !is_within(id));
            self.refilled.retain(|id| !is_within(id));
            self.departure = None;
        }
        (each.turn, self.turns) = (each.turn + 1, self.turns + 1);
        self.cursor.rewind(each.start);
        Ok(())
    }

    /// Of the innermost loop: the list's name, its item's name, and the number of this turn, from 1.
    pub(crate) fn turn(&self) -> Option<(&str, &str, usize)> {
        self.blocks.iter().rev().find_map(|block| match &block.kind {
            Kind::Loop(each) => Some((each.over.as_str(), each.name.as_str(), each.turn)),
            _ => None,
        })
    }

    /// Whether no step comes after the next one.
    pub(crate) fn is_at_last_step(&self) -> bool {
        self.cursor.upcoming().len() <= 1 && self.turn().is_none()
    }
}
