//! What came of each of a batch's rows: for a client and for a terminal.

use std::collections::{BTreeMap, BTreeSet};

use backlot_flow::writes::Effect;
use backlot_sdk::json::without_nulls;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use serde_json::Map;

use super::input::Input;
use super::record::Batch;
use crate::run::Status;
use crate::run::journal::{self, Entry};

/// The status of a row that has not been run.
const PENDING: &str = "pending";
const MOST_FAILURES_TOLD: usize = 20;

pub struct Report<'a> {
    pub(super) batch: &'a Batch,
    input: Input,
    entries: BTreeMap<usize, Entry>,
    /// The runs that have read something.
    pub(super) with_data: BTreeSet<String>,
}

impl<'a> Report<'a> {
    pub fn of(batch: &'a Batch) -> Result<Self> {
        let (input, entries) = (Input::read(&batch.id)?, journal::read(&batch.id)?);
        let files = store::entries(batch.folder().join("data"))?.into_iter();
        let with_data = files.filter_map(|file| file.name.strip_suffix(".json").map(String::from)).collect();
        Ok(Self { batch, input, entries, with_data })
    }

    /// How many rows have each status.
    pub fn counts(&self) -> Map<String, Value> {
        let pending = self.batch.total.saturating_sub(self.entries.len());
        let always = [("total", self.batch.total), ("succeeded", 0), ("failed", 0), (PENDING, pending)];
        let mut counts: Map<_, _> = always.into_iter().map(|(name, count)| (name.into(), count.into())).collect();
        for entry in self.entries.values() {
            let count = counts.entry(text(&json!(entry.status))).or_insert(0.into());
            *count = (count.as_u64().unwrap_or_default() + 1).into();
        }
        counts
    }

    /// How many rows a resume would run.
    pub fn left(&self) -> usize {
        self.batch.total.saturating_sub(self.entries.values().filter(|entry| !entry.may_be_repeated()).count())
    }

    /// The numbers of the rows that ended badly.
    pub fn failures(&self) -> impl Iterator<Item = usize> {
        self.entries.values().filter(|entry| entry.status.has_ended() && !entry.has_ended_well()).map(|entry| entry.row)
    }

    /// A row without its values and its data.
    pub fn row(&self, number: usize) -> Value {
        let entry = self.entries.get(&number);
        without_nulls(json!({
            "row": number,
            "line": self.line(number),
            "status": entry.map_or(PENDING.into(), |entry| json!(entry.status)),
            "effect": entry.map_or(Effect::None, |entry| entry.effect),
            "run_id": entry.map(|entry| &entry.run_id),
            "error": entry.and_then(|entry| entry.error.as_ref()),
        }))
    }

    fn line(&self, number: usize) -> Option<usize> {
        self.input.rows.get(number.checked_sub(1)?)?.line
    }

    /// A row's own values, and then those that all share. No secret is among them.
    pub fn values(&self, number: usize) -> Map<String, Value> {
        let own = self.input.rows.get(number - 1).into_iter().flat_map(|row| &row.values);
        let mut values = Map::new();
        for (name, value) in own.chain(&self.input.shared.values) {
            values.entry(name).or_insert_with(|| value.clone());
        }
        values
    }

    /// The file with what a row has read, if it has.
    pub fn data_file(&self, number: usize) -> Option<Path> {
        let entry = self.entries.get(&number).filter(|entry| self.with_data.contains(&entry.run_id))?;
        Some(journal::data_file(&self.batch.id, &entry.run_id))
    }

    pub fn data(&self, number: usize) -> Result<Option<Value>> {
        Ok(self.data_file(number).map(store::read_json).transpose()?.flatten())
    }

    /// What is said of the whole batch.
    pub fn head(&self) -> Value {
        let batch = self.batch;
        let has_failed = batch.status.has_ended() && batch.message.is_some();
        without_nulls(json!({
            "batch_id": batch.id,
            "playbook": batch.playbook,
            "status": batch.status,
            "error": batch.message.as_ref().filter(|_| has_failed),
            "message": batch.message.as_ref().filter(|_| !has_failed),
            "dry_run": batch.dry_run.then_some(true),
            "counts": self.counts(),
            "notes": Some(&batch.notes).filter(|notes| !notes.is_empty()),
            "started_at": batch.started_at,
            "duration_ms": batch.status.has_ended().then_some(batch.duration_ms),
        }))
    }

    /// For a terminal.
    pub fn summary(&self) -> String {
        let counts = self.counts().into_iter().skip(1).filter(|(_, count)| *count != 0);
        let counts: Vec<_> = counts.map(|(status, count)| format!("{count} {status}")).collect();
        let (id, seconds) = (&self.batch.id, self.batch.duration_ms as f64 / 1000.0);
        let mut lines =
            vec![format!("Batch {id} of {}, in {seconds:.1} s: {}.", rows(self.batch.total), counts.join(", "))];
        let failures: Vec<_> = self.failures().collect();
        lines.extend(failures.iter().take(MOST_FAILURES_TOLD).map(|number| {
            let entry = &self.entries[number];
            let error = entry.error.as_deref().unwrap_or("It was cancelled.");
            format!("{}, effect {}: {error}", place(*number, self.line(*number)), text(&json!(entry.effect)))
        }));
        if failures.len() > MOST_FAILURES_TOLD {
            lines.push(format!("The report has {} more.", failures.len() - MOST_FAILURES_TOLD));
        }
        lines.extend(self.batch.message.clone());
        if self.batch.status == Status::Rehearsed {
            lines.push("It was a dry run. Nothing was sent.".into());
        }
        lines.join("\n")
    }
}

/// A row as a person finds it.
pub fn place(number: usize, line: Option<usize>) -> String {
    line.map_or(format!("Row {number}"), |line| format!("Row {number} (line {line})"))
}

pub fn rows(count: usize) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

/// A value as a cell shows it.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
