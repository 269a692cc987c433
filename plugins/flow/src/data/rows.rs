//! Gathers the rows of a list over its pages, each once, and makes a table of them.

use std::hash::{DefaultHasher, Hash, Hasher};

use backlot_shapes::browser::{self, Cell, Locale, Reading};
use backlot_shapes::{Error, Result, is_default};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Style, Table, ValueType};
use crate::folded;

/// How many rows are read unless a step says otherwise, and the most that one may say.
pub const USUAL_ROWS: usize = 10_000;
/// See [`USUAL_ROWS`].
pub const MOST_ROWS: usize = 100_000;
/// The most that a table may hold, with what a cell takes besides its text.
const MOST_BYTES: usize = 48 << 20;
const CELL_BYTES: usize = 48;

/// A column that a step reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Column {
    /// Its name in the result.
    pub name: String,
    /// What the page knows it by, unless that is its name: a header, or the way to a part of a card.
    #[serde(skip_serializing_if = "is_default")]
    pub from: String,
    /// What its cells are read as.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kind: ValueType,
    /// Its cells had links. Their addresses are a column of their own, here and wherever else there are any.
    #[serde(skip_serializing_if = "is_default")]
    pub link: bool,
    /// The page may lack it.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
}

impl Column {
    pub(crate) fn key(&self) -> &str {
        if self.from.is_empty() { &self.name } else { &self.from }
    }

    /// The name of the column that holds its links.
    pub fn link_name(&self) -> String {
        format!("{} link", self.name)
    }

    /// One for each column of some rows, under names that differ.
    pub(crate) fn all_of(columns: &[browser::Column], rows: &[Vec<Cell>], is_table: bool) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for (index, browser::Column { key, name }) in columns.iter().enumerate() {
            let cells = || rows.iter().map(|row| row.get(index));
            let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
            let name = names.find(|name| all.iter().all(|it| it.name != *name)).unwrap_or_default();
            all.push(Self {
                from: if *key == name { String::new() } else { key.clone() },
                name,
                link: cells().flatten().any(|cell| !cell.link.is_empty()),
                // A card leaves out what it does not have.
                optional: !is_table && cells().any(|cell| cell.is_none_or(|cell| cell.text.is_empty())),
                ..Self::default()
            });
        }
        all
    }
}

/// The rows of a list so far.
#[derive(Default)]
pub struct Rows {
    columns: Vec<browser::Column>,
    rows: Vec<Vec<Cell>>,
    locale: Locale,
    /// Where the page that is being read begins.
    page_start: usize,
    /// What each earlier page said.
    pages: Vec<u64>,
    bytes: usize,
    /// How many rows the page says that there are.
    pub total: Option<usize>,
}

impl Rows {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// Whether no more can be held.
    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    /// Takes in one call's rows.
    pub fn add(&mut self, reading: Reading) {
        let mut place_of = |column: browser::Column| {
            self.columns.iter().position(|it| it.key == column.key).unwrap_or_else(|| {
                self.columns.push(column);
                self.columns.len() - 1
            })
        };
        let places: Vec<_> = reading.columns.into_iter().map(&mut place_of).collect();
        for cells in reading.rows {
            let mut row = vec![Cell::default(); self.columns.len()];
            self.bytes += cells.iter().map(|cell| cell.text.len() + cell.link.len() + CELL_BYTES).sum::<usize>();
            places.iter().zip(cells).for_each(|(place, cell)| row[*place] = cell);
            self.rows.push(row);
        }
        if !is_default(&reading.locale) {
            self.locale = reading.locale;
        }
        self.total = reading.total.map(|total| total as usize).or(self.total);
    }

    /// Ends a page, and says whether it was a new one. The rows of one that was read before are taken back.
    pub fn end_page(&mut self) -> bool {
        let (earlier, page) = self.rows.split_at(self.page_start);
        let mut hasher = DefaultHasher::new();
        page.iter().flatten().filter(|cell| !cell.text.is_empty()).for_each(|cell| cell.text.hash(&mut hasher));
        page.iter().flatten().for_each(|cell| address(cell).hash(&mut hasher));
        if page.is_empty() || self.pages.contains(&hasher.finish()) {
            self.rows.truncate(self.page_start);
            return false;
        }
        // A row that was added meanwhile pushes the last of a page on to the next. Only a link shows that it is the same.
        let is_same = |(one, other): (&Vec<Cell>, &Vec<Cell>)| {
            let alike =
                one.iter().zip(other).all(|(one, other)| one.text == other.text && address(one) == address(other));
            alike && one.iter().any(|cell| !cell.link.is_empty())
        };
        let repeats = |count: &usize| earlier[earlier.len() - count..].iter().zip(page).all(is_same);
        let pushed = (1..page.len().min(earlier.len() + 1)).rev().find(repeats).unwrap_or(0);
        self.pages.push(hasher.finish());
        self.rows.drain(self.page_start..self.page_start + pushed);
        self.page_start = self.rows.len();
        true
    }

    /// The place of a step's column. It fails if the page has lost one that it must have.
    fn place_of(&self, column: &Column) -> Result<Option<usize>> {
        let wanted = folded(column.key().trim());
        let exact = self.columns.iter().position(|it| it.key == column.key());
        let place = exact.or_else(|| self.columns.iter().position(|it| folded(&it.key) == wanted));
        let place =
            place.or_else(|| self.columns.iter().position(|it| column.from.is_empty() && folded(&it.name) == wanted));
        if place.is_some() || column.optional || self.columns.is_empty() {
            return Ok(place);
        }
        let shown: Vec<_> = self.columns.iter().map(|it| format!("\"{:.60}\"", it.name)).take(40).collect();
        Err(Error::failed(format!("The list has no column \"{}\". It has {}.", column.name, shown.join(", "))))
    }

    /// Fails if a step's column is lost.
    pub fn check(&self, columns: &[Column]) -> Result<()> {
        columns.iter().try_for_each(|column| self.place_of(column).map(drop))
    }

    /// The first so many rows in a step's columns, or in all if it names none. Also says which cells stayed text.
    pub fn into_table(mut self, columns: &[Column], limit: usize) -> Result<(Table, Vec<String>)> {
        self.rows.truncate(limit);
        self.rows.iter_mut().for_each(|row| row.resize(self.columns.len(), Cell::default()));
        let all = if columns.is_empty() { Column::all_of(&self.columns, &self.rows, true) } else { columns.into() };
        let (mut table, mut notes) =
            (Table { columns: Vec::new(), rows: vec![Vec::new(); self.rows.len()] }, Vec::new());
        for column in &all {
            let (place, empty) = (self.place_of(column)?, Cell::default());
            let cells = || self.rows.iter().map(|row| place.map_or(&empty, |place| &row[place]));
            let mut style = Style::new(column.kind, &self.locale, cells());
            if style.mixes_currencies(cells()) {
                notes.push(format!("The column \"{}\" stays text, since it has several currencies.", column.name));
                style = Style::new(ValueType::Text, &self.locale, cells());
            }
            let (has_links, mut untyped) = (column.link || cells().any(|cell| !cell.link.is_empty()), Vec::new());
            for (cell, row) in cells().zip(&mut table.rows) {
                let value =
                    style.read(cell).map(|(value, _)| value).inspect_err(|why| untyped.push((&cell.text, *why)));
                row.push(value.unwrap_or_else(|_| cell.text.as_str().into()));
                row.extend(has_links.then(|| Value::from(cell.link.as_str())));
            }
            table.columns.push(column.name.clone());
            table.columns.extend(has_links.then(|| column.link_name()));
            if let Some((text, why)) = untyped.first() {
                let (name, count) = (&column.name, untyped.len());
                notes.push(format!(
                    "In the column \"{name}\", {count} of the cells stay text, such as \"{text:.60}\": {why}."
                ));
            }
        }
        Ok((table, notes))
    }
}

/// A link may carry its list's page along in its query.
fn address(cell: &Cell) -> &str {
    cell.link.split('?').next().unwrap_or_default()
}
