//! Work that outlasts a call. [`Plugin::job`](crate::Plugin::job) says what a kind of job does.

use std::time::Duration;

pub use backlot_shapes::{JobState as State, JobStatus as Status};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::backlot::plugin::jobs as raw;
use crate::system::milliseconds;
use crate::{Result, json};

/// Starts a job in a new instance, and returns its id. `input` is never written to disk. A host runs 32 jobs of a
/// plugin at once. Up to 1,000 more wait in order, as running and [`Status::queued`].
pub fn start(kind: &str, input: &impl Serialize) -> Result<String> {
    Ok(raw::start(kind, &json::encode(input))?)
}

/// Returns where a job stands, whichever host runs it. A job is forgotten a week after it ends.
pub fn status(id: &str) -> Result<Status> {
    wait(id, Duration::ZERO)
}

/// As [`status`], after waiting up to `timeout` for the job to end.
pub fn wait(id: &str, timeout: Duration) -> Result<Status> {
    json::decode(&raw::status(id, milliseconds(timeout))?)
}

/// Asks a job to stop. Its waiting calls, but for reading and writing files, fail as cancelled; 5 seconds later it is
/// ended. A queued job never starts.
pub fn cancel(id: &str) -> Result<()> {
    Ok(raw::cancel(id)?)
}

/// Leaves a message for a running job. It is on disk until it is received.
pub fn send(id: &str, message: &impl Serialize) -> Result<()> {
    Ok(raw::send(id, &json::encode(message))?)
}

/// Within a job: takes its next message, waiting up to `timeout`. Under a command, each line typed in the terminal
/// arrives as `{"line": "…"}`.
pub fn receive<T: DeserializeOwned>(timeout: Duration) -> Result<Option<T>> {
    raw::receive(milliseconds(timeout))?.map(|message| json::decode(&message)).transpose()
}
