//! Reading bodies, by example and by property.

use backlot_shapes::browser::{Field, MASK, Write};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use super::fields::{DEEPEST, FieldList, MOST_FIELDS};
use super::{body, graphql, masking};
use crate::safety::secrets::Secrets;

const JSON: &str = "application/json; charset=UTF-8";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data; boundary=----edge";

type Pairs = Vec<(String, String)>;

fn write_of(secrets: &Secrets, content_type: &str, bytes: impl AsRef<[u8]>) -> Write {
    let mut list = FieldList::new(secrets);
    body::read(&mut list, content_type, bytes.as_ref());
    let operation = graphql::operation(&list.fields, content_type);
    masking::masked(Write { operation, fields: list.fields, unread: list.unread, ..Write::default() }, secrets)
}

fn read(content_type: &str, bytes: impl AsRef<[u8]>) -> Write {
    write_of(&Secrets::default(), content_type, bytes)
}

fn pairs(write: Write) -> Pairs {
    write.fields.into_iter().map(|Field { name, value }| (name, value)).collect()
}

fn shown(write: Write) -> String {
    pairs(write).iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

fn form(pairs: &Pairs) -> String {
    Serializer::new(String::new()).extend_pairs(pairs).finish()
}

fn multipart(pairs: &Pairs) -> String {
    let part = |(name, value): &(String, String)| {
        format!("------edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    };
    pairs.iter().map(part).collect::<String>() + "------edge--\r\n"
}

fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(members) => members.values().flat_map(leaves).collect(),
        Value::String(text) => vec![text.clone()],
        Value::Null => vec![String::new()],
        other => vec![other.to_string()],
    }
}

#[test]
fn json_is_named_by_its_paths_under_any_type() {
    let text = json!({ "user": { "emails": ["a", "b"], "age": 3, "note": null, "tags": [] }, "data": "{\"on\":true}" });
    for content_type in [JSON, FORM, "text/plain", ""] {
        let fields = shown(read(content_type, text.to_string()));
        assert_eq!(fields, "user.emails[0]=a user.emails[1]=b user.age=3 user.note= data.on=true");
    }
    assert_eq!(shown(read(JSON, "[{\"id\":1}]")), "[0].id=1");
    assert_eq!(shown(read(JSON, "\"Ann\"")), "body=Ann");
    assert_eq!(shown(read("text/plain", "a=b {c")), "body=a=b {c");
}

#[test]
fn what_is_past_a_limit_or_unreadable_is_said_to_be() {
    let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    let wide = json!({ "k".repeat(1 << 20): vec![0; 100] }).to_string();
    assert_eq!(read(JSON, nested(DEEPEST)).unread, None);
    assert_eq!(read(FORM, "a=1&".repeat(MOST_FIELDS)).unread, None);
    let bodies = [
        (JSON, nested(DEEPEST + 1)),
        (JSON, nested(100_000)),
        (JSON, wide),
        (JSON, "{\"a\":".into()),
        (FORM, "a=1&".repeat(MOST_FIELDS + 1)),
        (FORM, "name=Jos%E9".into()),
        (MULTIPART, "------edge\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\ncut".into()),
        ("text/plain", "x".repeat(body::LARGEST_BODY + 1)),
        ("application/x-protobuf", "\u{8}\u{1}".into()),
    ];
    for (content_type, text) in bodies {
        assert!(read(content_type, &text).unread.is_some(), "{text:.60}");
    }
}

#[test]
fn graphql_gives_its_operation() {
    let both = "# note\nfragment F on T { a } query List { items { ...F } } mutation Add { add }";
    let cases = [
        (json!({ "query": "mutation AddStar($id: ID!) { addStar(id: $id) { id } }" }), "mutation AddStar"),
        (json!({ "query": "mutation { done: close(id: 1) }", "operationName": null }), "mutation close"),
        (json!({ "query": "{ viewer { name } }" }), "query viewer"),
        (json!({ "operationName": "Add", "variables": { "a": 1 }, "query": both }), "mutation Add"),
        (json!([{ "query": "query A { a }" }, { "query": "mutation B { b }" }]), "mutation B, query A"),
        (json!([{ "query": "query A { a }" }, { "query": "mutation B {" }]), ""),
        (json!({ "operationName": "Stored", "extensions": { "hash": "1f" } }), "Stored"),
        (json!({ "query": "maple syrup" }), ""),
        (json!({ "query": "{a".repeat(50_000) }), ""),
    ];
    for (request, operation) in cases {
        assert_eq!(read(JSON, request.to_string()).operation, operation, "{:.80}", request.to_string());
    }
    assert_eq!(read("application/graphql", "mutation Go { go }").operation, "mutation Go");
}

#[test]
fn plain_unencoded_and_untyped_secrets_are_masked() {
    let secrets = Secrets::without_gate();
    for secret in ["admin", "left7&right=9", "{\"key\":\"k\"}", "481516"] {
        secrets.typed(secret).unwrap();
    }
    let fields = |content_type, text: &str| shown(write_of(&secrets, content_type, text)).replace(MASK, "*");
    assert_eq!(fields(FORM, "p=admin&next=/admin/&q=left7&right=9"), "p=* next=/admin/ q=*");
    assert_eq!(fields(FORM, "user[password]=filled&new_password2="), "user[password]=* new_password2=");
    assert_eq!(fields(JSON, &json!({ "a": "{\"key\":\"k\"}" }).to_string()), "a=*");
    assert_eq!(fields(FORM, "n=1&a=4&b=8&c=1&d=5&e=1&f=6"), "n=1 a=* b=* c=* d=* e=* f=*");
}

fn any_pairs() -> impl Strategy<Value = Pairs> {
    vec(("[a-o][a-o0-9_.\\[\\]é]{0,8}", "([a-z][ -~\r\né中🙂]{0,20})?"), 1..8)
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        "[a-z][ -~é🙂]{0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(5, 40, 5, |inner| {
        let object = vec(("[a-o]{0,4}", inner.clone()), 0..5).prop_map(Value::from_iter);
        prop_oneof![vec(inner, 0..5).prop_map(Value::from), object]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..backlot_base::seeded!() })]

    #[test]
    fn a_form_is_read_as_it_was_filled(filled in any_pairs()) {
        prop_assert_eq!(&pairs(read(FORM, form(&filled))), &filled);
        prop_assert_eq!(&pairs(read(MULTIPART, multipart(&filled))), &filled);
    }

    #[test]
    fn each_value_of_json_is_a_field_in_order(document in any_json()) {
        let write = read(JSON, document.to_string());
        prop_assert_eq!(&write.unread, &None);
        prop_assert_eq!(write.fields.into_iter().map(|field| field.value).collect::<Vec<_>>(), leaves(&document));
    }

    #[test]
    fn a_body_that_is_cut_short_is_unread(filled in any_pairs(), at in any::<prop::sample::Index>()) {
        for (content_type, text) in [(JSON, json!(filled).to_string()), (MULTIPART, multipart(&filled))] {
            let cut = &text.as_bytes()[..1 + at.index(text.len() - 3)];
            prop_assert!(read(content_type, cut).unread.is_some());
        }
    }

    #[test]
    fn any_bytes_give_fields_or_a_reason(bytes in vec(any::<u8>(), 8..200)) {
        for content_type in [JSON, FORM, MULTIPART, "multipart/mixed", "application/graphql", ""] {
            let write = read(content_type, &bytes);
            prop_assert!(write.unread.is_some() || !write.fields.is_empty());
        }
    }

    #[test]
    fn a_secret_is_masked_however_it_is_encoded(secret in "Zq7[!-~é🙂][ -~é🙂]{1,10}[!-~é🙂]") {
        let secrets = Secrets::without_gate();
        secrets.typed(&secret).unwrap();
        let plain = vec![("a".to_owned(), format!("is {secret}"))];
        let wrapped = vec![("a".to_owned(), json!({ "b": secret }).to_string()), ("c".to_owned(), form(&plain))];
        for filled in [plain, wrapped] {
            for (kind, text) in [(FORM, form(&filled)), (MULTIPART, multipart(&filled)), (JSON, json!(filled).to_string())] {
                let fields = shown(write_of(&secrets, kind, text));
                prop_assert!(fields.contains(MASK) && !fields.contains("Zq7"), "{}", fields);
            }
        }
    }
}
