//! What a flow keeps of its writes: shapes, and never bodies.

use std::collections::{BTreeMap, BTreeSet};

use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};

/// A write that a step caused when it was shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    /// Names it within its flow, for [`Carried::write`].
    pub id: u32,
    /// As in `POST`.
    pub method: String,
    /// Its address, in which `*` stands for a part that varies.
    pub url: String,
    /// For GraphQL, as in `mutation AddStar`.
    #[serde(skip_serializing_if = "is_default")]
    pub operation: String,
    /// What it is to the task.
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
    /// How long after the step's input it came.
    pub after_ms: u64,
    /// The names of its first fields.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeSet<String>,
    /// A fingerprint of the word that a field began with, where that was none of the task's values. Such words tell
    /// one command from another at one address.
    #[serde(skip_serializing_if = "is_default")]
    pub words: BTreeMap<String, u16>,
    /// How it was answered, if that was seen.
    #[serde(skip_serializing_if = "is_default")]
    pub answer: Option<AnswerShape>,
}

impl Expected {
    /// The request in a few words.
    pub fn summary(&self) -> String {
        format!("{} {} {}", self.method, self.url, self.operation).trim_end().into()
    }
}

/// What a write is to the task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// It does the task, or a part of it. A run waits for it, and fails without it.
    #[default]
    Task,
    /// It went with a step, and the task does not rest on it: a draft, a preview, or a note of the click.
    Aside,
    /// It only fetches something. It is let through in a dry run and in a read-only one.
    Read,
    /// The page sends it by itself.
    Background,
}

/// The kind of answer that accepted a write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AnswerShape {
    /// Its HTTP status.
    pub status: u16,
    /// For a redirect, the path that it led to, as a pattern.
    #[serde(skip_serializing_if = "is_default")]
    pub location: String,
    /// The names at the top of its body.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeSet<String>,
    /// Those that were `true`.
    #[serde(skip_serializing_if = "is_default")]
    pub flags: BTreeSet<String>,
    /// A fingerprint of each field of a short answer that held one word, or 0.
    #[serde(skip_serializing_if = "is_default")]
    pub words: BTreeMap<String, u16>,
    /// It read like a refusal, and yet the task was done.
    #[serde(skip_serializing_if = "is_default")]
    pub complains: bool,
}

/// Where a step's value, or the identity of its row, went. It stands with the step that gave the value, so it holds
/// whatever parameter that step is given later.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Carried {
    /// An [`Expected::id`] of this step or of a later one.
    pub write: u32,
    /// The field. `/1` is the last part of the address, `/2` the one before it.
    pub field: String,
    /// What it held: the `text` that was typed or chosen, an option's `value`, a `tick`, a prompt's `reply`, a text of
    /// the `row`, an `id` from the row's markup, or the `pick` of an entry or of an id in an address.
    pub of: String,
    /// In what form.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Form,
    /// The field has the control's name, so it was no coincidence.
    #[serde(skip_serializing_if = "is_default")]
    pub named: bool,
    /// The fields of that name named no row but those that the task picked.
    #[serde(skip_serializing_if = "is_default")]
    pub alone: bool,
    /// Where the field is a plain list, which of its items, from 0, and of how many.
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<(usize, usize)>,
}

/// How a field holds a value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Form {
    /// As all that it holds.
    #[default]
    Whole,
    /// Between two signs. An empty one is the field's end.
    Within {
        /// The sign before it.
        before: String,
        /// The sign after it.
        after: String,
    },
    /// As a number in other units, like cents.
    Scaled {
        /// The power of ten that it is multiplied by.
        power: i8,
    },
    /// As a date in another format.
    Date {
        /// As in `dmy`. Empty where the example did not show it.
        order: String,
    },
    /// As something that is made of it in a way that is not known, like a slug.
    Derived,
}
