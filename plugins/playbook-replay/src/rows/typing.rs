//! From a cell to the value that its parameter takes.

use std::collections::BTreeMap;

use backlot_flow::data::{days, numbers};
use backlot_flow::{Parameter, ParameterType, folded};
use serde_json::Value;

use super::sheet::Cell;

/// From here on Excel saves a number as in 1.23457E+11.
const SHORTENED_FROM: f64 = 1e11;

/// How one column is written. Its cells that leave no doubt settle the others.
pub struct Style<'a> {
    parameter: &'a Parameter,
    decimal: Option<char>,
    order: Option<days::Order>,
}

impl<'a> Style<'a> {
    pub fn new<'c>(parameter: &'a Parameter, cells: impl Iterator<Item = &'c Cell>) -> Self {
        let texts = cells.filter(|cell| !matches!(cell, Cell::Number { .. })).map(Cell::as_text);
        let (decimal, order) = match parameter.kind {
            ParameterType::Number | ParameterType::Integer => (numbers::decimal_among(texts, None), None),
            ParameterType::Date => (None, days::order_among(texts, None)),
            _ => (None, None),
        };
        Self { parameter, decimal, order }
    }

    /// The value, or else the fault and its fix.
    pub fn read(&self, cell: &Cell) -> Result<Value, String> {
        use ParameterType::{Boolean, Date, Integer, List, Number, Secret};
        let text = cell.as_text().trim();
        Ok(match (cell, self.parameter.kind) {
            (Cell::Fault(why), _) => return Err(why.clone()),
            (Cell::Json(value), Number | Integer) if value.is_number() => self.whole(value.to_string()).into(),
            // A program wrote it, so its dot is a decimal point.
            (Cell::Json(_), Number) if text.parse::<f64>().is_ok() => text.into(),
            (Cell::Json(value), kind) if !value.is_string() || !matches!(kind, Number | Integer | Date) => {
                (**value).clone()
            }
            (Cell::Number { figure, shown }, Number | Integer) => {
                self.whole(if shown.parse::<f64>().is_ok() { shown } else { figure }.clone()).into()
            }
            (_, Number | Integer) => self.whole(self.number(text)?).into(),
            (_, Date) => self.day(text)?.into(),
            (_, Boolean) => match text.to_lowercase().as_str() {
                "1" | "y" => "true",
                "0" | "n" => "false",
                _ => text,
            }
            .into(),
            (_, List) => self.items(text).into(),
            (_, Secret) => cell.as_text().into(),
            _ => text.into(),
        })
    }

    fn number(&self, text: &str) -> Result<String, String> {
        // Its zeros may be those of a code.
        if text.strip_prefix('-').unwrap_or(text).bytes().all(|digit| digit.is_ascii_digit()) {
            return Ok(text.into());
        }
        let refused = |why: &str, fix: &str| format!("\"{text:.64}\" is not read as a number, since {why}. {fix}");
        if text.contains(['%', '‰']) {
            return Err(refused(
                "15% may mean 15 or 0.15",
                "Give the number that the page takes, not as a percentage.",
            ));
        }
        if let Some(value) = text.parse::<f64>().ok().filter(|value| value.is_finite() && text.contains(['e', 'E'])) {
            return match value.abs() < SHORTENED_FROM {
                true => Ok(value.to_string()),
                false => Err(refused("a spreadsheet may have cut its last digits off", "Write all its digits.")),
            };
        }
        if text.contains(char::is_alphabetic) {
            return Err(refused("it has letters", "Write all its digits, with no unit."));
        }
        let is_money = text.contains(['$', '€', '£', '¥', '₹']) || text.starts_with('(');
        let fix = "Write thousands without a sign, as in 1234, and a fraction with more or fewer than three digits, as in 1.2340.";
        let is_ambiguous = numbers::parse(text, Some('.'), is_money).is_ok();
        let read = numbers::parse(text, self.decimal, is_money);
        read.map(|number| number.figure)
            .map_err(|why| refused(why, if is_ambiguous { fix } else { "Write it as in 1234.50." }))
    }

    /// Leaves out a fraction of zeros, where the parameter takes none.
    fn whole(&self, figure: String) -> String {
        match figure.split_once('.').filter(|_| self.parameter.kind == ParameterType::Integer) {
            Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole.into(),
            _ => figure,
        }
    }

    fn day(&self, text: &str) -> Result<String, String> {
        if text.split('.').next().is_some_and(|whole| whole.len() == 5) && text.parse::<f64>().is_ok() {
            return Err(format!("{text:.64} is a spreadsheet's count of days. Format the column as dates."));
        }
        let day = days::parse(text, self.order, &BTreeMap::new()).map(|day| day.to_string());
        day.map_err(|why| format!("\"{text:.64}\" is not read as a date, since {why}. Write it as in 2031-01-31."))
    }

    /// A list has an item a line. Commas part them only where each part is a known option, and the whole is none.
    fn items(&self, text: &str) -> String {
        let is_option = |part: &str| self.parameter.options.iter().any(|option| folded(option) == folded(part.trim()));
        match !is_option(text) && text.split([',', ';']).all(is_option) {
            true => text.split([',', ';']).map(str::trim).collect::<Vec<_>>().join("\n"),
            false => text.into(),
        }
    }
}
