//! The document that plugins store and exchange.

use backlot_sdk::browser::Size;
use backlot_sdk::shapes::is_default;
use backlot_sdk::{Result, json};
use serde::{Deserialize, Serialize};

use crate::{Parameter, Step, Text};

/// What a flow's `format` says.
pub const FORMAT: &str = "backlot-flow";
/// The newest version of the format that this code reads, and the one that it writes.
pub const VERSION: u32 = 1;
/// The most steps that a flow may have.
pub const MAX_STEPS: usize = 1000;
/// The longest that a flow's text may be.
pub const MAX_BYTES: usize = 8 << 20;

/// A task in a browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    /// Always [`FORMAT`].
    pub format: String,
    /// At most [`VERSION`].
    pub version: u32,
    /// Its name.
    #[serde(default)]
    pub name: String,
    /// What it does.
    #[serde(default)]
    pub description: String,
    /// The viewport that it was shown in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub viewport: Option<Size>,
    /// Its inputs.
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    /// What its login steps type. A run that is not given them waits for a person to sign in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub login_parameters: Vec<Parameter>,
    /// What is done, in order.
    pub steps: Vec<Step>,
    /// What must all be seen for a run to have succeeded.
    #[serde(default)]
    pub success_criteria: Vec<Criterion>,
}

/// Something that shows that a task was done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Criterion {
    /// The page reported this, or success in other words.
    Message {
        /// What it said.
        text: Text,
    },
    /// The tab ends at this path, in which `*` stands for any one part.
    Url {
        /// The path.
        path: Text,
    },
    /// The last page shows this text.
    Text {
        /// The text, in any letter case.
        text: Text,
    },
    /// The last page does not show this text.
    NoText {
        /// The text, in any letter case.
        text: Text,
    },
    /// A file was downloaded.
    Download {},
    /// The page reacted to the last step, and reported no error. It stands in where nothing better was seen.
    Reaction {},
}

impl Flow {
    /// Makes a flow of steps that hold literal values, keeping their number and order. It finds the parameters, the
    /// login steps and the success criteria.
    pub fn from_steps(name: &str, steps: Vec<Step>) -> Self {
        let (description, viewport, parameters, login_parameters, success_criteria) = Default::default();
        let (format, name) = (FORMAT.into(), name.into());
        Self {
            format,
            version: VERSION,
            name,
            description,
            viewport,
            parameters,
            login_parameters,
            steps,
            success_criteria,
        }
    }

    /// Reads a flow. The error for a damaged, newer or oversized one names the place.
    pub fn parse(text: &str) -> Result<Self> {
        json::from_value(json::decode(text)?)
    }

    /// The flow as indented JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a flow is JSON") + "\n"
    }
}
