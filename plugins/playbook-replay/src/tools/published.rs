//! Answers the calls of what a playbook [`offer`]s through the host's catalog.

use backlot_sdk::json::from_value;
use backlot_sdk::prelude::*;
use serde_json::Map;

use super::{longest_wait, reply, runs};
use crate::library::{Playbook, offer};
use crate::run::{Order, Run};

pub fn call(key: &str, tool: &str, arguments: Value) -> Result<Reply> {
    match tool {
        "get_run_result" => result(key, arguments),
        "run_task" => reply(json!({ "run_id": start(key, arguments)? })),
        _ => runs::describe(&runs::settled(&start(key, arguments)?, longest_wait())?),
    }
}

/// Whoever may use one playbook's endpoint learns nothing of another's runs. One that has not begun says nothing yet.
fn result(key: &str, arguments: Value) -> Result<Reply> {
    let id = arguments["run_id"].as_str().unwrap_or_default();
    match Run::read(id) {
        Ok(run) if run.key == key || run.started_at.is_empty() => runs::result(from_value(arguments)?),
        _ => Err(Error::not_found(format!("This playbook has no run \"{id:.64}\"."))),
    }
}

fn start(key: &str, arguments: Value) -> Result<String> {
    let (playbook, mut parameters) = (Playbook::load(key)?, from_value::<Map<_, _>>(arguments)?);
    let mut flag = |name| match parameters.shift_remove(&offer::own_argument(&playbook.flow, name)) {
        Some(Value::Bool(given)) => Ok(given),
        // To take "true" for false would make a real run of a rehearsal.
        Some(given) if name == "dry_run" && !given.is_null() => {
            Err(Error::invalid("dry_run: it must be true or false."))
        }
        _ => Ok(false),
    };
    let (confirm, dry_run) = (flag("confirm")?, flag("dry_run")?);
    Order { confirm, dry_run, ..Order::new(playbook, parameters) }.start()
}
