//! A target that someone wrote with a parameter in its name.

use backlot_shapes::Result;
use serde_json::{Value, json};

use super::can_pick;
use crate::{Parameter, Text};

/// Rewrites the targets of a step's JSON as they are stored: a name is plain text, and `follows` says which of its
/// words a parameter stands for.
pub fn spell_out_targets(step: &mut Value, parameters: &[Parameter]) -> Result<()> {
    for slot in ["target", "to", "next"] {
        let Some(target) = step.get_mut(slot).filter(|target| target.is_object()) else { continue };
        if let Some(selector) = target.get_mut("selector").filter(|it| it.is_string()) {
            *selector = json!([selector.take()]);
        }
        for field in ["name", "label", "text"] {
            spell_out(target, field, parameters).map_err(|error| error.during(format_args!("{slot}.{field}")))?;
        }
    }
    Ok(())
}

fn spell_out(target: &mut Value, field: &str, parameters: &[Parameter]) -> Result<()> {
    let Some(written) = target.get(field).filter(|it| it.is_object() || it.is_array()) else { return Ok(()) };
    let mut text: Text = crate::json::from_value(written.clone())?;
    let (mut names, mut follows) = (Vec::new(), target["follows"].as_object().cloned().unwrap_or_default());
    text.visit(&mut |name| names.push(name.clone()));
    for name in names {
        // One that is not declared may be something that was read.
        let parameter = parameters.iter().find(|it| it.name == name);
        parameter.map_or(Ok(()), can_pick)?;
        let example =
            parameter.and_then(Parameter::example_text).filter(|example| example.contains(char::is_alphanumeric));
        // Each needs words of its own, by which its place in the name is found again.
        let example = example.filter(|it| follows.iter().all(|(other, taken)| *other == name || taken != it));
        follows.insert(name.clone(), example.unwrap_or_else(|| format!("{{{name}}}")).into());
    }
    target[field] = text.render(&mut |name| follows[name].as_str().unwrap_or_default().into()).into();
    target["follows"] = json!(follows);
    Ok(())
}
