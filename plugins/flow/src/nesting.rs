//! A file has steps within steps. A [`Flow`](crate::Flow) has them all in one list, each with its depth.

use backlot_shapes::{Error, Result};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::Step;

/// How many loops, conditions and other playbooks may be around a step.
pub const MAX_DEPTH: usize = 5;

/// The JSON of some steps, each followed by those within it. `depth` is that of the outermost.
pub fn flatten(steps: Vec<Value>, depth: usize) -> Result<Vec<Value>> {
    let mut flat = Vec::new();
    for step in steps {
        add(step, depth, false, &mut flat)?;
    }
    Ok(flat)
}

fn add(mut step: Value, depth: usize, otherwise: bool, flat: &mut Vec<Value>) -> Result<()> {
    let fault = |what: &str| Error::invalid(format!("steps[{}]: {what}.", flat.len()));
    if depth > MAX_DEPTH {
        return Err(Error {
            kind: Error::limit("").kind,
            ..fault(&format!("steps may be nested {MAX_DEPTH} deep at most"))
        });
    }
    let mut inner = Vec::new();
    if let Some(fields) = step.as_object_mut() {
        for (name, otherwise) in [("steps", false), ("else", true)] {
            match fields.shift_remove(name) {
                Some(Value::Array(steps)) => inner.extend(steps.into_iter().map(|step| (step, otherwise))),
                Some(Value::Null) | None => {}
                Some(_) => return Err(fault(&format!("`{name}` must be a list of steps"))),
            }
        }
        if let Some(shown) = fields.shift_remove("shown") {
            fields.insert("target".into(), shown);
        }
        fields.extend((depth > 0).then(|| ("depth".into(), depth.into())));
        fields.extend(otherwise.then(|| ("otherwise".into(), true.into())));
        spell_out_short_forms(&mut step);
    }
    flat.push(step);
    inner.into_iter().try_for_each(|(step, otherwise)| add(step, depth + 1, otherwise, flat))
}

/// A list may be named as any parameter is, a column by its name alone, and another playbook's value as a number.
fn spell_out_short_forms(step: &mut Value) {
    if let Some(name) = step["in"].get("parameter").cloned() {
        step["in"] = name;
    }
    for column in
        step.get_mut("columns").and_then(Value::as_array_mut).into_iter().flatten().filter(|it| it.is_string())
    {
        *column = json!({ "name": column.take() });
    }
    let values = step.get_mut("parameters").and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut());
    values.filter(|it| it.is_number() || it.is_boolean()).for_each(|value| *value = value.to_string().into());
}

/// How many steps are within the first of these.
pub fn count_within(steps: &[Step]) -> usize {
    steps.split_first().map_or(0, |(first, rest)| rest.iter().take_while(|step| step.depth > first.depth).count())
}

fn nest(mut steps: &[Step], otherwise: bool) -> Vec<Value> {
    let mut nested = Vec::new();
    while let Some(first) = steps.first() {
        let (within, rest) = steps[1..].split_at(count_within(steps));
        steps = rest;
        if first.otherwise != otherwise {
            continue;
        }
        let mut step = json!(Step { depth: 0, otherwise: false, ..first.clone() });
        if let Some(fields) = step.as_object_mut().filter(|_| first.holds_steps()) {
            let shown = fields.shift_remove("target").map(|target| ("shown".into(), target));
            let others = Some(nest(within, true)).filter(|it| !it.is_empty()).map(|it| ("else".into(), it.into()));
            fields.extend(shown.into_iter().chain([("steps".into(), nest(within, false).into())]).chain(others));
        }
        nested.push(step);
    }
    nested
}

pub(crate) fn serialize<S: Serializer>(steps: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
    match steps.iter().any(Step::holds_steps) {
        true => nest(steps, false).serialize(serializer),
        false => steps.serialize(serializer),
    }
}

/// Reads the steps of a flow that was written by this crate. [`Flow::parse`](crate::Flow::parse) flattens any other's.
pub(crate) fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Step>, D::Error> {
    use serde::de::{Deserialize, Error};
    let steps = flatten(Vec::deserialize(deserializer)?, 0).map_err(|error| D::Error::custom(error.message))?;
    steps.into_iter().map(|step| serde_json::from_value(step).map_err(D::Error::custom)).collect()
}
