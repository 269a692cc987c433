mod detours;
mod dialogs;
mod evidence;
mod fields;
mod login;
mod target;
mod wall;

use std::time::Duration;

use backlot_shapes::browser::Element;
use serde_json::{Value, json};

use crate::{Flow, Parameter, ParameterType, Step, StepAction, Values};

const PATIENCE: Duration = Duration::from_secs(10);

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

fn click(element: Element) -> Step {
    Step::new(StepAction::CLICK, Some((&element).into()))
}

fn fill(element: Element) -> Step {
    Step::new(StepAction::Type { value: Some("text".into()) }, Some((&element).into()))
}

/// One of the host's documents, or a part of a flow, from its JSON.
fn read<T: serde::de::DeserializeOwned>(document: Value) -> T {
    serde_json::from_value(document).unwrap()
}

/// The values of a run, of which `password` is a secret.
fn values(given: &[(&str, &str)]) -> Values {
    let parameter = |name: &str| {
        let kind = if name == "password" { ParameterType::Secret } else { ParameterType::String };
        Parameter { name: name.into(), kind, ..Parameter::default() }
    };
    let parameters = given.iter().map(|(name, _)| parameter(name)).collect();
    let given = given.iter().map(|(name, value)| (name.to_string(), json!(value))).collect();
    Values::new(&Flow { parameters, ..Flow::from_steps("Task", Vec::new()) }, &given).unwrap()
}
