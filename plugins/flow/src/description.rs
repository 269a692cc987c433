//! What a step remembers of its target.

use std::collections::BTreeMap;

use backlot_shapes::browser::{Choice, Element, State};
use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};

use crate::Values;
use crate::matcher::{Profile, own_record, record_name, rivals, shares_address};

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

impl From<&Element> for Description {
    fn from(element: &Element) -> Self {
        let State { editable, required, checked, expanded, secret, mut options, .. } = element.state.clone();
        options.iter_mut().for_each(|option| option.selected = false);
        let state = State { editable, required, checked, expanded, secret, options, ..State::default() };
        Self { element: Element { reference: String::new(), state, ..element.clone() }, ..Self::default() }
    }
}

impl Description {
    /// Describes an element by what tells it from the other elements of its page.
    pub fn among(element: &Element, page: &[Element]) -> Self {
        let mut description = Self::from(element);
        description.rivals = rivals(element, page);
        description.shares_address = shares_address(element, page);
        if let Some((record, texts)) = own_record(&Profile::new(element)) {
            let others = page.iter().filter(|other| other.role == element.role && !is_same(other, element));
            let records = others.filter_map(|other| {
                let theirs = other.containers.iter().find(|it| it.kind == record.kind)?;
                // Another control of the same row is no neighbour, though each lists the other among its texts.
                let same_row = other.name != element.name && theirs.texts.iter().any(|it| it.contains(&element.name));
                let same_place = theirs.texts == record.texts && (other.bounds.y - element.bounds.y).abs() < 8.0;
                (!same_row && !same_place).then_some(theirs)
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
        description
    }

    /// Takes the place of an earlier description. `values` are those of the run that found it.
    pub(crate) fn replacing(mut self, earlier: &Self, values: &BTreeMap<String, String>) -> Self {
        let current = |(name, old): (&String, &String)| (name.clone(), values.get(name).unwrap_or(old).clone());
        self.follows = earlier.follows.iter().map(current).collect();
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
        Profile::new(&self.element).title.trim_end_matches([':', '*', ' ']).into()
    }

    /// The element in a few words, as in `button "Remind" in "Birch & Co"`.
    pub fn summary(&self) -> String {
        let profile = Profile::new(&self.element);
        let role = if matches!(self.element.role.as_str(), "" | "generic") { "element" } else { &self.element.role };
        let selector = self.element.selector.last().or(self.alternatives.first().and_then(|chain| chain.last()));
        let icon = self.element.attributes.get("icon").map(|icon| format!("with the icon {icon}"));
        let what = match (self.title(), icon.as_ref().or(selector)) {
            (title, Some(selector)) if title.is_empty() => format!("{role} {selector:.60}"),
            (title, _) => format!("{role} \"{title:.60}\""),
        };
        let record = record_name(&profile, self.shared.as_deref().unwrap_or_default());
        match record.filter(|(record, _)| record.kind == "row" || self.element.place.twins > 0) {
            Some((_, keys)) => format!("{what} in \"{:.60}\"", keys.join(", ")),
            None => what,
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
