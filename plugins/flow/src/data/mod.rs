//! What a run reads: values and tables, typed as their steps say.

pub mod days;
pub mod numbers;
mod part;
mod rows;
mod types;

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

pub use self::part::Part;
pub use self::rows::{Column, MOST_ROWS, Rows, USUAL_ROWS};
pub use self::types::{Style, ValueType};

/// Rows of typed cells. As JSON it is a list of objects, keyed by column.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// Their names.
    pub columns: Vec<String>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<Value>>,
}

/// One thing that was read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Datum {
    /// A text, a number, a tick, or null for none.
    Value(Value),
    /// A table.
    Table(Table),
}

/// What a caller should know of something that was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// What it is about.
    pub name: String,
    /// Rows are missing.
    #[serde(default)]
    pub is_cut: bool,
    /// In words.
    pub text: String,
}

/// All that a run has read. As JSON it is an object, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    /// In the order in which they were first read.
    pub items: Vec<(String, Datum)>,
    /// What was cut, and what stayed text.
    pub notes: Vec<Note>,
}

impl Data {
    /// Keeps something under its name. In a loop, `turn` is the loop's name and this turn's item: then each turn adds
    /// rows to one table, whose first column says which turn that was.
    pub fn put(&mut self, name: &str, datum: Datum, turn: Option<(&str, &str)>) {
        let datum = match (turn, datum) {
            (None, datum) => datum,
            (Some((key, item)), datum) => {
                let mut table = match datum {
                    Datum::Value(value) => Table { columns: vec![name.into()], rows: vec![vec![value]] },
                    Datum::Table(table) => table,
                };
                if table.columns.iter().all(|column| column != key) {
                    table.columns.insert(0, key.into());
                    table.rows.iter_mut().for_each(|row| row.insert(0, item.into()));
                }
                match self.items.iter_mut().find(|(known, _)| known == name) {
                    Some((_, Datum::Table(earlier))) => return earlier.append(table),
                    _ => Datum::Table(table),
                }
            }
        };
        match self.items.iter_mut().find(|(known, _)| known == name) {
            Some((_, earlier)) => *earlier = datum,
            None => self.items.push((name.into(), datum)),
        }
    }

    /// How many rows its tables have.
    pub fn count_rows(&self) -> usize {
        self.items.iter().map(|(_, datum)| if let Datum::Table(table) = datum { table.rows.len() } else { 0 }).sum()
    }
}

impl Table {
    fn append(&mut self, other: Self) {
        let fresh: Vec<_> = other.columns.iter().filter(|it| !self.columns.contains(it)).cloned().collect();
        self.columns.extend(fresh);
        self.rows.iter_mut().for_each(|row| row.resize(self.columns.len(), Value::Null));
        let places: Vec<_> = self.columns.iter().map(|name| other.columns.iter().position(|it| it == name)).collect();
        let arranged =
            |mut row: Vec<Value>| places.iter().map(|at| at.map_or(Value::Null, |at| row[at].take())).collect();
        self.rows.extend(other.rows.into_iter().map(arranged));
    }
}

/// A cell as it is typed or looked for.
pub fn as_text(cell: &Value) -> String {
    match cell {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Row<'a>(&'a [String], &'a [Value]);
        impl Serialize for Row<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().zip(self.1))
            }
        }
        let mut rows = serializer.serialize_seq(Some(self.rows.len()))?;
        self.rows.iter().try_for_each(|row| rows.serialize_element(&Row(&self.columns, row)))?;
        rows.end()
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut items = serializer.serialize_map(Some(self.items.len()))?;
        self.items.iter().try_for_each(|(name, datum)| items.serialize_entry(name, datum))?;
        items.end()
    }
}

#[cfg(test)]
mod tests;
