//! The plugins that are switched on at one moment, and what they offer.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use backlot_shapes::{CatalogEntry, Error, PromptInfo, Result, ToolInfo};

use super::policy_source::PolicySource;
use super::{Catalog, Found};
use crate::host::Host;
use crate::policy::{Grants, Mount};
use crate::runtime::Plugin;
use crate::tools::{self, Offer};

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
    pub(super) fn new(name: &str, reason: impl Display) -> Self {
        let reason = format!("{:.600}", reason.to_string()).replace(char::is_control, " ");
        Self { name: name.into(), reason, plugin: None, by_choice: false }
    }
}

#[derive(Default)]
pub struct Lineup {
    /// The bundled ones, then the others in the order that they arrived.
    pub plugins: Vec<Arc<Plugin>>,
    pub skipped: Vec<Skipped>,
    /// Why the policy file as it is now is not in force.
    pub policy_error: Option<String>,
    /// Entries of the policy that name no plugin.
    pub unmatched_entries: Vec<String>,
    /// From descriptors. [`Self::all_tools`] adds those of the catalog.
    pub(super) tools: Vec<Arc<Offer>>,
    pub(super) prompts: Vec<Arc<Offer>>,
    mounts: Vec<(Mount, Arc<Plugin>)>,
}

/// What only one plugin can have, such as `the tool x`, and which has it.
type Claims = HashMap<String, String>;

fn prompt_info(prompt: &PromptInfo) -> ToolInfo {
    let PromptInfo { name, description, input_schema } = prompt.clone();
    ToolInfo { name, description, input_schema, ..ToolInfo::default() }
}

impl Lineup {
    /// Admits the plugins in order, and gives each its gate under this policy.
    pub(super) fn new<'a>(host: &Host, source: &PolicySource, found: impl Iterator<Item = &'a Found>) -> Self {
        let mut lineup = Self { policy_error: source.error.clone(), ..Self::default() };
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
                let published = published.get_or_insert_with(|| host.registry.catalog.entries());
                for offer in lineup.published(published, |entry| entry.tools.clone()) {
                    claims.entry(format!("the tool {}", offer.name)).or_insert(offer.plugin.name.clone());
                }
                published.retain(|(owner, ..)| lineup.plugin(owner).is_none());
            }
            let grants = source.policy.grants(&plugin.name).narrowed(&plugin.descriptor.asks);
            match lineup.admit(plugin, &grants, &mut claims) {
                Ok(()) => plugin.set_gate(host.gate(&plugin.name, grants)),
                Err(error) => {
                    plugin.set_gate(host.gate(&plugin.name, Grants::default()));
                    let skipped = Skipped::new(&plugin.name, error);
                    lineup.skipped.push(Skipped {
                        plugin: Some(plugin.clone()),
                        by_choice: grants.disabled,
                        ..skipped
                    });
                }
            }
        }
        let is_there =
            |name: &&str| lineup.plugin(name).is_some() || lineup.skipped.iter().any(|other| other.name == *name);
        lineup.unmatched_entries = source.policy.names().filter(|name| !is_there(name)).map(str::to_owned).collect();
        lineup
    }

    fn admit(&mut self, plugin: &Arc<Plugin>, grants: &Grants, claims: &mut Claims) -> Result<()> {
        let (descriptor, sha256) = (&plugin.descriptor, &plugin.binary.sha256);
        // Even a plugin that is switched off keeps its name, which its store and its grants go by.
        if claims.insert(format!("the name {}", plugin.name), plugin.name.clone()).is_some() {
            return Err(Error::conflict("Another plugin has that name. Rename the file."));
        }
        if grants.disabled {
            return Err(Error::denied("The policy says enabled = false."));
        }
        if let Some(pinned) = grants.sha256.as_ref().filter(|pinned| *pinned != sha256) {
            return Err(Error::denied(format!("The policy pins sha256 = {pinned:?}, and this file's is {sha256:?}.")));
        }
        let offer = |info: ToolInfo| Offer::new(plugin, &grants.prefix, info, None).map(Arc::new);
        let tools = descriptor.tools.iter().filter(|tool| !grants.disabled_tools.contains(&tool.name));
        let tools = tools.cloned().map(offer).collect::<Result<Vec<_>>>()?;
        let prompts = descriptor.prompts.iter().map(prompt_info).map(offer).collect::<Result<Vec<_>>>()?;
        let wanted: Vec<_> = (tools.iter().map(|tool| format!("the tool {}", tool.name)))
            .chain(prompts.iter().map(|prompt| format!("the prompt {}", prompt.name)))
            .chain(descriptor.commands.iter().map(|command| format!("the command {}", command.name)))
            .chain(descriptor.resources.iter().map(|resource| format!("the resource {}", resource.uri)))
            .collect();
        if let Some((claim, owner)) = wanted.iter().find_map(|claim| claims.get_key_value(claim)) {
            return Err(Error::conflict(format!(
                "{owner} already has {claim}. A `prefix` in the policy renames a plugin's tools and prompts."
            )));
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
        summary(self) == summary(other)
    }

    pub fn plugin(&self, name: &str) -> Option<&Arc<Plugin>> {
        self.plugins.iter().find(|plugin| plugin.name == name)
    }

    /// The plugin that serves a path, its longest mount there, and the rest of the path.
    pub fn route<'a>(&self, path: &'a str) -> Option<(&Arc<Plugin>, &Mount, &'a str)> {
        let serving = self.mounts.iter().filter_map(|(mount, plugin)| Some((plugin, mount, mount.strip(path)?)));
        serving.min_by_key(|(.., rest)| rest.len())
    }

    /// What `pick` takes from the catalog entries of the lineup's plugins, in the plugins' order.
    fn published(
        &self,
        entries: &[super::catalog::Published],
        pick: impl Fn(&CatalogEntry) -> Vec<ToolInfo>,
    ) -> Vec<Arc<Offer>> {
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

    /// Every tool, hidden ones too. Of two with one name, the first stays.
    pub fn all_tools(&self, catalog: &Catalog) -> Vec<Arc<Offer>> {
        tools::distinct(&self.tools, self.published(&catalog.entries(), |entry| entry.tools.clone()))
    }

    pub fn all_prompts(&self, catalog: &Catalog) -> Vec<Arc<Offer>> {
        let published = self.published(&catalog.entries(), |entry| entry.prompts.iter().map(prompt_info).collect());
        tools::distinct(&self.prompts, published)
    }

    /// The tools of a catalog entry's own MCP endpoint, which go by their plain names. None if it has no endpoint.
    pub fn endpoint_tools(&self, catalog: &Catalog, plugin: &str, key: &str) -> Option<Vec<Arc<Offer>>> {
        let (plugin, entry) = (self.plugin(plugin)?, catalog.entry(plugin, key)?);
        let gate = plugin.gate();
        let infos = entry.endpoint_tools.iter().filter(|info| !gate.grants().disabled_tools.contains(&info.name));
        let offers = infos.flat_map(|info| Offer::new(plugin, "", info.clone(), Some(key))).map(Arc::new);
        (!entry.endpoint_tools.is_empty()).then(|| offers.collect())
    }

    /// Finds a tool, or says what the caller may have meant.
    pub fn tool(&self, catalog: &Catalog, name: &str) -> Result<Arc<Offer>> {
        if let Some(tool) = self.tools.iter().find(|tool| tool.name == name) {
            return Ok(tool.clone());
        }
        let has_it =
            |skipped: &&Skipped| skipped.plugin.iter().flat_map(|p| &p.descriptor.tools).any(|tool| tool.name == name);
        tools::find(&self.all_tools(catalog), "tool", name).map_err(|error| match self.skipped.iter().find(has_it) {
            Some(skipped) => Error::not_found(format!(
                "The tool {name} belongs to {}, which is not in use. {}",
                skipped.name, skipped.reason
            )),
            None => error,
        })
    }
}
