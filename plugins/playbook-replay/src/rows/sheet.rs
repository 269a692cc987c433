//! What every format is read into: named columns, and lines of cells.

use backlot_sdk::prelude::*;

pub const MOST_ROWS: usize = 10_000;
/// How many lines that are not empty may stand above the header.
pub const MOST_TITLES: usize = 50;
/// So that all fit in the plugin's memory.
const MOST_CELLS: usize = 500_000;

#[derive(Debug, PartialEq)]
pub enum Cell {
    /// As a person wrote it.
    Text(String),
    /// A spreadsheet's number: as JSON writes it, and with the zeros and signs that its format adds.
    Number {
        figure: String,
        shown: String,
    },
    Json(Box<Value>),
    /// It has no value, for this reason.
    Fault(String),
}

impl Cell {
    pub fn as_text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Number { shown: text, .. } => text,
            Self::Json(value) => value.as_str().unwrap_or_default(),
            Self::Fault(_) => "",
        }
    }
}

#[derive(Debug, Default)]
pub struct Line {
    /// From 1.
    pub number: Option<usize>,
    /// Those that are not empty, each with its column.
    pub cells: Vec<(usize, Cell)>,
    /// Why its cells may not be in their columns.
    pub fault: Option<String>,
}

impl Line {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.iter().find(|(at, _)| *at == column).map(|(_, cell)| cell)
    }

    /// Its texts, if it is the header.
    pub fn names(&self) -> Vec<String> {
        let mut names = vec![String::new(); self.cells.iter().map(|(at, _)| at + 1).max().unwrap_or(0)];
        self.cells.iter().for_each(|(at, cell)| names[*at] = cell.as_text().trim().into());
        names
    }
}

#[derive(Debug, Default)]
pub struct Sheet {
    pub header: Vec<String>,
    /// Those under the header.
    pub lines: Vec<Line>,
    pub notes: Vec<String>,
}

impl Sheet {
    /// The lines under the one at `index`. Files that were joined repeat their header, which is no row.
    pub fn under(mut lines: Vec<Line>, index: usize) -> Self {
        let mut lines = lines.split_off(index);
        let header = lines.remove(0);
        let repeats = lines.extract_if(.., |line| header.cells.len() > 1 && line.cells == header.cells);
        let note = |line: Line| format!("Line {} repeats the header, and is left out.", line.number.unwrap_or(0));
        let mut notes: Vec<_> = repeats.map(note).collect();
        notes.truncate(10);
        Self { header: header.names(), lines, notes }
    }
}

/// Refuses a file as soon as it is past a limit.
#[derive(Default)]
pub struct Tally {
    cells: usize,
}

impl Tally {
    /// Counts one more cell, of a sheet that has so many lines by now.
    pub fn count(&mut self, lines: usize) -> Result<()> {
        self.cells += 1;
        if lines > MOST_ROWS + MOST_TITLES {
            return Err(too_many_rows());
        }
        if self.cells > MOST_CELLS {
            return Err(Error::limit(format!(
                "It has over {MOST_CELLS} cells. Remove the columns that are not needed."
            )));
        }
        Ok(())
    }
}

pub fn too_many_rows() -> Error {
    Error::limit(format!("A batch has {MOST_ROWS} rows at most. Split them into several."))
}
