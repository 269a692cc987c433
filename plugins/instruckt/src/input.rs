//! What widgets send: a new note, or a change to one.

use backlot_sdk::json::from_value;
use backlot_sdk::prelude::*;
use serde_json::{Map, Number};

use crate::document::mend_surrogates;
use crate::note::{Author, Id, Intent, Note, Severity};
use crate::picture::Png;

/// The most JSON that a note may be, without its picture.
const NOTE_LIMIT: usize = 1 << 20;
/// The most characters of a message or a summary.
const MESSAGE_LIMIT: usize = 10_000;
/// Fields that only we write. A new note's are dropped.
const OURS: [&str; 12] = [
    "id",
    "resolved",
    "status",
    "created_at",
    "resolved_at",
    "resolved_by",
    "reopened_at",
    "edited_at",
    "summary",
    "thread",
    "after_screenshot",
    "compared_at",
];

pub type Fields = Map<String, Value>;

/// Reads a request's body.
pub fn object(body: &[u8]) -> Result<Fields> {
    let text = str::from_utf8(body).or_invalid("The body is not UTF-8")?;
    backlot_sdk::json::decode(&mend_surrogates(text)).map_err(|error| error.during("The body must be a JSON object"))
}

/// Checks a thread's message or a summary, which `field` names.
pub fn message<'a>(field: &str, text: &'a str) -> Result<&'a str> {
    match text.trim() {
        "" => Err(Error::invalid(format!("`{field}` is empty."))),
        text if text.chars().count() > MESSAGE_LIMIT => {
            Err(Error::limit(format!("`{field}` is over the limit of {MESSAGE_LIMIT} characters.")))
        }
        text => Ok(text),
    }
}

/// Refuses a note that is too large to store.
pub fn check_size(note: &Note) -> Result<()> {
    if serde_json::to_string(note)?.len() > NOTE_LIMIT {
        return Err(Error::limit("An annotation may be at most 1 MiB, apart from its picture."));
    }
    Ok(())
}

/// The fields of a new note that have a type, in the order in which they are stored.
#[derive(Serialize, Deserialize)]
struct Known {
    url: String,
    #[serde(default = "zero")]
    x: Number,
    #[serde(default = "zero")]
    y: Number,
    #[serde(default)]
    element: String,
    #[serde(default)]
    element_path: String,
    css_classes: Option<String>,
    bounding_box: Option<Fields>,
    selected_text: Option<String>,
    nearby_text: Option<String>,
    comment: String,
    screenshot: Option<String>,
    #[serde(default)]
    intent: Intent,
    #[serde(default)]
    severity: Severity,
    framework: Option<Fields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_id: Option<String>,
    #[serde(flatten)]
    others: Fields,
}

fn zero() -> Number {
    0.into()
}

/// A new note that has been checked, and has no id yet.
#[derive(Debug)]
pub struct Draft {
    pub note: Note,
    pub picture: Option<Png>,
    /// The sender's own name for the note, by which a second sending is known.
    pub client_id: Option<Id>,
}

impl Draft {
    pub fn parse(mut fields: Fields) -> Result<Self> {
        fields.retain(|name, value| !OURS.contains(&name.as_str()) && !value.is_null());
        if let Some(missing) = ["comment", "url"].into_iter().find(|name| !fields.contains_key(*name)) {
            return Err(Error::invalid(format!("`{missing}` is missing. An annotation needs `url` and `comment`.")));
        }
        let mut known: Known = from_value(fields.into())?;
        let screenshot = known.screenshot.take().filter(|text| !text.is_empty());
        if known.url.trim().is_empty() {
            return Err(Error::invalid("`url` is empty. Give the page's address or its path."));
        }
        if known.comment.trim().is_empty() && screenshot.is_none() {
            return Err(Error::invalid("`comment` is empty, and there is no picture."));
        }
        let client_id = known.client_id.as_deref().map(Id::parse).transpose().map_err(|it| it.during("client_id"))?;
        let note = serde_json::from_value(json!(known))?;
        check_size(&note)?;
        Ok(Self { note, picture: screenshot.as_deref().map(Png::from_data_url).transpose()?, client_id })
    }
}

/// What a PATCH asks for.
#[derive(Debug)]
pub enum Change {
    Dismiss,
    Edit(Edit),
}

/// New values. A picture of `Some(None)` removes the picture.
#[derive(Debug)]
pub struct Edit {
    patch: Patch,
    pub picture: Option<Option<Png>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    comment: Option<String>,
    intent: Option<Intent>,
    severity: Option<Severity>,
    resolved: Option<bool>,
    status: Option<Wanted>,
    screenshot: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Wanted {
    Pending,
    Resolved,
    Dismissed,
}

impl Change {
    pub fn parse(mut fields: Fields) -> Result<Self> {
        if fields.contains_key("id") {
            return Err(Error::invalid("An annotation's `id` cannot be changed."));
        }
        if fields.is_empty() {
            return Err(Error::invalid("Nothing to change: give `comment`, `intent`, `severity` or `status`."));
        }
        if fields.get("severity").is_some_and(|severity| severity == "dismissed") {
            fields.remove("severity");
            fields.insert("status".into(), "dismissed".into());
        }
        let sets_picture = fields.contains_key("screenshot");
        let mut patch: Patch = from_value(fields.into())?;
        if patch.status == Some(Wanted::Dismissed) {
            return Ok(Self::Dismiss);
        }
        if patch.comment.as_ref().is_some_and(|comment| comment.trim().is_empty()) {
            return Err(Error::invalid("`comment` is empty. To delete the annotation, set `status` to `dismissed`."));
        }
        let picture = patch.screenshot.take().as_deref().map(Png::from_data_url).transpose()?;
        Ok(Self::Edit(Edit { patch, picture: sets_picture.then_some(picture) }))
    }
}

impl Edit {
    /// Makes every change but the picture's.
    pub fn apply(&self, note: &mut Note, now: &str) {
        let Patch { comment, intent, severity, resolved, status, .. } = &self.patch;
        for (field, value) in [("comment", json!(comment)), ("intent", json!(intent)), ("severity", json!(severity))] {
            if !value.is_null() && value != *note.get(field) {
                note.set(field, value);
                note.set("edited_at", now);
            }
        }
        match status.map(|status| status == Wanted::Resolved).or(*resolved) {
            Some(true) => note.resolve(Author::Human, None, now),
            Some(false) => note.reopen(now),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(value: Value) -> Fields {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn a_draft_gets_defaults_keeps_strange_fields_and_loses_ours() {
        let sent = json!({ "url": "/", "comment": "Hi", "intent": null, "id": "mine", "resolved": true, "ticket": 7 });
        let note = Draft::parse(fields(sent)).unwrap().note;
        assert_eq!((note.text("intent"), note.text("severity"), note.get("ticket")), ("fix", "important", &json!(7)));
        assert!(note.0.contains_key("framework") && !note.0.contains_key("id") && !note.0.contains_key("resolved"));
    }

    #[test]
    fn a_wrong_field_is_named() {
        for (field, value) in
            [("x", json!("1")), ("comment", json!(5)), ("severity", json!("huge")), ("url", json!(" "))]
        {
            let mut sent = fields(json!({ "url": "/", "comment": "Hi" }));
            sent.insert(field.into(), value);
            let message = Draft::parse(sent).unwrap_err().message;
            assert!(message.contains(&format!("{field}:")) || message.contains(&format!("`{field}`")), "{message}");
        }
    }

    #[test]
    fn dismissed_counts_as_status_and_as_severity() {
        for field in ["status", "severity"] {
            assert!(matches!(Change::parse(fields(json!({ field: "dismissed" }))), Ok(Change::Dismiss)));
        }
    }
}
