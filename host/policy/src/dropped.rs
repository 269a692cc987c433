//! What a user's key leaves out: of the default that it replaces, or of what a plugin asks for.

use anyhow::Result;

use super::Grants;
use super::resolve::written_entries;

/// These only widen a grant, or mean the same when they are left out. A plugin works without them.
const OPTIONAL: [&str; 3] = ["browser.destructive", "browser.permissions", "routes.public"];

/// Something that a plugin has by default, and that its entry does not mention.
#[derive(Debug, PartialEq)]
pub struct Dropped {
    pub plugin: String,
    /// The key that the user wrote, such as `routes`.
    pub key: String,
    /// What it lacks, such as `mount`.
    pub part: String,
    /// The default's value, as TOML.
    pub value: String,
}

/// Compares a policy's text with a default entry. A part that is written, as `[]` or `false` too, is the user's choice,
/// and so is an empty table.
pub fn dropped(text: &str, default: &str) -> Result<Vec<Dropped>> {
    let (entries, mut found) = (written_entries(text)?, Vec::new());
    for (plugin, default) in written_entries(default)? {
        for key in ["browser", "routes", "folders", "secrets"] {
            let own = entries.get(&plugin).and_then(|entry| entry.get(key)?.as_table()).filter(|own| !own.is_empty());
            let Some((own, default)) = own.zip(default.get(key).and_then(toml::Value::as_table)) else { continue };
            // A `load` that is left out is `visit`.
            let is_implied = |part: &str| part == "load" && own.get("visit") == default.get("load");
            let is_needed = |part: &str| !OPTIONAL.contains(&format!("{key}.{part}").as_str()) && !is_implied(part);
            found.extend(default.iter().filter(|(part, _)| !own.contains_key(*part) && is_needed(part)).map(
                |(part, value)| Dropped {
                    plugin: plugin.clone(),
                    key: key.into(),
                    part: part.clone(),
                    value: value.to_string(),
                },
            ));
        }
    }
    Ok(found)
}

impl Grants {
    /// What a plugin asks for and a key of its entry says nothing of, as sentences.
    pub fn omissions(&self) -> Vec<String> {
        let browser = self.asks.browser.clone().unwrap_or_default();
        let asked = [
            ("browser", "visit", !browser.visit.is_empty()),
            ("browser", "profiles", browser.profiles.iter().any(|name| name != "*")),
            ("routes", "mount", self.asks.mount.is_some()),
        ];
        let is_omitted = |key, part| self.written.get(key).is_some_and(|table: &toml::Value| table.get(part).is_none());
        let omitted = asked.into_iter().filter(|(key, part, is_asked)| *is_asked && is_omitted(*key, *part));
        omitted.map(|(key, part, _)| format!("`{key}` leaves out `{part}`, which the plugin asks for")).collect()
    }
}
