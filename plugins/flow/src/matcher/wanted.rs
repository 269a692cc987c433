//! What is looked for in this run.

use std::collections::BTreeMap;

use backlot_shapes::browser::Element;

use super::record::{self, Record, own_record};
use super::{Profile, Rule};
use crate::Description;
use crate::words::{begins_word, holds, plain, terms};

/// A description, with its parameters' values put in.
pub(super) struct Wanted<'a> {
    pub description: &'a Description,
    values: &'a BTreeMap<String, String>,
    pub element: Element,
    /// New values that are a part of the name, where the rest of the name may differ too.
    in_name: Vec<String>,
    /// New values in the record, each with whether it is a whole text there.
    in_record: Vec<(String, bool)>,
    /// A new value is in the name.
    pub renamed: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(description: &'a Description, values: &'a BTreeMap<String, String>) -> Self {
        let recorded = Profile::new(&description.element);
        let texts = own_record(&recorded).map(|(_, texts)| texts).unwrap_or_default();
        let element = description.element.clone();
        let mut wanted = Self { description, values, element, in_name: vec![], in_record: vec![], renamed: false };
        for (parameter, old) in &description.follows {
            let old = plain(old);
            let Some(new) = values.get(parameter).map(|value| plain(value)).filter(|new| *new != old) else { continue };
            if begins_word(&recorded.name, &old) {
                let name = format!(" {}", Profile::new(&wanted.element).name).replacen(
                    &format!(" {old}"),
                    &format!(" {new}"),
                    1,
                );
                let whole = recorded.name == old;
                wanted.element.name =
                    if name.contains(&new) { name.trim().into() } else { recorded.name.replace(&old, &new) };
                wanted.element.text = wanted.element.name.clone();
                wanted.in_name.extend((!whole).then_some(new));
                wanted.renamed = true;
            } else {
                let whole = texts.iter().any(|text| record::pieces(text).any(|piece| piece == old));
                wanted.in_record.push((new, whole));
            }
        }
        if wanted.varies() {
            // These named the thing that was picked then.
            let of_the_thing =
                |name: &String| matches!(name.as_str(), "href" | "id" | "value") || name.starts_with("data-");
            wanted.element.attributes.retain(|name, _| !of_the_thing(name));
        }
        wanted
    }

    pub fn varies(&self) -> bool {
        self.renamed || !self.in_record.is_empty()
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
        record::compare(was, self.description.shared.as_deref(), &self.in_record, now, was.identifiers(now))
    }

    /// Whether an element of any kind is named after the values, or is in their record.
    pub fn shows_values(&self, was: &Profile, now: &Profile) -> bool {
        let recorded = Profile::new(&self.description.element);
        if self.description.follows.values().any(|old| begins_word(&recorded.name, &plain(old))) {
            return now.name == was.name || self.holds_values(was, now).is_some();
        }
        own_record(now).is_some() && self.record(was, now).is_ok()
    }

    /// Whether a name holds the new values, and does to them what the recorded one did. Gives its worth.
    pub fn holds_values(&self, was: &Profile, now: &Profile) -> Option<f64> {
        let actions = |profile: &Profile| {
            let of_values: Vec<_> = self.in_name.iter().flat_map(|value| terms(value)).collect();
            profile.terms.iter().filter(|it| it.is_action() && !of_values.contains(it)).cloned().collect::<Vec<_>>()
        };
        let holds = !self.in_name.is_empty() && self.in_name.iter().all(|value| begins_word(&now.name, value));
        let parts: Vec<_> = now.title.split([',', '(', '<']).flat_map(record::pieces).collect();
        let whole = self.in_name.iter().all(|value| parts.contains(value));
        let alike =
            (now.element.has_role(&was.element.role) || was.element.role.is_empty()) && actions(was) == actions(now);
        // "Lisbon" was all of a part of "Lisbon, Portugal", so "Bergen" must be all of one too.
        let recorded = Profile::new(&self.description.element);
        let mut recorded_parts = recorded.title.split([',', '(', '<']).flat_map(record::pieces);
        let was_whole = recorded_parts.any(|part| self.description.follows.values().any(|old| plain(old) == part));
        (holds && alike && (whole || !was_whole)).then_some(if whole { 3.0 } else { 1.0 })
    }
}
