//! A batch's rows, from a file as people save it. What could be read in two ways is a fault of its row.
//!
//! Each format gives a [`Sheet`]. Its [`columns`] meet the parameters, and [`typing`] reads each as its parameter wants.

mod columns;
mod delimited;
mod objects;
mod sheet;
#[cfg(test)]
mod tests;
mod typing;
mod workbook;

use backlot_flow::Parameter;
use backlot_sdk::prelude::*;
use encoding_rs::UTF_8;
use serde_json::Map;

use self::columns::Columns;
use self::sheet::{Line, MOST_ROWS, Sheet, too_many_rows};
use self::typing::Style;

/// In base64, this still fits in a request to the dashboard.
const MOST_BYTES: usize = 7 << 20;

/// The values that a source has for one run.
#[derive(Debug, Default)]
pub struct Row {
    /// Where it is in its file, from 1.
    pub line: Option<usize>,
    /// An empty cell gives none.
    pub values: Map<String, Value>,
    /// Why it cannot be run.
    pub faults: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    /// The parameters that have a column.
    pub columns: Vec<String>,
    /// What was left out.
    pub notes: Vec<String>,
}

/// Reads CSV, XLSX or JSON Lines, which it tells apart by their content.
pub fn from_file(bytes: &[u8], parameters: &[&Parameter]) -> Result<Rows> {
    if bytes.len() > MOST_BYTES {
        return Err(Error::limit(format!("It is over {} MiB. Split it into several files.", MOST_BYTES >> 20)));
    }
    let sheet = match bytes {
        [b'P', b'K', 3, 4, ..] => workbook::read(bytes, parameters)?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err(Error::invalid("It is an old XLS file, or has a password. Save it as plain XLSX, or as CSV."));
        }
        _ => {
            let (text, _, is_damaged) = UTF_8.decode(bytes);
            if is_damaged || text.contains('\0') {
                let line = text.lines().take_while(|line| !line.contains(['\u{fffd}', '\0'])).count() + 1;
                return Err(Error::invalid(format!(
                    "Line {line} is not UTF-8. Save the file as CSV UTF-8, or as XLSX."
                )));
            }
            match text.trim_start().trim_start_matches('[').trim_start().starts_with('{') {
                true => objects::parse(&text)?,
                false => delimited::read(&text, parameters)?,
            }
        }
    };
    from_sheet(sheet, parameters)
}

/// Reads rows that a client has given.
pub fn from_objects(rows: Vec<Map<String, Value>>, parameters: &[&Parameter]) -> Result<Rows> {
    from_sheet(objects::gather(rows.into_iter().map(|row| Ok((None, row))))?, parameters)
}

fn from_sheet(Sheet { header, lines, mut notes }: Sheet, parameters: &[&Parameter]) -> Result<Rows> {
    if lines.len() > MOST_ROWS {
        return Err(too_many_rows());
    }
    if lines.is_empty() {
        return Err(Error::invalid("It has no rows."));
    }
    let Columns { matched, ignored } = Columns::of(&header, parameters)?;
    if !ignored.is_empty() {
        notes.push(format!("No parameter has the name of these columns, so they are ignored: {ignored:.500}."));
    }
    let begun = |line: &Line| Row { line: line.number, faults: line.fault.iter().cloned().collect(), ..Row::default() };
    let mut rows: Vec<_> = lines.iter().map(begun).collect();
    for &(column, parameter) in &matched {
        let style = Style::new(parameter, lines.iter().filter_map(|line| line.cell(column)));
        for (row, line) in rows.iter_mut().zip(&lines) {
            match line.cell(column).map(|cell| style.read(cell)) {
                Some(Ok(value)) => drop(row.values.insert(parameter.name.clone(), value)),
                Some(Err(fault)) => row.faults.push(format!("Under \"{:.64}\", {fault}", header[column])),
                None => {}
            }
        }
    }
    Ok(Rows { rows, columns: matched.iter().map(|(_, parameter)| parameter.name.clone()).collect(), notes })
}
