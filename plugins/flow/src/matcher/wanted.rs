//! What is looked for in this run.

use std::collections::BTreeMap;

use backlot_shapes::browser::Element;

use super::column::is_other_cell;
use super::record::{self, Record, own_record};
use super::value::{Fit, Value};
use super::{Profile, Rule};
use crate::Description;
use crate::words::{begins_word, holds, plain, terms};

/// A description, with its parameters' values put in.
pub(super) struct Wanted<'a> {
    pub description: &'a Description,
    values: &'a BTreeMap<String, String>,
    pub element: Element,
    /// The values in its name.
    in_name: Vec<Value>,
    /// The values in its record.
    in_record: Vec<Value>,
    /// A value is in the name, be it new or not.
    pub is_named_by_value: bool,
    /// A new value is in the name.
    pub renamed: bool,
    varies: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(description: &'a Description, values: &'a BTreeMap<String, String>) -> Self {
        let recorded = Profile::new(&description.element).name;
        let value =
            |(name, old): (&String, &String)| Value { old: plain(old), new: plain(values.get(name).unwrap_or(old)) };
        let (in_name, in_record): (Vec<_>, Vec<_>) =
            description.follows.iter().map(value).partition(|value| begins_word(&recorded, &value.old));
        let is_new = |value: &Value| value.new != value.old;
        let (renamed, mut element) = (in_name.iter().any(is_new), description.element.clone());
        if renamed {
            element.name = in_name.iter().filter(|it| is_new(it)).fold(recorded, |name, Value { old, new }| {
                let spaced = format!(" {name}").replacen(&format!(" {old}"), &format!(" {new}"), 1);
                if spaced.contains(new) { spaced.trim().into() } else { name.replace(old, new) }
            });
            element.text = element.name.clone();
        }
        let varies = renamed || in_record.iter().any(is_new);
        if varies {
            // These named the thing that was picked then.
            let of_the_thing = |name: &String| {
                matches!(name.as_str(), "href" | "address" | "id" | "value") || name.starts_with("data-")
            };
            element.attributes.retain(|name, _| !of_the_thing(name));
        }
        Self {
            description,
            values,
            element,
            is_named_by_value: !in_name.is_empty(),
            in_name,
            in_record,
            renamed,
            varies,
        }
    }

    pub fn varies(&self) -> bool {
        self.varies
    }

    /// Whether its row or card said anything that no other did.
    pub fn was_told_apart(&self, was: &Profile) -> bool {
        own_record(was).is_some() && !self.description.has_double
    }

    pub fn names_a_value(&self, text: &str) -> bool {
        self.values.values().any(|value| holds(&plain(text), &plain(value)))
    }

    pub fn record(&self, was: &Profile, now: &Profile) -> Result<Record, Rule> {
        if self.renamed && self.in_record.is_empty() {
            return Ok(Record::Irrelevant);
        }
        let values = if self.varies { &self.in_record[..] } else { &[] };
        record::compare(was, self.description.shared.as_deref(), values, now, was.identifiers(now))
    }

    /// Whether an element of any kind is named after the values, or is in their record.
    pub fn shows_values(&self, was: &Profile, now: &Profile) -> bool {
        if self.is_named_by_value {
            let rows = was.container(&["row"]).zip(now.container(&["row"]));
            let is_named = now.name == was.name || self.fit_of_name(now).is_some();
            return is_named && !rows.is_some_and(|(was, now)| is_other_cell(was, now));
        }
        own_record(now).is_some() && record::compare(was, None, &self.in_record, now, was.identifiers(now)).is_ok()
    }

    /// Whether a name holds the new values, and does to them what the recorded one did. Gives its worth.
    pub fn holds_values(&self, was: &Profile, now: &Profile) -> Option<f64> {
        let of_values: Vec<_> = self.in_name.iter().flat_map(|value| terms(&value.new)).collect();
        let actions = |profile: &Profile| {
            profile.terms.iter().filter(|it| it.is_action() && !of_values.contains(it)).cloned().collect::<Vec<_>>()
        };
        let alike =
            (now.element.has_role(&was.element.role) || was.element.role.is_empty()) && actions(was) == actions(now);
        self.fit_of_name(now).filter(|_| alike).map(|fit| if fit == Fit::Wholly { 3.0 } else { 1.0 })
    }

    fn fit_of_name(&self, now: &Profile) -> Option<Fit> {
        let recorded = Profile::new(&self.description.element).title;
        self.in_name.iter().map(|value| value.fit(&recorded, &now.title)).min()?
    }
}
