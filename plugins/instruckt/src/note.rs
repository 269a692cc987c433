//! One annotation.
//!
//! Other programs write the same file, so a note is a JSON object of which we know some fields. The rest are kept,
//! and a known field of an unexpected type reads as absent.

use backlot_sdk::prelude::*;
use serde_json::Map;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    #[default]
    Fix,
    Change,
    Question,
    Approve,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Blocking,
    #[default]
    Important,
    Suggestion,
}

/// Where a note stands. A dismissed note is deleted, so it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pending,
    Resolved,
}

impl Status {
    /// Reads a note's `resolved` or, in the files of the published widget's own back ends, its `status`.
    pub fn of(resolved: Option<bool>, status: Option<&str>) -> Self {
        if resolved.unwrap_or(matches!(status, Some("resolved" | "dismissed"))) {
            Self::Resolved
        } else {
            Self::Pending
        }
    }
}

/// Who wrote a message of a thread, or resolved a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    Agent,
    Human,
}

/// A note's id, known to be safe as part of a file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id(String);

impl Id {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        if (1..=128).contains(&text.len()) && text.bytes().all(allowed) {
            return Ok(Self(text.into()));
        }
        let shown: String = text.chars().take(60).collect();
        Err(Error::invalid(format!(
            "{shown:?} is not an annotation's id: ids are 1 to 128 letters, digits, `-` and `_`."
        )))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name of the picture that came with the note.
    pub fn picture(&self) -> String {
        format!("{}.png", self.0)
    }

    /// The name of the picture that the last comparison took.
    pub fn after_picture(&self) -> String {
        format!("{}.after.png", self.0)
    }

    pub fn unknown(&self) -> Error {
        Error::not_found(format!("There is no annotation {}. It may have been dismissed: list them again.", self.0))
    }
}

/// An annotation with all of its fields, in their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Note(pub Map<String, Value>);

impl Note {
    /// A field, or null.
    pub fn get(&self, field: &str) -> &Value {
        self.0.get(field).unwrap_or(&Value::Null)
    }

    /// A field that holds text, or the empty string.
    pub fn text(&self, field: &str) -> &str {
        self.get(field).as_str().unwrap_or_default()
    }

    pub fn set(&mut self, field: &str, value: impl Serialize) {
        self.0.insert(field.into(), json!(value));
    }

    pub fn status(&self) -> Status {
        Status::of(self.get("resolved").as_bool(), self.get("status").as_str())
    }

    pub fn has_redrawn_picture(&self) -> bool {
        self.get("context")["picture_redrawn"] == true
    }

    /// The note as the routes give it.
    pub fn with_status(mut self) -> Self {
        self.set("status", self.status());
        self
    }

    /// Resolving again changes only the summary.
    pub fn resolve(&mut self, by: Author, summary: Option<&str>, now: &str) {
        if self.status() == Status::Pending {
            self.set_status(Status::Resolved);
            self.set("resolved_at", now);
            self.set("resolved_by", by);
        }
        if let Some(summary) = summary {
            self.set("summary", summary);
        }
    }

    /// Makes a resolved note pending. The agent's summary moves into the thread, where an answer to it makes sense.
    pub fn reopen(&mut self, now: &str) {
        if self.status() == Status::Pending {
            return;
        }
        self.set_status(Status::Pending);
        self.set("reopened_at", now);
        self.0.shift_remove("resolved_by");
        let resolved_at = self.0.shift_remove("resolved_at");
        if let Some(Value::String(summary)) = self.0.shift_remove("summary") {
            self.say(Author::Agent, &summary, resolved_at.as_ref().and_then(Value::as_str).unwrap_or(now));
        }
    }

    fn set_status(&mut self, status: Status) {
        self.set("resolved", status == Status::Resolved);
        if self.0.contains_key("status") {
            self.set("status", status);
        }
    }

    /// Adds a message to the thread.
    pub fn say(&mut self, author: Author, text: &str, now: &str) {
        let mut thread = self.get("thread").as_array().cloned().unwrap_or_default();
        thread.push(json!({ "author": author, "text": text, "created_at": now }));
        self.set("thread", thread);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn note(value: Value) -> Note {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn an_id_cannot_name_another_file() {
        for id in ["", "..", "../x", "a/b", "a\\b", "a.png", "a\0", "é", &"a".repeat(129)] {
            assert!(Id::parse(id).is_err(), "{id:?}");
        }
        assert_eq!(Id::parse(" 01J-x_ ").unwrap().picture(), "01J-x_.png");
    }

    #[test]
    fn a_stored_status_follows_resolved() {
        let mut note = note(json!({ "status": "pending" }));
        note.resolve(Author::Agent, None, "then");
        assert_eq!((note.get("resolved"), note.text("status")), (&json!(true), "resolved"));
    }

    #[test]
    fn reopening_moves_the_summary_into_the_thread() {
        let mut note = note(json!({ "resolved": false }));
        note.resolve(Author::Agent, Some("Made it blue"), "first");
        note.resolve(Author::Human, None, "second");
        note.reopen("third");
        let thread = json!([{ "author": "agent", "text": "Made it blue", "created_at": "first" }]);
        assert_eq!(json!(note), json!({ "resolved": false, "reopened_at": "third", "thread": thread }));
    }
}
