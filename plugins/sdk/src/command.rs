//! What the tools of a [`Command`](crate::Command) are given.

use std::collections::BTreeMap;

use base64::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{OrError, Result};

/// The files that a command's arguments name.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Files(BTreeMap<String, String>);

impl Files {
    /// The bytes of the file that was given as `path`, if that was read as one.
    pub fn get(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.0.get(path).map(|content| BASE64_STANDARD.decode(content).or_invalid(path)).transpose()
    }
}

/// How a command went, once its jobs have ended.
#[derive(Deserialize, JsonSchema)]
pub struct Ended<A> {
    /// The command's, without the files.
    pub arguments: A,
    /// The first job that it started.
    pub job: Option<String>,
    /// Why its tool failed, or was not called.
    pub error: Option<String>,
}
