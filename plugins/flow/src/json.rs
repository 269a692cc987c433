//! Reading and writing JSON, with errors that name the place.

use backlot_shapes::{OrError, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the value can be written as JSON")
}

/// The text may begin with a byte order mark.
pub fn decode(text: &str) -> Result<Value> {
    Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)
}

pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).or_invalid("Wrong value")
}
