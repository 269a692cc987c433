//! Changing a playbook, for `update_playbook` and for the editor.

mod parameters;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use backlot_flow::Flow;
use backlot_sdk::json::{from_value, without_nulls};
use backlot_sdk::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Map;

use crate::library::Playbook;

type Object = Map<String, Value>;

#[derive(Deserialize, JsonSchema)]
pub struct Update {
    playbook: String,
    name: Option<String>,
    description: Option<String>,
    /// No write may leave. A step with `reads: true` may POST.
    read_only: Option<bool>,
    /// By parameter. null removes one.
    defaults: Option<Object>,
    /// By name: fields to set (name, description, type, options), or remove: true. A new name adds one.
    parameters: Option<BTreeMap<String, Object>>,
    /// {step: N, fields to set}; {step, remove: true}; {after: N, a new step's fields, also of read, read_table, for_each, if and run}; {step, after} moves one; {step, parameter: NAME or null} makes what it clicks a parameter, or fixed.
    steps: Option<Vec<Object>>,
    /// Replaces all. {type: message|text|no_text, text}, {type: url, path} or {type: download|reaction}.
    success_criteria: Option<Vec<Object>>,
    /// Take the `loop` that get_playbook offers.
    #[serde(rename = "loop")]
    take_loop: Option<bool>,
    /// What runs have `learned`. Any edit also accepts it into the file.
    learned: Option<Verdict>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Accept,
    Discard,
}

pub struct Updated {
    pub playbook: Playbook,
    /// The parameters that went because the edit took away their last use.
    pub removed: BTreeSet<String>,
}

impl Update {
    /// Makes all of the changes, or none.
    pub fn save(self) -> Result<Updated> {
        let mut removed = BTreeSet::new();
        let key = Playbook::find(&self.playbook)?.key;
        if self.learned == Some(Verdict::Discard) {
            if self.steps.is_some() {
                return Err(Error::invalid("Discard what was learned first, since that may number the steps anew."));
            }
            Playbook::discard_proposal(&key)?;
        }
        let playbook = Playbook::change(&key, |flow| self.apply(flow).map(|gone| removed = gone))?;
        Ok(Updated { playbook, removed })
    }

    fn apply(self, flow: &mut Flow) -> Result<BTreeSet<String>> {
        flow.name = self.name.unwrap_or(flow.name.clone());
        flow.description = self.description.unwrap_or(flow.description.clone());
        flow.read_only = self.read_only.unwrap_or(flow.read_only);
        let step_edits = steps::read(self.steps.unwrap_or_default(), &flow.steps)?;
        parameters::set_defaults(flow, self.defaults.unwrap_or_default())?;
        let unwanted = parameters::edit(flow, self.parameters.unwrap_or_default())?;
        let idle = flow.unused_parameters();
        if let Some(criteria) = self.success_criteria {
            flow.success_criteria = from_value(json!(criteria)).map_err(|error| error.during("success_criteria"))?;
        }
        steps::edit(flow, step_edits)?;
        if self.take_loop == Some(true) {
            flow.take_loop()?;
        }
        let unused = flow.unused_parameters();
        if let Some(name) = unwanted.difference(&unused).next() {
            return Err(Error::invalid(format!("The parameter \"{name}\" cannot be removed while it is used.")));
        }
        let orphans = &(&unused - &idle) - &unwanted;
        flow.drop_parameters(&(&orphans | &unwanted));
        Ok(orphans)
    }
}

/// A value with some fields set anew. A null removes its field.
fn patched<T: DeserializeOwned>(value: Value, fields: Object) -> Result<T> {
    let mut all: Object = from_value(value)?;
    all.extend(fields);
    from_value(without_nulls(all.into()))
}
