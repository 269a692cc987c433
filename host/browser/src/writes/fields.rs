//! Values flattened into named fields, within limits.

use backlot_shapes::browser::Field;
use serde_json::Value;

use crate::safety::secrets::Secrets;

pub const MOST_FIELDS: usize = 10_000;
/// JSON within a string counts on from that string's depth.
pub const DEEPEST: usize = 32;
/// A long name is repeated in the path of all that lies under it, so fields can outgrow their body.
const MOST_TEXT: usize = 6 << 20;

/// The fields of one request or answer, as they are found.
pub struct FieldList<'a> {
    pub secrets: &'a Secrets,
    pub fields: Vec<Field>,
    /// The first reason for which something was left out.
    pub unread: Option<String>,
    bytes: usize,
}

/// The object or list that a text spells, if it is one.
pub fn as_structure(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text).ok()).flatten()
}

impl<'a> FieldList<'a> {
    pub fn new(secrets: &'a Secrets) -> Self {
        Self { secrets, fields: Vec::new(), unread: None, bytes: 0 }
    }

    pub fn leave_unread(&mut self, why: impl Into<String>) {
        self.unread.get_or_insert_with(|| why.into());
    }

    /// Adds a value as it is.
    pub fn add(&mut self, name: &str, value: String) {
        if self.has_room() {
            self.bytes += name.len() + value.len();
            self.fields.push(Field { name: name.into(), value });
        }
    }

    /// Adds a text, or its parts if it is JSON.
    pub fn add_text(&mut self, name: &str, text: &str) {
        self.walk_text(Some(name), text, 0);
    }

    /// Adds a whole document.
    pub fn add_json(&mut self, document: &Value) {
        self.walk(None, document, 0);
    }

    fn has_room(&mut self) -> bool {
        if self.fields.len() >= MOST_FIELDS {
            self.leave_unread(format!("It has more than {MOST_FIELDS} fields."));
        } else if self.bytes > MOST_TEXT {
            self.leave_unread(format!("Its fields hold more than {} MiB.", MOST_TEXT >> 20));
        } else {
            return true;
        }
        false
    }

    fn walk_text(&mut self, path: Option<&str>, text: &str, depth: usize) {
        match as_structure(text) {
            // A secret that is JSON would not be known again in its parts.
            Some(inner) if !self.secrets.is_secret(text) => self.walk(path, &inner, depth),
            _ => self.add(path.unwrap_or("body"), text.into()),
        }
    }

    fn walk(&mut self, path: Option<&str>, value: &Value, depth: usize) {
        let parts: Box<dyn Iterator<Item = (String, &Value)>> = match value {
            Value::String(text) => return self.walk_text(path, text, depth),
            Value::Null => return self.add(path.unwrap_or("body"), String::new()),
            Value::Bool(_) | Value::Number(_) => return self.add(path.unwrap_or("body"), value.to_string()),
            _ if depth >= DEEPEST => return self.leave_unread(format!("It is nested more than {DEEPEST} deep.")),
            Value::Array(items) => Box::new(
                items.iter().enumerate().map(|(index, item)| (format!("{}[{index}]", path.unwrap_or("")), item)),
            ),
            Value::Object(members) => Box::new(
                members.iter().map(|(key, member)| (path.map_or(key.clone(), |path| format!("{path}.{key}")), member)),
            ),
        };
        for (path, part) in parts {
            if !self.has_room() {
                return;
            }
            // Paths that lead to no field are work too.
            self.bytes += if part.is_array() || part.is_object() { path.len() } else { 0 };
            self.walk(Some(&path), part, depth + 1);
        }
    }
}
