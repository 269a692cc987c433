//! A few changes to one plugin's entry, made so that all else in the policy means what it did.

use anyhow::Result;
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::Grants;
use super::document::{child, edit, entry_of, implicit_table, set};

/// What to do at which keys of an entry, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remedy(Vec<(Vec<String>, Change)>);

#[derive(Clone, Debug, PartialEq)]
enum Change {
    Set(Json),
    /// One more in a list.
    Add(String),
    /// The list that another key holds.
    Copy(Vec<String>),
}

fn owned(key: &[&str]) -> Vec<String> {
    key.iter().map(|part| part.to_string()).collect()
}

impl Remedy {
    pub(super) fn set(&mut self, key: &[&str], value: impl Into<Json>) {
        self.0.push((owned(key), Change::Set(value.into())));
    }

    pub(super) fn add(&mut self, key: &[&str], item: &str) {
        self.0.push((owned(key), Change::Add(item.into())));
    }

    pub(super) fn copy(&mut self, key: &[&str], from: &[&str]) {
        self.0.push((owned(key), Change::Copy(owned(from))));
    }

    /// Edits a policy's text. `default` is the text of the plugin's default entry, if it is bundled.
    pub fn apply(&self, text: &str, plugin: &str, default: &str) -> Result<String> {
        let default: DocumentMut = default.parse()?;
        let default = default.get("plugins").and_then(|plugins| plugins.get(plugin)?.as_table_like());
        edit(text, |document| {
            let entry = entry_of(document, plugin, implicit_table())?;
            self.change(entry, default.unwrap_or(&Table::new()))
        })
    }

    /// The keys that it changes, whole and a line each, for a person to put in the place of those that they have.
    pub fn lines(&self, grants: &Grants) -> Result<String> {
        let (written, mut entry) = (grants.written.to_string().parse::<DocumentMut>()?, InlineTable::new());
        self.change(&mut entry, written.as_table())?;
        let line = |(key, value): (&str, &Value)| format!("{key} = {}", on_one_line(value));
        Ok(entry.iter().map(line).collect::<Vec<_>>().join("\n"))
    }

    fn change(&self, entry: &mut dyn TableLike, default: &dyn TableLike) -> Result<()> {
        for (key, change) in &self.0 {
            // A key of the user's replaces the default's whole, so it starts as a copy of that.
            if let Some(item) = default.get(&key[0]).filter(|_| !entry.contains_key(&key[0])) {
                entry.insert(&key[0], unplaced(item));
            }
            let value = match change {
                Change::Set(value) => from_json(value),
                Change::Add(item) => with_item(value_at(entry, key), item),
                Change::Copy(from) => {
                    let holder = if entry.contains_key(&from[0]) { &*entry } else { default };
                    value_at(holder, from).map_or(Array::new().into(), |list| on_one_line(&list))
                }
            };
            set_at(entry, key, value)?;
        }
        // Spaces that stood before a closing brace now stand before a comma.
        for (key, _) in &self.0 {
            entry.get_mut(&key[0]).into_iter().for_each(respace);
        }
        Ok(())
    }
}

fn set_at(table: &mut dyn TableLike, key: &[String], value: Value) -> Result<()> {
    match key {
        [] => {}
        [last] => set(table, last, value),
        [first, rest @ ..] => set_at(child(table, first, InlineTable::new())?, rest, value)?,
    }
    Ok(())
}

fn value_at(entry: &dyn TableLike, key: &[String]) -> Option<Value> {
    let item = key[1..].iter().try_fold(entry.get(&key[0])?, |item, part| item.get(part))?;
    item.clone().into_value().ok()
}

/// A copy that takes its place in another document from where it is put.
fn unplaced(item: &Item) -> Item {
    let mut item = item.clone();
    if let Item::Table(table) = &mut item {
        table.set_position(None);
        table.decor_mut().clear();
    }
    item
}

fn respace(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut().filter(|table| !table.to_string().contains(['\n', '#'])) {
        table.fmt();
    }
    item.as_table_like_mut().into_iter().flat_map(|table| table.iter_mut()).for_each(|(_, inner)| respace(inner));
}

fn on_one_line(value: &Value) -> Value {
    let mut plain = match value {
        Value::Array(list) => Array::from_iter(list.iter().map(on_one_line)).into(),
        Value::InlineTable(table) => {
            InlineTable::from_iter(table.iter().map(|(key, value)| (key, on_one_line(value)))).into()
        }
        other => other.clone(),
    };
    plain.decor_mut().clear();
    plain
}

fn from_json(value: &Json) -> Value {
    match value {
        Json::Array(list) => Array::from_iter(list.iter().map(from_json)).into(),
        Json::Object(table) => InlineTable::from_iter(table.iter().map(|(key, value)| (key, from_json(value)))).into(),
        Json::Bool(truth) => (*truth).into(),
        text => text.as_str().unwrap_or_default().into(),
    }
}

/// A list with one more item. In one of several lines it gets a line, and the comment on the last stays with that.
fn with_item(list: Option<Value>, item: &str) -> Value {
    let mut list = match list {
        Some(Value::Array(list)) => list,
        one => Array::from_iter(one.as_ref().map(on_one_line)),
    };
    let text = |raw: Option<&toml_edit::RawString>| raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned();
    let end = text(list.iter().last().and_then(|last| last.decor().suffix())) + &text(Some(list.trailing()));
    list.iter_mut().last().into_iter().for_each(|last| last.decor_mut().set_suffix(""));
    let Some((comments, closing)) = end.rsplit_once('\n') else {
        list.push(item);
        list.set_trailing(end);
        return list.into();
    };
    let indents = list.iter().filter_map(|it| Some(text(it.decor().prefix()).rsplit_once('\n')?.1.to_owned()));
    let indent = indents.last().unwrap_or("    ".into());
    list.push_formatted(Value::from(item).decorated(format!("{comments}\n{indent}"), ""));
    list.set_trailing(format!("\n{closing}"));
    list.set_trailing_comma(true);
    list.into()
}
