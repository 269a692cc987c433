//! Work that outlasts a call. A [`Job`] is one kind of it; the functions here take any job's id.

use std::time::Duration;

use backlot_shapes::Progress;
pub use backlot_shapes::{JobState as State, JobStatus as Status};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::imports::jobs as raw;
use crate::system::milliseconds;
use crate::{Error, Result, json};

/// A kind of job, which takes an `A` and gives an `R`. Make it a constant, and hand that to
/// [`Plugin::with_job`](crate::Plugin::with_job).
pub struct Job<A, R> {
    pub(crate) kind: &'static str,
    pub(crate) function: fn(A) -> Result<R>,
    pub(crate) is_detached: bool,
}

impl<A, R> Job<A, R> {
    /// `kind` names it in statuses and in the audit log.
    pub const fn new(kind: &'static str, function: fn(A) -> Result<R>) -> Self {
        Self { kind, function, is_detached: false }
    }

    /// Runs it in a process of its own, which goes on for up to three hours after its host has ended. It shares the
    /// store with that host, and none of its tabs.
    pub const fn detached(self) -> Self {
        Self { is_detached: true, ..self }
    }
}

impl<A: Serialize, R: DeserializeOwned> Job<A, R> {
    /// Starts one, as [`start`] does, and returns its id.
    pub fn start(&self, input: &A) -> Result<String> {
        start(self.kind, input)
    }

    /// Returns where one stands. The id of a job of another kind is `INVALID`.
    pub fn status(&self, id: &str) -> Result<StatusOf<R>> {
        self.wait(id, Duration::ZERO)
    }

    /// As [`Job::status`], after waiting up to `timeout` for it to end.
    pub fn wait(&self, id: &str, timeout: Duration) -> Result<StatusOf<R>> {
        let Status { kind, state, queued, progress, result, error } = wait(id, timeout)?;
        if kind != self.kind {
            return Err(Error::invalid(format!("The job {id} is of the kind {kind:?}, not {:?}.", self.kind)));
        }
        // A result of null, as `()` gives, is read as none.
        let result = (state == State::Succeeded).then(|| json::from_value(result.unwrap_or_default())).transpose()?;
        Ok(StatusOf { state, queued, progress, result, error })
    }
}

/// Where a [`Job`] stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StatusOf<R> {
    /// Whether it runs, or how it ended.
    pub state: State,
    /// It counts as running, but waits for one of the plugin's other jobs to end.
    pub queued: bool,
    /// The last progress that it reported.
    pub progress: Option<Progress>,
    /// What it returned, if it succeeded.
    pub result: Option<R>,
    /// Why it did not.
    pub error: Option<Error>,
}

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
