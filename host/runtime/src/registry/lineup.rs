//! The plugins that are switched on at one moment, and what they offer.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use backlot_base::Config;
use backlot_policy::words::printable;
use backlot_policy::{Grants, Mount, Policy};
use backlot_shapes::{CatalogEntry, Descriptor, Error, PromptInfo, Result, ToolInfo};

use super::catalog::{Catalog, Published};
use super::trust::check_signature;
use crate::plugin::Plugin;
use crate::tools::{self, Hints, Offer};

/// A plugin that is there but not in use.
#[derive(Clone)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
    /// The plugin, if it could be read.
    pub plugin: Option<Arc<Plugin>>,
    /// The user switched it off, so this is no problem.
    pub by_choice: bool,
}

impl Skipped {
    pub(crate) fn new(name: &str, reason: impl Display) -> Self {
        let reason = printable(&format!("{:.600}", reason.to_string()));
        Self { name: name.into(), reason, plugin: None, by_choice: false }
    }
}

/// A plugin that was read, or why one could not be.
pub type Found = Result<Arc<Plugin>, Skipped>;

pub struct Lineup {
    /// The bundled ones, then the others in the order that they arrived.
    pub plugins: Vec<Arc<Plugin>>,
    pub skipped: Vec<Skipped>,
    /// Why the policy file as it is now is not in force.
    pub policy_error: Option<String>,
    /// From descriptors. [`Self::all_tools`] adds those of the catalog.
    tools: Vec<Arc<Offer>>,
    prompts: Vec<Arc<Offer>>,
    mounts: Vec<(Mount, Arc<Plugin>)>,
    /// Those of `tools` under this lineup's policy. A plugin's grants are replaced with the next one's.
    hints: Vec<Hints>,
    catalog: Arc<Catalog>,
}

/// What only one plugin can have, such as `the tool x`, and which has it.
type Claims = HashMap<String, String>;

/// What a plugin must have to itself. A prefix says that the user wants it beside one that it clashes with: a command
/// or a resource, which has no prefix, then stays with the earlier plugin.
pub fn claims_of(descriptor: &Descriptor, grants: &Grants) -> Vec<String> {
    let prefix = &grants.prefix;
    let tools = descriptor.tools.iter().filter(|tool| !grants.disabled_tools.contains(&tool.name));
    let mut claims: Vec<_> = tools.map(|tool| format!("the tool {prefix}{}", tool.name)).collect();
    claims.extend(descriptor.prompts.iter().map(|prompt| format!("the prompt {prefix}{}", prompt.name)));
    if prefix.is_empty() {
        claims.extend(descriptor.commands.iter().map(|command| format!("the command {}", command.name)));
        claims.extend(descriptor.resources.iter().map(|resource| format!("the resource {}", resource.uri)));
    }
    claims
}

/// Fails if the entry is for another binary. A binary that was running under it before keeps the grants that it had.
pub(super) fn check_pin(plugin: &Plugin, grants: &Grants) -> Result<()> {
    let sha256 = &plugin.binary.sha256;
    match grants.sha256.as_ref().filter(|pinned| *pinned != sha256 && !grants.disabled) {
        Some(pinned) => {
            Err(Error::denied(format!("The policy pins sha256 = {pinned:?}, and this file's is {sha256:?}.")))
        }
        None => Ok(()),
    }
}

fn prompt_info(prompt: &PromptInfo) -> ToolInfo {
    let PromptInfo { name, description, input_schema } = prompt.clone();
    ToolInfo { name, description, input_schema, ..ToolInfo::default() }
}

impl Lineup {
    pub(super) fn empty(catalog: &Arc<Catalog>) -> Self {
        let (plugins, skipped, policy_error, tools, prompts, mounts, hints) = Default::default();
        Self { plugins, skipped, policy_error, tools, prompts, mounts, hints, catalog: catalog.clone() }
    }

    /// Admits the plugins in order, and gives each its gate under this policy.
    pub(super) fn new<'a>(
        config: &Config,
        catalog: &Arc<Catalog>,
        policy: &Policy,
        found: impl Iterator<Item = &'a Found>,
    ) -> Self {
        let mut lineup = Self::empty(catalog);
        let mut claims = Claims::new();
        let mut published = None;
        for plugin in found {
            let plugin = match plugin {
                Ok(plugin) => plugin,
                Err(skipped) => {
                    lineup.skipped.push(skipped.clone());
                    continue;
                }
            };
            if !plugin.is_bundled() {
                // A newcomer must not take the name of what an earlier plugin has published.
                let published = published.get_or_insert_with(|| catalog.entries());
                for offer in lineup.published(published, |entry| entry.tools.clone()) {
                    claims.entry(format!("the tool {}", offer.name)).or_insert(offer.plugin.name.clone());
                }
                published.retain(|(owner, ..)| lineup.plugin(owner).is_none());
            }
            let grants = policy.grants(&plugin.name).narrowed(&plugin.descriptor.asks);
            // Even a plugin that is switched off keeps its name, which its store and its grants go by.
            let own_name = match claims.insert(format!("the name {}", plugin.name), plugin.name.clone()) {
                Some(_) => Err(Error::conflict("Another plugin has that name. Rename the file.")),
                None => Ok(()),
            };
            let by_choice = grants.disabled;
            let signed = || {
                let signed = check_signature(config, &policy.signatures, &plugin.name, &plugin.binary);
                signed.inspect_err(|_| plugin.grant(Grants::default()))
            };
            let admitted = own_name.and_then(|()| signed()).and_then(|()| check_pin(plugin, &grants)).and_then(|()| {
                let admitted = lineup.admit(plugin, &grants, &mut claims);
                plugin.grant(if admitted.is_ok() { grants } else { Grants::default() });
                admitted
            });
            if let Err(error) = admitted {
                let skipped = Skipped::new(&plugin.name, error);
                lineup.skipped.push(Skipped { plugin: Some(plugin.clone()), by_choice, ..skipped });
            }
        }
        lineup.hints = lineup.tools.iter().map(|tool| tool.hints()).collect();
        lineup
    }

    fn admit(&mut self, plugin: &Arc<Plugin>, grants: &Grants, claims: &mut Claims) -> Result<()> {
        let descriptor = &plugin.descriptor;
        if grants.disabled {
            return Err(Error::denied("The policy says enabled = false."));
        }
        let offer = |info: ToolInfo| Offer::new(plugin, &grants.prefix, info, None).map(Arc::new);
        let tools = descriptor.tools.iter().filter(|tool| !grants.disabled_tools.contains(&tool.name));
        let tools = tools.cloned().map(offer).collect::<Result<Vec<_>>>()?;
        let prompts = descriptor.prompts.iter().map(prompt_info).map(offer).collect::<Result<Vec<_>>>()?;
        let wanted = claims_of(descriptor, grants);
        if let Some((claim, owner)) = wanted.iter().find_map(|claim| claims.get_key_value(claim)) {
            return Err(Error::conflict(format!("{owner} already has {claim}. Give one of them a `prefix`.")));
        }
        if let Some((mount, owner)) =
            self.mounts.iter().find(|(taken, _)| grants.routes.mounts.iter().any(|m| m.overlaps(taken)))
        {
            return Err(Error::conflict(format!(
                "{} already serves {}. Give it another `routes.mount`.",
                owner.name,
                mount.as_str()
            )));
        }
        claims.extend(wanted.into_iter().map(|claim| (claim, plugin.name.clone())));
        self.mounts.extend(grants.routes.mounts.iter().map(|mount| (mount.clone(), plugin.clone())));
        self.tools.extend(tools);
        self.prompts.extend(prompts);
        self.plugins.push(plugin.clone());
        Ok(())
    }

    /// What the user should hear of, a sentence each.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let skipped = self.skipped.iter().filter(|skipped| !skipped.by_choice);
        self.policy_error
            .iter()
            .cloned()
            .chain(skipped.map(|plugin| format!("The plugin {} is skipped. {}", plugin.name, plugin.reason)))
    }

    pub(super) fn offers_the_same_as(&self, other: &Self) -> bool {
        let summary = |lineup: &Self| {
            let binaries = lineup.plugins.iter().map(|plugin| plugin.binary.sha256.clone());
            binaries
                .chain(lineup.tools.iter().chain(&lineup.prompts).map(|offer| offer.name.clone()))
                .collect::<Vec<_>>()
        };
        summary(self) == summary(other) && self.hints == other.hints
    }

    pub fn plugin(&self, name: &str) -> Option<&Arc<Plugin>> {
        self.plugins.iter().find(|plugin| plugin.name == name)
    }

    /// The plugin of this name, whether or not it is in use, if it could be read.
    pub fn installed(&self, name: &str) -> Option<&Arc<Plugin>> {
        self.plugin(name).or_else(|| self.skipped.iter().find(|skipped| skipped.name == name)?.plugin.as_ref())
    }

    /// The plugin that serves a path, its longest mount there, and the rest of the path.
    pub fn route<'a>(&self, path: &'a str) -> Option<(&Arc<Plugin>, &Mount, &'a str)> {
        let serving = self.mounts.iter().filter_map(|(mount, plugin)| Some((plugin, mount, mount.strip(path)?)));
        serving.min_by_key(|(.., rest)| rest.len())
    }

    /// What `pick` takes from the catalog entries of the lineup's plugins, in the plugins' order.
    fn published(&self, entries: &[Published], pick: impl Fn(&CatalogEntry) -> Vec<ToolInfo>) -> Vec<Arc<Offer>> {
        let mut offers = Vec::new();
        for plugin in self.plugins.iter().filter(|_| !entries.is_empty()) {
            let gate = plugin.gate();
            for (_, key, entry) in entries.iter().filter(|(owner, ..)| *owner == plugin.name) {
                let infos = pick(entry).into_iter().filter(|info| !gate.grants().disabled_tools.contains(&info.name));
                offers.extend(
                    infos.flat_map(|info| Offer::new(plugin, &gate.grants().prefix, info, Some(key))).map(Arc::new),
                );
            }
        }
        offers
    }

    /// The names of the tools, and of the prompts, that a plugin cannot publish under.
    pub(super) fn taken_names(&self, publisher: &str) -> [HashSet<String>; 2] {
        let entries = self.catalog.entries_but(publisher);
        let tools = self.published(&entries, |entry| entry.tools.clone());
        let prompts = self.published(&entries, |entry| entry.prompts.iter().map(prompt_info).collect());
        [(&self.tools, tools), (&self.prompts, prompts)]
            .map(|(declared, published)| declared.iter().chain(&published).map(|offer| offer.name.clone()).collect())
    }

    /// Every tool, hidden ones too. Of two with one name, the first stays.
    pub fn all_tools(&self) -> Vec<Arc<Offer>> {
        tools::distinct(&self.tools, self.published(&self.catalog.entries(), |entry| entry.tools.clone()))
    }

    pub fn all_prompts(&self) -> Vec<Arc<Offer>> {
        let published =
            self.published(&self.catalog.entries(), |entry| entry.prompts.iter().map(prompt_info).collect());
        tools::distinct(&self.prompts, published)
    }

    /// The tools of a catalog entry's own MCP endpoint, which go by their plain names. None if it has no endpoint.
    pub fn endpoint_tools(&self, plugin: &str, key: &str) -> Option<Vec<Arc<Offer>>> {
        let (plugin, entry) = (self.plugin(plugin)?, self.catalog.entry(plugin, key)?);
        let gate = plugin.gate();
        let infos = entry.endpoint_tools.iter().filter(|info| !gate.grants().disabled_tools.contains(&info.name));
        let offers = infos.flat_map(|info| Offer::new(plugin, "", info.clone(), Some(key))).map(Arc::new);
        (!entry.endpoint_tools.is_empty()).then(|| offers.collect())
    }

    /// Finds a tool, or says what the caller may have meant.
    pub fn tool(&self, name: &str) -> Result<Arc<Offer>> {
        if let Some(tool) = self.tools.iter().find(|tool| tool.name == name) {
            return Ok(tool.clone());
        }
        let has_it =
            |skipped: &&Skipped| skipped.plugin.iter().flat_map(|p| &p.descriptor.tools).any(|tool| tool.name == name);
        tools::find(&self.all_tools(), "tool", name).map_err(|error| match self.skipped.iter().find(has_it) {
            Some(skipped) => Error::not_found(format!(
                "The tool {name} belongs to {}, which is not in use. {}",
                skipped.name, skipped.reason
            )),
            None => error,
        })
    }
}
