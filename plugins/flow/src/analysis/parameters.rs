//! Turns the values that were typed or chosen into parameters, and finds where they come back.

use std::mem::take;

use icu_normalizer::DecomposingNormalizerBorrowed;
use serde_json::Value;
use url::{Position, Url};

use super::{kinds, names, retyping};
use crate::matcher::{Profile, keys, own_record};
use crate::values::escape;
use crate::words::{Term, begins_word, holds, is_volatile, means, plain, spaced, terms, words};
use crate::{Description, Flow, Parameter, ParameterType, Step, StepAction, Text, Values};

/// A name of lower-case ASCII words joined by `_`, at most `limit` long. It may be empty.
pub fn identifier(text: &str, limit: usize) -> String {
    let text = text.to_lowercase().replace("e-mail", "email").replace("'s", "");
    let bare = |letter: char| match letter {
        '\u{300}'..='\u{36f}' => None,
        'ß' => Some('s'),
        'ø' => Some('o'),
        'ł' => Some('l'),
        'đ' => Some('d'),
        'ı' => Some('i'),
        _ => Some(letter),
    };
    let text: String = DecomposingNormalizerBorrowed::new_nfd().normalize(&text).chars().filter_map(bare).collect();
    let mut name = String::new();
    for word in text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if !name.is_empty() && name.len() + word.len() >= limit {
            break;
        }
        name += if name.is_empty() { "" } else { "_" };
        name += &word[..word.len().min(limit)];
    }
    name
}

pub(super) fn extract(flow: &mut Flow) {
    let mut steps = take(&mut flow.steps);
    let mut found =
        Found { reserved: steps.iter().filter_map(Step::defines).map(String::from).collect(), ..Found::default() };
    for index in 0..steps.len() {
        let (earlier, rest) = steps.split_at_mut(index);
        let step = &mut rest[0];
        if !step.login {
            step.descriptions_mut().for_each(|description| found.follow(description));
            // What one read showed says nothing of where the next is.
            let targets = step.target.iter_mut().filter(|it| it.element.readable.is_some() && it.one_of.is_none());
            targets.for_each(|it| it.follows.retain(|name, _| !found.reserved.contains(name)));
        }
        found.lift(step, earlier.last());
        found.known.extend(step.as_parameter().map(Known::read));
    }
    found.known.retain(|known| !found.reserved.contains(&known.parameter.name));
    for Known { parameter, login, .. } in found.known {
        if login { flow.login_parameters.push(parameter) } else { flow.parameters.push(parameter) }
    }
    flow.steps = steps;
}

/// Puts a run's parameters into a step that stands in for `replaced`, wherever it has their values.
pub(super) fn bind(step: &mut Step, replaced: &[Step], flow: &Flow, values: &Values) {
    let known = flow.parameters.iter().filter(|it| it.kind != ParameterType::Boolean).filter_map(|parameter| {
        let value = values.open().get(&parameter.name)?;
        let parameter = Parameter { example: Some(value.as_str().into()), ..parameter.clone() };
        Some(Known { parameter, login: false, step: None, key: Some(plain(value)).filter(|it| it.len() > 1) })
    });
    let used: Vec<_> = replaced.iter().flat_map(Step::parameters).collect();
    let found =
        Found { known: known.filter(|known| used.contains(&known.parameter.name)).collect(), ..Found::default() };
    step.descriptions_mut().for_each(|description| found.follow(description));
    let title = step.target.as_ref().map(Description::title);
    match &mut step.action {
        StepAction::Navigate { url } => *url = found.in_address(url),
        StepAction::Check { checked, parameter } => {
            let is_it = |old: &&Step| replaced.len() == 1 || old.target.as_ref().map(Description::title) == title;
            let name = replaced.iter().filter(is_it).find_map(|old| match &old.action {
                StepAction::Check { parameter, .. } => parameter.clone(),
                _ => None,
            });
            *parameter = name.filter(|name| values.open().get(name) == Some(&checked.to_string()));
        }
        _ => step.texts_mut().for_each(|text| {
            // Where two parameters have one value now, it cannot be told which is meant.
            let mut same = found
                .known
                .iter()
                .filter(|known| known.parameter.example_text().map(Text::from).as_ref() == Some(text));
            if let (Some(only), None) = (same.next(), same.next()) {
                *text = Text::parameter(&only.parameter.name);
            }
        }),
    }
}

struct Known {
    parameter: Parameter,
    login: bool,
    /// The step that gave it, if that is known.
    step: Option<Step>,
    /// Its example, plain, if that could pick out a later target.
    key: Option<String>,
}

impl Known {
    /// A short figure that was read stands in later targets by chance too often.
    fn read(parameter: Parameter) -> Self {
        let example =
            parameter.example_text().filter(|it| !is_volatile(it) || it.len() > 2 && it.chars().all(char::is_numeric));
        Self { key: example.as_deref().map(plain).filter(|it| it.len() > 1), parameter, login: false, step: None }
    }
}

#[derive(Default)]
struct Found {
    known: Vec<Known>,
    /// The names of what is read.
    reserved: Vec<String>,
}

impl Found {
    /// Replaces a step's literal values by parameters.
    fn lift(&mut self, step: &mut Step, previous: Option<&Step>) {
        let target = step.target.clone().unwrap_or_default();
        let context = step.clone();
        let title = target.title();
        let mut add = |title: &str, (kind, options), example: Option<Value>| {
            self.add(Parameter { kind, options, example, description: title.into(), ..Parameter::default() }, &context)
        };
        match &mut step.action {
            StepAction::Type { value } if value.is_none() || target.element.state.secret.is_some() => {
                *value = Some(Text::parameter(&add(&title, (ParameterType::Secret, vec![]), None)));
            }
            StepAction::Type { value: Some(text) } => {
                lift(text, |typed| add(&title, kinds::of_typed(&target, typed), Some(typed.into())))
            }
            StepAction::Choose { options, .. } => match kinds::of_several(&target, options) {
                Some((kind, example)) => *options = vec![Text::parameter(&add(&title, kind, Some(example)))],
                None => {
                    let ends = if options.len() == 2 { [" from", " to"] } else { [""; 2] };
                    for (text, end) in options.iter_mut().zip(ends) {
                        let title = format!("{title}{end}");
                        lift(text, |label| add(title.trim(), kinds::of_chosen(&target, label), Some(label.into())));
                    }
                }
            },
            StepAction::Upload { files } => files.iter_mut().for_each(|text| {
                lift(text, |file| add(&title, (ParameterType::File, vec![]), Some(file.into())));
            }),
            StepAction::Check { checked, parameter: parameter @ None } if is_setting(&target) && !context.login => {
                *parameter = Some(add(&title, (ParameterType::Boolean, vec![]), Some((*checked).into())));
            }
            // A choice in a list that the page draws itself.
            StepAction::Click { .. }
                if target.element.role == "option" && target.follows.is_empty() && !title.is_empty() =>
            {
                let list = target.element.containers.iter().find(|it| it.kind == "menu").map(|it| it.name.clone());
                let opener = previous.and_then(|step| step.target.as_ref()).filter(|it| it.element.role == "combobox");
                let label = opener.map(Description::title).into_iter().chain(list).find(|label| !label.is_empty());
                let searched =
                    previous.is_some_and(|step| matches!(step.action, StepAction::Type { .. })) && opener.is_some();
                let kind = if searched { (ParameterType::String, vec![]) } else { kinds::of_chosen(&target, &title) };
                let name = add(label.as_deref().unwrap_or("Option"), kind, Some(title.as_str().into()));
                step.target.iter_mut().for_each(|target| drop(target.follows.insert(name.clone(), title.clone())));
            }
            StepAction::Navigate { url } => *url = self.in_address(url),
            _ => {}
        }
        if let Some(reply) = &mut step.reply {
            let prompt = context.caused.dialogs.iter().find(|dialog| dialog.kind == "prompt");
            let description = prompt.map_or("Reply", |dialog| dialog.message.trim_end_matches([':', '?', ' ']));
            lift(reply, |text| {
                let example = Some(text.into());
                self.add(Parameter { example, description: description.into(), ..Parameter::default() }, &context)
            });
            step.caused.dialogs.iter_mut().flat_map(|dialog| &mut dialog.answer).for_each(|answer| answer.text = None);
        }
    }

    /// Gives the parameter's name, which is that of an earlier one where the field repeats it.
    fn add(&mut self, mut parameter: Parameter, step: &Step) -> String {
        let profile = step.target.as_ref().map(|target| Profile::new(&target.element));
        let key = profile.as_ref().map_or("", |it| it.attribute("name"));
        let example = parameter.example_text();
        let distinct = example.as_deref().filter(|text| !is_volatile(text) && plain(text).chars().count() > 1);
        let confirms = means(&format!("{} {}", parameter.description, spaced(key)), &["confirm"]);
        let searches = means(&parameter.description, &["search", "filter"]);
        let repeats = |known: &&Known| {
            let same_page = known.step.as_ref().is_some_and(|it| it.page == step.page);
            let same_field = known.step.as_ref().is_some_and(|it| retyping::is_one_field(it, step));
            let elsewhere = distinct.is_some() && (searches || !same_page);
            known.parameter.example == parameter.example
                && known.parameter.kind == parameter.kind
                && known.login == step.login
                && parameter.kind != ParameterType::Boolean
                && (confirms && (example.is_some() || same_page) || elsewhere || same_field)
        };
        if let Some(known) = self.known.iter().rev().find(repeats) {
            return known.parameter.name.clone();
        }
        let fallback = if parameter.kind == ParameterType::Secret { "secret" } else { "value" };
        let mut names = names::of_field(&parameter.description, step).into_iter().map(|it| identifier(&it, 36));
        let base = names.find(|name| name.len() > 1).unwrap_or(fallback.into());
        let base = if step.login { format!("login_{base}") } else { base };
        let group = profile.as_ref().and_then(Profile::section).map(|section| identifier(&section.name, 20));
        let qualified = group.filter(|group| !group.is_empty()).map(|group| format!("{group}_{base}"));
        let numbered = (2..).map(|number| format!("{base}_{number}"));
        let is_free = |name: &String| {
            self.known.iter().all(|known| known.parameter.name != *name) && !self.reserved.contains(name)
        };
        parameter.name = [base.clone()].into_iter().chain(qualified).chain(numbered).find(is_free).unwrap_or_default();
        if step.login || parameter.kind == ParameterType::Boolean {
            parameter.default = parameter.example.clone();
        }
        let picks = !step.login && parameter.kind != ParameterType::Boolean;
        // A short number tells nothing apart, unless it is what was looked for.
        let looks_up = searches || words(&parameter.description).last().is_some_and(|it| it == "number" || it == "id");
        let key = distinct.or(example.as_deref().filter(|_| looks_up)).filter(|_| picks).map(plain);
        let name = parameter.name.clone();
        self.known.push(Known { parameter, login: step.login, step: Some(step.clone()), key });
        name
    }

    /// Notes the parameters whose values pick this target: in its name, or in what tells its row from others.
    fn follow(&self, description: &mut Description) {
        let profile = Profile::new(&description.element);
        let shared = description.shared.as_deref().unwrap_or_default();
        let record = own_record(&profile).filter(|(record, _)| record.kind == "row" || !profile.element.state.editable);
        let texts = record.map(|(_, texts)| texts).unwrap_or_default();
        let own = texts.iter().copied().filter(|text| !shared.iter().any(|other| other == text));
        let telling: Vec<_> = keys(&texts, shared).into_iter().take(1).chain(own).map(plain).collect();
        let is_option = profile.element.role == "option";
        let is_field =
            profile.element.state.editable || profile.element.tag == "select" || profile.element.role == "radio";
        let is_field = is_field || profile.element.shows_value || description.is_cell();
        let is_commit = profile.element.submits && profile.element.place.twins == 0;
        let (mut follows, mut taken) = (Vec::new(), Vec::<&String>::new());
        for known in self.known.iter().rev() {
            let Some(key) = known.key.as_ref().filter(|key| !taken.contains(key)) else { continue };
            // Someone who types "save" and clicks Save has not picked that button by it.
            let is_verb = words(key).len() == 1 && terms(key).iter().all(Term::is_action);
            let within = |text: &str| holds(text, key) || (key.len() > 2 || is_option) && begins_word(text, key);
            let in_name = !is_field && !is_commit && (is_option || !is_verb) && within(&profile.name);
            if in_name || telling.iter().any(|text| within(text)) {
                follows.push((known.parameter.name.clone(), known.parameter.example_text().unwrap_or_default()));
                taken.push(key);
            }
        }
        description.follows.extend(follows);
    }

    /// Puts a parameter where an address has its example as a whole part of the path or the query.
    fn in_address(&self, address: &Text) -> Text {
        let Text::Literal(literal) = address else { return address.clone() };
        let Ok(url) = Url::parse(literal) else { return address.clone() };
        let (mut parts, mut text) = (Vec::new(), url[..Position::BeforePath].to_owned());
        for piece in url[Position::BeforePath..].split_inclusive(['/', '?', '&', '=', '#']) {
            let word = piece.trim_end_matches(['/', '&', '#', '?']);
            let is_it = |known: &&Known| {
                known.key.is_some()
                    && known.parameter.example_text().is_some_and(|it| escape(&it) == word.replace('+', "%20"))
            };
            match self.known.iter().rev().find(is_it) {
                Some(known) => {
                    parts.extend([take(&mut text).into(), Text::parameter(&known.parameter.name)]);
                    text += &piece[word.len()..];
                }
                None => text += piece,
            }
        }
        if parts.is_empty() { address.clone() } else { Text::Joined([parts, vec![text.into()]].concat()) }
    }
}

/// An emptied field stays as it is: it is a part of the task, not an input.
fn lift(text: &mut Text, add: impl FnOnce(&str) -> String) {
    if let Text::Literal(literal) = text
        && !literal.is_empty()
    {
        *text = Text::parameter(&add(literal));
    }
}

/// Whether a tick is an option of a form, rather than the choice of a row.
fn is_setting(tick: &Description) -> bool {
    let in_list = tick.element.containers.iter().any(|container| matches!(container.kind.as_str(), "row" | "item"));
    !tick.title().is_empty() && tick.element.place.twins == 0 && tick.follows.is_empty() && !in_list
}
