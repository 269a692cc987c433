//! The entry in a JSON file, which may have comments.
//!
//! The parser's editor lays out anew each object that it adds to. So it works only inside the entry, and the user's own
//! objects gain and lose a property by position.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::client::Layout;
use super::entry::{Entry, HAS_URL, NAME};

pub fn add(text: &str, layout: Layout, entry: &Entry) -> Result<String> {
    let mut text = text.to_owned();
    if Parsed::new(&text)?.top.is_none() {
        text += "{}\n";
    }
    let text = Parsed::new(&text)?.with_object(&[], layout.servers)?;
    let text = Parsed::new(&text)?.with_object(&[layout.servers], NAME)?;

    let root = CstRootNode::parse(&text, &ParseOptions::default())?;
    let server = root.object_value().and_then(|top| top.object_value(layout.servers)?.object_value(NAME));
    let server = server.with_context(|| format!("{NAME} is not an object"))?;
    ensure!(server.get("url").or(server.get("httpUrl")).is_none(), HAS_URL);
    if layout.has_type {
        set(&server, "type", "stdio".into());
    }
    set(&server, "command", entry.command.as_str().into());
    set(&server, "args", CstInputValue::Array(vec!["mcp".into()]));
    let env = || server.object_value_or_create("env").context("env is not an object");
    for (name, value) in &entry.given {
        set(&env()?, name, value.as_str().into());
    }
    for (name, value) in &entry.defaults {
        if env()?.get(name).is_none() {
            env()?.append(name, value.as_str().into());
        }
    }
    Ok(root.to_string())
}

pub fn remove(text: &str, layout: Layout) -> Result<String> {
    let Some(text) = Parsed::new(text)?.without(&[layout.servers], NAME)? else { return Ok(text.into()) };
    let parsed = Parsed::new(&text)?;
    let is_empty =
        parsed.object(&[layout.servers])?.is_some_and(|list| &text[list.range.start..list.range.end] == "{}");
    let shorter = if is_empty && !layout.keeps_list { parsed.without(&[], layout.servers)? } else { None };
    Ok(shorter.unwrap_or_else(|| text.clone()))
}

fn set(object: &CstObject, name: &str, value: CstInputValue) {
    match object.get(name) {
        Some(property) => property.set_value(value),
        None => drop(object.append(name, value)),
    }
}

fn property<'a>(object: &'a Object<'a>, name: &str) -> Result<Option<&'a ObjectProp<'a>>> {
    let mut named = object.properties.iter().filter(|property| property.name.as_str() == name);
    let first = named.next();
    ensure!(named.next().is_none(), "{name} is there twice");
    Ok(first)
}

struct Parsed<'a> {
    text: &'a str,
    top: Option<Object<'a>>,
    commas: Vec<usize>,
}

impl<'a> Parsed<'a> {
    fn new(text: &'a str) -> Result<Self> {
        let as_clients_read = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let parsed =
            parse_to_ast(text, &CollectOptions { tokens: true, ..CollectOptions::default() }, &as_clients_read)?;
        let top = match parsed.value {
            Some(Value::Object(top)) => Some(top),
            Some(_) => bail!("it does not hold an object"),
            None => None,
        };
        let commas = parsed.tokens.iter().flatten().filter(|it| it.token == Token::Comma).map(|it| it.range.start);
        Ok(Self { text, top, commas: commas.collect() })
    }

    fn object(&self, path: &[&str]) -> Result<Option<&Object<'_>>> {
        let Some((name, outer)) = path.split_last() else { return Ok(self.top.as_ref()) };
        let found = self.object(outer)?.map(|outer| property(outer, name)).transpose()?.flatten();
        found.map(|found| found.value.as_object().with_context(|| format!("{name} is not an object"))).transpose()
    }

    fn comma_in(&self, range: Range<usize>) -> Option<usize> {
        self.commas.iter().copied().find(|at| range.contains(at))
    }

    /// The indentation of the line that a position is in.
    fn indent_at(&self, at: usize) -> &str {
        let line = self.text[..at].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    /// The text, in which the object at `path` has the property `name`: an empty object, if it is new.
    fn with_object(&self, path: &[&str], name: &str) -> Result<String> {
        let (object, mut text) = (self.object(path)?.context("it does not hold an object")?, self.text.to_owned());
        if property(object, name)?.is_some() {
            return Ok(text);
        }
        let (open, close, last) = (object.range.start, object.range.end - 1, object.properties.last());
        let step = self.top.iter().flat_map(|top| &top.properties).map(|it| self.indent_at(it.range.start)).next();
        let (outer, step) = (self.indent_at(open), step.filter(|step| !step.is_empty()).unwrap_or("  "));
        let end = text[..close].trim_end().len();
        let new = match last {
            None if end == close => format!("\n{outer}{step}\"{name}\": {{}}\n{outer}"),
            None => format!("\n{outer}{step}\"{name}\": {{}}"),
            Some(_) if !text[open..close].contains('\n') => format!(" \"{name}\": {{}}"),
            Some(last) => format!("\n{}\"{name}\": {{}}", self.indent_at(last.range.start)),
        };
        text.insert_str(end, &new);
        if let Some(last) = last {
            let has_trailing_comma = self.comma_in(last.range.end..close).is_some();
            text.insert(if has_trailing_comma { end + new.len() } else { last.range.end }, ',');
        }
        Ok(text)
    }

    /// The text without a property of the object at `path`, if that has it.
    fn without(&self, path: &[&str], name: &str) -> Result<Option<String>> {
        let Some(object) = self.object(path)? else { return Ok(None) };
        let Some(ObjectProp { range, .. }) = property(object, name)? else { return Ok(None) };
        let (inside, mut text) = (object.range.start + 1..object.range.end - 1, self.text.to_owned());
        if text[inside.start..range.start].trim().is_empty() && text[range.end..inside.end].trim().is_empty() {
            text.replace_range(inside, "");
            return Ok(Some(text));
        }
        let next_comma = self.comma_in(range.end..inside.end);
        if let Some(comma) = next_comma {
            text.remove(comma);
        }
        // The line before may end in a comment, which would swallow whatever is drawn up to it.
        let ends_its_line = text[range.end..].trim_start_matches([' ', '\t']).starts_with('\n');
        let before = &text[..range.start];
        let spaces = before.trim_end_matches([' ', '\t']);
        let start = spaces.strip_suffix('\n').map_or(spaces, |line| if ends_its_line { line } else { before }).len();
        text.replace_range(start..range.end, "");
        let previous =
            object.properties.iter().rfind(|other| other.range.end <= range.start).filter(|_| next_comma.is_none());
        if let Some(comma) = previous.and_then(|previous| self.comma_in(previous.range.end..range.start)) {
            text.remove(comma);
        }
        Ok(Some(text))
    }
}
