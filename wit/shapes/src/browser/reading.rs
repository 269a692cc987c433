//! Data that a page shows: single values, and the rows of tables and lists.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::is_default;

/// What is read of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadKind {
    /// The one text that it shows or holds.
    #[default]
    Value,
    /// Its rows. It is a table, a grid, or what holds some like items.
    Table,
}

/// Asks for what can be read, in place of controls. Such an [`Element`](super::Element) has what it is labelled as for
/// its `name`, and what it shows as its state's `value`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sought {
    /// Values or tables. Every table and list is given.
    pub kind: ReadKind,
    /// The values that have this label, in any letter case.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// Also whatever has one of these as its `id`, its `name` or its test id.
    #[serde(skip_serializing_if = "is_default")]
    pub identifiers: Vec<String>,
    /// Also the values at this [`Place::path`](super::Place::path).
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
    /// Also the lists of items of this [`Readable::item`], even if they hold only one.
    #[serde(skip_serializing_if = "is_default")]
    pub item: String,
}

/// What is known of an element that was described to be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Readable {
    /// What is read of it.
    pub kind: ReadKind,
    /// For a table: the [`Column::key`]s.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    /// For a list that is no table: the tags and classes that lead from it to its items.
    #[serde(skip_serializing_if = "is_default")]
    pub item: String,
    /// For a value: nothing else on its page has its path and its classes.
    #[serde(skip_serializing_if = "is_default")]
    pub is_alone: bool,
}

/// What to read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Read {
    /// The ref of an element that a [`Sought`] found.
    #[serde(rename = "ref")]
    pub reference: String,
    /// As that element has it.
    pub readable: Readable,
    /// Where in a table to begin.
    pub from: ReadFrom,
    /// The language tag whose [`Locale`] is wanted, in place of the page's.
    #[serde(skip_serializing_if = "is_default")]
    pub locale: String,
}

/// Where in a table a call begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadFrom {
    /// At its first row.
    #[default]
    Start,
    /// After the rows that the last call gave. It fails as `conflict` if the table has lost the last of those.
    Last,
    /// After those if it has only gained rows since, and otherwise at its first row.
    LastOrStart,
}

/// What was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// A value.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Cell,
    /// A table's columns.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<Column>,
    /// Some of its rows, each with a cell for each column. Headings, totals and rows that are loading are left out.
    #[serde(skip_serializing_if = "is_default")]
    pub rows: Vec<Vec<Cell>>,
    /// They follow those of the last call.
    #[serde(skip_serializing_if = "is_default")]
    pub continues: bool,
    /// Further rows may follow. Read on from [`ReadFrom::Last`].
    #[serde(skip_serializing_if = "is_default")]
    pub has_more: bool,
    /// A control near the table leads to a further page of it.
    #[serde(skip_serializing_if = "is_default")]
    pub has_next_page: bool,
    /// How many rows the table says that it has, on all of its pages.
    #[serde(skip_serializing_if = "is_default")]
    pub total: Option<u32>,
    /// How the page writes numbers and dates.
    pub locale: Locale,
}

/// A column of a table, or a part that the items of a list have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Column {
    /// What it is known by: its header, its label, or the tags and classes that lead to it in an item.
    pub key: String,
    /// What a person would call it.
    pub name: String,
}

/// A value, or a cell of a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    /// What it shows. A tick is `true` or `false`, and a lone picture is its description.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// Where its first link leads.
    #[serde(skip_serializing_if = "is_default")]
    pub link: String,
    /// The `datetime` that its markup gives.
    #[serde(skip_serializing_if = "is_default")]
    pub time: String,
}

/// How a language writes numbers and dates. What its tag leaves open is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locale {
    /// As the page's `lang` gives it.
    #[serde(skip_serializing_if = "is_default")]
    pub tag: String,
    /// The sign before a fraction.
    #[serde(skip_serializing_if = "is_default")]
    pub decimal: String,
    /// `dmy`, `mdy` or `ymd`.
    #[serde(skip_serializing_if = "is_default")]
    pub order: String,
    /// The months' names, long and short and in lower case, each with its number from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub months: BTreeMap<String, u32>,
}
