//! The fixtures that ask the user.

use backlot_sdk::prelude::*;

use crate::Fixture;

pub const TOOLS: [(&str, &str, Fixture); 6] = [
    ("test_elicitation_sep1034_defaults", "Asks with defaults.", defaults),
    ("test_elicitation_sep1330_enums", "Asks with each kind of choice.", choices),
    ("test_input_required_result_elicitation", "Asks for a name.", || one("user_name", "name", "string")),
    ("test_input_required_result_request_state", "Asks, and goes on.", || {
        Ok(Reply::text("state-ok").and(one("confirm", "ok", "boolean")?))
    }),
    ("test_input_required_result_multi_round", "Asks twice.", || {
        Ok(one("step1", "name", "string")?.and(one("step2", "color", "string")?))
    }),
    ("test_input_required_result_tampered_state", "Asks once.", || one("confirm", "ok", "boolean")),
];

fn ask(key: &str, message: &str, schema: Value) -> Result<Reply> {
    let question = json!({ "key": key, "message": message, "schema": schema });
    Reply::json(&backlot_sdk::person::put(&serde_json::from_value(question)?)?)
}

pub fn one(key: &str, field: &str, kind: &str) -> Result<Reply> {
    ask(key, "Please fill this in.", json!({ "properties": { field: { "type": kind } }, "required": [field] }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Who {
    /// What to tell the user.
    message: String,
}

pub fn who(Who { message }: Who) -> Result<Reply> {
    let fields = json!({ "username": { "type": "string" }, "email": { "type": "string" } });
    ask("who", &message, json!({ "properties": fields, "required": ["username", "email"] }))
}

fn defaults() -> Result<Reply> {
    let fields = json!({
        "name": { "type": "string", "default": "John Doe" },
        "age": { "type": "integer", "default": 30 },
        "score": { "type": "number", "default": 95.5 },
        "status": { "type": "string", "enum": ["active", "inactive", "pending"], "default": "active" },
        "verified": { "type": "boolean", "default": true },
    });
    ask("defaults", "Check these.", json!({ "properties": fields }))
}

fn choices() -> Result<Reply> {
    let plain = json!({ "type": "string", "enum": ["option1", "option2", "option3"] });
    let titled: Value =
        (1..=3).map(|n| json!({ "const": format!("value{n}"), "title": format!("Choice {n}") })).collect();
    let fields = json!({
        "untitledSingle": plain,
        "titledSingle": { "type": "string", "oneOf": titled },
        "legacyEnum": { "type": "string", "enum": ["opt1", "opt2", "opt3"], "enumNames": ["One", "Two", "Three"] },
        "untitledMulti": { "type": "array", "items": plain },
        "titledMulti": { "type": "array", "items": { "anyOf": titled } },
    });
    ask("choices", "Choose.", json!({ "properties": fields }))
}
