//! CSV, with whichever delimiter gives it a header.

use std::cmp::Reverse;

use backlot_flow::Parameter;
use backlot_sdk::prelude::*;

use super::columns::{find_header, no_header};
use super::sheet::{Cell, Line, MOST_TITLES, Sheet, Tally};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// A line, and how many fields it has with the empty ones.
type Record = (Line, usize);

pub fn read(text: &str, parameters: &[&Parameter]) -> Result<Sheet> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err(Error::invalid("It is empty."));
    }
    let mut trials = Vec::new();
    for delimiter in DELIMITERS {
        let (lines, widths): (Vec<_>, Vec<_>) = records(&text, delimiter, 4 * MOST_TITLES)?.into_iter().unzip();
        let Some((index, count)) = find_header(&lines, parameters) else { continue };
        let too_wide = lines[index..].iter().filter(|line| is_wider(line, widths[index])).count();
        trials.push((Reverse((count, widths[index])), too_wide, delimiter, index));
    }
    let (Reverse((_, width)), _, delimiter, index) = trials.into_iter().min().ok_or_else(|| no_header(parameters))?;
    let (mut lines, widths): (Vec<_>, Vec<_>) = records(&text, delimiter, usize::MAX)?.into_iter().unzip();
    let named = lines[index].names().len();
    for (line, own) in lines.iter_mut().zip(widths).filter(|(line, _)| line.fault.is_none()) {
        if is_wider(line, width) {
            line.fault = Some(format!(
                "It has more cells than the header. Put quotes around a value that holds {:?}.",
                char::from(delimiter)
            ));
        } else if own < named {
            line.fault = Some("It has fewer cells than the header. Complete it, or remove it if it is no row.".into());
        }
    }
    Ok(Sheet::under(lines, index))
}

fn is_wider(line: &Line, width: usize) -> bool {
    line.cells.last().is_some_and(|(column, _)| *column >= width)
}

/// The first so many records that are not empty.
fn records(text: &str, delimiter: u8, most: usize) -> Result<Vec<Record>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut records, mut tally, mut record) = (Vec::new(), Tally::default(), csv::StringRecord::new());
    let (mut start, mut number) = (0, 1);
    while records.len() < most && reader.read_record(&mut record).or_invalid("It is not CSV")? {
        // The reader's own line is that of the empty ones before a record.
        let raw = &text[start..reader.position().byte() as usize];
        let mut line =
            Line { number: Some(number + raw.len() - raw.trim_start_matches('\n').len()), ..Line::default() };
        (start, number) = (start + raw.len(), number + raw.matches('\n').count());
        // The reader would take the rows after it for a part of the value.
        if raw.matches('"').count() % 2 == 1 && record.iter().any(|field| field.contains('\n')) {
            line.fault = Some("A quote in it is never closed.".into());
        }
        for (column, field) in record.iter().enumerate().filter(|(_, field)| !field.trim().is_empty()) {
            tally.count(records.len())?;
            line.cells.push((column, Cell::Text(unquoted(field))));
        }
        if !line.cells.is_empty() {
            records.push((line, record.len()));
        }
    }
    Ok(records)
}

/// Takes off the quotes that the reader leaves: those after a space, and those of `="007"`, which keeps zeros in Excel.
fn unquoted(field: &str) -> String {
    let quoted = field.strip_prefix('=').or(field.starts_with(' ').then(|| field.trim()));
    let inner = quoted.and_then(|quoted| quoted.strip_prefix('"')?.strip_suffix('"'));
    inner.map_or(field.into(), |inner| inner.replace("\"\"", "\""))
}
