//! What crosses to and from a guest.

use std::time::Duration;

use backlot_shapes::{OrError, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Reads a JSON document from a guest.
pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).or_invalid("Wrong JSON")
}

/// Writes a JSON document for a guest.
pub fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the contract's shapes can be written as JSON")
}

pub fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}
