//! Asking a person.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What `person.ask` asks. Never ask for a password or a key this way: use a secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    /// Its name within the call. A client may answer by that name before it is asked. `question` by default.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub key: String,
    /// Plain text, of up to 2,000 characters.
    pub message: String,
    /// A JSON Schema of an object whose properties are strings, numbers, booleans, choices or lists of choices, as in
    /// MCP's elicitation. With no properties, the question is one of yes or no.
    pub schema: Map<String, Value>,
}

/// What a person did with a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// They said yes, or filled it in.
    Accept,
    /// They said no.
    Decline,
    /// They put it away unanswered.
    #[default]
    #[serde(other)]
    Cancel,
}

/// What `person.ask` gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// What they did.
    pub action: Decision,
    /// What they filled in, if they accepted. It fits the question's schema.
    pub content: Map<String, Value>,
}
