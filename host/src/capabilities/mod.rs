//! The WIT imports: one thin file each, over logic that lives elsewhere.

mod browser;
mod catalog;
mod http;
mod jobs;
mod log;
mod media;
mod settings;
mod store;
mod system;

use std::time::Duration;

use backlot_shapes::{OrError, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::runtime::Invocation;
use crate::runtime::bindings::imports::types;

impl types::Host for Invocation {}

/// Reads a JSON document from a guest.
fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).or_invalid("Wrong JSON")
}

/// Writes a JSON document for a guest.
fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the contract's shapes can be written as JSON")
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}
