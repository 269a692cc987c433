//! Fields: whether one has lost its value, which option is meant, and what Enter in one would set off.

use backlot_shapes::browser::{Element, Outcome, Query, State};
use backlot_shapes::{Error, Result};
use serde_json::json;

use crate::description::default_button;
use crate::words::{holds, plain};
use crate::{Description, Values, matcher};

/// A field that a step has set.
pub struct Filled {
    pub(super) reference: String,
    selector: Option<String>,
    /// What it held before the step, and after it.
    before: State,
    after: Option<String>,
}

impl Filled {
    /// The field that an action set, if it had an element.
    pub fn new(outcome: &Outcome) -> Option<Self> {
        let Element { reference, selector, state, .. } = outcome.element.clone()?;
        Some(Self { reference, selector: selector.last().cloned(), before: state, after: outcome.value.clone() })
    }

    /// The query for these fields and nothing else.
    pub fn query<'a>(fields: impl Iterator<Item = &'a Self>) -> Query {
        let also_selectors = fields.filter_map(|field| field.selector.clone()).collect();
        Query { roles: vec!["none".into()], also_selectors, ..Query::default() }
    }

    /// Whether it is among these elements, and has lost its value. One that the page has only put another way has not.
    pub fn is_undone(&self, elements: &[Element]) -> bool {
        let Some(after) = &self.after else { return false };
        let is_lost = |held: &String| {
            held != after
                && (held.is_empty() || Some(held) == self.before.value.as_ref() && plain(held) != plain(after))
        };
        elements.iter().any(|now| now.reference == self.reference && now.state.value.as_ref().is_some_and(is_lost))
    }

    /// Whether the page's text shows its value. A field that makes a tag of its text empties itself.
    pub fn has_become_tag(&self, page_text: &str) -> bool {
        self.before.options.len() <= 1 && holds(&plain(page_text), &plain(self.after.as_deref().unwrap_or_default()))
    }
}

/// The label that an option has now. One that was reworded is known by its value, unless that is only its number.
pub fn option_label(label: &str, was: Option<&Description>, now: Option<&Element>) -> Result<String> {
    let options = now.map_or(&[][..], |element| &element.state.options);
    if options.is_empty() || options.len() >= 300 || options.iter().any(|option| option.label == label) {
        return Ok(label.into());
    }
    let recorded = was.map_or(&[][..], |was| &was.element.state.options);
    let value = recorded.iter().find(|option| option.label == label).map_or(label, |option| &option.value);
    let stem = |label: &str| plain(label.split(['(', '—', '–', '·']).next().unwrap_or_default());
    let is_new = |label: &str| recorded.iter().all(|option| option.label != label);
    let telling = value.len() > 1 && value != "on" && !value.contains(|letter: char| letter.is_ascii_digit());
    let mut same = options
        .iter()
        .filter(|it| is_new(&it.label) && (telling && it.value == value || stem(&it.label) == plain(label)));
    match (same.next(), same.next()) {
        (Some(only), None) => Ok(only.label.clone()),
        (first, _) => {
            let labels: Vec<_> = options.iter().map(|option| option.label.as_str()).collect();
            // It may be on its way, as when one list fills another.
            let message = format!("The list has no option \"{label}\". It has: {:.500}.", labels.join(", "));
            Err(if first.is_none() { lacking(label, message) } else { Error::not_found(message) })
        }
    }
}

fn lacking(label: &str, message: String) -> Error {
    Error::not_found(message).with_detail(json!({ "missing_option": label }))
}

/// The label that a list lacks, if that is what an error of [`option_label`] or of the host says.
pub fn missing_option(error: &Error) -> Option<String> {
    Some(error.detail.as_ref()?.get("missing_option")?.as_str()?.into())
}

/// The button that Enter in a field would set off, if that is not the `recorded` one. `can_vouch` says that what it
/// sends will be checked.
pub fn other_default_button<'a>(
    recorded: &Description,
    field: &Element,
    buttons: &'a [Element],
    values: &Values,
    can_vouch: bool,
) -> Option<&'a Element> {
    let is_other = |first: &&Element| {
        let decision = matcher::find(recorded, values.open(), std::slice::from_ref(*first));
        decision.index().is_none() || decision.needs_vouching() && !can_vouch
    };
    default_button(field, buttons).filter(is_other)
}
