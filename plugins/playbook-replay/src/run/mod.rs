//! Runs: a job replays a playbook, and leaves its steps, heals, pictures and downloads in `runs/ID/`.

pub mod account;
mod computer_use;
pub mod data;
pub mod journal;
mod pause;
mod picking;
mod record;
mod row;
mod sent;
mod turn;
mod worker;

use backlot_flow::{Flow, ParameterType, Values};
use backlot_replay::upload_path;
use backlot_sdk::prelude::*;
use serde_json::Map;

pub use self::pause::{Answer, resume};
pub use self::record::{Run, Status, StepRecord, newest_first, prune};
pub use self::row::{Row, RowEnded, Tab, Trouble};
pub use self::worker::work;
use crate::config::{self, Config};
use crate::library::{Playbook, names};

pub const JOB: &str = "run";

/// What a run is to do. It may hold secrets, and is never written.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub playbook: Playbook,
    pub parameters: Map<String, Value>,
    /// Destructive steps go ahead.
    pub confirm: bool,
    /// It stops at the first write, unsent.
    pub dry_run: bool,
    /// Every step gets a picture.
    pub pictures: bool,
    pub base_url: Option<String>,
    /// The browser profile, unless it is the default one.
    pub profile: Option<String>,
    /// Gemini does the steps, and not only those that are lost.
    pub computer_use: bool,
    /// Playbooks from files, which its steps may run.
    pub called: Vec<Flow>,
    /// It is a row of a batch.
    pub row: Option<Row>,
}

impl Order {
    pub fn new(playbook: Playbook, parameters: Map<String, Value>) -> Self {
        Self {
            playbook,
            parameters,
            confirm: false,
            dry_run: false,
            pictures: false,
            base_url: None,
            profile: None,
            computer_use: false,
            called: Vec::new(),
            row: None,
        }
    }

    /// Whether its playbook is not in the library, and so has no key.
    pub fn is_from_file(&self) -> bool {
        self.playbook.key.is_empty()
    }

    /// Checks the values that a run of its playbook would be given.
    pub fn check_values(&self, given: &Map<String, Value>) -> Result<()> {
        let (flow, values) = (&self.playbook.flow, Values::new(&self.playbook.flow, given)?);
        for parameter in flow.all_parameters() {
            let (name, named) =
                (&parameter.name, |error: Error| error.during(format_args!("The parameter \"{}\"", parameter.name)));
            let is_given = given.get(name).is_some_and(|value| !value.is_null());
            match (parameter.kind, values.open().get(name), values.secret(name)) {
                (ParameterType::File, Some(path), _) => drop(upload_path(path).map_err(named)?),
                // Its name would be typed in its place.
                (ParameterType::Secret, _, Some(default)) if !is_given => check_host_secret(default).map_err(named)?,
                _ => {}
            }
        }
        let needed = flow.steps.iter().zip(1..).filter(|(step, _)| !step.optional);
        for (step, number) in needed {
            let mut followed = step.descriptions().flat_map(|target| target.follows.keys());
            if let Some(name) = followed.find(|name| values.open().get(*name).is_some_and(|it| it.trim().is_empty())) {
                let why = format!("The parameter \"{name}\" cannot be empty, since step {number} picks by it.");
                return Err(Error::invalid(why));
            }
        }
        Ok(())
    }

    /// Checks all that can be checked before the browser moves, starts the job, and gives the run's id.
    pub fn start(mut self) -> Result<String> {
        self.check_values(&self.parameters)?;
        self.whole_flow()?;
        self.base_url = self.base_url.map(|url| config::base_url(&url)).transpose()?;
        if self.computer_use && !crate::gemini::is_available() {
            return Err(Error::invalid("computer_use needs a Gemini key. Set GEMINI_API_KEY for this server."));
        }
        Config::read()?;
        jobs::start(JOB, &self)
    }

    /// Its playbook with the steps of those that it runs. One from a file comes before the library's of that name.
    pub fn whole_flow(&self) -> Result<Flow> {
        self.playbook.flow.with_calls(&mut |name| {
            let given = self.called.iter().find(|flow| names::slug(&flow.name) == names::slug(name));
            given.cloned().map_or_else(|| Playbook::find(name).map(|found| found.flow), Ok)
        })
    }

    /// Whether what its run learns is kept. What another site looks like says nothing of the playbook's own.
    fn learns(&self) -> bool {
        self.base_url.is_none() && self.row.as_ref().is_none_or(|row| row.learns)
    }

    /// Names the values that were given in vain.
    fn warning(&self) -> Option<String> {
        let unused = self.playbook.flow.unused_parameters();
        let given = self.parameters.keys().filter(|name| unused.contains(*name));
        let names: Vec<_> = given.map(|name| format!("\"{name}\"")).collect();
        (!names.is_empty()).then(|| format!("No step uses {}, so that made no difference.", names.join(" or ")))
    }

    fn values(&self) -> Result<Values> {
        Values::new(&self.playbook.flow, &self.parameters)
    }
}

/// A secret parameter's default is stored, so it can only be the name of a host secret. The error does not repeat it.
pub fn check_host_secret(name: &str) -> Result<()> {
    if settings::has_secret(name) {
        return Ok(());
    }
    Err(Error::invalid(
        "its default must be the name of a host secret that has a value. Store one with `backlot secret set`, and \
         grant it under `secrets` in this plugin's entry of policy.toml.",
    ))
}
