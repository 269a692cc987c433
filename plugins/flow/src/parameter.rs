//! The inputs of a flow.

use std::fmt;

use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Text in a step. A parameter is an object and never a mark inside a string, so no value needs escaping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected text, {\"parameter\": name}, or a list of those")]
pub enum Text {
    /// Exactly this.
    Literal(String),
    /// A parameter's value.
    Parameter {
        /// Its name.
        parameter: String,
    },
    /// These, one after another.
    Joined(Vec<Text>),
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::Literal(text.into())
    }
}

impl Text {
    /// The value of this parameter.
    pub fn parameter(name: &str) -> Self {
        Self::Parameter { parameter: name.into() }
    }

    /// The text, with what `value` gives for each parameter.
    pub fn render(&self, value: &mut dyn FnMut(&str) -> String) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::Parameter { parameter } => value(parameter),
            Self::Joined(parts) => parts.iter().map(|part| part.render(value)).collect(),
        }
    }

    /// Calls `visit` with the name of each parameter in it.
    pub(crate) fn visit(&mut self, visit: &mut dyn FnMut(&mut String)) {
        match self {
            Self::Literal(_) => {}
            Self::Parameter { parameter } => visit(parameter),
            Self::Joined(parts) => parts.iter_mut().for_each(|part| part.visit(visit)),
        }
    }
}

/// For people: a parameter reads `{name}`.
impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(&mut |name| format!("{{{name}}}")))
    }
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterType {
    /// Any text.
    #[default]
    String,
    /// A number.
    Number,
    /// A whole number.
    Integer,
    /// True or false.
    Boolean,
    /// One of the parameter's `options` or, where steps only pick by it, whatever else the page offers.
    Enum,
    /// Several texts. As a run's value it is one text, with an item a line.
    List,
    /// A day, as in `2031-01-31`.
    Date,
    /// A value that is never stored, or the name of a host secret.
    Secret,
    /// A file: its name in the store's `uploads` folder, or its path in a granted folder.
    File,
}

/// An input of a flow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// Up to 64 of `A-Z a-z 0-9 _ . -`.
    pub name: String,
    /// What it takes.
    #[serde(rename = "type", default)]
    pub kind: ParameterType,
    /// What it is for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// The value as it was typed or, for a choice, shown. A secret has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub example: Option<Value>,
    /// Used when a run gives no value. For a secret, it is the name of a host secret.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Value>,
    /// The choices of an enum or a list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<String>,
}
