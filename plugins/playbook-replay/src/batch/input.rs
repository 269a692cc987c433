//! `input.json`: what a batch was given, without the secrets.

use backlot_flow::{Flow, ParameterType};
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;
use backlot_sdk::store::Path;
use serde_json::Map;

use super::record::VERSION;
use crate::rows::Row;
use crate::run::{Order, journal};
use crate::storage::line;

/// The values of one row, or those that all rows share.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Given {
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<usize>,
    pub values: Map<String, Value>,
    /// The names of the secrets that it had.
    #[serde(skip_serializing_if = "is_default")]
    pub secrets: Vec<String>,
}

impl Given {
    pub fn new(flow: &Flow, line: Option<usize>, values: &Map<String, Value>) -> Self {
        let mut given = Self { line, ..Self::default() };
        for (name, value) in values.iter().filter(|(_, value)| !value.is_null()) {
            let is_secret = flow.all_parameters().any(|it| it.name == *name && it.kind == ParameterType::Secret);
            // The name of a host secret is none itself.
            match is_secret && !value.as_str().is_some_and(settings::has_secret) {
                true => given.secrets.push(name.clone()),
                false => drop(given.values.insert(name.clone(), value.clone())),
            }
        }
        given
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    version: u32,
    pub shared: Given,
    pub rows: Vec<Given>,
    /// A playbook that is not in the library, as its file has it.
    #[serde(skip_serializing_if = "is_default")]
    pub playbook: Option<Value>,
    /// Those that came with it.
    #[serde(skip_serializing_if = "is_default")]
    pub called: Vec<Value>,
}

fn file(batch: &str) -> Path {
    journal::folder(batch).join("input.json")
}

impl Input {
    pub fn new(order: &Order, rows: &[Row]) -> Result<Self> {
        let (flow, document) = (&order.playbook.flow, |flow: &Flow| serde_json::from_str(&flow.to_json()));
        Ok(Self {
            version: VERSION,
            shared: Given::new(flow, None, &order.parameters),
            rows: rows.iter().map(|row| Given::new(flow, row.line, &row.values)).collect(),
            playbook: order.is_from_file().then(|| document(flow)).transpose()?,
            called: order.called.iter().map(document).collect::<Result<_, _>>()?,
        })
    }

    pub fn read(batch: &str) -> Result<Self> {
        store::read_versioned(file(batch), VERSION)?.ok_or_else(|| Error::not_found("The batch's rows are gone."))
    }

    pub fn save(&self, batch: &str) -> Result<()> {
        store::write(file(batch), line(self))
    }
}
