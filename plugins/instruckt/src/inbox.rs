//! Remembers which pending notes an agent has read, so that `wait_for_annotations` misses none and repeats none.
//!
//! The marks are in the plugin's private store, one file a project, so that reading never changes the project.

use std::collections::BTreeSet;

use backlot_sdk::prelude::*;

use crate::document::{Document, Field, Outline};
use crate::note::Status;
use crate::notebook;

const VERSION: u32 = 1;

/// The marks of the notes that were read.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inbox {
    version: u32,
    #[serde(default)]
    read: BTreeSet<u64>,
}

impl Inbox {
    /// Lends the project's inbox to one reader at a time, and keeps what that marks. Notes can still be read where
    /// marks cannot be written.
    pub fn open<T>(work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = format!("inbox/{:016x}.json", hash([notebook::location()?.as_str()]));
        let _guard = store::lock(path.as_str()).inspect_err(|error| log::warning(error));
        let stored = store::read(path.as_str())?;
        let mut inbox = stored.as_deref().map(Self::parse).transpose()?.unwrap_or_default();
        let before = inbox.read.clone();
        let result = work(&mut inbox)?;
        if inbox.read != before {
            let marks = serde_json::to_vec(&Self { version: VERSION, ..inbox })?;
            store::write_quickly(path, marks).unwrap_or_else(log::warning);
        }
        Ok(result)
    }

    /// A damaged file counts as empty: the worst that follows is a note given twice.
    fn parse(bytes: &[u8]) -> Result<Self> {
        let stored: Value = serde_json::from_slice(bytes).unwrap_or_default();
        if stored["version"].as_u64() > Some(VERSION.into()) {
            return Err(Error::conflict("A newer Backlot has kept track of these annotations. Upgrade this one."));
        }
        Ok(serde_json::from_value(stored).unwrap_or_default())
    }

    /// Whether the note, or what the person last did to it, is unread.
    pub fn is_new(&self, note: &Outline) -> bool {
        !self.read.contains(&mark(note))
    }

    pub fn mark_read(&mut self, note: &Outline) {
        self.read.insert(mark(note));
    }

    /// Gives what the person has added to a note since it was last read, and marks that as read.
    pub fn take_unread(&mut self, note: &Outline) -> Vec<Value> {
        let answers = answers(note);
        let read = (0..=answers.len()).rev().find(|count| self.read.contains(&mark_with(note, *count)));
        let edit = note.edited_at.read::<Value>().filter(|_| read.is_none()).map(|time| {
            let [comment, intent, severity] = [&note.comment, &note.intent, &note.severity].map(Field::read::<Value>);
            json!({ "edited_at": time, "comment": comment, "intent": intent, "severity": severity })
        });
        self.mark_read(note);
        edit.into_iter().chain(answers.into_iter().skip(read.unwrap_or(0))).collect()
    }

    /// Drops the marks that fit no pending note, once they are most of the marks.
    pub fn prune(&mut self, document: &Document, pending: usize) {
        if self.read.len() > 2 * pending + 100 {
            let notes = document.entries().iter().filter_map(|entry| entry.outline().ok());
            let marks = notes.filter(|note| note.status() == Status::Pending).map(|note| mark(&note));
            self.read = marks.filter(|mark| self.read.contains(mark)).collect();
        }
    }
}

/// Changes when the person edits, answers or reopens a note, and not when the agent does something.
fn mark(note: &Outline) -> u64 {
    mark_with(note, answers(note).len())
}

fn answers(note: &Outline) -> Vec<Value> {
    let thread: Vec<Value> = note.thread.read().unwrap_or_default();
    thread.into_iter().filter(|message| message["author"] != "agent").collect()
}

/// The mark that a note had when it had so many answers.
fn mark_with(note: &Outline, answers: usize) -> u64 {
    let answers = answers.to_string();
    let fields = [&note.id, &note.comment, &note.intent, &note.severity, &note.reopened_at];
    hash(fields.iter().map(|field| field.raw()).chain([answers.as_str()]))
}

/// FNV-1a. The standard hasher may change between releases of Rust, and these values are stored.
fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_sample_still_marks_its_note_as_read() {
        let inbox = Inbox::parse(include_bytes!("../../../tests/formats/instruckt-inbox-1.json")).unwrap();
        let is_new = |note: &str| inbox.is_new(&serde_json::from_str(note).unwrap());
        assert!(!is_new(r#"{"id": "a", "comment": "Too wide"}"#));
        assert!(!is_new(r#"{"id": "a", "comment": "Too wide", "thread": [{"author": "agent"}]}"#));
        assert!(is_new(r#"{"id": "a", "comment": "Too wide", "thread": [{"author": "human"}]}"#));
        assert!(is_new(r#"{"id": "a", "comment": "Too tall"}"#));
    }

    #[test]
    fn a_newer_version_is_refused() {
        assert!(Inbox::parse(br#"{"version": 2, "read": {}}"#).unwrap_err().message.contains("newer"));
    }
}
