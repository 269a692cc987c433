//! What every tool must be like for MCP clients to take it: its name, its schema, its arguments and its reply.

mod arguments;
mod descriptor;
mod reply;
mod schema;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use backlot_shapes::{Error, Reply, Result, ToolInfo};
use jsonschema::Validator;
use serde_json::{Map, Value};

pub use self::descriptor::{NAME_LIMIT, check_name, conform, conform_entry};
use self::reply::failure;
use crate::host::Host;
use crate::runtime::{Call, Plugin};

/// A tool or a prompt, as callers see it.
pub struct Offer {
    /// With the policy's prefix. `info` has the plugin's own name for it.
    pub name: String,
    pub info: ToolInfo,
    pub plugin: Arc<Plugin>,
    catalog_key: Option<String>,
    validator: OnceLock<Result<Validator>>,
}

impl Offer {
    pub fn new(plugin: &Arc<Plugin>, prefix: &str, info: ToolInfo, catalog_key: Option<&str>) -> Result<Self> {
        let name = format!("{prefix}{}", info.name);
        check_name("name", &name, NAME_LIMIT)?;
        Ok(Self {
            name,
            info,
            plugin: plugin.clone(),
            catalog_key: catalog_key.map(Into::into),
            validator: OnceLock::new(),
        })
    }

    /// Returns the arguments as the plugin is to see them, or says what is wrong with them.
    pub fn check(&self, arguments: Map<String, Value>) -> Result<Value> {
        let schema = &self.info.input_schema;
        let validator = self.validator.get_or_init(|| arguments::validator(schema)).as_ref().map_err(Error::clone)?;
        arguments::check(schema, validator, arguments)
            .map_err(|error| error.during(format_args!("Wrong arguments for {}", self.name)))
    }

    /// Tells the plugin which of its catalog's entries a call is for.
    pub fn addressed(&self, mut call: Call) -> Call {
        call.context.catalog_key = self.catalog_key.clone();
        call
    }

    /// Checks the arguments and calls the tool.
    pub async fn call(&self, host: &Arc<Host>, arguments: Map<String, Value>, call: Call) -> Result<Reply> {
        self.plugin.call_tool(host, &self.info.name, &self.check(arguments)?, self.addressed(call)).await
    }

    /// As [`Self::call`], with any outcome made into a reply that every client takes.
    pub async fn call_for_client(&self, host: &Arc<Host>, arguments: Map<String, Value>, call: Call) -> Reply {
        match self.call(host, arguments, call).await {
            Ok(reply) => reply::fit(reply).await.unwrap_or_else(failure),
            Err(error) => failure(error),
        }
    }
}

/// `first`, then those of `more` whose names are new.
pub fn distinct(first: &[Arc<Offer>], more: Vec<Arc<Offer>>) -> Vec<Arc<Offer>> {
    let mut names = HashSet::new();
    first.iter().cloned().chain(more).filter(|offer| names.insert(offer.name.clone())).collect()
}

/// Finds an offer by name, or says what the caller may have meant. `kind` is `tool` or `prompt`.
pub fn find(offers: &[Arc<Offer>], kind: &str, name: &str) -> Result<Arc<Offer>> {
    offers.iter().find(|offer| offer.name == name).cloned().ok_or_else(|| {
        let names = offers.iter().filter(|offer| !offer.info.hidden).map(|offer| offer.name.as_str());
        let hint = nearest(name, names)
            .map_or(format!("List the {kind}s to see their names."), |near| format!("Did you mean {near}?"));
        Error::not_found(format!("There is no {kind} {name:.80?}. {hint}"))
    })
}

/// The one of `names` that `wrong` is most likely a slip for.
pub fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = format!("{wrong:.80}").to_lowercase();
    let scored = names.map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase()), name));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
