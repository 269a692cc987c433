//! What a step gave to the page: the values that a write may carry.

use std::collections::BTreeMap;

use backlot_shapes::browser::Element;
use url::Url;

use super::compare::{is_weak, normal};
use crate::address::ids_in;
use crate::matcher::{Distinction, Profile, keys, own_record, shown};
use crate::values::is_date;
use crate::words::{is_code, means, plain, spaced};
use crate::{Flow, Step, StepAction, Text, Values};

pub(super) const TEXT: &str = "text";
pub(super) const VALUE: &str = "value";
/// The last day of a range, which goes to a place of its own.
pub(super) const END: &str = "end";
pub(super) const TICK: &str = "tick";
pub(super) const REPLY: &str = "reply";
pub(super) const ROW: &str = "row";
pub(super) const ID: &str = "id";
pub(super) const PICK: &str = "pick";

/// What sort of thing was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Typed,
    Chosen,
    Tick(bool),
    /// The row, card or option that was acted on.
    Picked,
}

/// One value that a step gave.
#[derive(Clone, Debug)]
pub struct Input {
    pub(super) sort: Sort,
    /// The texts that may stand for it, each with its [`Carried::of`](super::Carried::of). The first is for people.
    pub(super) readings: Vec<(&'static str, String)>,
    /// What it was when the task was shown, if that was something else.
    pub(super) example: Option<String>,
    /// What the control held before.
    pub(super) before: Option<String>,
    /// The control's `name`, and what else a field for it might be called.
    names: Vec<String>,
    /// It looks something up.
    pub(super) is_search: bool,
    /// The control was so already, and so the page may send nothing.
    pub(super) is_unchanged: bool,
}

impl Input {
    /// What a step with literal values gave when it was shown.
    pub fn shown(step: &Step) -> Vec<Self> {
        let element = step.target.as_ref().map(|target| &target.element);
        let inputs = Self::given(step, element, &Values::default(), None);
        inputs.into_iter().map(|input| Self { is_unchanged: false, ..input }).collect()
    }

    /// What a step gives in a run, where `element` is its target. Secrets are left out, since a write's are masked.
    pub fn given(step: &Step, element: Option<&Element>, values: &Values, flow: Option<&Flow>) -> Vec<Self> {
        let state = element.map(|element| &element.state);
        let new = |sort, readings| Self {
            sort,
            readings,
            example: None,
            before: state.and_then(|state| state.value.clone()),
            names: element.map(names).unwrap_or_default(),
            is_search: element.is_some_and(is_search),
            is_unchanged: false,
        };
        let typed = |of, text: &Text| {
            let value = values.text(text);
            let read = |name: &str| flow?.steps.iter().filter_map(Step::as_parameter).find(|it| it.name == name);
            let parameter = |name: &str| {
                flow?.all_parameters().find(|it| it.name == name).cloned().or_else(|| read(name))?.example_text()
            };
            let example = text.render(&mut |name| parameter(name).unwrap_or_default());
            let example = Some(example).filter(|example| !is_weak(example) && normal(example) != normal(&value));
            let is_unchanged = of == TEXT && state.is_some_and(|state| state.value.as_ref() == Some(&value));
            Self { example, is_unchanged, ..new(Sort::Typed, vec![(of, value)]) }
        };
        let chosen = |label: String| {
            // The page may be in another language now, where the recorded option's value still holds.
            let options = || state.into_iter().chain(step.target.as_ref().map(|it| &it.element.state));
            let mut all = options().flat_map(|state| &state.options);
            let option = all.find(|it| normal(&it.label) == normal(&label) || it.value == label);
            let mut readings = vec![(TEXT, label.clone())];
            readings.extend(option.filter(|it| !it.value.is_empty()).map(|it| (VALUE, it.value.clone())));
            let twins =
                options().flat_map(|it| &it.options).filter(|it| option.is_some_and(|own| own.value == it.value));
            readings.extend(twins.map(|it| (TEXT, it.label.clone())));
            Self { is_unchanged: option.is_some_and(|it| it.selected), ..new(Sort::Chosen, readings) }
        };
        let is_secret =
            |text: &Text| matches!(text, Text::Parameter { parameter } if values.secret(parameter).is_some());
        let mut inputs = match &step.action {
            StepAction::Type { value: Some(text) } if element.is_some_and(|it| it.tag == "select") => {
                vec![chosen(values.text(text))]
            }
            StepAction::Type { value: Some(text) } if !is_secret(text) => vec![typed(TEXT, text)],
            StepAction::Choose { options, .. } if options.len() == 2 && is_date(&values.text(&options[1])) => {
                let mut end = chosen(values.text(&options[1]));
                end.readings[0].0 = END;
                vec![chosen(values.text(&options[0])), end]
            }
            StepAction::Choose { options, .. } if values.labels(options).len() == 1 && options.len() == 1 => {
                let example = typed(TEXT, &options[0]).example.filter(|example| !example.contains('\n'));
                vec![Self { example, ..chosen(values.text(&options[0])) }]
            }
            StepAction::Choose { options, .. } => values.labels(options).into_iter().map(chosen).collect(),
            StepAction::Upload { files } => {
                let name = |path: String| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
                files.iter().map(|file| new(Sort::Typed, vec![(TEXT, name(values.text(file)))])).collect()
            }
            StepAction::Check { checked, parameter } => {
                let given = parameter.as_ref().and_then(|name| values.open().get(name));
                let checked = given.map_or(*checked, |value| value == "true");
                let value = element.and_then(|it| it.attributes.get("value")).cloned().unwrap_or("on".into());
                let is_unchanged = state.is_some_and(|state| state.checked == Some(checked));
                vec![Self { is_unchanged, ..new(Sort::Tick(checked), vec![(TICK, value)]) }]
            }
            _ => Vec::new(),
        };
        inputs.extend(step.reply.iter().map(|reply| Self { names: Vec::new(), ..typed(REPLY, reply) }));
        let mut identity =
            element.filter(|_| !step.only_looks()).map(|it| identity(step, it, values)).unwrap_or_default();
        identity.extend(picked(step, element, values).into_iter().map(|text| (PICK, text)));
        inputs.extend((!identity.is_empty()).then(|| Self { names: Vec::new(), ..new(Sort::Picked, identity) }));
        inputs
    }

    /// Takes in what the control showed after the step, which the page may have formatted.
    pub(super) fn read_back(&mut self, shown: &str) {
        if self.sort == Sort::Typed && self.readings[0].0 == TEXT && !shown.is_empty() {
            self.readings.push((TEXT, shown.into()));
        }
    }

    /// Whether a field is called as its control is.
    pub(super) fn is_named(&self, field: &str) -> bool {
        let field = field.trim_start_matches('?');
        self.names
            .iter()
            .any(|name| name == field || last_word(name) == last_word(field) && !last_word(name).is_empty())
    }

    /// Whether it is a value that the task was given, rather than the row that it acts on.
    pub(super) fn is_value(&self) -> bool {
        self.sort != Sort::Picked
    }

    /// It as a person would say it.
    pub(super) fn summary(&self) -> String {
        match (self.sort, &self.readings[..]) {
            (Sort::Tick(checked), _) => if checked { "a tick" } else { "no tick" }.into(),
            (Sort::Chosen, [(_, label), (VALUE, value), ..]) if label != value => format!("\"{value}\" (\"{label}\")"),
            (Sort::Picked, [(_, first), ..]) => format!("what stands for \"{first:.200}\""),
            (_, readings) => format!("\"{:.200}\"", readings[0].1),
        }
    }
}

fn names(element: &Element) -> Vec<String> {
    let attributes = ["name", "id"].into_iter().filter_map(|name| element.attributes.get(name).cloned());
    attributes.chain([Profile::new(element).title.clone()]).collect()
}

/// The last part of a name such as `user[first_name]` or `user.firstName`, in plain words.
pub(super) fn last_word(name: &str) -> String {
    plain(&spaced(name.rsplit(['.', '[', ']']).find(|part| !part.is_empty()).unwrap_or_default()))
}

fn is_search(element: &Element) -> bool {
    let is_typed_ahead = element.state.editable && matches!(element.role.as_str(), "searchbox" | "combobox");
    is_typed_ahead || element.state.editable && means(&Profile::new(element).title, &["search", "filter"])
}

/// What tells the element's row, or the element itself where a value picks it, from its look-alikes.
fn identity(step: &Step, element: &Element, values: &Values) -> Vec<(&'static str, String)> {
    let Some(target) = &step.target else { return Vec::new() };
    let profile = Profile::new(element);
    let record = own_record(&profile).filter(|(record, _)| record.kind == "row" || element.place.twins > 0);
    let is_picked = element.role == "option" || !target.picking(values.open()).is_empty();
    let is_own_name = is_picked && element.place.twins == 0 && element.role != "button" || element.role == "link";
    if record.is_none() && !is_picked {
        return Vec::new();
    }
    let is_own_name = is_own_name && !target.is_cell();
    let mut texts: Vec<_> = is_own_name.then_some(element.name.as_str()).into_iter().collect();
    let mut ids = generated(&element.attributes);
    if let Some((record, own)) = &record {
        let is_as_shown = target.element == *element;
        let shared = target.shared.as_deref().unwrap_or_default();
        texts.extend(keys(own, shared).into_iter().chain(own.first().copied()));
        // In a run the row may be another, which other texts tell apart.
        texts.extend(own.iter().filter(|_| !is_as_shown));
        texts.retain(|text| !is_as_shown || !shared.iter().any(|other| other == text));
        // A cell or a card may say several things in one line.
        let pieces: Vec<_> =
            texts.iter().flat_map(|text| text.split(['·', '•', '|', '—', '–'])).map(str::trim).collect();
        let codes = pieces.iter().flat_map(|piece| piece.split(' ')).filter(|word| is_code(word));
        texts.extend(pieces.iter().copied().chain(codes));
        let up_to_record = element.containers.iter().take_while(|it| !std::ptr::eq(*it, *record)).chain([*record]);
        ids.extend(up_to_record.flat_map(|container| generated(&container.attributes)));
        ids.extend(with_digits(record.links.iter()));
    }
    let texts =
        texts.into_iter().filter(|text| !text.is_empty()).map(|text| (ROW, text.trim_start_matches('#').into()));
    texts.chain(ids.into_iter().map(|id| (ID, id))).collect()
}

/// The entry of a list that a step clicks, or the ids in the address that it goes to.
fn picked(step: &Step, element: Option<&Element>, values: &Values) -> Vec<String> {
    if let StepAction::Navigate { url } = &step.action {
        let ids = Url::parse(&values.address(url)).map(|url| ids_in(&url)).unwrap_or_default();
        return ids.into_iter().map(|id| id.text).collect();
    }
    let clicks = matches!(step.action, StepAction::Click { .. } | StepAction::Drag { .. });
    let Some((target, element)) = step.target.as_ref().zip(element).filter(|_| clicks) else { return Vec::new() };
    let Some(peers) = target.one_of.as_ref().filter(|peers| peers.by == Distinction::Name) else { return Vec::new() };
    let asked = target.picking(values.open());
    // An entry that has been reworded may well be sent as it was.
    let key = asked.into_iter().next().or(Some(peers.key.clone()).filter(|key| shown(element).contains(key)));
    key.into_iter().collect()
}

/// What may be ids in an element's attributes.
fn generated(attributes: &BTreeMap<String, String>) -> Vec<String> {
    let tells = |name: &str| matches!(name, "id" | "href" | "value" | "action") || name.starts_with("data-");
    let is_place = |name: &str| name.contains("index") || name.starts_with("data-v-");
    with_digits(attributes.iter().filter(|(name, _)| tells(name) && !is_place(name)).map(|(_, value)| value))
}

/// The words with digits in some texts, and the numbers in those: `order-17` and `17`.
fn with_digits<'a>(values: impl Iterator<Item = &'a String>) -> Vec<String> {
    let words = values.flat_map(|value| value.split(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign)));
    let words = words.filter(|word| word.contains(|letter: char| letter.is_ascii_digit()));
    let with_number = |word: &str| {
        let number = word.rsplit(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
        [word.to_owned(), number.to_owned()]
    };
    words.flat_map(with_number).filter(|word| !word.is_empty()).collect()
}
