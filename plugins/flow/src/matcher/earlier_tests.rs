//! Descriptions that release 0.1.0 stored, on unchanged pages that are now described by other rules.

use backlot_shapes::browser::{Container, LabelKind};

use super::*;
use crate::fixtures::{button, changed, field, with};

fn found(was: Element, page: &[Element]) -> Match {
    find(&Description::from(&was), &BTreeMap::new(), page).found
}

#[test]
fn a_field_that_took_the_label_of_the_one_above_it_is_still_that_field() {
    let unnamed = |label: &str, before: &str, label_kind| {
        changed(field(label), |it| {
            (it.name, it.place.before, it.label_kind) = (String::new(), before.into(), label_kind)
        })
    };
    let page = [unnamed("Given", "", LabelKind::Caption), unnamed("Family", "Given", LabelKind::Caption)];
    assert_eq!(found(unnamed("Given", "Given", LabelKind::Own), &page), Match::Exact(1));
}

#[test]
fn a_list_that_was_named_after_its_value_is_found_while_it_shows_that() {
    let list = |shown: &str| changed(button(shown), |it| it.role = "combobox".into());
    let labelled = |label: &str, shown| changed(list(shown), |it| (it.label, it.shows_value) = (label.into(), true));
    assert_eq!(found(list("Rome"), &[labelled("Origin", "Oslo"), labelled("Goal", "Rome")]), Match::Exact(1));
}

#[test]
fn a_row_that_had_the_headers_of_its_pinned_columns_is_still_that_row() {
    let in_row = |headers: &[&str], texts: &[&str]| {
        let strings = |all: &[&str]| all.iter().map(|it| it.to_string()).collect();
        let (cells, cell) = ((0..texts.len() as u32).collect(), Some(texts.len() as u32));
        let row = Container {
            kind: "row".into(),
            headers: strings(headers),
            texts: strings(texts),
            cells,
            cell,
            ..Container::default()
        };
        changed(button("Order"), |it| it.containers = vec![row])
    };
    let now = in_row(&["Code", "Item", "Stock", ""], &["K-1", "Kettle", "57"]);
    assert_eq!(found(in_row(&["Code"], &["Kettle", "57"]), &[now]), Match::Exact(0));
}

#[test]
fn a_button_in_a_page_that_passed_for_a_card_is_found_outside_it() {
    let page = Container { kind: "card".into(), texts: vec!["Editing".into()], ..Container::default() };
    assert_eq!(found(changed(button("Commit"), |it| it.containers = vec![page]), &[button("Commit")]), Match::Exact(0));
}

#[test]
fn a_picture_that_had_no_icon_is_found_with_one() {
    let picture =
        || with("class", "fa-trash", changed(button(""), |it| (it.role, it.tag) = ("generic".into(), "i".into())));
    assert_eq!(found(picture(), &[with("icon", "fa-trash", picture())]), Match::Exact(0));
}
