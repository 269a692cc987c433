//! Changing a policy's text, and leaving the rest as its user wrote it.

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

pub const BOM: &str = "\u{feff}";

/// The editor drops a byte order mark and carriage returns, so they are put back.
pub fn edit(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let plain = text.trim_start_matches(BOM).replace("\r\n", "\n");
    let mut document: DocumentMut = plain.parse()?;
    let (before, last_comments) = (document.to_string(), document.trailing().as_str().unwrap_or_default().to_owned());
    change(&mut document)?;
    let mut edited = document.to_string();
    // A new entry is written before the file's last comments, which are about what they follow.
    if let Some(old) = before.strip_suffix(&last_comments)
        && let Some(added) = edited.strip_prefix(old).and_then(|rest| rest.strip_suffix(&last_comments))
        && added.trim_start().starts_with('[')
    {
        edited = format!("{}\n\n{}", before.trim_end(), added.trim_start()).trim_start().into();
    }
    let edited = if text.contains("\r\n") { edited.replace('\n', "\r\n") } else { edited };
    Ok(if text.starts_with(BOM) { format!("{BOM}{edited}") } else { edited })
}

/// How the policy spells a plugin's name.
pub fn key_of(plugins: &Item, name: &str) -> Option<String> {
    plugins.as_table_like()?.iter().map(|(key, _)| key.to_owned()).find(|key| key.to_lowercase() == name)
}

/// A plugin's entry, which begins as `empty` if the policy has none.
pub fn entry_of<'a>(document: &'a mut DocumentMut, plugin: &str, empty: Table) -> Result<&'a mut dyn TableLike> {
    let plugins = document.entry("plugins").or_insert(Item::Table(implicit_table()));
    let key = key_of(plugins, plugin).unwrap_or(plugin.into());
    child(plugins.as_table_like_mut().context("`plugins` is not a table")?, &key, empty)
}

/// A table that gets a header only once it has a key of its own.
pub fn implicit_table() -> Table {
    let mut table = Table::new();
    table.set_implicit(true);
    table
}

pub fn child<'a>(parent: &'a mut dyn TableLike, key: &str, empty: impl Into<Item>) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        parent.insert(key, empty.into());
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).with_context(|| format!("`{key}` is not a table"))
}

/// Sets a key, and keeps the comments on it.
pub fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

pub fn table<'a>(pairs: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    InlineTable::from_iter(pairs).into()
}

/// The lines in which two texts differ, marked `+` and `-`, among a few that they share.
pub fn difference(before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|text| text.trim_start_matches(BOM).lines().collect::<Vec<_>>());
    let lines = similar::TextDiff::from_slices(&before, &after);
    let mut unified = lines.unified_diff();
    let hunks = unified.context_radius(2).iter_hunks().map(|hunk| {
        hunk.iter_changes().map(|line| format!("{} {}\n", line.tag(), line.value().trim_end())).collect::<String>()
    });
    hunks.collect::<Vec<_>>().join("  …\n")
}
