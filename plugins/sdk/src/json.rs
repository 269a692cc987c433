//! JSON with errors that name the place.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{OrError, Result};

/// Writes a value as compact JSON. It panics on a map whose keys are not strings.
pub fn encode(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("the value can be written as JSON")
}

/// Reads JSON text, with or without a byte order mark. The error names the line and the column.
pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)
}

/// Reads a parsed value. The error names the path to the field that is wrong.
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).or_invalid("Wrong value")
}

/// Leaves out the fields of an object that are null, as `json!` writes those that are `None`.
pub fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

/// The bytes that JSON takes as a reply's text, where its quotes and backslashes are escaped once more.
pub fn size_in_reply(json: &str) -> usize {
    json.len() + json.matches(['"', '\\']).count()
}

/// The first of the items that fit in so many bytes of a reply, and at least one: a page of a list.
pub fn fitting(items: impl IntoIterator<Item = Value>, bytes: usize) -> Vec<Value> {
    let mut used = 0;
    let fits = |item: &Value| {
        let is_first = used == 0;
        used += size_in_reply(&encode(item)) + 1;
        is_first || used <= bytes
    };
    items.into_iter().take_while(fits).collect()
}
