//! Rows as JSON objects: one a line, or in a list.

use std::collections::BTreeMap;

use backlot_sdk::prelude::*;
use serde_json::Map;

use super::sheet::{Cell, Line, Sheet, Tally};

type Object = Map<String, Value>;

pub fn parse(text: &str) -> Result<Sheet> {
    // serde's own message would quote a value, which may be a secret.
    let wrong = |error: serde_json::Error| {
        let cause = if error.is_data() { "a row is no object".into() } else { error.to_string() };
        Error::invalid(format!("Line {} is not JSON with an object for each row: {cause}.", error.line()))
    };
    if text.trim_start().starts_with('[') {
        let rows: Vec<Object> = serde_json::from_str(text).map_err(wrong)?;
        return gather(rows.into_iter().map(|row| Ok((None, row))));
    }
    let (mut stream, mut read, mut number) = (serde_json::Deserializer::from_str(text).into_iter::<Object>(), 0, 1);
    gather(std::iter::from_fn(|| {
        let row = stream.next()?.map_err(wrong);
        number += text[read..stream.byte_offset()].matches('\n').count();
        read = stream.byte_offset();
        Some(row.map(|row| (Some(number), row)))
    }))
}

/// Each row comes with its line. A key is one column in any letter case.
pub fn gather(rows: impl Iterator<Item = Result<(Option<usize>, Object)>>) -> Result<Sheet> {
    let (mut sheet, mut tally, mut columns) = (Sheet::default(), Tally::default(), BTreeMap::new());
    for row in rows {
        let (number, object) = row?;
        let mut line = Line { number, ..Line::default() };
        tally.count(sheet.lines.len())?;
        for (name, value) in object.iter().filter(|(_, value)| !value.is_null()) {
            tally.count(sheet.lines.len())?;
            let column = *columns.entry(name.to_lowercase().replace([' ', '-'], "_")).or_insert_with(|| {
                sheet.header.push(name.clone());
                sheet.header.len() - 1
            });
            if line.cell(column).is_some() {
                line.fault = Some(format!("It has \"{name:.64}\" twice."));
            }
            line.cells.push((column, Cell::Json(Box::new(value.clone()))));
        }
        sheet.lines.push(line);
    }
    Ok(sheet)
}
