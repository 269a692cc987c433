//! What came of each of a batch's rows: for a client, for a terminal, and as a file.

use std::collections::{BTreeMap, BTreeSet};

use backlot_flow::writes::Effect;
use backlot_sdk::json::{encode, without_nulls};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use serde_json::Map;

use super::input::Input;
use super::record::{Batch, VERSION};
use crate::run::Status;
use crate::run::journal::{self, Entry};

/// The status of a row that has not been run.
const PENDING: &str = "pending";
const OWN_COLUMNS: [&str; 6] = ["row", "line", "status", "effect", "run_id", "error"];
const MOST_FAILURES_TOLD: usize = 20;
/// A file is written in pieces of about this size, since all that its rows have read may not fit in memory.
const PIECE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Json,
}

impl Format {
    /// The format that a file's extension asks for.
    pub fn of(name: &str) -> Result<Self> {
        match name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).as_deref() {
            Some("csv") => Ok(Self::Csv),
            Some("json") => Ok(Self::Json),
            _ => Err(Error::invalid("A report's name must end in .csv or .json.")),
        }
    }

    pub fn file(self, batch: &Batch) -> Path {
        batch.folder().join(match self {
            Self::Csv => "report.csv",
            Self::Json => "report.json",
        })
    }
}

pub struct Report<'a> {
    batch: &'a Batch,
    input: Input,
    entries: BTreeMap<usize, Entry>,
    /// The runs that have read something.
    with_data: BTreeSet<String>,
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

    /// Writes it in both formats.
    pub(super) fn keep(&self) -> Result<()> {
        self.write(Format::Csv).and_then(|_| self.write(Format::Json)).map(drop)
    }

    /// Writes it into the batch's folder, and gives the file.
    pub fn write(&self, format: Format) -> Result<Path> {
        let draft = self.batch.folder().join(format_args!("{:016x}.draft", system::random() as u64));
        let mut piece = Vec::new();
        let mut add = |bytes: &[u8]| {
            piece.extend_from_slice(bytes);
            if piece.len() > PIECE_BYTES { store::append_quickly(&draft, std::mem::take(&mut piece)) } else { Ok(()) }
        };
        let written = match format {
            Format::Csv => self.as_csv(&mut add),
            Format::Json => self.as_json(&mut add),
        };
        let file = format.file(self.batch);
        let written =
            written.and_then(|()| store::append_quickly(&draft, piece)).and_then(|()| store::rename(&draft, &file));
        written.inspect_err(|_| store::remove(&draft).unwrap_or_else(log::debug)).map(|()| file)
    }

    fn as_json(&self, add: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut head = self.head();
        (head["version"], head["rows"]) = (VERSION.into(), json!([]));
        add(encode(&head).trim_end_matches("]}").as_bytes())?;
        for number in 1..=self.batch.total {
            let mut row = self.row(number);
            (row["values"], row["data"]) = (self.values(number).into(), self.data(number)?.into());
            add(format!("{}\n{}", if number > 1 { "," } else { "" }, without_nulls(row)).as_bytes())?;
        }
        add(b"\n]}\n")
    }

    /// Each single value that was read has a column, and `data` has all that a row has read, as JSON.
    fn as_csv(&self, add: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (mut given, mut read) = (Map::new(), Map::new());
        for number in 1..=self.batch.total {
            given.extend(self.values(number));
            if let Some(Value::Object(data)) = self.data(number)? {
                read.extend(data.into_iter().filter(|(_, datum)| !datum.is_array()));
            }
        }
        let has_data = !self.with_data.is_empty();
        let named = |name: &String| match OWN_COLUMNS.contains(&name.as_str()) || name == "data" {
            true => format!("values.{name}"),
            false => name.clone(),
        };
        let header = OWN_COLUMNS.map(String::from).into_iter().chain(given.keys().map(named));
        add(&csv_line(
            header.chain(read.keys().map(|name| format!("data.{name}"))).chain(has_data.then(|| "data".into())),
        )?)?;
        for number in 1..=self.batch.total {
            let (row, values) = (self.row(number), Value::from(self.values(number)));
            let data = self.data(number)?.unwrap_or_default();
            let cells = OWN_COLUMNS.iter().map(|name| &row[name]).chain(given.keys().map(|name| &values[name]));
            add(&csv_line(
                cells.chain(read.keys().map(|name| &data[name])).chain(has_data.then_some(&data)).map(text),
            )?)?;
        }
        Ok(())
    }
}

/// Takes away the files of a batch that goes on.
pub(super) fn remove(batch: &Batch) -> Result<()> {
    [Format::Csv, Format::Json].iter().try_for_each(|format| store::remove(format.file(batch)))
}

/// A row as a person finds it.
pub fn place(number: usize, line: Option<usize>) -> String {
    line.map_or(format!("Row {number}"), |line| format!("Row {number} (line {line})"))
}

pub fn rows(count: usize) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A cell that a spreadsheet would take for a formula gets an apostrophe, which keeps it text.
fn csv_line(cells: impl Iterator<Item = String>) -> Result<Vec<u8>> {
    let is_formula = |cell: &str| cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(cells.map(|cell| if is_formula(&cell) { format!("'{cell}") } else { cell }))
        .or_failed("The report")?;
    writer.into_inner().or_failed("The report")
}
