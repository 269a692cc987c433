//! From what a page shows to a value of the type that a step names.

use backlot_shapes::browser::{Cell, Locale};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::days::{self, Order};
use super::numbers;

/// What a text is read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueType {
    /// As it is shown.
    #[default]
    #[serde(alias = "string")]
    Text,
    /// A number, without its unit.
    Number,
    /// A whole number.
    Integer,
    /// An amount, without its currency.
    Money,
    /// A day, as in `2031-01-31`.
    Date,
    /// A tick, or a word for yes or no.
    Boolean,
}

/// How some cells, which belong together, are written.
pub struct Style<'a> {
    kind: ValueType,
    locale: &'a Locale,
    decimal: Option<char>,
    order: Option<Order>,
}

impl<'a> Style<'a> {
    /// The cells' own forms outweigh the locale, since many pages name a language that they do not keep to.
    pub fn new<'c>(kind: ValueType, locale: &'a Locale, cells: impl Iterator<Item = &'c Cell>) -> Self {
        let texts = cells.map(|cell| cell.text.as_str());
        let usual = match locale.order.as_str() {
            "dmy" => Some(Order::DayFirst),
            "mdy" => Some(Order::MonthFirst),
            _ => None,
        };
        let (decimal, order) = match kind {
            ValueType::Text | ValueType::Boolean => (None, None),
            ValueType::Date => (None, days::order_among(texts, usual)),
            _ => (numbers::decimal_among(texts, locale.decimal.chars().next()), None),
        };
        Self { kind, locale, decimal, order }
    }

    /// A cell's value and the text that stands for that, or why it cannot be told. An empty cell or a dash is null.
    pub fn read(&self, cell: &Cell) -> Result<(Value, String), &'static str> {
        let text = cell.text.trim();
        let day = |text: &str| days::parse(text, self.order, &self.locale.months);
        Ok(match self.kind {
            ValueType::Text => (cell.text.as_str().into(), cell.text.clone()),
            _ if text.chars().all(|sign| "-–—".contains(sign)) => (Value::Null, String::new()),
            ValueType::Date => {
                let day = day(text).or_else(|why| day(&cell.time).or(Err(why)))?.to_string();
                (day.as_str().into(), day)
            }
            ValueType::Boolean => match text.to_lowercase().as_str() {
                "true" | "yes" | "✓" | "✔" => (true.into(), "true".into()),
                "false" | "no" | "✗" | "✘" => (false.into(), "false".into()),
                _ => return Err("it says neither yes nor no"),
            },
            kind => {
                let figure = numbers::parse(text, self.decimal, kind == ValueType::Money)?.figure;
                let short =
                    if figure.contains('.') { figure.trim_end_matches('0').trim_end_matches('.') } else { &figure };
                if kind == ValueType::Integer && short.contains('.') {
                    return Err("it is no whole number");
                }
                (serde_json::from_str(short).or(Err("it holds no number"))?, figure)
            }
        })
    }

    /// Whether some amounts are in several currencies, so that their figures alone would mislead.
    pub(super) fn mixes_currencies<'c>(&self, cells: impl Iterator<Item = &'c Cell>) -> bool {
        let amounts = cells.filter_map(|cell| numbers::parse(&cell.text, self.decimal, true).ok());
        let mut units = amounts.map(|amount| amount.unit).filter(|unit| !unit.is_empty());
        self.kind == ValueType::Money && units.next().is_some_and(|first| units.any(|other| other != first))
    }
}
