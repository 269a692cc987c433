//! A plugin's question as a person is shown it, and the check of their answer.

use backlot_policy::words::printable;
use backlot_shapes::person::{Answer, Decision, Question};
use backlot_shapes::{Error, Result};
use jsonschema::Validator;
use serde_json::{Value, json};

use crate::tools::validator;

const LONGEST_MESSAGE: usize = 2000;
const LARGEST_SCHEMA: usize = 32 << 10;
const TYPES: [&str; 5] = ["string", "number", "integer", "boolean", "array"];

pub struct Form {
    pub question: Question,
    validator: Validator,
}

impl Form {
    /// Puts the question under the plugin's name, so that it cannot pass for the host's or the client's.
    pub fn new(plugin: &str, Question { key, message, mut schema }: Question) -> Result<Self> {
        if message.chars().count() > LONGEST_MESSAGE
            || key.len() > 64
            || json!(schema).to_string().len() > LARGEST_SCHEMA
        {
            return Err(Error::limit(format!(
                "A question has up to {LONGEST_MESSAGE} characters, a key of up to 64, and a schema of up to 32 KiB."
            )));
        }
        schema.insert("type".into(), "object".into());
        let fields = schema.entry("properties").or_insert(json!({})).as_object();
        let is_flat = |field: &Value| TYPES.iter().any(|kind| field["type"] == *kind);
        if !fields.is_some_and(|fields| fields.values().all(is_flat)) {
            return Err(Error::invalid(
                "A question's fields are strings, numbers, booleans, choices or lists of choices.",
            ));
        }
        let validator = validator(&schema).map_err(|error| Error::invalid(error.message))?;
        let message = format!("The plugin {plugin} asks: {}", printable(&message));
        let key = if key.is_empty() { "question".into() } else { key };
        Ok(Self { question: Question { key, message, schema }, validator })
    }

    pub fn check(&self, answer: Answer) -> Result<Answer> {
        if answer.action != Decision::Accept {
            return Ok(Answer { action: answer.action, ..Answer::default() });
        }
        match self.validator.validate(&json!(answer.content)) {
            Ok(()) => Ok(answer),
            Err(fault) => Err(Error::invalid(format!("The answer does not fit the question: {}.", fault.masked()))),
        }
    }
}
