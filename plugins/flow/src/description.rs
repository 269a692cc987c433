//! What a step remembers of its target.

use std::collections::BTreeMap;

use backlot_shapes::browser::{Choice, Container, Element, ReadKind, Readable, State};
use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};

use crate::matcher::{
    self, Distinction, Peers, Profile, fills_cell, own_record, peers, record_name, rivals, shares_address,
};
use crate::{Text, Values};

/// How many earlier descriptions a healed one keeps.
const REMEMBERED: usize = 2;
/// A longer list that a page draws itself may have been seen only in part.
const MOST_DRAWN_OPTIONS: usize = 25;

/// An element as it was when a step was shown, and what else helps to find it again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    /// The element, without its ref and without what it held.
    #[serde(flatten)]
    pub element: Element,
    /// Parameters that pick the element, each with the text that stood for it in the element's name or row.
    #[serde(skip_serializing_if = "is_default")]
    pub follows: BTreeMap<String, String>,
    /// Those texts of `follows` that were clicked and not typed, each with where it stands. A run whose value is still
    /// that text finds the element as if it followed nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub picks: BTreeMap<String, Spot>,
    /// For a target that someone wrote: a whole text of the row, item or card that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub row: Option<Text>,
    /// The list that it was one of, if a run might want another.
    #[serde(skip_serializing_if = "is_default")]
    pub one_of: Option<Peers>,
    /// Not even on its own page did this description lead back to the element.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unsure: bool,
    /// The texts of its row or card that others had too. None where the others were not seen.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: Option<Vec<String>>,
    /// Another row or card said all that its own did.
    #[serde(skip_serializing_if = "is_default")]
    pub has_double: bool,
    /// The names of other elements that were there, and that could pass for it if it went away.
    #[serde(skip_serializing_if = "is_default")]
    pub rivals: Vec<String>,
    /// It acts on the fields that were filled just before it, so those say what it is about.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_form: bool,
    /// The entries of a list shared its address, so that does not say which link it is.
    #[serde(skip_serializing_if = "is_default")]
    pub shares_address: bool,
    /// Its page showed a form for signing in, which so is no obstacle.
    #[serde(skip_serializing_if = "is_default")]
    pub beside_login: bool,
    /// For a field in which Enter is pressed: the button of its form that this sets off.
    #[serde(skip_serializing_if = "is_default")]
    pub sets_off: Option<Box<Description>>,
    /// Chrome Recorder's selectors: all that an imported step knows until its first successful run.
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: Vec<Vec<String>>,
    /// What the element was before it was healed, newest first, so that the older page still matches.
    #[serde(skip_serializing_if = "is_default")]
    pub formerly: Vec<Description>,
}

/// Where something that was clicked stands in the description of a target that is about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    /// In its name.
    Name,
    /// In its row, item or card.
    Record,
    /// In the heading over it.
    Heading,
    /// Nowhere, since the target is the editor that has opened over it.
    Editor,
    /// Nowhere, but the target is on its page, whose heading may be anything.
    Page,
}

impl From<&Element> for Description {
    fn from(element: &Element) -> Self {
        let State { editable, required, checked, expanded, secret, mut options, .. } = element.state.clone();
        options.iter_mut().for_each(|option| option.selected = false);
        let state = State { editable, required, checked, expanded, secret, options, ..State::default() };
        let containers = element.containers.iter().map(|it| Container { position: None, ..it.clone() }).collect();
        Self { element: Element { reference: String::new(), state, containers, ..element.clone() }, ..Self::default() }
    }
}

impl Description {
    /// Describes an element by what tells it from the other elements of its page.
    pub fn among(element: &Element, page: &[Element]) -> Self {
        let mut description = Self::from(element);
        description.rivals = rivals(element, page);
        description.shares_address = shares_address(element, page);
        let others: Vec<_> = page.iter().filter(|other| !is_same(other, element)).collect();
        if let Some((record, texts)) = own_record(&Profile::new(element)) {
            let records = others.iter().filter(|other| other.role == element.role).filter_map(|other| {
                let theirs = other.containers.iter().find(|it| it.kind == record.kind)?;
                // Another control of the same record is no neighbour, nor is one of a record within that.
                let is_own = |it: &Container| it.position.is_some() && it.position == record.position;
                (!other.containers.iter().any(is_own)).then_some(theirs)
            });
            let records: Vec<_> = records.collect();
            description.has_double =
                records.iter().any(|it| texts.iter().all(|text| it.texts.iter().any(|other| other == text)));
            let theirs: Vec<&String> = records.iter().flat_map(|record| &record.texts).collect();
            let shared = texts.into_iter().filter(|text| theirs.iter().any(|other| other == text));
            description.shared = Some(shared.map(String::from).collect());
        }
        if element.role == "option" {
            let options = page.iter().filter(|other| other.role == "option" && other.place.path == element.place.path);
            let choice = |option: &Element| Choice { label: option.name.clone(), ..Choice::default() };
            let options: Vec<_> = options.map(choice).collect();
            description.element.state.options = if options.len() <= MOST_DRAWN_OPTIONS { options } else { Vec::new() };
        }
        description.one_of = peers(element, &others, description.shared.as_deref().unwrap_or_default());
        if let Some(column) = description.column_of_cell().map(String::from) {
            (description.element.name, description.element.text) = (column, String::new());
            description.element.attributes.retain(|name, _| !matches!(name.as_str(), "title" | "badge" | "blocks"));
        }
        description
    }

    /// As [`Description::among`], for an element that a person has just acted on: it must lead back to that very one.
    pub(crate) fn recorded(element: &Element, page: &[Element]) -> Self {
        let shown: Vec<_> = page.iter().filter(|it| !it.state.hidden || is_same(it, element)).cloned().collect();
        let leads_back = |description: &Self| {
            let found = matcher::find(description, &BTreeMap::new(), &shown).index().map(|index| &shown[index]);
            found.is_some_and(|it| is_same(it, element) || Profile::new(it).does_the_same_as(&Profile::new(element)))
        };
        let description = Self::among(element, page);
        // Where its record does not tell it from another after all, its place may.
        let placed = || Self { has_double: true, ..description.clone() };
        let by_own_text = || Self { element: Self::from(element).element, one_of: None, ..placed() };
        let strengthened = [description.clone(), placed(), by_own_text()].into_iter().find(leads_back);
        strengthened.unwrap_or(Self { is_unsure: true, ..description })
    }

    /// Whether it is a cell that is known by its row and its column. It is then named after that column.
    pub(crate) fn is_cell(&self) -> bool {
        self.column_of_cell().is_some()
    }

    fn column_of_cell(&self) -> Option<&str> {
        self.one_of.as_ref().filter(|peers| peers.by == Distinction::Place)?;
        let row = self.element.containers.first().filter(|row| fills_cell(row) && !row.column.is_empty())?;
        Some(&row.column)
    }

    /// Each text that it follows, with its value in a run and, if it was clicked, where it stands. What was clicked is
    /// left out unless the run takes another.
    pub(crate) fn followed<'a>(
        &'a self,
        values: &'a BTreeMap<String, String>,
    ) -> impl Iterator<Item = (&'a str, &'a str, Option<Spot>)> {
        let all = self.follows.iter().map(|(name, old)| (old, values.get(name).unwrap_or(old), self.picks.get(old)));
        all.filter(|(old, new, spot)| spot.is_none() || old != new)
            .map(|(old, new, spot)| (&**old, &**new, spot.copied()))
    }

    /// The values that a run looks for in its name or its record.
    pub fn picking(&self, values: &BTreeMap<String, String>) -> Vec<String> {
        let is_shown = |spot: &Option<Spot>| matches!(spot, None | Some(Spot::Name | Spot::Record));
        let followed = self.followed(values).filter(|(_, _, spot)| is_shown(spot));
        followed.map(|(_, new, _)| new.into()).chain(self.row_with(values)).collect()
    }

    pub(crate) fn row_with(&self, values: &BTreeMap<String, String>) -> Option<String> {
        self.row.as_ref().map(|row| row.render(&mut |name| values.get(name).cloned().unwrap_or_default()))
    }

    /// Whether a run takes something else than what was clicked.
    pub(crate) fn is_for_another(&self, values: &BTreeMap<String, String>) -> bool {
        self.followed(values).any(|(_, _, spot)| spot.is_some())
    }

    /// Takes the place of an earlier description. `values` are those of the run that found it.
    pub(crate) fn replacing(mut self, earlier: &Self, values: &BTreeMap<String, String>) -> Self {
        // It must go on describing the default, which every later run may want.
        let changed: Vec<_> =
            earlier.followed(values).map(|(old, new, _)| (old, new)).filter(|(old, new)| old != new).collect();
        if earlier.is_for_another(values) || earlier.row.is_some() || !changed.is_empty() && !earlier.was_seen() {
            return earlier.clone();
        }
        if !changed.is_empty() {
            self.keep_subject_of(earlier, &changed);
        }
        (self.follows, self.picks) = (earlier.follows.clone(), earlier.picks.clone());
        (self.ends_form, self.sets_off) = (earlier.ends_form, earlier.sets_off.clone());
        self.beside_login = earlier.beside_login;
        let seen = earlier.was_seen().then(|| Self { formerly: Vec::new(), ..earlier.clone() });
        self.formerly = seen.into_iter().chain(earlier.formerly.iter().cloned()).take(REMEMBERED).collect();
        self
    }

    /// Whether it was taken from a page, rather than imported or written by hand.
    pub fn was_seen(&self) -> bool {
        !self.element.tag.is_empty()
    }

    /// Whether both describe one element, even across a reload.
    pub fn is_same(&self, other: &Self) -> bool {
        is_same(&self.element, &other.element) && self.alternatives == other.alternatives
    }

    /// What a person would call the element. It may be empty.
    pub fn title(&self) -> String {
        matcher::title(&Profile::new(&self.element)).trim_end_matches([':', '*', ' ']).into()
    }

    /// The element in a few words, as in `button "Remind" in "Birch & Co"`.
    pub fn summary(&self) -> String {
        let profile = Profile::new(&self.element);
        let role = match (&self.element.readable, self.element.role.as_str()) {
            (Some(Readable { kind: ReadKind::Value, .. }), _) => "value",
            (Some(_), "table" | "grid" | "treegrid") => "table",
            (Some(_), _) => "list",
            (None, "" | "generic") => "element",
            (None, role) => role,
        };
        let heading = Some(&self.element.place.heading).filter(|it| !it.is_empty() && self.element.readable.is_some());
        let selector = self.element.selector.last().or(self.alternatives.first().and_then(|chain| chain.last()));
        let icon = self.element.attributes.get("icon").map(|icon| format!("with the icon {icon}"));
        let what = match (self.title(), icon.as_ref().or(selector)) {
            (title, _)
                if title.is_empty()
                    && let Some(heading) = heading =>
            {
                format!("{role} under \"{heading:.60}\"")
            }
            (title, Some(selector)) if title.is_empty() => format!("{role} {selector:.60}"),
            (title, None) if title.is_empty() && !self.was_seen() => role.into(),
            (title, _) => format!("{role} \"{title:.60}\""),
        };
        let record = record_name(&profile, self.shared.as_deref().unwrap_or_default());
        match record.filter(|(record, _)| record.kind == "row" || self.element.place.twins > 0) {
            Some((_, keys)) => format!("{what} in \"{:.60}\"", keys.join(", ")),
            None => self.row.iter().fold(what, |what, row| format!("{what} in \"{row}\"")),
        }
    }

    /// As [`Description::summary`], with the values that pick the element in a run.
    pub fn summary_with(&self, values: &Values) -> String {
        crate::wording::summary_with(self, values)
    }
}

/// The button that Enter in a field of one line sets off: the first that sends its form.
pub(crate) fn default_button<'a>(field: &Element, page: &'a [Element]) -> Option<&'a Element> {
    let form = |element: &Element| element.containers.iter().find(|it| it.kind == "form").cloned();
    let own = form(field).filter(|_| field.tag == "input" && !field.submits)?;
    page.iter().find(|it| it.submits && it.frames == field.frames && form(it).as_ref() == Some(&own))
}

pub(crate) fn is_same(one: &Element, other: &Element) -> bool {
    let frames = |element: &Element| element.frames.iter().map(|frame| frame.index).collect::<Vec<_>>();
    let place = |element: &Element| (element.place.index, frames(element));
    one.selector == other.selector && one.tag == other.tag && one.name == other.name && place(one) == place(other)
}
