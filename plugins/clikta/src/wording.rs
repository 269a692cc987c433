//! Plain sentences for steps, with no model.

use std::collections::BTreeMap;

use backlot_flow::{Step, StepAction, Text};
use backlot_sdk::browser::{Button, Dialog, Element};
use serde::Serialize;

use crate::dialogs;
use crate::hiding::Censor;
use crate::recording::{Entry, Scene};

const LANGUAGES: [(&str, &str); 5] = [
    ("en", include_str!("../languages/en.json")),
    ("de", include_str!("../languages/de.json")),
    ("es", include_str!("../languages/es.json")),
    ("fr", include_str!("../languages/fr.json")),
    ("pt", include_str!("../languages/pt.json")),
];
const LONGEST_LABEL: usize = 60;
/// A label with one of these words is no noun that "Enter the …" could take.
const NOT_IN_NOUNS: [&str; 20] = [
    "a", "add", "an", "by", "choose", "confirm", "enter", "filter", "find", "for", "from", "my", "repeat", "search",
    "select", "the", "to", "type", "write", "your",
];

/// The phrases of one language. `{1}` and `{2}` stand for what fills them.
#[derive(Serialize)]
pub struct Phrases(BTreeMap<String, String>);

fn table(language: &str) -> Option<&'static str> {
    let family = language.split(['-', '_']).next()?;
    LANGUAGES.iter().find(|(code, _)| code.eq_ignore_ascii_case(family)).map(|(_, table)| *table)
}

pub fn has_phrases(language: &str) -> bool {
    table(language).is_some()
}

impl Phrases {
    /// English, for a language that has none.
    pub fn of(language: &str) -> Self {
        Self(serde_json::from_str(table(language).unwrap_or(LANGUAGES[0].1)).expect("the phrases are JSON"))
    }

    pub fn say(&self, key: &str, fillings: &[&str]) -> String {
        let mut parts = self.0[key].split(['{', '}']);
        let mut said = String::new();
        while let Some(words) = parts.next() {
            said += words;
            said.extend(parts.next().and_then(|place| fillings.get(place.parse::<usize>().ok()? - 1)).copied());
        }
        said
    }

    /// The heading of a recording's ending.
    pub fn ending_sentence(&self, ending: &Scene, censor: &Censor) -> String {
        if ending.text.is_empty() { self.say("ending_title", &[]) } else { censor.text(&ending.text) }
    }

    /// The sentence for a question of the browser's, which has the scene `told` and was asked at `asking`.
    pub fn dialog_sentence(&self, dialog: &Dialog, told: &Scene, asking: &Scene, censor: &Censor) -> String {
        let button = self.say(if dialogs::is_accepted(dialog) { "ok" } else { "cancel" }, &[]);
        match shortened(&censor.name(&dialog.message)) {
            _ if !told.text.is_empty() => censor.text(&told.text),
            question if question.is_empty() || asking.is_concealed() => self.say("click", &[&button]),
            question => self.say("answer", &[&question, &button]),
        }
    }

    /// The step's sentence as edited, or else as made from it. It names nothing that is hidden.
    pub fn sentence(&self, Entry { step, scene }: &Entry, censor: &Censor) -> String {
        if !scene.text.is_empty() {
            return censor.text(&scene.text);
        }
        let element = step.target.as_ref().map(|target| &target.element);
        let (concealed, label) = (scene.is_concealed(), |element| shortened(&censor.name(&whole_label(element))));
        let name = element.map(label).unwrap_or_default();
        let named = |key: &str, second: &str| match name.as_str() {
            name if name.is_empty() || concealed => self.say("click_spot", &[]),
            name => self.say(key, &[name, second]),
        };
        match &step.action {
            StepAction::Navigate { .. } => {
                match shortened(&censor.name(title_parts(&scene.view.title).next().unwrap_or(""))) {
                    title if title.is_empty() || scene.covered().page => self.say("open_page", &[]),
                    title => self.say("open", &[&title]),
                }
            }
            StepAction::Click { double: true, .. } => named("double_click", ""),
            StepAction::Click { button: Button::Right, .. } => named("right_click", ""),
            StepAction::Click { .. } => match element.and_then(row).map(|row| shortened(&censor.name(row))) {
                Some(row) if !row.is_empty() && !scene.covered().row => named("click_row", &row),
                _ => named("click", ""),
            },
            StepAction::Hover {} => named("hover", ""),
            StepAction::Type { .. } if name.is_empty() => self.say("enter_spot", &[]),
            StepAction::Type { .. } if value(step).is_some_and(|value| value.is_empty()) => self.say("clear", &[&name]),
            StepAction::Type { .. } => match noun(&name).filter(|_| self.0.contains_key("enter_noun")) {
                Some(noun) => self.say("enter_noun", &[&noun]),
                None => self.say("enter", &[&name]),
            },
            StepAction::Choose { .. } => {
                let choice = shortened(&censor.name(&value(step).unwrap_or_default()));
                match name.as_str() {
                    _ if concealed || choice.is_empty() => self.say("choose_spot", &[]),
                    name if name.is_empty() || name == choice => self.say("check", &[&choice]),
                    name => self.say("choose", &[name, &choice]),
                }
            }
            StepAction::Check { checked, .. } => named(if *checked { "check" } else { "uncheck" }, ""),
            StepAction::Press { keys } => {
                let shortcut = if backlot_sdk::context().macos { "Cmd" } else { "Ctrl" };
                self.say("press", &[&keys.replace(backlot_flow::keys::SHORTCUT, shortcut)])
            }
            StepAction::Drag { to, .. } => named("drag", &label(&to.element)),
            StepAction::Upload { .. } => named("upload", ""),
            StepAction::Scroll { .. } => self.say("scroll", &[]),
            StepAction::Read { .. } | StepAction::ReadTable { .. } => named("hover", ""),
            StepAction::Wait { .. } | StepAction::ForEach { .. } | StepAction::If {} | StepAction::Run { .. } => {
                self.say("wait", &[])
            }
            StepAction::Back {} => self.say("back", &[]),
            StepAction::Forward {} => self.say("forward", &[]),
            StepAction::Reload {} => self.say("reload", &[]),
        }
    }
}

/// The parts of a page's title. It tends to go from the page to the product: "Log in | Acme".
pub fn title_parts(title: &str) -> impl Iterator<Item = &str> {
    title.split(['|', '·', '—']).flat_map(|part| part.split(" - ")).flat_map(|part| part.split(" – ")).map(str::trim)
}

fn shortened(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words)),
        None => text,
    }
}

/// What a person would call an element.
pub fn label(element: &Element) -> String {
    shortened(&whole_label(element))
}

fn whole_label(element: &Element) -> String {
    let attributes = ["placeholder", "title", "alt"].iter().filter_map(|name| element.attributes.get(*name));
    // A list's text is all of its options.
    let text = Some(&element.text).filter(|_| element.tag != "select");
    let names = [&element.name, &element.label].into_iter().chain(text).chain(attributes);
    let mut names = names.map(|name| name.trim_end_matches([':', '*', ' ', '\u{a0}']).trim());
    names.find(|name| !name.is_empty()).unwrap_or_default().into()
}

/// What tells an element from others of its name.
pub fn row(element: &Element) -> Option<&String> {
    let texts = element.containers.iter().find_map(|container| container.texts.first());
    texts.filter(|_| element.place.twins > 0)
}

/// A field's label as a noun within an English sentence, if it reads as one.
fn noun(label: &str) -> Option<String> {
    let words: Vec<_> = label.split(' ').collect();
    let is_plain = |word: &&str| {
        word.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
            && !NOT_IN_NOUNS.contains(&word.to_lowercase().as_str())
    };
    let lowered =
        |word: &&str| if word.chars().skip(1).any(char::is_uppercase) { (*word).into() } else { word.to_lowercase() };
    (words.len() <= 3 && words.iter().all(is_plain)).then(|| words.iter().map(lowered).collect::<Vec<_>>().join(" "))
}

/// What a step typed, chose or uploaded. A masked field has nothing.
pub fn value(step: &Step) -> Option<String> {
    let literal = |text: &Text| if let Text::Literal(text) = text { Some(text.clone()) } else { None };
    let file_name = |path: String| path.rsplit('/').next().map(String::from);
    match &step.action {
        StepAction::Type { value } => literal(value.as_ref()?),
        StepAction::Choose { options, .. } => Some(options.iter().filter_map(literal).collect::<Vec<_>>().join(", ")),
        StepAction::Upload { files } => {
            Some(files.iter().filter_map(literal).filter_map(file_name).collect::<Vec<_>>().join(", "))
        }
        _ => None,
    }
}

/// What a step typed, and not what it chose from the page's own words.
pub fn typed(step: &Step) -> Option<String> {
    value(step).filter(|_| matches!(step.action, StepAction::Type { .. }))
}

#[cfg(test)]
mod tests {
    use backlot_sdk::browser::{Container, Place};

    use super::*;
    use crate::hiding::{Blur, Rule};

    fn entry(action: StepAction, name: &str) -> Entry {
        let element = Element { name: name.into(), ..Element::default() };
        Entry { step: Step::new(action, Some((&element).into())), scene: Scene::default() }
    }

    fn typing(name: &str) -> Entry {
        entry(StepAction::Type { value: Some("x".into()) }, name)
    }

    #[test]
    fn a_field_is_named_in_a_plain_sentence() {
        let english = Phrases::of("en-GB");
        assert_eq!(english.sentence(&typing("Username:"), &Censor::default()), "Enter the username");
        assert_eq!(english.sentence(&typing("VAT Number *"), &Censor::default()), "Enter the VAT number");
        assert_eq!(english.sentence(&typing("What needs doing?"), &Censor::default()), "Fill in “What needs doing?”");
        assert_eq!(english.sentence(&typing("Your name"), &Censor::default()), "Fill in “Your name”");
        assert_eq!(english.sentence(&typing(""), &Censor::default()), "Fill in the marked field");
        assert_eq!(Phrases::of("PT_br").sentence(&typing("Nome"), &Censor::default()), "Preencha “Nome”");
    }

    #[test]
    fn a_look_alike_is_told_by_its_row_unless_something_is_blurred() {
        let mut edit = entry(StepAction::CLICK, "Edit {2}");
        let element = &mut edit.step.target.as_mut().unwrap().element;
        element.place = Place { twins: 3, ..Place::default() };
        element.containers = vec![Container { texts: vec!["Ada".into()], ..Container::default() }];
        assert_eq!(Phrases::of("en").sentence(&edit, &Censor::default()), "Click “Edit {2}” next to “Ada”");
        edit.scene.blurs = vec![Blur::default()];
        assert_eq!(Phrases::of("en").sentence(&edit, &Censor::default()), "Click “Edit {2}”");
        edit.scene.blurs[0].on_target = true;
        assert_eq!(Phrases::of("en").sentence(&edit, &Censor::default()), "Click the marked spot");
    }

    #[test]
    fn a_hidden_value_is_taken_out_before_a_label_is_cut_short() {
        let censor = Censor::of(&[Rule::value("ada@x.example", None)]);
        let told = |name: &str| Phrases::of("en").sentence(&entry(StepAction::CLICK, name), &censor);
        assert_eq!(
            [told("Ada@x.example"), told("Edit ada@x.example")],
            ["Click the marked spot", "Click “Edit ••••••”"]
        );
        assert!(!told(&format!("{}ada@x.example", "/".repeat(LONGEST_LABEL - 3))).contains("ada"));
    }

    #[test]
    fn every_language_has_every_phrase_with_the_same_blanks() {
        for (code, _) in LANGUAGES {
            let phrases = Phrases::of(code);
            for (key, english) in Phrases::of("en").0.iter().filter(|(key, _)| *key != "enter_noun") {
                assert_eq!(phrases.0[key].matches('{').count(), english.matches('{').count(), "{code} {key}");
            }
        }
    }
}
