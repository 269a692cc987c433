//! What is looked for in this run.

use std::collections::BTreeMap;

use backlot_shapes::browser::Element;

use super::column::{is_other_cell, is_same_cell};
use super::peers::{self, Distinction, fills_cell, is_command, is_in_one_list, is_plain};
use super::record::{self, Record, own_record};
use super::value::{Fit, Value};
use super::{Profile, Rule};
use crate::words::{begins_word, holds, plain, terms};
use crate::{Description, Spot};

/// A description, with its parameters' values put in.
pub(super) struct Wanted<'a> {
    pub description: &'a Description,
    values: &'a BTreeMap<String, String>,
    pub element: Element,
    /// The values in its name.
    in_name: Vec<Value>,
    /// The values in its record.
    in_record: Vec<Value>,
    /// The values in its heading.
    in_heading: Vec<Value>,
    /// Where the things stand that were clicked, and for which this run takes others.
    replaced: Vec<Spot>,
    /// The entry that is asked for in place of the recorded one, as it was written.
    pub entry: Option<&'a str>,
    /// A value is in the name, be it new or not.
    pub is_named_by_value: bool,
    /// A new value is in the name.
    pub renamed: bool,
    varies: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(description: &'a Description, values: &'a BTreeMap<String, String>) -> Self {
        let recorded = Profile::new(&description.element).name;
        let [mut in_name, mut in_record, mut in_heading] = [const { Vec::new() }; 3];
        let (mut replaced, mut entry) = (Vec::new(), None);
        for (old, new, spot) in description.followed(values) {
            let value = Value { old: plain(old), new: plain(new), is_whole: spot.is_some() };
            replaced.extend(spot);
            entry = entry.or((spot == Some(Spot::Name)).then_some(new));
            match spot {
                Some(Spot::Name) => in_name.push(value),
                None if begins_word(&recorded, &value.old) && !description.is_cell() => in_name.push(value),
                Some(Spot::Record) | None => in_record.push(value),
                Some(Spot::Heading) => in_heading.push(value),
                Some(Spot::Editor | Spot::Page) => {}
            }
        }
        let is_new = |value: &Value| value.new != value.old || value.is_whole;
        let (renamed, mut element) = (in_name.iter().any(is_new), description.element.clone());
        if renamed {
            element.name = in_name.iter().filter(|it| is_new(it)).fold(recorded, |name, value| value.put_in(&name));
            element.text = element.name.clone();
        }
        let varies = renamed || in_record.iter().any(is_new) || replaced.contains(&Spot::Editor);
        if varies {
            // These named the thing that was picked then.
            let of_the_thing = |name: &String| {
                matches!(name.as_str(), "href" | "address" | "id" | "value") || name.starts_with("data-")
            };
            element.attributes.retain(|name, _| !of_the_thing(name));
        }
        for value in &in_heading {
            element.place.heading = value.put_in(&plain(&element.place.heading));
        }
        let is_named_by_value = !in_name.is_empty();
        Self {
            description,
            values,
            element,
            in_name,
            in_record,
            in_heading,
            replaced,
            entry,
            is_named_by_value,
            renamed,
            varies,
        }
    }

    pub fn varies(&self) -> bool {
        self.varies
    }

    /// Whether the run was given anything, by which its pages may show other records than the recorded ones.
    pub fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    /// Whether an element is in the row that its description names, if that names one.
    pub fn is_in_written_row(&self, now: &Profile) -> bool {
        let Some(row) = self.description.row_with(self.values).map(|row| plain(&row)) else { return true };
        let texts = now.records().take(1).flat_map(|it| it.texts.iter().chain(&it.phrases)).chain([&now.element.name]);
        let own = now.element.readable.as_ref().and(now.element.state.value.as_ref());
        texts.chain(own).any(|text| plain(text) == row || text.split(" · ").any(|block| plain(block) == row))
            && !row.is_empty()
    }

    /// Whether a value is in the record that the recorded one was in. Its label does not tell it from another row's.
    pub fn is_its_record(&self, was: &Profile, now: &Profile) -> bool {
        let mut twin = now.element.clone();
        twin.place.twins += 1;
        self.record(was, &Profile::new(&twin)).is_ok()
    }

    /// Whether its row or card said anything that no other did.
    pub fn was_told_apart(&self, was: &Profile) -> bool {
        own_record(was).is_some() && !self.description.has_double
    }

    /// Whether the fields filled before it, or a value of the run, say what it is about under this heading.
    pub fn has_subject(&self, heading: &str) -> bool {
        let names_a_value = self.values.values().any(|value| holds(&plain(heading), &plain(value)));
        self.description.ends_form || names_a_value || self.replaced.contains(&Spot::Page)
    }

    /// Whether a heading names what the run picked, as the recorded one named what was picked then.
    pub fn fits_heading(&self, heading: &str) -> bool {
        self.in_heading.iter().all(|value| value.fit(&self.description.element.place.heading, heading).is_some())
    }

    /// Whether it is known by its place in its record, whatever it shows.
    pub fn goes_by_place(&self) -> bool {
        let is_content = self.description.one_of.as_ref().is_some_and(|it| it.by == Distinction::Place);
        !self.renamed && is_content && (self.varies || self.description.is_cell())
    }

    /// Whether an element has the place in its own record that the recorded one had.
    pub fn is_in_its_place(&self, was: &Profile, now: &Profile) -> bool {
        let is_content = is_plain(now.element) && !now.element.destructive && !is_command(&now.title);
        match was.container(&["row"]).zip(now.container(&["row"])).filter(|_| self.description.is_cell()) {
            Some((ours, theirs)) => is_content && is_same_cell(ours, theirs) && fills_cell(theirs),
            None => {
                let rows = was.container(&["row"]).zip(now.container(&["row"]));
                let same_cell = rows.is_none_or(|(ours, theirs)| !is_other_cell(ours, theirs));
                is_content && !self.description.is_cell() && same_cell && is_in_one_list(was.element, now.element)
            }
        }
    }

    /// Whether an element could be an entry of the list that the recorded one was in. A control's list may have been
    /// drawn anew, unless the page still `has_list`.
    pub fn is_in_its_list(&self, was: &Profile, now: &Profile, has_list: bool) -> bool {
        let is_listed = |it: &Profile| it.container(&["row", "item", "card"]).is_some();
        let is_redrawn = !has_list && !is_plain(was.element) && now.element.has_role(&was.element.role);
        let in_its_region = was.region().landmarks == now.region().landmarks && is_listed(was) == is_listed(now);
        // A control that was in no list may give way to any other, but plain text may be anywhere by chance.
        let had_list = self.description.one_of.is_some() || self.description.was_seen() && is_plain(was.element);
        self.entry.is_none() || !had_list || is_in_one_list(was.element, now.element) || is_redrawn && in_its_region
    }

    pub fn record(&self, was: &Profile, now: &Profile) -> Result<Record, Rule> {
        let is_opened_editor = self.replaced.contains(&Spot::Editor) && now.element.state.focused;
        if (self.renamed || is_opened_editor) && self.in_record.is_empty() {
            return Ok(Record::Irrelevant);
        }
        Rule::RecordLacksValue.veto_if(self.replaced.contains(&Spot::Editor))?;
        let values = if self.varies { &self.in_record[..] } else { &[] };
        record::compare(was, self.description, values, now, was.identifiers(now))
    }

    /// Whether an element of any kind is named after the values, or is in their record.
    pub fn shows_values(&self, was: &Profile, now: &Profile) -> bool {
        if self.description.row.is_some() {
            return self.is_in_written_row(now);
        }
        if self.is_named_by_value {
            let rows = was.container(&["row"]).zip(now.container(&["row"]));
            let is_named = now.name == was.name || self.fit_of_name(now).is_some();
            let is_listed = self.is_in_its_list(was, now, true);
            return is_named && is_listed && !rows.is_some_and(|(was, now)| is_other_cell(was, now));
        }
        own_record(now).is_some()
            && record::compare(was, self.description, &self.in_record, now, was.identifiers(now)).is_ok()
    }

    /// Whether a name holds the new values, and does to them what the recorded one did. Gives its worth.
    pub fn holds_values(&self, was: &Profile, now: &Profile) -> Option<f64> {
        let of_values: Vec<_> = self.in_name.iter().flat_map(|value| terms(&value.new)).collect();
        let actions = |profile: &Profile| {
            profile.terms.iter().filter(|it| it.is_action() && !of_values.contains(it)).cloned().collect::<Vec<_>>()
        };
        // The other blocks of an entry are its data, and may say anything.
        let does_the_same = actions(was) == actions(now) || self.entry.is_some() && !was.attribute("blocks").is_empty();
        let alike = (now.element.has_role(&was.element.role) || was.element.role.is_empty()) && does_the_same;
        self.fit_of_name(now).filter(|_| alike).map(|fit| if fit == Fit::Wholly { 3.0 } else { 1.0 })
    }

    fn fit_of_name(&self, now: &Profile) -> Option<Fit> {
        let [recorded, found] = match self.entry {
            Some(_) => [&self.description.element, now.element].map(peers::shown),
            None => [Profile::new(&self.description.element).title, now.title.clone()],
        };
        self.in_name.iter().map(|value| value.fit(&recorded, &found)).min()?
    }
}
