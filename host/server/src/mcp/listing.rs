//! A tool or a prompt as a list gives it.

use backlot_runtime::tools::{Hints, Offer};
use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Value, json};

/// Every list is read by a model, so a hint is left out where its default holds, or where it decides nothing.
pub fn tool(offer: &Offer) -> Tool {
    let Hints { read_only, destructive, open_world, idempotent } = offer.hints();
    let mut annotations = ToolAnnotations::new();
    if read_only {
        annotations.read_only_hint = Some(true);
    } else {
        annotations.destructive_hint = Some(destructive);
        annotations.open_world_hint = (!open_world).then_some(false);
        annotations.idempotent_hint = idempotent.then_some(true);
    }
    Tool::new(offer.name.clone(), offer.info.description.clone(), offer.info.input_schema.clone())
        .with_annotations(annotations)
}

pub fn prompt(offer: &Offer) -> Value {
    let schema = &offer.info.input_schema;
    let required = schema.get("required").and_then(Value::as_array);
    let arguments = schema["properties"].as_object().into_iter().flatten().map(|(name, property)| {
        let required = required.is_some_and(|names| names.iter().any(|other| other == name));
        json!({ "name": name, "description": property["description"], "required": required })
    });
    json!({ "name": offer.name, "description": offer.info.description, "arguments": arguments.collect::<Value>() })
}
