//! A row is known by its key and its column.

use super::*;
use crate::fixtures::{button, changed, link, rows};

/// A table whose cells are joined by ";". Without `headers` it has none. A row's button stands after its cells.
fn table(headers: &str, lines: &[&str]) -> Vec<Element> {
    let split = |line: &str| line.split(';').map(String::from).collect::<Vec<_>>();
    let mut table = rows("Ship", &lines.iter().map(|line| split(line)).collect::<Vec<_>>());
    for row in table.iter_mut().map(|it| &mut it.containers[0]) {
        row.cell = Some(row.texts.len() as u32);
        (row.cells, row.texts) = (0..).zip(row.texts.clone()).filter(|(_, text)| !text.is_empty()).unzip();
        row.headers = if headers.is_empty() { Vec::new() } else { split(headers) };
    }
    table
}

fn cards(lines: &[&str]) -> Vec<Element> {
    let as_card = |it: &mut Element| {
        let texts = it.containers[0].texts.clone();
        it.containers[0] = backlot_shapes::browser::Container { kind: "card".into(), texts, ..Default::default() };
    };
    table("", lines).into_iter().map(|it| changed(it, as_card)).collect()
}

/// Looks for the first element of `then`.
fn found(then: &[Element], now: &[Element]) -> Option<usize> {
    find(&Description::among(&then[0], then), &BTreeMap::new(), now).index()
}

fn searched(then: &[Element], example: &str, value: &str, now: &[Element]) -> Option<usize> {
    let follows = [("name".into(), example.into())].into();
    find(&Description { follows, ..Description::among(&then[0], then) }, &[("name".into(), value.into())].into(), now)
        .index()
}

#[test]
fn another_number_is_another_record_of_the_same_customer() {
    for (headers, was, other) in [
        ("No.;Customer", "123;Acme", "124;Acme"),
        ("", "7;Acme", "8;Acme"),
        ("", "Acme;123", "Acme;124"),
        ("Клиент;Заказ", "Acme;17", "Acme;18"),
        ("", "2031-017;Acme", "2031-018;Acme"),
        ("Day;Customer", "4 Jan 2031;Acme", "4 Feb 2031;Acme"),
        ("", "Acme;Bestellung 12", "Acme;Bestellung 13"),
        ("", "Acme;注文123", "Acme;注文124"),
        ("", "123 · Acme", "124 · Acme"),
        ("No.;Customer;Qty", "12;Acme;13", "13;Acme;12"),
    ] {
        let neighbour = was.replace("Acme", "Birch").replace(char::is_numeric, "9");
        let then = table(headers, &[was, &neighbour]);
        assert_eq!(found(&then, &table(headers, &[other, &neighbour])), None, "{was}");
        assert_eq!(found(&then, &table(headers, &[other, &neighbour, was])), Some(2), "{was}");
    }
    assert_eq!(found(&cards(&["Acme;Order 123", "Birch;Order 131"]), &cards(&["Acme;Order 124"])), None);
    assert_eq!(Description::from(&table("", &["123;Acme"])[0]).summary(), "button \"Ship\" in \"123, Acme\"");
}

#[test]
fn a_sum_a_count_or_a_line_number_may_change() {
    for (headers, was, now) in [
        ("Customer;Menge", "Acme;120", "Acme;121"),
        ("Customer;Members", "Acme;4", "Acme;5"),
        ("Nr;Kunde;Bestand", "123;Acme;400", "123;Acme;399"),
        ("", "Acme;3 Kommentare;12,50 €", "Acme;4 Kommentare;13,50 €"),
        ("", "3 days ago;Acme", "4 days ago;Acme"),
    ] {
        assert_eq!(found(&table(headers, &[was]), &table(headers, &[now])), Some(0), "{was}");
    }
    assert_eq!(found(&table("", &["1;Acme", "2;Birch"]), &table("", &["1;Birch", "2;Acme"])), Some(1));
}

#[test]
fn a_name_counts_only_in_its_own_column() {
    let lines = ["Mira Holt;Tom Reed", "Otto Lind;Ann Lee", ";Ann Lee", "Bo Chen;Mira Holt"];
    for page in [table("Customer;Owner", &lines), table("Kunde;Betreuer", &lines), table("", &lines)] {
        assert_eq!(searched(&page, "Mira Holt", "Ann Lee", &page), None);
        assert_eq!(searched(&page, "Mira Holt", "Otto Lind", &page), Some(1));
        assert_eq!(found(&page[..2], &page[1..]), None, "its row is gone, and she owns another");
    }
    let page = cards(&[lines[0], lines[1]]);
    assert_eq!(["Ann Lee", "Otto Lind"].map(|name| searched(&page, "Mira Holt", name, &page)), [None, Some(1)]);
}

#[test]
fn a_column_is_followed_when_it_moves() {
    let then = table("Customer;Owner", &["Mira Holt;Tom Reed"]);
    for (headers, lines) in [
        ("Owner;Client", ["Ann Lee;Otto Lind", "Tom Reed;Ann Lee"]),
        ("No.;Rep;CUSTOMER 1", ["1;Ann Lee;Otto Lind", "2;Tom Reed;Ann Lee"]),
        ("Client;Due;Owner", ["Otto Lind;;Ann Lee", "Ann Lee;$5;Tom Reed"]),
    ] {
        assert_eq!(searched(&then, "Mira Holt", "Ann Lee", &table(headers, &lines)), Some(1), "{headers}");
    }
}

#[test]
fn a_link_that_a_value_names_keeps_to_its_column() {
    let in_column = |name, cell| {
        let containers = table("Customer;Owner", &["Tom Reed"]).remove(0).containers;
        changed(Element { containers, ..link(name, "/people") }, |it| it.containers[0].cell = Some(cell))
    };
    let search = |cell| searched(&[in_column("Mira Holt", 0)], "Mira Holt", "Ann Lee", &[in_column("Ann Lee", cell)]);
    assert_eq!([0, 1].map(search), [Some(0), None]);
}

#[test]
fn a_value_is_never_a_part_of_a_longer_name() {
    let longer = ["Ann Leeds", "Joann Lee", "Mary Ann Lee", "Ann Lee Smith", "Ann Lee-Smith"];
    for text in ["@", "@ · mail", "@ (Oslo)", "Kunde @", "Invoice for @ is due", "@ Sales"] {
        let row = |name| table("", &[&text.replace('@', name)]);
        let named = |name| [button(&text.replace('@', name))];
        for name in longer.into_iter().chain(["Ann Lee"]) {
            let expected = (name == "Ann Lee").then_some(0);
            assert_eq!(searched(&row("Mira Holt"), "Mira Holt", "Ann Lee", &row(name)), expected, "{name} in {text}");
            assert_eq!(
                searched(&named("Mira Holt"), "Mira Holt", "Ann Lee", &named(name)),
                expected,
                "{name} as {text}"
            );
        }
    }
    let search = |was, example, value, now| searched(&table("", &[was]), example, value, &table("", &[now]));
    assert_eq!(search("Acme", "Acme", "Birch", "Birch - West"), None);
    assert_eq!(search("Acme", "Acme", "", "Birch"), None);
    assert_eq!(search("山田", "山田", "佐藤", "佐藤田"), None);
    assert_eq!(search("Mira Holt", "Mira", "Ann", "Anna Berg"), None);
    assert_eq!(search("Mira Holt", "Mira", "Ann Lee", "Ann Lee Smith"), None);
    assert_eq!(search("Printer jam", "Printer", "Scanner", "The scanner is broken"), Some(0));
    assert_eq!(search("Mira Holt", "mir", "ann", "Anna Berg"), Some(0));
}

#[test]
fn a_row_holds_every_value_and_not_only_the_new_ones() {
    let then = table("", &["Mira;Holt"]);
    let follows = [("first".into(), "Mira".into()), ("last".into(), "Holt".into())].into();
    let description = Description { follows, ..Description::among(&then[0], &then) };
    let values = [("first".into(), "Ann".into()), ("last".into(), "Holt".into())].into();
    assert_eq!(find(&description, &values, &table("", &["Ann;Lee"])).index(), None);
    assert_eq!(find(&description, &values, &table("", &["Ann;Lee", "Ann;Holt"])).index(), Some(1));
}
