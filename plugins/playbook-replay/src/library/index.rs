//! What is known of every playbook without reading it. It can always be made again from the files, and it keeps the
//! host's catalog in step with them.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_flow::folded;
use backlot_sdk::catalog;
use backlot_sdk::json::encode;
use backlot_sdk::prelude::*;

use super::names::slug;
use super::{FOLDER, Playbook, offer};
use crate::config::Config;

const FILE: &str = "index.json";
const VERSION: u32 = 1;
/// Files that were copied in by the thousand are read over several calls.
const READING_TIME: Duration = Duration::from_secs(8);

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    version: u32,
    /// By key.
    pub playbooks: BTreeMap<String, Listing>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub name: String,
    pub description: String,
    pub parameters: Vec<String>,
    pub steps: usize,
    /// Why the file cannot be used.
    pub error: Option<String>,
    /// The path of its MCP endpoint.
    pub endpoint: Option<String>,
    /// It is among the newest, and so is listed as a tool.
    pub has_tool: bool,
    /// When its file was first seen, in Unix milliseconds.
    pub added: u64,
    /// Its catalog entry has its tool, listed or not. An entry of release 0.1.0 has only a listed one.
    is_callable: bool,
    slug: String,
    /// The size and time of the file that this was read from.
    stamp: (u64, u64),
}

impl Index {
    /// Reads the files that have changed, and `saved` in any case. The caller holds the library's lock.
    pub(super) fn refreshed(saved: Option<&Playbook>) -> Result<Self> {
        let (began, max_tools) = (system::elapsed(), Config::read()?.max_tools);
        let stored = store::read_json::<Self>(FILE).ok().flatten().filter(|index| index.version == VERSION);
        let mut changed = stored.is_none();
        let mut before = stored.unwrap_or_default().playbooks;
        let mut files = Vec::new();
        for entry in store::entries(FOLDER)?.into_iter().filter(|entry| !entry.is_folder) {
            let Some(key) = entry.name.strip_suffix(".json").filter(|key| !key.starts_with('.')) else { continue };
            let new = || Listing { name: key.into(), slug: slug(key), added: entry.modified, ..Listing::default() };
            files.push((key.to_owned(), before.remove(key).unwrap_or_else(new), (entry.size, entry.modified)));
        }
        files.sort_by_key(|(_, listing, _)| std::cmp::Reverse(listing.added));
        let mut index = Self { version: VERSION, playbooks: BTreeMap::new() };
        for (rank, (key, mut listing, stamp)) in files.into_iter().enumerate() {
            let (saved, has_tool) = (saved.filter(|playbook| playbook.key == key), rank < max_tools);
            let is_stale = listing.stamp != stamp || listing.has_tool != has_tool || !listing.is_callable;
            if saved.is_some() || is_stale && system::elapsed() - began < READING_TIME {
                let playbook = saved.cloned().map_or_else(|| Playbook::as_written(&key), Ok);
                (listing.stamp, listing.has_tool, listing.is_callable, changed) = (stamp, has_tool, true, true);
                listing.publish(&key, playbook);
            }
            index.playbooks.insert(key, listing);
        }
        if changed || !before.is_empty() {
            let orphans = catalog::keys()?.into_iter().filter(|key| !index.playbooks.contains_key(key));
            orphans.into_iter().try_for_each(|key| catalog::remove(&key))?;
            store::write_quickly(FILE, encode(&index))?;
        }
        Ok(index)
    }

    /// The playbooks whose name or description has every one of these words, newest first, each with its key.
    pub fn search(self, words: &str) -> Vec<(String, Listing)> {
        let (words, mut found) = (folded(words), Vec::from_iter(self.playbooks));
        found.retain(|(_, listing)| {
            let said = folded(&format!("{} {}", listing.name, listing.description));
            words.split_whitespace().all(|word| said.contains(word))
        });
        found.sort_by_key(|(_, listing)| std::cmp::Reverse(listing.added));
        found
    }

    /// The key of the playbook that has this name.
    pub(super) fn named(&self, name: &str) -> Option<&str> {
        let wanted = slug(name);
        self.playbooks.iter().find(|(_, listing)| listing.slug == wanted).map(|(key, _)| key.as_str())
    }

    /// The key of the playbook that has this name or, failing that, this key.
    pub fn key_of(&self, name: &str) -> Result<&str> {
        self.named(name).or(self.playbooks.get_key_value(name).map(|(key, _)| key.as_str())).ok_or_else(|| {
            let wanted = slug(name);
            let likeness = |listing: &&Listing| (strsim::jaro_winkler(&listing.slug, &wanted) * 100.0) as u32;
            let advice = match self.playbooks.values().max_by_key(likeness).filter(|near| likeness(near) >= 80) {
                Some(near) => format!("Did you mean \"{}\"?", near.name),
                None => "list_playbooks gives those that there are.".into(),
            };
            Error::not_found(format!("There is no playbook \"{name:.100}\". {advice}"))
        })
    }
}

impl Listing {
    /// Takes in what a file holds, and offers it through the catalog. One bad file does not stop the others.
    fn publish(&mut self, key: &str, playbook: Result<Playbook>) {
        let endpoint = playbook.and_then(|Playbook { flow, .. }| {
            self.parameters = flow.parameters.iter().map(|parameter| parameter.name.clone()).collect();
            (self.name, self.slug) = (format!("{:.100}", flow.name), slug(&flow.name));
            (self.description, self.steps) = (format!("{:.200}", flow.description), flow.steps.len());
            catalog::put(key, &offer::entry(&flow, self.has_tool))
        });
        (self.endpoint, self.error) = match endpoint {
            Ok(path) => (Some(path), None),
            // A file whose name is no key was never in the catalog.
            Err(error) => (catalog::remove(key).ok().and(None), Some(error.message)),
        };
    }
}
