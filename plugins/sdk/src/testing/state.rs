//! What the stand-in knows, and how it enters the plugin.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use backlot_shapes::person::{Answer, Question};
use backlot_shapes::{Descriptor, JobState, JobStatus};
use serde_json::{Map, Value};

use crate::bindings::backlot::plugin::types;
use crate::dispatch::CONTEXT;
use crate::http::Response;
use crate::{Context, Error, Result, json};

/// The host's default, in milliseconds.
pub const CALL_TIME: u64 = 28_000;
/// A job has no limit in the host. Here one that waits for longer is taken to wait for ever.
pub const JOB_TIME: u64 = 24 * 3_600_000;
const FIRST_INSTANT: u64 = 1_893_456_000_000;

/// A result as it crosses to or from the host.
pub type Wire<T> = std::result::Result<T, types::Error>;
type Export = fn(String, String, String) -> Wire<String>;
/// A granted folder's name, or none for the private store, and the parts of a path in it.
pub type Place = (Option<String>, Vec<String>);

thread_local! {
    pub static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
}

/// A request that the plugin sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// In upper case.
    pub method: String,
    /// With its query.
    pub url: String,
    /// Names, in lower case, and values.
    pub headers: Vec<(String, String)>,
    /// The content.
    pub body: Vec<u8>,
    /// The names of the secrets that the host would have added.
    pub secrets: Vec<String>,
}

#[derive(Clone, Default)]
pub struct File {
    pub bytes: Vec<u8>,
    pub modified: u64,
    /// Differs after each write, though the clock has not moved.
    pub revision: u64,
}

pub struct Job {
    pub id: String,
    /// The input and the context, until it runs.
    pub order: Option<(String, Context)>,
    pub status: JobStatus,
    pub inbox: VecDeque<String>,
}

pub struct State {
    pub descriptor: Descriptor,
    pub call_tool: Export,
    pub run_job: Export,
    pub context: Context,
    pub settings: Map<String, Value>,
    pub secrets: Vec<String>,
    pub now: u64,
    /// When the call or job that is running began. None between calls.
    pub began: Option<u64>,
    /// Counts up, for whatever must be unlike all before it.
    pub serial: u64,
    pub files: BTreeMap<Place, File>,
    pub locks: BTreeSet<Place>,
    /// By method and address.
    pub responses: Vec<((String, String), Result<Response>)>,
    pub requests: Vec<Request>,
    pub answers: VecDeque<Answer>,
    pub questions: Vec<Question>,
    pub jobs: Vec<Job>,
    pub catalog: BTreeSet<String>,
    pub log: Vec<String>,
}

impl State {
    pub fn new(descriptor: Descriptor, call_tool: Export, run_job: Export) -> Self {
        Self {
            descriptor,
            call_tool,
            run_job,
            context: Context::default(),
            settings: Map::new(),
            secrets: Vec::new(),
            now: FIRST_INSTANT,
            began: None,
            serial: 0,
            files: BTreeMap::new(),
            locks: BTreeSet::new(),
            responses: Vec::new(),
            requests: Vec::new(),
            answers: VecDeque::new(),
            questions: Vec::new(),
            jobs: Vec::new(),
            catalog: BTreeSet::new(),
            log: Vec::new(),
        }
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// The id of the oldest job that is still to run.
    pub fn next_job(&self) -> Option<String> {
        let job = self.jobs.iter().find(|job| job.order.is_some() && job.status.state == JobState::Running)?;
        Some(job.id.clone())
    }

    pub fn asks_for_secret(&self, name: &str) -> bool {
        [name, "*"].iter().any(|asked| self.descriptor.asks.secrets.contains_key(*asked))
    }

    /// The host refuses an argument that the tool does not have, where serde would ignore it.
    pub fn check_names(&self, tool: &str, arguments: &Value) -> Result<()> {
        let schema = self.descriptor.tools.iter().find(|info| info.name == tool).map(|info| &info.input_schema);
        let closed = schema.filter(|schema| schema.get("additionalProperties").is_none_or(|more| more == false));
        let Some(known) = closed.and_then(|schema| schema.get("properties")?.as_object()) else { return Ok(()) };
        let unknown = arguments.as_object().into_iter().flat_map(Map::keys).find(|name| !known.contains_key(*name));
        unknown.map_or(Ok(()), |name| Err(Error::invalid(format!("{tool} has no argument {name:?}."))))
    }

    /// Lets time pass in a wait of the plugin's. One that the host would have ended long ago panics, since a plugin that
    /// waits in a loop would otherwise hang its test.
    pub fn wait(&mut self, milliseconds: u32) {
        self.now += u64::from(milliseconds);
        let is_endless = self.began.is_some_and(|began| self.now - began > JOB_TIME);
        assert!(!is_endless, "The plugin has waited for a day. Send a job its messages before it runs.");
    }
}

pub fn with<T>(work: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(|state| {
        work(state.as_mut().expect("This calls the host. Begin the test with backlot_sdk::testing::Host::new."))
    })
}

/// Runs an export, which takes its context as JSON, as a call or job of its own. One may be running already.
pub fn run(context: Context, export: impl FnOnce(String) -> Wire<String>) -> Result<String> {
    let (outer_began, outer_context) = (with(|state| state.began.replace(state.now)), crate::context());
    let result = export(json::encode(&context));
    CONTEXT.set(outer_context);
    let began = with(|state| std::mem::replace(&mut state.began, outer_began));
    if began.is_some_and(|began| with(|state| state.now) - began > context.time_limit) {
        return Err(Error::timeout(format!("The call took over {} ms. Longer work is a job.", context.time_limit)));
    }
    Ok(result?)
}

/// `ask` is the method of `Plugin` that would ask for it.
pub fn denied(what: String, ask: &str) -> types::Error {
    Error::denied(format!("Denied: the plugin may not {what}. It has to ask for that with `.{ask}`.")).into()
}
