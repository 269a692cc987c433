//! A tool or a prompt of a plugin, and finding one by name.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use backlot_shapes::{Error, Result, ToolInfo};
use jsonschema::Validator;
use serde_json::{Map, Value};

use super::arguments;
use super::names::{NAME_LIMIT, check_name, nearest};
use crate::call::Call;
use crate::plugin::Plugin;

/// A tool or a prompt, as callers see it.
pub struct Offer {
    /// With the policy's prefix. `info` has the plugin's own name for it.
    pub name: String,
    pub info: ToolInfo,
    pub plugin: Arc<Plugin>,
    catalog_key: Option<String>,
    validator: OnceLock<Result<Validator>>,
}

/// What clients are told of a tool's effects, by which they decide whether to ask the user first.
#[derive(PartialEq)]
pub struct Hints {
    pub read_only: bool,
    pub destructive: bool,
    pub open_world: bool,
    pub idempotent: bool,
}

impl Offer {
    /// What the plugin declares. Where it is silent: the worst that its grants let it do.
    pub fn hints(&self) -> Hints {
        let (info, gate) = (&self.info, self.plugin.gate());
        let grants = gate.grants();
        let has_network = !grants.http.effective().entries().is_empty() || grants.browser.is_some();
        let is_stateless = self.plugin.binary.plain().is_some_and(|plain| plain.imports_only_wasi);
        let changes_nothing = is_stateless && !has_network && grants.folders.values().all(|folder| !folder.write);
        let read_only = info.read_only || changes_nothing;
        Hints {
            read_only,
            destructive: !read_only && info.destructive.unwrap_or(true),
            open_world: info.open_world.unwrap_or(has_network),
            idempotent: info.idempotent,
        }
    }

    pub(crate) fn new(plugin: &Arc<Plugin>, prefix: &str, info: ToolInfo, catalog_key: Option<&str>) -> Result<Self> {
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
    pub(crate) fn check(&self, arguments: Map<String, Value>) -> Result<Value> {
        let schema = &self.info.input_schema;
        let validator = self.validator.get_or_init(|| arguments::validator(schema)).as_ref().map_err(Error::clone)?;
        arguments::check(schema, validator, arguments)
            .map_err(|error| error.during(format_args!("Wrong arguments for {}", self.name)))
    }

    /// Tells the plugin which of its catalog's entries a call is for.
    pub(crate) fn addressed(&self, mut call: Call) -> Call {
        call.context.catalog_key = self.catalog_key.clone();
        call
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
