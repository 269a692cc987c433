//! What a parameter would stand for in a step.

use backlot_shapes::browser::Container;

use crate::analysis::identifier;
use crate::matcher::{Distinction, Profile, Purpose, keys, own_record, shown};
use crate::words::{Term, holds, is_volatile, plain};
use crate::{Description, Flow, Spot, Step, StepAction, Text};

/// What a step is about.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// Which element it acts on.
    Target {
        /// What tells that from its like: its name, or a text of its row.
        text: String,
        /// What sort of thing the text is, such as the header of its column.
        noun: String,
    },
    /// What it types, chooses or uploads.
    Value(Text),
    /// Whether it ticks.
    Tick(bool),
}

impl Step {
    /// A field's is its value, unless each row has such a field.
    pub fn subject(&self) -> Option<Subject> {
        let target = self.target.as_ref()?;
        let is_one_of_many = target.element.place.twins > 0 && own_record(&Profile::new(&target.element)).is_some();
        match &self.action {
            _ if is_one_of_many || target.picked_by().is_some() => Subject::of_target(target),
            StepAction::Click { .. } | StepAction::Hover {} | StepAction::Drag { .. } | StepAction::Wait { .. } => {
                Subject::of_target(target)
            }
            StepAction::Check { .. } if Profile::new(&target.element).container(&["row"]).is_some() => {
                Subject::of_target(target)
            }
            StepAction::Check { checked, .. } => Some(Subject::Tick(*checked)),
            StepAction::Type { value } => value.clone().map(Subject::Value),
            StepAction::Choose { options: texts, .. } | StepAction::Upload { files: texts } if texts.len() == 1 => {
                Some(Subject::Value(texts[0].clone()))
            }
            _ => None,
        }
    }
}

impl Subject {
    pub(super) fn of_target(target: &Description) -> Option<Self> {
        let profile = Profile::new(&target.element);
        let by_name = || {
            let noun = match target.element.role.as_str() {
                "link" => "Link",
                "tab" => "Tab",
                "button" => "Button",
                "option" => "Option",
                _ => "Item",
            };
            Some((first_block(&target.title()), noun.to_owned())).filter(|(text, _)| !text.is_empty())
        };
        let peers = target.one_of.as_ref().filter(|peers| !peers.key.is_empty());
        let (text, noun) = match peers.map(|peers| (peers.by, peers.key.clone())) {
            Some((Distinction::Name, key)) => (key, by_name()?.1),
            Some((_, key)) => (key.clone(), noun_of(own_record(&profile)?.0, &key)),
            None => by_record(target, &profile).or_else(by_name)?,
        };
        Some(Self::Target { text: target.picked_by().map_or(text, |(_, text)| text.clone()), noun })
    }
}

impl Description {
    /// A parameter that says which element it is, with the text that stood for it. Others that it follows may only
    /// say which page it is on.
    pub fn picked_by(&self) -> Option<(&String, &String)> {
        self.follows.iter().find(|(_, text)| matches!(self.picks.get(*text), None | Some(Spot::Name | Spot::Record)))
    }
}

/// Where a text stands by which a target was picked from a list.
pub(super) fn spot_of(target: &Description, text: &str) -> Option<Spot> {
    let peers = target.one_of.as_ref().filter(|peers| peers.key == text)?;
    Some(if peers.by == Distinction::Name { Spot::Name } else { Spot::Record })
}

/// The text of its row or card that tells an element from the others, unless its own name does.
fn by_record(target: &Description, profile: &Profile) -> Option<(String, String)> {
    let (record, texts) = own_record(profile)?;
    let shared = target.shared.as_deref().unwrap_or_default();
    let keys = keys(&texts, shared);
    let key = keys.iter().find(|key| !shared.iter().any(|other| other == *key)).or(keys.first())?;
    let (element, text) = (profile.element, first_block(key));
    let is_control = element.role == "button" || profile.purpose != Purpose::Press;
    let says_no_more = element.place.twins > 0
        || profile.terms.iter().all(Term::is_action)
        || holds(&profile.name, &plain(&text))
        || is_control && record.kind == "row" && (record.cell != Some(0) || profile.purpose != Purpose::Press);
    says_no_more.then(|| (text, noun_of(record, key)))
}

/// A cell may say several things, of which the first that lasts is its name.
fn first_block(text: &str) -> String {
    text.split(" · ").find(|block| !is_volatile(block)).unwrap_or(text).trim().into()
}

fn noun_of(record: &Container, text: &str) -> String {
    let cell = record
        .texts
        .iter()
        .position(|it| it == text || it.split(" · ").any(|block| block == text))
        .and_then(|index| record.cells.get(index));
    let header = cell.and_then(|cell| record.headers.get(*cell as usize)).filter(|header| !header.is_empty());
    header.cloned().unwrap_or_else(|| if record.kind == "row" { "Row" } else { "Item" }.into())
}

/// Whether a text stands as whole words in an element's name or in its row.
pub(super) fn shows(target: &Description, text: &str) -> bool {
    let (profile, text) = (Profile::new(&target.element), plain(text));
    let in_record = own_record(&profile).is_some_and(|(_, texts)| texts.iter().any(|it| holds(&plain(it), &text)));
    in_record || holds(&plain(&shown(&target.element)), &text)
}

impl Flow {
    /// A name for a new parameter, made of these words.
    pub fn free_name(&self, words: &str) -> String {
        let base = Some(identifier(words, 36)).filter(|base| !base.is_empty()).unwrap_or("value".into());
        let mut names = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        names.find(|name| self.is_free(name)).unwrap_or_default()
    }
}
