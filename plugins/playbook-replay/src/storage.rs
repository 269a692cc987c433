//! What the files of recordings and runs have in common.

use backlot_sdk::json::{decode, encode};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use backlot_sdk::{ErrorKind, jobs::State};
use chrono::{DateTime, SecondsFormat};
use serde::de::DeserializeOwned;

/// A value as one line of a log.
pub fn line(value: &impl Serialize) -> String {
    encode(value) + "\n"
}

/// Reads a log. Its last line is left out if a crash cut it short.
pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let bytes = store::read(path)?.unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let whole = text.split_inclusive('\n').zip(1..).filter(|(line, _)| line.ends_with('\n'));
    whole.map(|(line, number)| decode(line).map_err(|error| error.during(format_args!("{path}:{number}")))).collect()
}

/// Whether a job's id can name a folder.
pub fn is_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The id of the job that calls this.
pub fn own_job() -> String {
    backlot_sdk::context().job.unwrap_or_default()
}

/// Where a job stands. One that the host has forgotten ended long ago, in a way that nobody saw.
pub fn job_status(id: &str) -> Result<jobs::Status> {
    match jobs::status(id) {
        Err(error) if error.kind == ErrorKind::NOT_FOUND => {
            Ok(jobs::Status { state: State::Interrupted, ..jobs::Status::default() })
        }
        status => status,
    }
}

/// The time now, in ISO 8601.
pub fn timestamp() -> String {
    let now = DateTime::from_timestamp_millis(system::now() as i64).unwrap_or_default();
    now.to_rfc3339_opts(SecondsFormat::Millis, true)
}
