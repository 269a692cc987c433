use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{Cursor, Mark};

/// A cursor at the first of some steps, each named by a letter.
fn cursor(letters: &str) -> Cursor {
    Cursor::new(Flow::from_steps("Task", letters.chars().map(|letter| click(&letter.to_string())).collect()))
}

fn letters(steps: &[Step]) -> String {
    steps.iter().flat_map(|step| &step.target).map(|target| target.title()).collect()
}

/// The steps, with a bar before the next.
fn shown(cursor: &Cursor) -> String {
    format!("{}|{}", letters(cursor.passed()), letters(cursor.upcoming()))
}

#[test]
fn it_stops_at_the_end_which_is_no_step() {
    let mut cursor = cursor("a");
    (0..3).for_each(|_| cursor.advance());
    cursor.remove(cursor.here().id);
    assert_eq!((shown(&cursor).as_str(), cursor.here().number, cursor.has_changed()), ("a|", 2, false));
    assert_eq!(cursor.find(cursor.here().id), None);
}

#[test]
fn a_step_keeps_its_id_while_its_number_and_its_target_change() {
    let mut cursor = cursor("ab");
    let first = cursor.here();
    let inserted = cursor.insert(click("x"));
    cursor.rewrite(first.id, click("c"));
    assert_eq!((shown(&cursor).as_str(), inserted.number), ("|xcb", 1));
    assert_eq!(cursor.find(first.id), Some((&click("c"), 2)));
}

#[test]
fn a_revisit_is_one_step_and_a_rewind_is_all_since_the_mark() {
    let mut cursor = cursor("abcd");
    let (first, after_first, end) = (cursor.here().id, cursor.mark(1), cursor.mark(9));
    (0..3).for_each(|_| cursor.advance());
    cursor.revisit(first);
    assert_eq!((shown(&cursor).as_str(), cursor.is_revisiting(), cursor.has_passed(first)), ("|abcd", true, false));
    cursor.advance();
    assert_eq!((shown(&cursor).as_str(), cursor.is_revisiting(), cursor.has_passed(first)), ("abc|d", false, true));
    cursor.rewind(after_first);
    cursor.rewind(end);
    assert_eq!((shown(&cursor).as_str(), letters(cursor.until(end)).as_str()), ("a|bcd", "bcd"));
}

#[test]
fn a_mark_stays_in_its_place_when_the_step_before_it_is_replaced() {
    let mut cursor = cursor("abc");
    cursor.advance();
    let (before, after) = (cursor.mark(0), cursor.mark(1));
    for letter in ["x", "y"] {
        cursor.insert(click(letter));
        cursor.advance();
    }
    cursor.remove(cursor.here().id);
    assert_eq!(shown(&cursor), "axy|c");
    assert_eq!([before, after, Mark::default()].map(|mark| letters(cursor.since(mark))), ["xy", "", "axy"]);
}

#[test]
fn taking_out_the_step_that_waits_ends_the_revisit() {
    let mut cursor = cursor("abc");
    let first = cursor.here().id;
    (0..2).for_each(|_| cursor.advance());
    let inserted = cursor.insert(click("x")).id;
    cursor.revisit(first);
    cursor.remove(inserted);
    assert_eq!((shown(&cursor).as_str(), cursor.is_revisiting()), ("ab|c", false));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_id_names_one_step_whatever_is_done(moves in prop::collection::vec((0..5, any::<Index>()), 0..40)) {
        let mut cursor = cursor("");
        let (mut issued, mut marks) = (vec![(cursor.insert(click("0")).id, click("0"))], vec![Mark::default()]);
        let mut removed = BTreeSet::new();
        for (kind, pick) in moves {
            let id = pick.get(&issued).0;
            match kind {
                0 => cursor.advance(),
                1 => cursor.revisit(id),
                2 => cursor.rewind(*pick.get(&marks)),
                3 => {
                    cursor.remove(id);
                    removed.insert(id);
                }
                _ => {
                    let step = click(&issued.len().to_string());
                    issued.push((cursor.insert(step.clone()).id, step));
                }
            }
            marks.push(cursor.mark(0));
            for (id, step) in &issued {
                prop_assert_eq!(cursor.find(*id).map(|(step, _)| step), Some(step).filter(|_| !removed.contains(id)));
            }
            prop_assert_eq!(cursor.find(cursor.here().id).map(|(step, _)| step), cursor.upcoming().first());
        }
    }
}
