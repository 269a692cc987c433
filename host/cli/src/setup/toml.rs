//! The entry in Codex's `config.toml`.
//!
//! The editor regroups dotted keys and moves comments, so it is given as little of the file as will do.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use backlot_policy::document::{child, set};
use toml_edit::{Array, Document, DocumentMut, Item, Table, TableLike, Value};

use super::entry::{Entry, HAS_URL, NAME};

const SERVERS: &str = "mcp_servers";
/// Older releases of Codex give up after 10 and 60 seconds. A call may wait for a plugin to compile, or for a person.
const START_SECONDS: i64 = 60;
const CALL_SECONDS: i64 = 600;
const NAMES_PER_LINE: usize = 4;

pub fn add(text: &str, entry: &Entry) -> Result<String> {
    let document = Document::parse(text)?;
    let servers = document.get(SERVERS);
    let part = match servers.and_then(|servers| servers.get(NAME)) {
        Some(Item::Table(old)) if !old.is_dotted() => lines_around(text, &spans_of_table(old)),
        None if servers.is_none_or(Item::is_table) => {
            let gap = if text.is_empty() { "" } else { "\n" };
            return Ok(format!("{text}{gap}{}", fill(&format!("[{SERVERS}.{NAME}]\n"), entry)?));
        }
        // An entry with no header of its own means nothing without the lines above it.
        _ => 0..text.len(),
    };
    Ok([&text[..part.start], &fill(&text[part.clone()], entry)?, &text[part.end..]].concat())
}

fn fill(text: &str, entry: &Entry) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let server = child(child(document.as_table_mut(), SERVERS, Table::new())?, NAME, Table::new())?;
    ensure!(!server.contains_key("url"), HAS_URL);
    set(server, "command", &entry.command);
    set(server, "args", Array::from_iter(["mcp"]));
    if !server.contains_key("startup_timeout_ms") {
        server.entry("startup_timeout_sec").or_insert(START_SECONDS.into());
    }
    server.entry("tool_timeout_sec").or_insert(CALL_SECONDS.into());
    pass_on(server, &entry.passed_on)?;
    for (name, value) in &entry.given {
        set(child(server, "env", Table::new())?, name, value);
    }
    Ok(document.to_string())
}

/// Adds to `env_vars` the names that it lacks.
fn pass_on(server: &mut dyn TableLike, names: &[String]) -> Result<()> {
    let list = server.entry("env_vars").or_insert(Array::new().into());
    let list = list.as_array_mut().context("`env_vars` is not a list")?;
    let is_named = |known: &Value, name: &str| {
        known.as_inline_table().and_then(|table| table.get("name")).unwrap_or(known).as_str() == Some(name)
    };
    let mut added = 0;
    for name in names {
        if !list.iter().any(|known| is_named(known, name)) {
            list.push_formatted(
                Value::from(name).decorated(if added % NAMES_PER_LINE == 0 { "\n  " } else { " " }, ""),
            );
            added += 1;
        }
    }
    if added == list.len() {
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    Ok(())
}

/// Takes out the entry's lines, and the blank one above each of its headers. Lines of comment stay.
pub fn remove(text: &str) -> Result<String> {
    let document = Document::parse(text)?;
    let Some(servers) = document.get(SERVERS) else { return Ok(text.into()) };
    let Some(entry) = servers.get(NAME) else { return Ok(text.into()) };
    if servers.is_inline_table() {
        let mut document = document.into_mut();
        child(document.as_table_mut(), SERVERS, Table::new())?.remove(NAME);
        return Ok(document.to_string());
    }
    let (spans, mut start, mut kept) = (spans_of(entry), 0, Vec::new());
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        if !spans.iter().any(|span| span.start < end && start < span.end) {
            kept.push(line);
        } else if line.trim_start().starts_with('[') && text[..start].ends_with("\n\n") {
            kept.pop_if(|above| *above == "\n");
        }
        start = end;
    }
    Ok(kept.concat())
}

/// Where an item's headers and values are written.
fn spans_of(item: &Item) -> Vec<Range<usize>> {
    match item {
        Item::Table(table) => spans_of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().flat_map(spans_of_table).collect(),
        value => value.span().into_iter().collect(),
    }
}

fn spans_of_table(table: &Table) -> Vec<Range<usize>> {
    let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
    header.into_iter().chain(table.iter().flat_map(|(_, item)| spans_of(item))).collect()
}

/// The whole lines from the first span to the last.
fn lines_around(text: &str, spans: &[Range<usize>]) -> Range<usize> {
    let start = spans.iter().map(|span| span.start).min().unwrap_or(0);
    let end = spans.iter().map(|span| span.end).max().unwrap_or(text.len());
    text[..start].rfind('\n').map_or(0, |at| at + 1)..text[end..].find('\n').map_or(text.len(), |at| end + at + 1)
}
