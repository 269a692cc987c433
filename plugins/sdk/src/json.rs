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
