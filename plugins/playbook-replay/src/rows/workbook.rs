//! XLSX. A cell stores a bare number, and only its format says that this is a date, a percentage or a code with zeros.

use std::cmp::Reverse;
use std::io::Cursor;

use backlot_flow::Parameter;
use backlot_sdk::prelude::*;
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::columns::{find_header, no_header};
use super::sheet::{Cell, Line, MOST_TITLES, Sheet, Tally};

const DAMAGED: &str = "It cannot be read as XLSX. Save it as that, or as CSV";
const MOST_COLUMNS: u32 = 16_384;
/// A spreadsheet rounds a number that has more digits.
const MOST_DIGITS: usize = 15;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Reads the first of the visible sheets that name the most parameters.
pub fn read(bytes: &[u8], parameters: &[&Parameter]) -> Result<Sheet> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).or_invalid(DAMAGED)?;
    let is_shown =
        |sheet: &&calamine::Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
    let names: Vec<_> = workbook.sheets_metadata().iter().filter(is_shown).map(|sheet| sheet.name.clone()).collect();
    let mut trials = Vec::new();
    for (place, name) in names.iter().enumerate() {
        let header = find_header(&lines(&mut workbook, name, MOST_TITLES + 1)?, parameters);
        trials.extend(header.map(|(index, count)| (Reverse(count), place, index)));
    }
    let (_, place, index) = trials.into_iter().min().ok_or_else(|| no_header(parameters))?;
    let mut sheet = Sheet::under(lines(&mut workbook, &names[place], usize::MAX)?, index);
    if names.len() > 1 {
        sheet.notes.push(format!("Of its {} sheets, only \"{:.64}\" is read.", names.len(), names[place]));
    }
    Ok(sheet)
}

/// The first so many lines of a sheet that are not empty.
fn lines(workbook: &mut Workbook, name: &str, most: usize) -> Result<Vec<Line>> {
    let mut reader = workbook.worksheet_cells_reader(name).or_invalid(DAMAGED)?;
    let (mut lines, mut tally) = (Vec::<Line>::new(), Tally::default());
    while let Some((stored, style)) = reader.next_cell_with_style_id().or_invalid(DAMAGED)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let Some(cell) = cell(stored.get_value(), format.map_or("General", |it| &it.format_code)) else { continue };
        let (row, column) = stored.get_position();
        if column >= MOST_COLUMNS {
            return Err(Error::invalid(format!("{DAMAGED}.")));
        }
        let (number, cell) = (Some((row as usize).saturating_add(1)), (column as usize, cell));
        tally.count(lines.len())?;
        let is_full = lines.len() == most;
        match lines.last_mut().filter(|line| line.number == number) {
            Some(line) => line.cells.push(cell),
            None if is_full => break,
            None => lines.push(Line { number, cells: vec![cell], fault: None }),
        }
    }
    Ok(lines)
}

fn cell(stored: &DataRef, format: &str) -> Option<Cell> {
    let text = |text: &str| (!text.trim().is_empty()).then(|| Cell::Text(text.replace("\r\n", "\n")));
    match stored {
        DataRef::Empty => None,
        DataRef::String(it) | DataRef::DateTimeIso(it) | DataRef::DurationIso(it) => text(it),
        DataRef::SharedString(it) => text(it),
        DataRef::Bool(tick) => text(&tick.to_string()),
        DataRef::DateTime(time) => text(&in_iso(time)),
        DataRef::Int(whole) => Some(number(*whole as f64, format)),
        DataRef::Float(value) => Some(number(*value, format)),
        DataRef::Error(error) => Some(Cell::Fault(format!("the cell has the error {error}."))),
    }
}

fn in_iso(time: &ExcelDateTime) -> String {
    let seconds = (time.as_f64() * 86_400.0).round() as i64;
    let clock = |seconds: i64| {
        let whole = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        whole.strip_suffix(":00").unwrap_or(&whole).to_owned()
    };
    if time.is_duration() || seconds < 86_400 {
        return format!("{}{}", if seconds < 0 { "-" } else { "" }, clock(seconds.saturating_abs()));
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    match i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second) {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        seconds => format!("{year:04}-{month:02}-{day:02} {}", clock(seconds)),
    }
}

/// A number without the noise of its last bits, as a spreadsheet shows it: 0.1 + 0.2 is 0.3.
fn figure(value: f64) -> String {
    format!("{value:.*e}", MOST_DIGITS - 1).parse::<f64>().unwrap_or(value).to_string()
}

fn number(value: f64, format: &str) -> Cell {
    if value.abs() >= 10f64.powi(MOST_DIGITS as i32) {
        return Cell::Fault(format!(
            "the number has over {MOST_DIGITS} digits, of which the spreadsheet has lost the last. Format the column \
             as text, and enter it again."
        ));
    }
    let pieces = pieces(format);
    if pieces.contains(&Piece::Code('%')) {
        return Cell::Text(format!("{}%", figure(value * 100.0)));
    }
    let figure = figure(value);
    Cell::Number { shown: shown(&figure, &pieces).unwrap_or(figure.clone()), figure }
}

/// One sign of a number's format.
#[derive(PartialEq)]
enum Piece {
    /// It may have a meaning.
    Code(char),
    /// It was quoted.
    Literal(char),
}

/// Those of the format's part for positive numbers.
fn pieces(format: &str) -> Vec<Piece> {
    // Excel's own for telephone numbers has a condition, and its last part is the general one.
    let format = if format.starts_with("[<") { format.rsplit(';').next().unwrap_or(format) } else { format };
    let (mut pieces, mut signs) = (Vec::new(), format.chars());
    while let Some(sign) = signs.next() {
        match sign {
            ';' => break,
            '"' => pieces.extend(signs.by_ref().take_while(|it| *it != '"').map(Piece::Literal)),
            '\\' => pieces.extend(signs.next().map(Piece::Literal)),
            '[' => drop(signs.find(|it| *it == ']')),
            '_' | '*' => drop(signs.next()),
            _ => pieces.push(Piece::Code(sign)),
        }
    }
    pieces
}

/// A figure with the zeros of a format like `0.00`, or in a mask like `00000` or `000-00-0000`. It never rounds.
fn shown(figure: &str, pieces: &[Piece]) -> Option<String> {
    let (whole, fraction) = figure.split_once('.').unwrap_or((figure, ""));
    if let Some(point) = pieces.iter().position(|piece| *piece == Piece::Code('.')) {
        let places = pieces[point + 1..].iter().take_while(|piece| **piece == Piece::Code('0')).count();
        let is_scientific = pieces.contains(&Piece::Code('E'));
        return (places > 0 && !is_scientific).then(|| format!("{whole}.{fraction:0<places$}"));
    }
    let is_digit = |piece: &Piece| matches!(piece, Piece::Code('0' | '#'));
    let is_mask = |piece: &Piece| {
        is_digit(piece) || matches!(piece, Piece::Literal(_) | Piece::Code(' ' | '-' | '(' | ')' | '+'))
    };
    let first = pieces.iter().position(is_digit)?;
    if !pieces.iter().all(is_mask) || !figure.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let (mut digits, mut backwards) = (whole.chars().rev(), Vec::new());
    for (at, piece) in pieces.iter().enumerate().rev() {
        match piece {
            Piece::Code('0') => backwards.push(digits.next().unwrap_or('0')),
            Piece::Code('#') => backwards.extend(digits.next()),
            Piece::Code(sign) | Piece::Literal(sign) => backwards.push(*sign),
        }
        if at == first {
            backwards.extend(digits.by_ref());
        }
    }
    Some(backwards.into_iter().rev().collect())
}
