use backlot_shapes::browser::{self, Cell, Locale, Reading};
use serde_json::json;

use super::*;

/// A cell that begins with `/` is a link.
fn page(headers: &[&str], rows: &[&[&str]]) -> Reading {
    let cell = |text: &&str| Cell {
        text: text.trim_start_matches('/').into(),
        link: if text.starts_with('/') { (*text).into() } else { String::new() },
        ..Cell::default()
    };
    Reading {
        columns: headers.iter().map(|it| browser::Column { key: (*it).into(), name: (*it).into() }).collect(),
        rows: rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
        locale: Locale { decimal: ".".into(), ..Locale::default() },
        ..Reading::default()
    }
}

fn gathered(pages: impl IntoIterator<Item = Reading>) -> (Rows, Vec<bool>) {
    let mut rows = Rows::default();
    let news = pages.into_iter().map(|page| (rows.add(page), rows.end_page()).1).collect();
    (rows, news)
}

fn column(name: &str, kind: ValueType) -> Column {
    Column { name: name.into(), kind, ..Column::default() }
}

#[test]
fn columns_are_known_by_their_headers_and_a_lost_one_fails() {
    let wanted = [column("Name", ValueType::Text), column("Sum", ValueType::Money)];
    let (rows, _) = gathered([page(&["SUM", "New", "Name"], &[&["$1,200", "x", "Ann"]])]);
    assert_eq!(json!(rows.into_table(&wanted, 9).unwrap().0), json!([{ "Name": "Ann", "Sum": 1200 }]));
    let (rows, _) = gathered([page(&["Name", "Total"], &[&["Ann", "1"]])]);
    assert_eq!(rows.check(&wanted).unwrap_err().message, "The list has no column \"Sum\". It has \"Name\", \"Total\".");
}

#[test]
fn a_page_that_comes_again_is_no_new_one() {
    let [first, second] = [page(&["N"], &[&["1"], &["1"]]), page(&["N"], &[&["1"]])];
    let (rows, news) = gathered([first.clone(), second.clone(), second, first, page(&["N"], &[])]);
    assert_eq!((rows.count(), news), (3, vec![true, true, false, false, false]));
}

#[test]
fn a_row_that_was_pushed_on_to_the_next_page_counts_once() {
    let (rows, _) = gathered([page(&["N"], &[&["/a"], &["/b"]]), page(&["N"], &[&["/b"], &["/c"]])]);
    let names: Vec<_> = rows.into_table(&[], 9).unwrap().0.rows.into_iter().map(|row| row[0].clone()).collect();
    assert_eq!(names, ["a", "b", "c"]);
}

#[test]
fn what_cannot_be_typed_stays_text_and_is_noted() {
    let (rows, _) = gathered([page(&["N", "Price"], &[&["1.2k", "$1"], &["—", "€1"], &["7", "€2"]])]);
    let (table, notes) =
        rows.into_table(&[column("N", ValueType::Number), column("Price", ValueType::Money)], 9).unwrap();
    assert_eq!(json!(table.rows), json!([["1.2k", "$1"], [null, "€1"], [7, "€2"]]));
    assert!(notes[0].contains("1 of the cells stay text") && notes[1].contains("several currencies"), "{notes:?}");
}

#[test]
fn a_part_is_found_again_by_its_words() {
    let cut = |whole, part, other| Part::of(whole, part).unwrap().cut(other);
    assert_eq!(cut("Order #123 was created at 10:02", "123", "Order #98765 was created at 11:15"), Some("98765"));
    assert_eq!(cut("1 2 3 203 users", "203", "1 user"), Some("1"));
    assert_eq!(cut("45 rows where city is Graz", "45", "1 row where city is Riga"), Some("1"));
    assert_eq!(cut("1 open issue for you", "1", "12 open issues for you"), Some("12"));
    assert_eq!(cut("Owned by Ann Lee since 2020", "Ann Lee", "Owned by Bo since 1999"), Some("Bo"));
    assert_eq!(cut("Order #123 was created", "123", "Order could not be made"), None);
}

#[test]
fn what_a_loop_reads_is_one_table() {
    let mut data = Data::default();
    for (item, sum) in [("Ann", 1), ("Bo", 2)] {
        data.put("sum", Datum::Value(sum.into()), Some(("who", item)));
    }
    assert_eq!(json!(data), json!({ "sum": [{ "who": "Ann", "sum": 1 }, { "who": "Bo", "sum": 2 }] }));
}
