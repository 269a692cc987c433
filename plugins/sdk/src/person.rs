//! Questions for the person behind a call, which no model can answer for them.
//!
//! The wait does not count towards the call's time. A question fails as `UNAVAILABLE` where nobody can be asked, and as
//! `TIMEOUT` after 10 minutes. Never ask for a password or a key: use a secret.

pub use backlot_shapes::person::*;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::imports::person as raw;
use crate::{Error, Result, json};

const FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];
const KEYWORDS: [&str; 9] =
    ["title", "description", "default", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

/// Asks for a yes or a no. A question that is put away unanswered is a no.
pub fn confirm(message: impl Into<String>) -> Result<bool> {
    Ok(put(&Question { message: message.into(), ..Question::default() })?.action == Decision::Accept)
}

/// Asks to fill in a `T`, and returns nothing if the person would not. Its fields are strings, numbers, booleans, enums
/// without data or lists of those enums, and may be optional. Their doc comments are shown.
pub fn ask<T: DeserializeOwned + JsonSchema>(message: impl Into<String>) -> Result<Option<T>> {
    let answer = put(&Question { message: message.into(), schema: form::<T>()?, ..Question::default() })?;
    (answer.action == Decision::Accept).then(|| json::from_value(answer.content.into())).transpose()
}

/// Asks a question whose schema is your own, and tells a no from no answer.
pub fn put(question: &Question) -> Result<Answer> {
    json::decode(&raw::ask(&json::encode(question))?)
}

fn form<T: JsonSchema>() -> Result<Map<String, Value>> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    let unfit = |why: String| Error::invalid(format!("A person cannot be asked for {}: {why}.", T::schema_name()));
    let properties = schema["properties"].as_object().ok_or_else(|| unfit("it is no struct with fields".into()))?;
    let fields = properties.iter().map(|(name, property)| {
        let why = || unfit(format!("{name} is no string, number, boolean, choice or list of choices"));
        Ok((name.clone(), field(property).ok_or_else(why)?))
    });
    let (fields, required) = (fields.collect::<Result<Value>>()?, schema.get("required").cloned().unwrap_or(json!([])));
    Ok([("type".into(), "object".into()), ("properties".into(), fields), ("required".into(), required)]
        .into_iter()
        .collect())
}

/// A property as MCP's elicitation takes it, if it can be one.
fn field(schema: &Value) -> Option<Value> {
    let mut kinds = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice).iter();
    let mut field = match (choices(schema), kinds.find(|kind| *kind != "null").and_then(Value::as_str)) {
        (Some(choices), _) => json!({ "type": "string", "enum": choices }),
        (_, Some("array")) => {
            json!({ "type": "array", "items": { "type": "string", "enum": choices(&schema["items"])? } })
        }
        (_, Some(kind @ ("string" | "number" | "integer" | "boolean"))) => json!({ "type": kind }),
        _ => return None,
    };
    for (key, value) in schema.as_object()?.iter().filter(|(_, value)| !value.is_null()) {
        if KEYWORDS.contains(&key.as_str()) || key == "format" && FORMATS.iter().any(|format| value == format) {
            field[key] = value.clone();
        }
    }
    Some(field)
}

/// The names of an enum's variants. schemars gives those with a doc comment, and an `Option`'s null, branches of their own.
fn choices(schema: &Value) -> Option<Vec<&str>> {
    if let Some(branches) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        let named = branches.iter().filter(|branch| branch["type"] != "null").map(choices);
        return Some(named.collect::<Option<Vec<_>>>()?.concat());
    }
    let names = schema.get("const").map(std::slice::from_ref).or(schema["enum"].as_array().map(Vec::as_slice))?;
    names.iter().filter(|name| !name.is_null()).map(Value::as_str).collect()
}
