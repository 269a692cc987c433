//! The text of `annotations.json`.
//!
//! Notes stay slices of the file until they are needed. That keeps 10,000 of them quick, and a change to one note
//! leaves the others byte for byte as they were.

use std::borrow::Cow;

use backlot_sdk::prelude::*;
use serde_json::value::RawValue;

use crate::note::{Note, Status};

/// A parsed file: a list of JSON objects.
#[derive(Debug, Default)]
pub struct Document<'a> {
    entries: Vec<Entry<'a>>,
}

/// The text of one note, which is a valid JSON object.
#[derive(Debug)]
pub struct Entry<'a>(Cow<'a, str>);

/// The fields that lists are filtered by, unparsed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Outline<'a> {
    #[serde(borrow)]
    pub id: Field<'a>,
    pub url: Field<'a>,
    pub intent: Field<'a>,
    pub severity: Field<'a>,
    pub comment: Field<'a>,
    pub thread: Field<'a>,
    pub reopened_at: Field<'a>,
    pub edited_at: Field<'a>,
    resolved: Field<'a>,
    status: Field<'a>,
}

/// A field of any type.
#[derive(Default, Deserialize)]
pub struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Field<'a> {
    /// The field's JSON.
    pub fn raw(&self) -> &'a str {
        self.0.map_or("null", RawValue::get)
    }

    /// The field's value, if it has this type.
    pub fn read<T: Deserialize<'a>>(&self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }
}

impl Outline<'_> {
    pub fn status(&self) -> Status {
        Status::of(self.resolved.read(), self.status.read())
    }
}

impl<'a> Document<'a> {
    /// Fails, naming the place, unless the bytes are a JSON array of objects.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let text = str::from_utf8(bytes).or_invalid("it is not saved as UTF-8")?;
        let values: Vec<&RawValue> = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        if let Some(index) = values.iter().position(|value| !value.get().starts_with('{')) {
            return Err(Error::invalid(format!("item {} of the array is not an object", index + 1)));
        }
        Ok(Self { entries: values.into_iter().map(|value| Entry(value.get().into())).collect() })
    }

    /// The notes, oldest first.
    pub fn entries(&self) -> &[Entry<'a>] {
        &self.entries
    }

    /// Finds the first note in which `field` is `text`, which must need no escapes in JSON.
    pub fn find(&self, field: &str, text: &str) -> Option<(usize, Note)> {
        let quoted = format!("\"{text}\"");
        let candidates = self.entries.iter().enumerate().filter(|(_, entry)| entry.0.contains(&quoted));
        candidates.filter_map(|(index, entry)| Some((index, entry.note().ok()?))).find(|(_, it)| it.text(field) == text)
    }

    pub fn push(&mut self, note: &Note) {
        self.entries.push(Entry::from(note));
    }

    pub fn replace(&mut self, index: usize, note: &Note) {
        self.entries[index] = Entry::from(note);
    }

    pub fn remove(&mut self, index: usize) {
        self.entries.remove(index);
    }

    /// The file, indented as `JSON.stringify(notes, null, 2)` would.
    pub fn render(&self) -> String {
        let mut text = String::with_capacity(self.entries.iter().map(|entry| entry.0.len() + 4).sum::<usize>() + 4);
        text.push('[');
        for (index, entry) in self.entries.iter().enumerate() {
            text.push_str(if index == 0 { "\n  " } else { ",\n  " });
            text.push_str(&entry.0);
        }
        text.push_str(if self.entries.is_empty() { "]\n" } else { "\n]\n" });
        text
    }
}

impl From<&Note> for Entry<'_> {
    fn from(note: &Note) -> Self {
        Self(format!("{:#}", json!(note)).replace('\n', "\n  ").into())
    }
}

impl Entry<'_> {
    pub fn note(&self) -> Result<Note> {
        serde_json::from_str(&mend_surrogates(&self.0)).map_err(|error| self.unreadable(&error))
    }

    pub fn outline(&self) -> Result<Outline<'_>> {
        serde_json::from_str(&self.0).map_err(|error| self.unreadable(&error))
    }

    /// Appends the note as the routes give it, with its `status`.
    pub fn write_with_status(&self, outline: &Outline, to: &mut String) -> Result<()> {
        if outline.status.0.is_some() || outline.id.0.is_none() {
            to.push_str(&serde_json::to_string(&self.note()?.with_status())?);
            return Ok(());
        }
        to.push_str(self.0[..self.0.len() - 1].trim_end());
        to.push_str(match outline.status() {
            Status::Pending => r#","status":"pending"}"#,
            Status::Resolved => r#","status":"resolved"}"#,
        });
        Ok(())
    }

    fn unreadable(&self, error: &serde_json::Error) -> Error {
        let start = self.0.split_whitespace().flat_map(str::chars).take(60).collect::<String>();
        Error::failed(format!("annotations.json has a note that cannot be read ({error}). Repair the one at: {start}"))
    }
}

/// Replaces each escape of half a character in JSON text with U+FFFD.
///
/// JavaScript writes one when it cuts a string in the middle of an emoji, as widgets do with nearby text.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut next = 0;
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit(at) {
            Some(0xD800..=0xDBFF) if matches!(unit(at + 6), Some(0xDC00..=0xDFFF)) => next = at + 12,
            Some(0xD800..=0xDFFF) => mended.to_mut().replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests;
