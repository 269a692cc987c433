//! Adds and removes a plugin's entry in a policy's text.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use backlot_shapes::Asks;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::OriginList;
use super::document::{child, edit, entry_of, key_of, set, table};

/// A plugin that is about to be installed.
pub struct Proposal<'a> {
    pub name: &'a str,
    pub sha256: &'a str,
    pub asks: &'a Asks,
    pub prefix: Option<&'a str>,
    /// The origins that the user gave. They replace those that are asked for or that the entry has.
    pub http: &'a [String],
    /// The paths that the user gave, by the plugin's names for them.
    pub folders: &'a BTreeMap<String, String>,
}

/// Pins the plugin's entry to its digest, and grants what it asks for. Keys that the entry has already stay as they are.
pub fn grant(text: &str, proposal: &Proposal) -> Result<String> {
    edit(text, |document| {
        let entry = entry_of(document, proposal.name, Table::new())?;
        set(entry, "sha256", proposal.sha256);
        proposal.prefix.inspect(|prefix| set(entry, "prefix", *prefix));
        if !proposal.http.is_empty() {
            set(entry, "http", origins(proposal.http));
        }
        for (key, value) in asked(proposal) {
            entry.entry(key).or_insert(Item::Value(value));
        }
        for (name, path) in proposal.folders {
            let ask = proposal.asks.folders.get(name).or(proposal.asks.folders.get("*"));
            let folder = table([("path", path.into()), ("write", ask.is_some_and(|ask| ask.write).into())]);
            set(child(entry, "folders", InlineTable::new())?, name, folder);
        }
        Ok(())
    })
}

/// Removes a plugin's entry. The comments above it stay, since they may be about the whole file.
pub fn revoke(text: &str, name: &str) -> Result<String> {
    edit(text, |document| {
        let Some(plugins) = document.get_mut("plugins") else { return Ok(()) };
        let removed = key_of(plugins, name).and_then(|key| plugins.as_table_like_mut()?.remove(&key));
        let Some(Item::Table(removed)) = removed else { return Ok(()) };
        let comments = Some(above(&removed)).filter(|above| above.contains('#')).unwrap_or_default();
        match table_after(document.as_table_mut(), removed.position()) {
            Some(next) => {
                let both = comments + &above(next);
                next.decor_mut().set_prefix(both);
            }
            None => document.set_trailing(comments + document.trailing().as_str().unwrap_or_default()),
        }
        Ok(())
    })
}

/// The comments and blank lines above a table's header.
fn above(table: &Table) -> String {
    table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default().into()
}

fn table_after(table: &mut Table, position: Option<isize>) -> Option<&mut Table> {
    if table.position() > position && !table.is_implicit() {
        return Some(table);
    }
    let inner = table.iter_mut().filter_map(|(_, item)| table_after(item.as_table_mut()?, position));
    inner.min_by_key(|table| table.position())
}

/// A plugin's entry alone, as it is written.
pub fn entry(text: &str, name: &str) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    document.retain(|key, _| key == "plugins");
    document.set_trailing("");
    let plugins = document["plugins"].as_table_like_mut().context("`plugins` is not a table")?;
    let others: Vec<_> =
        plugins.iter().map(|(key, _)| key.to_owned()).filter(|key| key.to_lowercase() != name).collect();
    others.iter().for_each(|other| drop(plugins.remove(other)));
    Ok(document.to_string().trim_start().into())
}

/// Origins as the host reads them, so that a look-alike letter shows as what it is.
fn origins(asked: &[String]) -> Value {
    match OriginList::parse(asked).unwrap_or_default() {
        OriginList::Any => "any".into(),
        list => Array::from_iter(list.entries()).into(),
    }
}

fn asked(Proposal { name: plugin, asks, .. }: &Proposal) -> Vec<(&'static str, Value)> {
    let mut keys = Vec::new();
    keys.extend((!asks.http.is_empty()).then(|| ("http", origins(&asks.http))));
    let secrets = asks.secrets.iter().filter(|(name, _)| *name != "*").map(|(name, ask)| {
        // Under the plugin's name, so that it cannot ask for a secret that was stored for another.
        let mut secret = vec![("stored", format!("{plugin}.{name}").into())];
        secret.extend(ask.header.iter().map(|header| ("header", header.into())));
        secret.extend(ask.format.iter().map(|format| ("format", format.into())));
        let pages = asks.browser.iter().filter(|_| ask.header.is_none()).map(|browser| origins(&browser.visit));
        secret.extend(pages.filter(Value::is_array).map(|pages| ("origins", pages)));
        (name.as_str(), table(secret))
    });
    let secrets: Vec<_> = secrets.collect();
    keys.extend((!secrets.is_empty()).then(|| ("secrets", table(secrets))));
    if let Some(ask) = &asks.browser {
        let profiles = Array::from_iter(ask.profiles.iter().filter(|name| *name != "*"));
        let mut browser = vec![("visit", origins(&ask.visit)), ("load", origins(ask.loads()))];
        browser.extend((!profiles.is_empty()).then(|| ("profiles", profiles.into())));
        browser.extend(ask.script.then(|| ("script", true.into())));
        browser.extend(ask.read_only.then(|| ("writes", "deny".into())));
        keys.push(("browser", table(browser)));
    }
    keys.extend(asks.mount.iter().map(|mount| ("routes", table([("mount", mount.into())]))));
    keys.extend(asks.media.then(|| ("media", true.into())));
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::BOM;

    const OTHER: &str = "# Mine.\n[plugins.other] # Keep.\nmedia = true\n# http = 'any'\n";

    fn granted(text: &str, asks: serde_json::Value) -> String {
        let (asks, folders) = (&serde_json::from_value(asks).unwrap(), &BTreeMap::new());
        grant(text, &Proposal { name: "new", sha256: "00", asks, prefix: None, http: &[], folders }).unwrap()
    }

    #[test]
    fn a_new_entry_follows_the_text_as_it_was_saved() {
        let expected = format!("{OTHER}\n[plugins.new]\nsha256 = \"00\"\nhttp = [\"https://xn--bcher-kva.example\"]\n");
        let asks = || serde_json::json!({ "http": ["https://bücher.example"] });
        assert_eq!(granted(OTHER, asks()), expected);
        let saved = |text: &str| format!("{BOM}{}", text.replace('\n', "\r\n"));
        assert_eq!(granted(&saved(OTHER), asks()), saved(&expected));
    }

    #[test]
    fn an_entry_keeps_its_keys_and_their_comments() {
        let text = |digest| format!("[plugins.New]\n# Checked.\nsha256 = \"{digest}\" # By me.\nhttp = []\n");
        assert_eq!(granted(&text("ff"), serde_json::json!({ "http": ["any"] })), text("00"));
    }

    #[test]
    fn every_way_to_write_the_table_takes_an_entry_and_gives_it_up() {
        for text in
            ["", "# Empty.", OTHER, "[plugins]\nother = {}", "plugins = { other = {} }", "plugins.other.media = true"]
        {
            let read = |text: &str| text.parse::<toml::Table>().unwrap();
            let with = granted(text, serde_json::json!({ "media": true }));
            assert_eq!(read(&with)["plugins"]["new"]["media"].as_bool(), Some(true), "{with}");
            let without = revoke(&with, "new").unwrap();
            assert_eq!(read(&without), read(text));
            assert_eq!(without.matches('#').count(), text.matches('#').count(), "{without}");
        }
    }

    #[test]
    fn a_plugin_cannot_write_keys_of_its_own() {
        let asks = serde_json::json!({ "mount": "/a\" }\nhttp = \"any\"\n#" });
        assert!(granted("", asks).parse::<toml::Table>().unwrap()["plugins"]["new"].get("http").is_none());
    }
}
