//! What a run has read, as files: `data.json` with all of it, and a CSV file for each table.

use backlot_flow::data::{Data, Datum, Note, Table, as_text};
use backlot_sdk::json::{encode, fitting};
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;
use backlot_sdk::store::Path;
use serde_json::Map;

const FILE: &str = "data.json";
/// How much of a reply the data may take, and how much of that one text.
const PAGE_BYTES: usize = 14_000;
const LONGEST_TEXT: usize = 4000;

/// What a run's record says of its data.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    /// In the run's folder.
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
}

pub(super) fn keep(folder: &Path, data: &Data) -> Result<Kept> {
    if data.items.is_empty() {
        return Ok(Kept::default());
    }
    let mut files = vec![FILE.to_owned()];
    store::write_quickly(folder.join(FILE), encode(data))?;
    let mut values = Table { columns: Vec::new(), rows: vec![Vec::new()] };
    let mut write = |name: String, table: &Table| {
        // Some disks take two names that differ only in case for one.
        let is_taken = files.iter().any(|file| file.eq_ignore_ascii_case(&format!("{name}.csv")));
        let file = if is_taken { format!("{name}-{}.csv", files.len()) } else { format!("{name}.csv") };
        store::write_quickly(folder.join(&file), as_csv(table)?).map(|()| files.push(file))
    };
    for (name, datum) in &data.items {
        match datum {
            Datum::Table(table) => write(name.replace('.', "_"), table)?,
            Datum::Value(value) => drop((values.columns.push(name.clone()), values.rows[0].push(value.clone()))),
        }
    }
    if !values.columns.is_empty() {
        write("values".into(), &values)?;
    }
    Ok(Kept { files, notes: data.notes.clone() })
}

/// A text that a spreadsheet would take for a formula gets the quote that keeps it text. A number is no text.
pub fn csv_cell(value: &Value) -> String {
    match value.as_str() {
        Some(text) if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
        _ => as_text(value),
    }
}

fn as_csv(table: &Table) -> Result<Vec<u8>> {
    // Without the mark, Excel reads the file in the system's own encoding.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let header = table.columns.iter().map(|name| name.as_str().into()).collect();
    for row in [&header].into_iter().chain(&table.rows).filter(|row| !row.is_empty()) {
        writer.write_record(row.iter().map(csv_cell)).or_failed("Writing the table")?;
    }
    writer.into_inner().or_failed("Writing the table")
}

/// All that a run has read, by name.
pub fn read(folder: &Path) -> Result<Option<Map<String, Value>>> {
    store::read_json(folder.join(FILE))
}

/// A part of a run's data.
#[derive(Default)]
pub struct Page {
    pub data: Map<String, Value>,
    /// How many rows each table has in all.
    pub rows: Map<String, Value>,
    /// Where the next part begins, if any table has more.
    pub next_offset: Option<usize>,
    /// A long text was shortened.
    pub is_shortened: bool,
}

/// Every value, and as many rows of each table as fit from an offset on.
pub fn page(mut data: Map<String, Value>, offset: usize) -> Page {
    let rows: Map<_, _> =
        data.iter().filter_map(|(name, it)| Some((name.clone(), it.as_array()?.len().into()))).collect();
    let (room, mut is_shortened) = (PAGE_BYTES / rows.len().max(1), false);
    let longest = LONGEST_TEXT.min(PAGE_BYTES / data.len().max(1));
    let mut shorten = |value: &mut Value, most: usize| {
        if let Some(text) = value.as_str().filter(|text| text.len() > most) {
            (*value, is_shortened) = (format!("{}…", &text[..text.floor_char_boundary(most)]).into(), true);
        }
    };
    let mut count = usize::MAX;
    for value in data.values_mut() {
        shorten(value, longest);
        let Value::Array(all) = value else { continue };
        let rest = std::mem::take(all).into_iter().skip(offset).map(|mut row| {
            let most =
                if encode(&row).len() > room { room / row.as_object().map_or(1, |it| it.len().max(1)) } else { room };
            row.as_object_mut().into_iter().flat_map(Map::values_mut).for_each(|cell| shorten(cell, most));
            row
        });
        let left = rest.len();
        *all = fitting(rest, room);
        count = count.min(if all.len() < left { all.len() } else { usize::MAX });
    }
    data.values_mut().filter_map(Value::as_array_mut).for_each(|rows| rows.truncate(count));
    Page { data, rows, next_offset: (count < usize::MAX).then(|| offset + count), is_shortened }
}

/// The fields of a run's `outputs` that tell of its data.
pub fn outputs(folder: &Path, kept: &Kept, offset: usize) -> Result<Map<String, Value>> {
    let Some(all) = read(folder)?.filter(|_| !kept.files.is_empty()) else { return Ok(Map::new()) };
    let Page { data, rows, next_offset, is_shortened } = page(all, offset);
    let mut notes: Vec<_> = kept.notes.iter().take(20).map(|note| format!("{}: {}", note.name, note.text)).collect();
    notes.extend(is_shortened.then(|| "Texts that end in … are cut here, and whole in the files.".into()));
    let fields = json!({
        "data": data,
        "total_rows": Some(rows).filter(|rows| !rows.is_empty()),
        "next_data_offset": next_offset,
        "cut": kept.notes.iter().any(|note| note.is_cut).then_some(true),
        "notes": Some(notes).filter(|notes| !notes.is_empty()),
        "files": kept.files.iter().map(|file| store::locate(folder.join(file))).collect::<Result<Vec<_>>>()?,
    });
    backlot_sdk::json::from_value(backlot_sdk::json::without_nulls(fields))
}

/// A run's data as lines for a terminal.
pub(super) fn lines(folder: &Path, kept: &Kept) -> Result<Vec<String>> {
    const SHOWN: usize = 5;
    let safe = |cell: &Value| format!("{:.200}", as_text(cell).replace(char::is_control, " "));
    let mut lines = Vec::new();
    for (name, value) in read(folder)?.unwrap_or_default() {
        let Value::Array(rows) = &value else {
            lines.push(format!("{name}: {}", safe(&value)));
            continue;
        };
        lines.push(format!("{name}: {} row{}", rows.len(), if rows.len() == 1 { "" } else { "s" }));
        let cells = |row: &Map<String, Value>| {
            row.iter().filter(|(name, _)| !name.ends_with(" link")).map(|(_, it)| safe(it)).collect::<Vec<_>>()
        };
        lines.extend(
            rows.iter()
                .take(SHOWN)
                .filter_map(Value::as_object)
                .map(|row| format!("  {:.160}", cells(row).join(" | "))),
        );
        lines.extend((rows.len() > SHOWN).then(|| "  …".into()));
    }
    lines.extend(kept.notes.iter().map(|note| format!("{}: {}", note.name, note.text)));
    for file in &kept.files {
        lines.push(format!("Saved: {}", store::locate(folder.join(file))?));
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_looks_like_a_formula_stays_text() {
        let row = ["=1+1", "+49 30", "-x", "@a", " =b", "a,\"b\""]
            .map(Value::from)
            .into_iter()
            .chain([json!(-1.5), Value::Null]);
        let csv = as_csv(&Table {
            columns: "=A B C D E F G H".split(' ').map(String::from).collect(),
            rows: vec![row.collect()],
        });
        let wanted = "\u{feff}'=A,B,C,D,E,F,G,H\n'=1+1,'+49 30,'-x,'@a,' =b,\"a,\"\"b\"\"\",-1.5,\n";
        assert_eq!(String::from_utf8(csv.unwrap()).unwrap(), wanted);
    }

    #[test]
    fn pages_give_each_row_of_each_table_once() {
        let table = |count: usize, text: &str| (0..count).map(|n| json!({ "n": n, "text": text })).collect::<Vec<_>>();
        let all = json!({ "sum": 1, "short": table(700, ""), "long": table(90, &"x".repeat(300)) });
        let (mut offset, mut seen) = (Some(0), [Vec::new(), Vec::new()]);
        while let Some(from) = offset {
            let Page { data, next_offset, .. } = page(all.as_object().unwrap().clone(), from);
            assert!(encode(&data).len() < PAGE_BYTES + 1000 && data["sum"] == 1);
            seen.iter_mut()
                .zip(["short", "long"])
                .for_each(|(seen, name)| seen.extend(data[name].as_array().unwrap().clone()));
            offset = next_offset;
        }
        assert_eq!(json!(seen), json!([all["short"], all["long"]]));
    }
}
