//! The latest denials, and the edit that allows each. Only the owner's commands and pages come here, and no plugin.

use anyhow::{Context, Result, ensure};
use backlot_gate::audit::{Event, Record, denial_id};
use backlot_policy::{Need, Remedy};
use chrono::{DateTime, Utc};

use crate::policy_file;
use crate::registry::Lineup;
use crate::runtime::Runtime;

/// How far back the log is read.
const DENIALS_READ: usize = 2000;

/// One thing that a plugin was denied, once or several times.
pub struct Denial {
    pub plugin: String,
    pub what: String,
    pub last: DateTime<Utc>,
    pub times: usize,
    /// Its name for `backlot policy allow`, if an edit would have allowed it.
    pub id: Option<String>,
    /// None if no edit would allow it now, or if none is needed any more.
    pub remedy: Option<Remedy>,
}

/// Counts repeats as one, newest first. The remedies are for the policy of this lineup.
pub fn denials(runtime: &Runtime, lineup: &Lineup) -> Vec<Denial> {
    let mut denials = Vec::<Denial>::new();
    for Record { plugin, time, event, .. } in runtime.gatekeeper().audit().records(None, true).take(DENIALS_READ) {
        let Event::Denial { what, need, .. } = event else { continue };
        let id = need.as_ref().map(|need| denial_id(&plugin, need));
        let remedy = |need: Need| need.remedy(&plugin, lineup.plugin(&plugin)?.gate().grants());
        let is_same =
            |known: &&mut Denial| known.plugin == plugin && known.id == id && (id.is_some() || known.what == what);
        match denials.iter_mut().find(is_same) {
            Some(known) => known.times += 1,
            None => denials.push(Denial { remedy: need.and_then(remedy), plugin, what, last: time, times: 1, id }),
        }
    }
    denials
}

/// The policy's text as it is, and as it would be.
pub struct Edit {
    before: String,
    after: String,
}

impl Edit {
    /// Changes nothing yet.
    pub fn allowing(runtime: &Runtime, denial: &Denial) -> Result<Self> {
        let remedy = denial.remedy.as_ref().context("The policy needs no edit for that, or none would allow it.")?;
        let (before, bundle) = (policy_file::read(runtime.config())?, runtime.bundle());
        let after = remedy.apply(&before, &denial.plugin, bundle.default_policy(&denial.plugin))?;
        bundle.parse_policy(&after, &runtime.config().policy_file())?;
        Ok(Self { before, after })
    }

    /// The lines that it changes.
    pub fn difference(&self) -> String {
        backlot_policy::difference(&self.before, &self.after)
    }

    /// Tells it from any other, so that what is saved is what was shown.
    pub fn digest(&self) -> String {
        backlot_base::digest(self.difference().as_bytes())
    }

    pub fn save(&self, runtime: &Runtime) -> Result<()> {
        policy_file::update(runtime, |now| {
            ensure!(now == self.before, "The policy has changed meanwhile, and was left as it is. Try again.");
            Ok(self.after.clone())
        })
    }
}
