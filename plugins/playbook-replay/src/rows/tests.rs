use std::io::{Cursor, Write};

use backlot_sdk::json::from_value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

fn read(bytes: impl AsRef<[u8]>) -> Result<Rows> {
    let parameters: Vec<Parameter> = from_value(json!([
        { "name": "full_name", "description": "Who it is" },
        { "name": "zip" },
        { "name": "count", "type": "integer" },
        { "name": "price", "type": "number" },
        { "name": "due", "type": "date" },
        { "name": "password", "type": "secret" },
        { "name": "tags", "type": "list", "options": ["red", "green", "red, white"] },
    ]))?;
    from_file(bytes.as_ref(), &parameters.iter().collect::<Vec<_>>())
}

/// Each row's values, or else its faults.
fn rows(bytes: impl AsRef<[u8]>) -> Value {
    let told = |row: Row| if row.faults.is_empty() { Value::from(row.values) } else { row.faults.join(" ").into() };
    read(bytes).unwrap().rows.into_iter().map(told).collect()
}

/// What the cells of one column are read as, with null for a fault.
fn column(name: &str, cells: &[&str]) -> Value {
    let rows = rows(format!("{name};other\n{};", cells.join(";\n")));
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).unwrap_err().message
}

#[test]
fn files_as_people_save_them_give_the_same_rows() {
    let files = [
        "full_name,zip\n\"Chen, Zoë\",007\n",
        "\u{feff}Full Name;ZIP\r\nChen, Zoë;007\r\n;\r\n",
        "sep=;\nMembers, 2031\n\n;WHO IT IS;Note;zip\n\n;Chen, Zoë;x;007",
        "zip\tfull-name\r007\tChen, Zoë\r",
        "zip, full name\n=\"007\",\"Chen, Zoë\"\nzip, full name",
        "{\"Full Name\": \"Chen, Zoë\", \"zip\": \"007\", \"count\": null}\n\n",
        "[\n{\"full_name\": \"Chen, Zoë\",\n\"zip\": \"007\"}]",
    ];
    let in_utf16 = "\u{feff}full_name\tzip\r\nChen, Zoë\t007".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in files.map(Vec::from).into_iter().chain([in_utf16]) {
        assert_eq!(rows(&file), json!([{ "full_name": "Chen, Zoë", "zip": "007" }]), "{file:?}");
    }
    assert_eq!(rows("full_name\nChen, Zoë"), json!([{ "full_name": "Chen, Zoë" }]));
}

#[test]
fn a_row_knows_its_line_and_other_columns_are_named() {
    let Rows { rows, notes, .. } = read("Title\r\n\r\nzip,Note\r\n1,\"a\r\nb\"\r\n\r\n2,\r\n").unwrap();
    assert_eq!(rows.iter().map(|row| row.line).collect::<Vec<_>>(), [Some(4), Some(7)]);
    assert!(notes[0].ends_with("ignored: \"Note\"."));
}

#[test]
fn a_row_whose_cells_may_have_slipped_is_a_fault() {
    let read = rows("full_name,zip\nChen, Bo,1\nTotal\n\"Ada,2\nCy,3\n");
    for (row, cause) in ["more cells", "fewer cells", "never closed"].into_iter().enumerate() {
        assert!(read[row].as_str().unwrap().contains(cause), "{read}");
    }
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let cases: [(&[u8], &str); 9] = [
        (b"", "empty"),
        (b"zip\n", "no rows"),
        (b"Ada,1\nBo,2", "needs a header with some of: full_name, zip"),
        (b"zip\n1\nZo\xeb", "Line 3 is not UTF-8"),
        (b"Zip,zip\n1,2", "both stand for zip"),
        (b"{\"zip\": 1}\n{\"zip\": }", "Line 2 is not JSON"),
        (b"{\"zip\": 1}\n\"hunter2\"", "a row is no object."),
        (b"\xd0\xcf\x11\xe0", "old XLS"),
        (b"PK\x03\x04", "cannot be read as XLSX"),
    ];
    for (file, cause) in cases {
        assert!(refusal(file).contains(cause), "{}", refusal(file));
    }
    assert_eq!(read(format!("zip\n{}", "1\n".repeat(MOST_ROWS))).unwrap().rows.len(), MOST_ROWS);
    assert!(refusal(format!("zip\n{}", "1\n".repeat(MOST_ROWS + 1))).contains("10000 rows at most"));
    assert!(refusal(vec![b'a'; MOST_BYTES + 1]).contains("over 7 MiB"));
}

#[test]
fn what_is_ambiguous_is_settled_by_its_column_or_refused() {
    assert_eq!(column("due", &["01/02/2031", "13/02/2031"]), json!(["2031-02-01", "2031-02-13"]));
    assert_eq!(column("due", &["01/02/2031", "2/13/2031"]), json!(["2031-01-02", "2031-02-13"]));
    assert_eq!(
        column("due", &["01/02/2031", "5 Mar 2031", "47849", "1/2/31"]),
        json!([null, "2031-03-05", null, null])
    );
    assert_eq!(column("price", &["1,234", "12,5 €"]), json!(["1.234", "12.5"]));
    assert_eq!(column("price", &["1,234", "$12.50"]), json!(["1234", "12.50"]));
    assert_eq!(column("price", &["1,234", "7", "15%", "3 kg", "1.2E+11"]), json!([null, "7", null, null, null]));
    assert_eq!(column("price", &["-1.999E+01", "1e-05", "NaN"]), json!(["-19.99", "0.00001", null]));
    assert_eq!(column("count", &["0042", "12.0", "1 200"]), json!(["0042", "12", "1200"]));
    assert_eq!(column("tags", &["red, green", "red, white", "a, b"]), json!(["red\ngreen", "red, white", "a, b"]));
    assert_eq!(column("password", &[" a b "]), json!([" a b "]));
    let fault = rows("Due\n01/02/2031")[0].to_string();
    assert!(["Due", "01/02/2031", "either way round", "2031-01-31"].iter().all(|part| fault.contains(part)), "{fault}");
    assert_eq!(rows(r#"{"price": "1.234", "count": 3.0}"#), json!([{ "price": "1.234", "count": "3" }]));
}

/// A workbook with a sheet of notes, and then one with a column of these numbers, each in its format.
fn workbook(name: &str, cells: &[(&str, &str)], is_1904: bool) -> Vec<u8> {
    const RELATED: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let each = |make: &dyn Fn(usize, &str, &str) -> String| {
        cells.iter().zip(1..).map(|((value, format), at)| make(at, value, format)).collect::<String>()
    };
    let sheet = |text: &str, rows: &str| {
        let header = format!(r#"<row r="3"><c r="B3" t="inlineStr"><is><t>{text}</t></is></c></row>"#);
        format!("<worksheet><sheetData>{header}{rows}</sheetData></worksheet>")
    };
    let related = |id: &str, kind: &str| format!(r#"<Relationship Id="{id}" Type="{RELATED}/{kind}" Target="{id}"/>"#);
    let formats = each(&|at, _, format| format!(r#"<numFmt numFmtId="{}" formatCode='{format}'/>"#, at + 200));
    let styles = each(&|at, _, _| format!(r#"<xf numFmtId="{}"/>"#, at + 200));
    let rows = each(&|at, value, _| {
        let kind = if value.starts_with('#') { "e" } else { "n" };
        format!(r#"<row r="{0}"><c r="B{0}" s="{at}" t="{kind}"><v>{value}</v></c></row>"#, at + 3)
    });
    let sheets = r#"<sheet name="Notes" sheetId="1" r:id="a.xml"/><sheet name="Rows" sheetId="2" r:id="b.xml"/>"#;
    let parts = [
        ("_rels/.rels", format!("<Relationships>{}</Relationships>", related("xl/workbook.xml", "officeDocument"))),
        (
            "xl/_rels/workbook.xml.rels",
            format!(
                "<Relationships>{}{}</Relationships>",
                related("a.xml", "worksheet"),
                related("b.xml", "worksheet")
            ),
        ),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{RELATED}"><workbookPr date1904="{is_1904}"/><sheets>{sheets}</sheets></workbook>"#
            ),
        ),
        (
            "xl/styles.xml",
            format!(
                r#"<styleSheet><numFmts>{formats}</numFmts><cellXfs><xf numFmtId="0"/>{styles}</cellXfs></styleSheet>"#
            ),
        ),
        ("xl/a.xml", sheet("Read me", "")),
        ("xl/b.xml", sheet(name, &rows)),
    ];
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in parts {
        archive.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_spreadsheets_number_means_what_its_format_says() {
    let cases = [
        ("zip", "501", "00000", Some("00501")),
        ("zip", "1234567", "00000", Some("1234567")),
        ("zip", "12345678", r"000\-00\-0000", Some("012-34-5678")),
        ("zip", "7", r#""INV-"0000"#, Some("INV-0007")),
        ("zip", "4915112345678", "General", Some("4915112345678")),
        ("zip", "12.5", "#,##0.00", Some("12.50")),
        ("zip", "0.15", "0%", Some("15%")),
        ("zip", "47879.5", "dd/mm/yyyy hh:mm", Some("2031-01-31 12:00")),
        ("zip", "0.375", "h:mm", Some("09:00")),
        ("zip", "4111111111111110", "0", None),
        ("zip", "#N/A", "General", None),
        ("count", "42", "0000", Some("0042")),
        ("count", "42", "0.00", Some("42")),
        ("price", "1.234", "0.00", Some("1.234")),
        ("price", "-5", "0.00;(0.00)", Some("-5.00")),
        ("price", "0.30000000000000004", "General", Some("0.3")),
        ("price", "0.15", "0%", None),
        ("price", "47879", "d-mmm-yy", None),
        ("due", "47879", "mm-dd-yy", Some("2031-01-31")),
        ("due", "47879", "General", None),
    ];
    for (name, value, format, wanted) in cases {
        let read = rows(workbook(name, &[(value, format)], false));
        assert_eq!(read[0][name].as_str(), wanted, "{value} as {format}: {read}");
    }
    let Rows { rows, notes, .. } = read(workbook("Due", &[("46417", "mm-dd-yy")], true)).unwrap();
    assert_eq!((&rows[0].values["due"], rows[0].line), (&json!("2031-01-31"), Some(4)));
    assert_eq!(notes, ["Of its 2 sheets, only \"Rows\" is read."]);
}
