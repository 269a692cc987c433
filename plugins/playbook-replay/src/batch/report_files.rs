//! A batch's report as a CSV or a JSON file.

use backlot_sdk::json::{encode, without_nulls};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use serde_json::Map;

use super::record::{Batch, VERSION};
use super::report::{Report, text};

const OWN_COLUMNS: [&str; 6] = ["row", "line", "status", "effect", "run_id", "error"];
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

impl Report<'_> {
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

/// A cell that a spreadsheet would take for a formula gets an apostrophe, which keeps it text.
fn csv_line(cells: impl Iterator<Item = String>) -> Result<Vec<u8>> {
    let is_formula = |cell: &str| cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(cells.map(|cell| if is_formula(&cell) { format!("'{cell}") } else { cell }))
        .or_failed("The report")?;
    writer.into_inner().or_failed("The report")
}
