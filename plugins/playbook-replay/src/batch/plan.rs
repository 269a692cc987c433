//! A batch before its first row: every row is read and checked.

use backlot_sdk::Caller;
use backlot_sdk::prelude::*;
use serde_json::Map;

use super::input::Input;
use super::job::{JOB, Work, how_to_confirm, question};
use super::record::{self, Batch, VERSION};
use super::{report, report_files};
use crate::config::{self, Config};
use crate::rows::{self, Row, Rows};
use crate::run::{Order, Status};
use crate::storage::timestamp;

/// Each takes one of the host's 32 places for jobs, and its rows need the others.
const MOST_RUNNING: usize = 8;
const MOST_FAULTS_TOLD: usize = 20;

/// Where the rows come from.
pub enum Source {
    Objects(Vec<Map<String, Value>>),
    File { name: String, bytes: Vec<u8> },
}

pub struct Plan {
    /// Its parameters are those that all rows share.
    pub order: Order,
    pub source: Option<String>,
    pub rows: Rows,
}

impl Plan {
    /// Reads the rows, and notes what is wrong with each.
    pub fn new(order: Order, source: Source) -> Result<Self> {
        order.whole_flow()?;
        let parameters: Vec<_> = order.playbook.flow.all_parameters().collect();
        let (mut rows, source) = match source {
            Source::Objects(objects) => {
                (rows::from_objects(objects, &parameters).map_err(|it| it.during("rows"))?, None)
            }
            Source::File { name, bytes } => {
                let name = format!("{:.200}", name.rsplit(['/', '\\']).next().unwrap_or_default());
                (rows::from_file(&bytes, &parameters).map_err(|error| error.during(&name))?, Some(name))
            }
        };
        // A slip in a header would otherwise go unseen.
        let is_given = |name: &String| rows.columns.contains(name) || order.parameters.contains_key(name);
        let defaulted = order.playbook.flow.parameters.iter().filter(|it| it.default.is_some() && !is_given(&it.name));
        let names: Vec<_> = defaulted.map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            rows.notes.push(format!("These have no column, so every row takes the default: {}.", names.join(", ")));
        }
        let mut plan = Self { order, source, rows };
        plan.check(|_| true);
        Ok(plan)
    }

    /// Checks the rows that are `wanted`, by their numbers, as a run would.
    pub(super) fn check(&mut self, wanted: impl Fn(usize) -> bool) {
        for (row, _) in
            self.rows.rows.iter_mut().zip(1..).filter(|(row, number)| row.faults.is_empty() && wanted(*number))
        {
            row.faults.extend(self.order.check_values(&values_of(&self.order, row)).err().map(|error| error.message));
        }
    }

    /// What is wrong, a line for each fault with the rows that have it.
    pub fn faults(&self) -> Vec<String> {
        let mut faults: Vec<(&String, Vec<String>)> = Vec::new();
        let mut untold = 0;
        for (row, number) in self.rows.rows.iter().zip(1..) {
            for fault in &row.faults {
                let is_full = faults.len() == MOST_FAULTS_TOLD;
                match faults.iter_mut().find(|(known, _)| *known == fault) {
                    Some((_, places)) => places.push(report::place(number, row.line)),
                    None if is_full => untold += 1,
                    None => faults.push((fault, vec![report::place(number, row.line)])),
                }
            }
        }
        let told = faults.into_iter().map(|(fault, places)| match places.len() {
            count if count > 1 && count == self.rows.rows.len() => format!("Every row: {fault}"),
            ..=5 => format!("{}: {fault}", places.join(", ")),
            count => format!("{} and {} more: {fault}", places[..3].join(", "), count - 3),
        });
        told.chain((untold > 0).then(|| format!("And {untold} more faults."))).collect()
    }

    /// What to ask before the first row, if a step is known to be destructive.
    pub fn question(&self) -> Option<String> {
        question(&self.order, self.rows.rows.len())
    }

    /// Starts a new batch.
    pub fn start(mut self) -> Result<Batch> {
        self.order.base_url = self.order.base_url.map(|url| config::base_url(&url)).transpose()?;
        let batch = Batch {
            version: VERSION,
            id: format!("{:016x}", system::random() as u64),
            playbook: self.order.playbook.flow.name.clone(),
            key: self.order.playbook.key.clone(),
            source: self.source.clone(),
            total: self.rows.rows.len(),
            dry_run: self.order.dry_run,
            base_url: self.order.base_url.clone(),
            profile: self.order.profile.clone(),
            notes: self.rows.notes.clone(),
            started_at: timestamp(),
            ..Batch::default()
        };
        let numbers: Vec<_> = (1..=batch.total).collect();
        let _guard = record::lock()?;
        self.check_ready(numbers.len())?;
        Input::new(&self.order, &self.rows.rows)?.save(&batch.id)?;
        self.hand_over(batch, numbers)
    }

    /// Fails unless a job may now begin on so many rows.
    pub(super) fn check_ready(&self, count: usize) -> Result<()> {
        let faults = self.faults();
        if !faults.is_empty() {
            let lines =
                [vec!["Nothing was run, since not every row is right.".into()], faults, self.rows.notes.clone()];
            return Err(Error::invalid(lines.concat().join("\n")));
        }
        Config::read()?;
        let context = backlot_sdk::context();
        if let Some(question) =
            question(&self.order, count).filter(|_| !(context.caller == Caller::Command && context.interactive))
        {
            return Err(Error::invalid(format!("{question} {}", how_to_confirm())));
        }
        if record::newest_first()?.iter().filter(|id| record::is_running(id)).count() >= MOST_RUNNING {
            return Err(Error::limit(format!(
                "{MOST_RUNNING} batches are running. Wait for one to end, or cancel one."
            )));
        }
        Ok(())
    }

    /// Starts a job on the rows of these numbers, in this order. The caller has the [`record::lock`].
    pub(super) fn hand_over(self, mut batch: Batch, numbers: Vec<usize>) -> Result<Batch> {
        let rows =
            numbers.into_iter().map(|number| (number, values_of(&self.order, &self.rows.rows[number - 1]))).collect();
        (batch.status, batch.message, batch.confirm) = (Status::Running, None, self.order.confirm);
        report_files::remove(&batch)?;
        batch.job = jobs::start(JOB, &Work { batch: batch.id.clone(), order: self.order, rows })?;
        batch.save().map(|()| batch)
    }
}

/// A row's own values outweigh those that all share.
fn values_of(order: &Order, row: &Row) -> Map<String, Value> {
    order.parameters.clone().into_iter().chain(row.values.clone()).collect()
}
