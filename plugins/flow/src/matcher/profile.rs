//! An element, read once for all that the matcher asks of it.

use std::collections::BTreeSet;

use backlot_shapes::browser::{Container, Element, LabelKind};

use super::count::without_count;
use super::rule::{Rule, Score};
use super::{keys, link};
use crate::words::{Kind, Terms, plain, spaced, terms, words};

/// What an element is for. A step only ever moves to an element of the same purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Press,
    Type,
    Choose,
    Tick,
    Upload,
}

/// Attributes by which an author names an element, and what their agreement is worth.
const IDENTIFIERS: [(&str, f64); 9] = [
    ("data-testid", 2.0),
    ("data-test-id", 2.0),
    ("data-test", 2.0),
    ("data-cy", 2.0),
    ("data-qa", 2.0),
    ("name", 2.0),
    ("href", 2.0),
    ("id", 1.5),
    ("autocomplete", 1.0),
];

/// Words of an identifier that tell an element's place or look, not its job.
const VAGUE: [&str; 18] = [
    "btn",
    "button",
    "primary",
    "secondary",
    "main",
    "field",
    "input",
    "text",
    "value",
    "action",
    "cta",
    "link",
    "item",
    "control",
    "off",
    "first",
    "default",
    "submit",
];

/// The states of CSS and ARIA, which pages mirror in classes that come and go.
const STATES: [&str; 10] =
    ["hover", "focus", "active", "pressed", "selected", "checked", "current", "expanded", "collapsed", "visited"];

pub(crate) struct Profile<'a> {
    pub element: &'a Element,
    pub purpose: Purpose,
    /// What a person would call it, as written. For a radio button, that is its group.
    pub title: String,
    /// The same, plain.
    pub name: String,
    pub terms: Terms,
    /// Where it leads, if it is a link and that says which one it is.
    pub address: Option<String>,
}

impl<'a> Profile<'a> {
    pub fn new(element: &'a Element) -> Self {
        let title = match purpose(element) {
            _ if element.readable.is_some() && element.name.is_empty() => &element.label,
            Purpose::Press if element.shows_value => &element.label,
            Purpose::Press if !element.label.is_empty() => without_date(&element.name),
            _ => title(element, &element.label),
        };
        Self::titled(element, title)
    }

    /// Reads an element as `recorded` was read, where that was described by earlier rules or written by hand.
    pub fn beside(element: &'a Element, recorded: &Profile) -> Self {
        let is_guessed = element.label_kind != LabelKind::Own && !element.shows_value;
        let earlier = title(element, &element.place.before);
        let was_named_so = || !recorded.element.shows_value && plain(without_count(earlier)) == recorded.name;
        let is_retitled = element.shows_value || purpose(element) == Purpose::Press && !element.label.is_empty();
        let is_earlier = is_guessed && keys::has_unmarked_guess(recorded.element) || is_retitled && was_named_so();
        if is_earlier { Self::titled(element, earlier) } else { Self::new(element) }
    }

    fn titled(element: &'a Element, title: &str) -> Self {
        let (purpose, title, address) = (purpose(element), without_count(title), link::address(element));
        Self { element, purpose, name: plain(title), terms: terms(title), title: title.into(), address }
    }

    pub fn attribute(&self, name: &str) -> &'a str {
        self.element.attributes.get(name).map_or("", String::as_str)
    }

    pub fn container(&self, kinds: &[&str]) -> Option<&'a Container> {
        self.element.containers.iter().find(|container| kinds.contains(&container.kind.as_str()))
    }

    /// The rows, items and cards around it that hold any text, innermost first.
    pub fn records(&self) -> impl Iterator<Item = &'a Container> {
        let is_record = |it: &&Container| matches!(it.kind.as_str(), "row" | "item" | "card") && !it.texts.is_empty();
        let containers = &self.element.containers;
        containers[self.layout_of_navigation()..].iter().filter(is_record)
    }

    /// How many of the containers around a link only arrange a site's navigation: its lists, or a footer's columns.
    fn layout_of_navigation(&self) -> usize {
        let containers = &self.element.containers;
        let landmark = containers.iter().position(|it| matches!(it.kind.as_str(), "navigation" | "header" | "footer"));
        let Some(landmark) = landmark.filter(|_| self.element.role == "link" && self.element.place.twins == 0) else {
            return 0;
        };
        let is_entry = containers[0].kind == "item" && containers[0].texts.is_empty();
        let in_columns =
            containers[landmark].kind != "navigation" && containers[..landmark].iter().all(|it| it.kind != "item");
        if is_entry || in_columns { landmark } else { 0 }
    }

    /// The name of the innermost named part of the page around it.
    pub fn section(&self) -> Option<&'a Container> {
        let named = |it: &&Container| !it.name.is_empty() && !matches!(it.kind.as_str(), "row" | "item" | "card");
        self.element.containers.iter().filter(named).find(|it| self.element.role != "radio" || it.name != self.title)
    }

    pub fn region(&self) -> Region<'a> {
        let kinds = self.element.containers.iter().map(|container| container.kind.as_str());
        let landmarks = kinds.filter(|kind| matches!(*kind, "dialog" | "navigation" | "header" | "footer" | "aside"));
        let form = self.container(&["form"]).into_iter().flat_map(|form| &form.attributes);
        let form = form.filter(|(name, _)| matches!(name.as_str(), "id" | "name" | "action")).map(|(_, it)| it);
        Region { landmarks: landmarks.collect(), form: form.collect() }
    }

    /// What its identifiers say.
    pub fn identifier_terms(&self) -> Terms {
        IDENTIFIERS.iter().flat_map(|(name, _)| terms(&spaced(self.attribute(name)))).collect()
    }

    /// What its name says, or its picture if it has none.
    pub fn said(&self) -> Terms {
        if self.name.is_empty() { self.pictured() } else { self.terms.clone() }
    }

    /// What its picture shows, by the names of its classes or its file.
    pub fn pictured(&self) -> Terms {
        terms(&spaced(self.attribute("icon"))).into_iter().filter(|term| term.kind != Kind::Unknown).collect()
    }

    /// How the identifiers of two elements compare.
    pub fn identifiers(&self, other: &Profile) -> Identifiers {
        let mut identifiers = Identifiers::default();
        for (name, worth) in IDENTIFIERS {
            let (ours, theirs) = (self.attribute(name), other.attribute(name));
            let leads_nowhere = name == "href" && (ours == "#" || ours.starts_with("javascript:"));
            if ours.is_empty() || theirs.is_empty() || leads_nowhere || matches!(ours, "on" | "off") {
                continue;
            }
            if ours != theirs && !(name == "href" && link::is_same(self, other)) {
                identifiers.conflict |=
                    matches!(name, "name" | "href" | "data-testid") && is_telling(ours) && is_telling(theirs);
            } else if is_telling(ours) {
                identifiers.worth += worth;
                identifiers.telling |= name != "autocomplete" || self.purpose == Purpose::Type;
                identifiers.same = true;
            } else {
                identifiers.worth += 0.4;
                identifiers.same = true;
            }
        }
        identifiers
    }

    /// Whether two elements of one look are a control and a plain box that fills or wraps it, as in a web component.
    pub fn is_one_with(&self, other: &Profile) -> bool {
        let (ours, theirs) = (self.element, other.element);
        let is_one_box = ours.frames == theirs.frames && ours.bounds == theirs.bounds && ours.bounds.width > 0.0;
        is_one_box && self.name == other.name && (ours.role == "generic") != (theirs.role == "generic")
    }

    /// Whether acting on either does the same: two links to one address, two buttons that send one form alike, or
    /// two radio buttons of one group.
    pub fn does_the_same_as(&self, other: &Profile) -> bool {
        let (ours, theirs) = (self.element, other.element);
        let same = |name: &str| self.attribute(name) == other.attribute(name);
        let href = self.attribute("href");
        let link = href.len() > 1 && !href.starts_with("javascript:") && same("href") && self.name == other.name;
        let one_form = !self.region().form.is_empty() && self.region().form == other.region().form;
        let sends_alike = ["name", "value", "formaction"].into_iter().all(same);
        let button = ours.submits && theirs.submits && one_form && self.name == other.name && sends_alike;
        let radio = self.purpose == Purpose::Choose
            && ours.role == "radio"
            && theirs.role == "radio"
            && same("name")
            && self.name == other.name;
        let one_record = match (self.records().next(), other.records().next()) {
            (Some(ours), Some(theirs)) if ours.position.is_some() && theirs.position.is_some() => {
                ours.position == theirs.position
            }
            (ours, theirs) => ours.map(|it| &it.texts) == theirs.map(|it| &it.texts),
        };
        ours.frames == theirs.frames
            && (link || button && one_record || radio && ours.state.options == theirs.state.options)
    }
}

/// The part of a page that an element is in.
#[derive(PartialEq)]
pub(crate) struct Region<'a> {
    /// The kinds of the dialogs, headers and the like around it.
    pub landmarks: Vec<&'a str>,
    /// What identifies its form.
    pub form: Vec<&'a String>,
}

/// How the identifiers of two elements compare.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Identifiers {
    /// One is the same.
    pub same: bool,
    /// One that names a job is the same.
    pub telling: bool,
    /// One that names a job names another.
    pub conflict: bool,
    /// Of those that are the same.
    worth: f64,
}

impl Identifiers {
    pub(super) fn score(self) -> Score {
        let mut score = Score::default();
        score.add(Rule::SameIdentifier, self.worth.min(3.5));
        score.add_if(self.conflict, Rule::OtherIdentifier, -1.0);
        score
    }
}

/// Whether an identifier was chosen for the element's job, and not generated or counted.
pub(super) fn is_telling(identifier: &str) -> bool {
    let words = words(&spaced(identifier));
    let counted = words.iter().any(|word| word.contains(|letter: char| letter.is_ascii_digit()));
    let spoken = |word: &String| word.len() > 2 && word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    !counted && words.iter().any(|word| spoken(word) && !VAGUE.contains(&word.as_str()))
}

/// Whether an identifier could be any element's.
pub(super) fn is_vague(identifier: &str) -> bool {
    words(&spaced(identifier)).iter().all(|word| VAGUE.contains(&word.as_str()))
}

/// Some classes, without those that say what state their element is in.
pub(super) fn without_states(classes: &str) -> BTreeSet<&str> {
    let is_state = |word: &String| STATES.iter().any(|state| word.starts_with(state));
    classes.split_whitespace().filter(|class| !words(&spaced(class)).iter().any(is_state)).collect()
}

pub(super) fn lasting_classes(element: &Element) -> BTreeSet<&str> {
    without_states(element.attributes.get("class").map_or("", String::as_str))
}

/// What an element is called, given its label.
fn title<'a>(element: &'a Element, label: &'a str) -> &'a str {
    let attribute = |name: &str| element.attributes.get(name).map_or("", String::as_str);
    let group = element.containers.iter().find(|it| it.kind == "fieldset").map_or("", |it| it.name.as_str());
    let placeholder = attribute("placeholder");
    let titles = match purpose(element) {
        Purpose::Choose if element.role == "radio" => [group, "", ""],
        _ if element.readable.is_some() => [element.name.as_str(), label, &element.text],
        Purpose::Press => [element.name.as_str(), &element.text, attribute("title")],
        // A placeholder is often an example, so a visible label says more.
        _ if element.name == placeholder => [label, placeholder, ""],
        _ => [element.name.as_str(), label, placeholder],
    };
    titles.into_iter().find(|title| !words(title).is_empty()).unwrap_or_default()
}

/// A field's own button may go on to tell its value: "Choose date, selected date is 15 Feb 2031".
fn without_date(name: &str) -> &str {
    let has_year = |text: &str| text.split(|it: char| !it.is_ascii_digit()).any(|figure| figure.len() >= 4);
    name.split_once([',', ':']).filter(|(_, rest)| has_year(rest)).map_or(name, |(name, _)| name)
}

fn purpose(element: &Element) -> Purpose {
    let role = element.role.as_str();
    if element.attributes.get("type").is_some_and(|kind| kind == "file") {
        Purpose::Upload
    } else if element.tag == "select"
        || role == "radio" && !element.name.is_empty() && !element.state.options.is_empty()
    {
        Purpose::Choose
    } else if matches!(role, "checkbox" | "switch" | "menuitemcheckbox") || element.state.checked.is_some() {
        Purpose::Tick
    } else if element.state.editable || matches!(role, "textbox" | "searchbox" | "spinbutton" | "slider") {
        Purpose::Type
    } else {
        Purpose::Press
    }
}
