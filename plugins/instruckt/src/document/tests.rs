use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::input;
use crate::note::Author;

const SAMPLE: &str = r#"[
  {
    "id": "first",
    "url": "http://localhost:5173/cart",
    "comment": "Zu gro\u00df \ud83d\ude00 \\ud83d",
    "nearby_text": "cut \ud83d",
    "ticket": 12345678901234567890123,
    "resolved": false
  },
  { "id": "second", "status": "resolved", "thread": [{ "author": "agent", "text": "Done" }] },
  {}
]
"#;

fn listed(document: &Document) -> Result<Vec<Value>> {
    let one = |entry: &Entry| {
        let mut text = String::new();
        entry.write_with_status(&entry.outline()?, &mut text)?;
        Ok(serde_json::from_str(&mend_surrogates(&text))?)
    };
    document.entries().iter().map(one).collect()
}

#[test]
fn an_untouched_file_is_written_back_as_it_was() {
    assert_eq!(Document::parse(SAMPLE.as_bytes()).unwrap().render(), SAMPLE);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let saved = format!("\u{feff}\r\n{}\r\n", SAMPLE.replace('\n', "\r\n"));
    let document = Document::parse(saved.as_bytes()).unwrap();
    assert_eq!(listed(&document), listed(&Document::parse(SAMPLE.as_bytes()).unwrap()));
    assert!(document.render().starts_with('['));
}

#[test]
fn every_note_is_listed_with_one_status() {
    let notes = listed(&Document::parse(SAMPLE.as_bytes()).unwrap()).unwrap();
    assert_eq!(notes.iter().map(|note| &note["status"]).collect::<Vec<_>>(), ["pending", "resolved", "pending"]);
}

#[test]
fn half_an_emoji_is_mended_and_nothing_else() {
    let (_, note) = Document::parse(SAMPLE.as_bytes()).unwrap().find("id", "first").unwrap();
    assert_eq!((note.text("comment"), note.text("nearby_text")), ("Zu groß 😀 \\ud83d", "cut \u{fffd}"));
}

#[test]
fn an_id_inside_another_note_is_not_that_note() {
    let document = Document::parse(br#"[{"id": "a", "comment": "b"}, {"id": "b"}]"#).unwrap();
    assert_eq!(document.find("id", "b").unwrap().0, 1);
}

#[test]
fn damage_is_named() {
    let cause = |bytes: &[u8]| Document::parse(bytes).unwrap_err().message;
    assert!(cause(b"").contains("EOF"));
    assert!(cause(b"[{}\n{}]").contains("line 2"));
    assert!(cause(b"{}").contains("expected a sequence"));
    assert!(cause(b"[{}, null]").contains("item 2"));
    assert!(cause(b"\xff\xfe[\0]\0").contains("UTF-8"));
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "(?s).{0,12}|resolved|dismissed|blocking|\\\\ud83d".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), any_object(inner)]
    })
}

fn any_object(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let key = "id|url|comment|resolved|status|severity|thread|summary|screenshot|.{0,4}";
    prop::collection::vec((key, values), 0..6).prop_map(|fields| Value::Object(fields.into_iter().collect()))
}

/// The sample with a few bytes dropped, added or changed.
fn damaged_sample() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(br#"[]{}",:\ud8"#.to_vec())];
    let edit = (any::<prop::sample::Index>(), 0..3_usize, prop::collection::vec(byte, 0..3));
    prop::collection::vec(edit, 1..4).prop_map(|edits| {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for (at, dropped, added) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + dropped).min(bytes.len()), added);
        }
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn changing_one_note_keeps_every_other_value(notes in prop::collection::vec(any_object(any_json()), 1..4)) {
        let text = serde_json::to_string_pretty(&notes).unwrap();
        let mut document = Document::parse(text.as_bytes()).unwrap();
        prop_assert_eq!(listed(&document).unwrap().len(), notes.len());

        let mut first = document.entries()[0].note().unwrap();
        prop_assert_eq!(&json!(first), &notes[0]);
        first.resolve(Author::Agent, None, "now");
        document.replace(0, &first);

        let written: Vec<Value> = serde_json::from_str(&document.render()).unwrap();
        prop_assert_eq!(&written[1..], &notes[1..]);
        prop_assert_eq!(&listed(&document).unwrap()[0]["status"], "resolved");
    }

    #[test]
    fn a_damaged_file_is_refused_or_read_as_another_parser_reads_it(bytes in damaged_sample()) {
        let reference = str::from_utf8(&bytes).ok().and_then(|text| {
            serde_json::from_str::<Vec<Note>>(&mend_surrogates(text)).ok()
        });
        let read = Document::parse(&bytes).and_then(|document| {
            let rendered = document.render();
            Document::parse(rendered.as_bytes())?.entries().iter().map(Entry::note).collect()
        });
        prop_assert_eq!(read.ok(), reference);
    }

    #[test]
    fn no_body_panics(fields in any_object(any_json()), bytes in damaged_sample()) {
        for body in [fields.to_string().into_bytes(), bytes] {
            if let Ok(fields) = input::object(&body) {
                let _ = input::Change::parse(fields.clone());
                if let Ok(draft) = input::Draft::parse(fields) {
                    prop_assert_eq!(draft.note.status(), Status::Pending);
                }
            }
        }
    }
}
