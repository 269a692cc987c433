//! The tools that plugins publish from their data: a file an entry, which every host of the home lists.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use backlot_shapes::{CatalogEntry, Error, OrError, Result};
use backlot_store::{Document, Stamp};

const ENTRY_LIMIT: usize = 5000;

/// A plugin's name, a key, and the entry.
pub type Published = (String, String, Arc<CatalogEntry>);

/// What a file held when it was last read.
type Read = (Option<Stamp>, Arc<CatalogEntry>);

pub struct Catalog {
    folder: PathBuf,
    /// By plugin and key.
    read: Mutex<BTreeMap<(String, String), Read>>,
}

impl Catalog {
    pub fn new(home: &Path) -> Self {
        Self { folder: home.join("catalog"), read: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn document(&self, plugin: &str, key: &str) -> Result<Document<CatalogEntry>> {
        crate::tools::check_name("catalog key", key, 64)?;
        Ok(Document::new(self.folder.join(format!("{plugin}.{key}.json")), 1))
    }

    /// The plugin and key of each file.
    fn names(&self) -> impl Iterator<Item = (String, String)> + use<> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(|entry| {
            let file = entry.file_name();
            let (plugin, key) = file.to_str()?.strip_suffix(".json")?.split_once('.')?;
            Some((plugin.into(), key.into()))
        })
    }

    /// Brings the entries in step with the folder, and says whether any has changed.
    pub(super) fn refresh(&self) -> bool {
        let mut read = self.read.lock().unwrap();
        let (mut before, mut changed) = (std::mem::take(&mut *read), false);
        for name in self.names() {
            let Ok(document) = self.document(&name.0, &name.1) else { continue };
            let stamp = Stamp::of(document.path());
            let entry = before.remove(&name).filter(|(seen, _)| *seen == stamp).unwrap_or_else(|| {
                changed = true;
                (stamp, Arc::new(document.read().inspect_err(|error| tracing::warn!("{error}")).unwrap_or_default()))
            });
            read.insert(name, entry);
        }
        changed || !before.is_empty()
    }

    pub(super) fn entries(&self) -> Vec<Published> {
        self.refresh();
        self.entries_but("")
    }

    /// The entries of all plugins but one, as they were last read.
    pub(super) fn entries_but(&self, plugin: &str) -> Vec<Published> {
        let read = self.read.lock().unwrap();
        let others = read.iter().filter(|((owner, _), _)| owner != plugin);
        others.map(|((owner, key), (_, entry))| (owner.clone(), key.clone(), entry.clone())).collect()
    }

    pub(super) fn entry(&self, plugin: &str, key: &str) -> Option<CatalogEntry> {
        self.document(plugin, key).ok()?.find().ok()?
    }

    pub fn keys(&self, plugin: &str) -> Vec<String> {
        let mut keys: Vec<_> = self.names().filter(|(owner, _)| owner == plugin).map(|(_, key)| key).collect();
        keys.sort();
        keys
    }

    /// Says whether the entry is new or different.
    pub(super) fn put(&self, plugin: &str, key: &str, entry: CatalogEntry) -> Result<bool> {
        let document = self.document(plugin, key)?;
        if self.entry(plugin, key).as_ref() == Some(&entry) {
            return Ok(false);
        }
        let name = (plugin.to_owned(), key.to_owned());
        let mut read = self.read.lock().unwrap();
        if read.len() >= ENTRY_LIMIT && !read.contains_key(&name) && self.keys(plugin).len() >= ENTRY_LIMIT {
            return Err(Error::limit(format!("{plugin} has {ENTRY_LIMIT} catalog entries. Remove some first.")));
        }
        document.write(&entry)?;
        read.insert(name, (Stamp::of(document.path()), Arc::new(entry)));
        Ok(true)
    }

    /// Says whether there was such an entry.
    pub fn remove(&self, plugin: &str, key: &str) -> Result<bool> {
        self.read.lock().unwrap().remove(&(plugin.into(), key.into()));
        match fs::remove_file(self.document(plugin, key)?.path()) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true).or_failed("Removing a catalog entry"),
        }
    }
}
