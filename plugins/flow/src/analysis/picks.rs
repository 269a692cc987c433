//! Turns what was clicked among its like, and an id in an address, into parameters whose default is the recorded one.

use std::mem::take;

use serde_json::Value;
use url::{Position, Url};

use super::identifier;
use super::names::singular;
use crate::address::{Id, ids_in};
use crate::matcher::{Distinction, Peers, Profile, Purpose, is_plain, keys, own_record, shown};
use crate::values::escape;
use crate::words::{Term, holds, is_volatile, plain};
use crate::{Description, Flow, Parameter, ParameterType, Spot, Step, StepAction, Text};

/// Something that was picked, and that later steps may be about.
struct Pick {
    name: String,
    text: String,
    /// For an id, the word before it in its address.
    noun: Option<String>,
    /// The address at which its own page was, if it has one.
    page: Option<String>,
}

/// To be called once the values that were typed are parameters, so that those keep their names.
pub(super) fn extract(flow: &mut Flow) {
    let mut picks = Vec::<Pick>::new();
    for index in 0..flow.steps.len() {
        let mut step = flow.steps[index].clone();
        if step.login {
            continue;
        }
        if let StepAction::Navigate { url } = &mut step.action {
            *url = lift_ids(url, step.caused.url.as_deref(), flow, &mut picks);
        }
        let previous = index.checked_sub(1).map(|index| flow.steps[index].clone());
        let own = own_pick(&step, previous.as_ref());
        let page = step.caused.url.clone();
        let (here, is_optional) = (step.page.clone(), step.optional);
        if let Some(target) = step.target.as_mut().filter(|target| target.follows.is_empty()) {
            let earlier = picks.iter().rev().find_map(|pick| Some((pick, pick.spot_in(target, own.as_ref())?)));
            if let Some(cell) =
                previous.as_ref().and_then(|it| it.target.as_ref()).filter(|it| is_editor_of(target, it))
            {
                follow_as_editor(target, cell);
            } else if let Some((pick, spot)) = earlier {
                pick.follow(target, spot);
            } else if let Some((text, spot)) = own {
                let name = declare(flow, &names_for(target, &text), &text);
                let pick = Pick { name, text, noun: None, page };
                pick.follow(target, spot);
                let pointing = flow.steps[..index].iter_mut().rev().take_while(|it| it.action == StepAction::Hover {});
                pointing.flat_map(|it| &mut it.target).for_each(|it| pick.follow_with_pointer(it));
                picks.push(pick);
            } else if !is_optional
                && let Some((pick, spot)) = picks.iter().rev().find_map(|it| Some((it, it.spot_around(target, &here)?)))
            {
                pick.follow(target, spot);
            }
        }
        flow.steps[index] = step;
        take_over_typed(flow, index, &picks);
    }
}

/// The text by which a step picks its target among others, unless the step is a fixed part of the task.
fn own_pick(step: &Step, previous: Option<&Step>) -> Option<(String, Spot)> {
    let target = step.target.as_ref()?;
    let peers = target.one_of.as_ref().filter(|peers| !peers.key.is_empty())?;
    let profile = Profile::new(&target.element);
    if leads_to_section(&profile, &peers.key) {
        return None;
    }
    let record = own_record(&profile);
    if peers.by == Distinction::Name {
        let is_incidental = step.optional && target.element.role == "button";
        let ends_form = target.ends_form && target.element.role == "button" && profile.container(&["item"]).is_none();
        let sets_value =
            matches!(step.action, StepAction::Check { parameter: Some(_), .. } | StepAction::Choose { .. });
        let names_record = !target.element.attributes.contains_key("blocks") && shown(&target.element) != peers.key;
        return (names_record || !is_incidental && !ends_form && !sets_value).then(|| (peers.key.clone(), Spot::Name));
    }
    // The sections of a form are alike too, each with its fields and its own button.
    let (record, _) = record?;
    let is_in_it =
        |field: &Description| field.element.containers.iter().any(|it| it.kind == "card" && it.name == record.name);
    let ends_it = target.ends_form && previous.and_then(|it| it.target.as_ref()).is_some_and(is_in_it);
    let is_field = !matches!(profile.purpose, Purpose::Press | Purpose::Tick) || target.element.shows_value;
    let is_form = record.kind == "card" && (ends_it || is_field) || is_field && record.headers.is_empty();
    (!is_form && !target.has_double).then(|| (peers.key.clone(), Spot::Record))
}

/// A site's index lists kinds of things, as "Users" for `/user/add` or `/users`. That is its navigation.
fn leads_to_section(link: &Profile, key: &str) -> bool {
    let Some(address) = link.address.as_deref().filter(|it| !it.contains(char::is_numeric)) else { return false };
    let joined = |text: &str| plain(text).replace(' ', "");
    let (several, one) = (joined(key), joined(&singular(key)));
    let parts: Vec<_> = address.split(['/', '?', '#']).map(joined).filter(|part| !part.is_empty()).collect();
    several != one && (parts.contains(&one) || parts.first() == Some(&several))
}

impl Pick {
    fn follow(&self, target: &mut Description, spot: Spot) {
        target.follows.insert(self.name.clone(), self.text.clone());
        target.picks.insert(self.text.clone(), spot);
    }

    /// The mouse may have rested on any part of the record to reveal the control that was then clicked.
    fn follow_with_pointer(&self, target: &mut Description) {
        let is_it = |text: &str| text.split(" · ").any(|block| block == self.text);
        let in_record =
            own_record(&Profile::new(&target.element)).is_some_and(|(_, texts)| texts.into_iter().any(is_it));
        if !target.follows.is_empty() {
            return;
        }
        if is_it(&shown(&target.element)) {
            self.follow(target, Spot::Name);
        } else if in_record {
            let place = Peers { by: Distinction::Place, key: self.text.clone(), list: String::new() };
            target.one_of = target.one_of.take().or(is_plain(&target.element).then_some(place));
            self.follow(target, Spot::Record);
        }
    }

    /// Where it stands in a later target that is the same thing, or is in its record.
    fn spot_in(&self, target: &Description, own: Option<&(String, Spot)>) -> Option<Spot> {
        let text = plain(&self.text);
        // One digit is the same by chance too often.
        if let Some((_, spot)) = own.filter(|(key, _)| plain(key) == text && (text.len() > 1 || self.noun.is_none())) {
            return Some(*spot);
        }
        let (_, texts) = own_record(&Profile::new(&target.element)).filter(|_| !is_volatile(&self.text))?;
        let shared = target.shared.as_deref().unwrap_or_default();
        let mut telling = texts.iter().filter(|it| !shared.iter().any(|other| other == *it));
        let is_keyed =
            own.is_some_and(|(_, spot)| *spot == Spot::Record) || own.is_none() && keys(&texts, shared).len() == 1;
        let is_its_own = |it: &&str| it.split(" · ").any(|block| plain(block) == text);
        let is_in_it = if own.is_some() { telling.any(is_its_own) } else { telling.next().is_some_and(is_its_own) };
        (is_keyed && is_in_it).then_some(Spot::Record)
    }

    /// How it bears on a later target that is no thing of its own, on the page at the address `here`.
    fn spot_around(&self, target: &Description, here: &str) -> Option<Spot> {
        let profile = Profile::new(&target.element);
        let text = plain(&self.text);
        let names_it = |said: &str| match &self.noun {
            Some(noun) if is_volatile(&text) => {
                said.contains(&format!("#{text}")) && holds(&plain(said), &text)
                    || holds(&plain(said), &format!("{noun} {text}"))
            }
            _ => holds(&plain(said), &text),
        };
        let is_pressed = profile.purpose == Purpose::Press && !target.element.shows_value && !target.is_cell();
        // "Save details" may be there whichever tab is open, and "Delete" is no name.
        let is_verb = crate::words::terms(&text).iter().all(Term::is_action);
        if is_pressed && !is_verb && !target.element.submits && names_it(&shown(&target.element)) {
            return Some(Spot::Name);
        }
        let is_on_its_page = self.page.as_deref() == Some(here);
        if !is_verb && names_it(&target.element.place.heading) && (is_on_its_page || is_pressed) {
            return Some(Spot::Heading);
        }
        let is_bare =
            is_pressed && profile.terms.iter().all(Term::is_action) && !target.element.place.heading.is_empty();
        (is_on_its_page && is_bare && target.element.place.twins == 0).then_some(Spot::Page)
    }
}

/// Whether a field has opened in the cell of the step before, where it may hide the text that its row was picked by.
fn is_editor_of(field: &Description, cell: &Description) -> bool {
    let row = |it: &Description| {
        let row = it.element.containers.iter().find(|container| container.kind == "row")?;
        Some((row.cell?, row.texts.clone()))
    };
    let hides_key = cell.picks.values().any(|spot| matches!(spot, Spot::Name | Spot::Editor));
    hides_key && field.element.state.editable && row(field).is_some() && row(field) == row(cell)
}

fn follow_as_editor(field: &mut Description, cell: &Description) {
    field.follows.clone_from(&cell.follows);
    field.picks = cell.picks.keys().map(|text| (text.clone(), Spot::Editor)).collect();
}

/// What is typed just as it was picked, as a name is to confirm a deletion, is the same value.
fn take_over_typed(flow: &mut Flow, index: usize, picks: &[Pick]) {
    let StepAction::Type { value: Some(Text::Parameter { parameter: typed }) } = flow.steps[index].action.clone()
    else {
        return;
    };
    let is_new = flow.steps[..index].iter().all(|step| !step.parameters().contains(&typed));
    let parameter =
        flow.parameters.iter().find(|it| it.name == typed && it.kind == ParameterType::String && it.default.is_none());
    let example = parameter.and_then(Parameter::example_text).filter(|text| is_new && !is_volatile(text));
    if let Some(pick) = picks.iter().rev().find(|pick| Some(&pick.text) == example.as_ref()) {
        flow.parameters.retain(|it| it.name != typed);
        flow.rename_parameter(&typed, &pick.name);
    }
}

/// What a target's parameter might be called, best first.
fn names_for(target: &Description, text: &str) -> Vec<String> {
    let profile = Profile::new(&target.element);
    let header = profile.container(&["row"]).map(|row| {
        let cell = row.texts.iter().position(|it| it.split(" · ").any(|block| block == text));
        let header = cell.and_then(|index| row.headers.get(*row.cells.get(index)? as usize));
        header.unwrap_or(&row.column).clone()
    });
    let list = target.one_of.as_ref().map(|peers| singular(&peers.list)).unwrap_or_default();
    let record = profile.container(&["row", "item", "card"]).map(|record| record.kind.as_str());
    let (own, kind) = match (target.element.role.as_str(), record) {
        ("tab", _) => (String::new(), "tab"),
        ("menuitem", _) => {
            (profile.container(&["menu"]).map(|menu| menu.name.clone()).unwrap_or_default(), "menu item")
        }
        ("treeitem", _) => (list, "node"),
        (role @ ("link" | "button"), None) => (list, role),
        (_, record) => (list, record.unwrap_or("item")),
    };
    let header = header.filter(|header| identifier(header, 36).len() > 1);
    let qualified = header.iter().map(|header| format!("{} {header}", if own.is_empty() { kind } else { &own }));
    header.clone().into_iter().chain(qualified).chain([own.clone(), kind.into()]).collect()
}

/// Adds a parameter under the first of these names that is free, and gives that.
fn declare(flow: &mut Flow, titles: &[String], text: &str) -> String {
    let titles: Vec<_> = titles.iter().filter(|title| identifier(title, 36).len() > 1).collect();
    let (description, base) =
        titles.first().map_or((String::new(), "item".into()), |it| ((*it).clone(), identifier(it, 36)));
    let is_free = |name: &String| flow.is_free(name);
    // A second row of one list is numbered, and one that meets a field's name says what it is.
    let is_second = flow.parameters.iter().any(|it| it.name == base && it.default.is_some());
    let others = titles.iter().take(if is_second { 1 } else { 2 }).map(|title| identifier(title, 36));
    let name = others.chain((2..).map(|number| format!("{base}_{number}"))).find(is_free).unwrap_or_default();
    let value = Some(Value::from(text));
    flow.parameters.push(Parameter {
        name: name.clone(),
        description,
        example: value.clone(),
        default: value,
        ..Parameter::default()
    });
    name
}

/// An address with a parameter for each id in it, and for what was picked before. `landed` is where it led.
fn lift_ids(address: &Text, landed: Option<&str>, flow: &mut Flow, picks: &mut Vec<Pick>) -> Text {
    let Text::Literal(literal) = address else { return address.clone() };
    let Ok(url) = Url::parse(literal) else { return address.clone() };
    let (ids, rest) = (ids_in(&url), &url[Position::BeforePath..]);
    let (mut parts, mut text, mut at) = (Vec::new(), url[..Position::BeforePath].to_owned(), 0);
    for piece in rest.split_inclusive(['/', '?', '&', '=', '#']) {
        let word = piece.trim_end_matches(['/', '&', '#', '?']);
        let id = ids.iter().find(|id| id.at == at);
        at += piece.len();
        let noun = id.map(|Id { noun, .. }| singular(noun));
        let is_it = |pick: &&Pick| {
            let is_sure = !is_volatile(&pick.text)
                || noun.is_some() && pick.noun.as_ref().is_none_or(|it| Some(it) == noun.as_ref());
            escape(&pick.text) == word.replace('+', "%20") && is_sure
        };
        let known = picks.iter().rev().find(is_it).map(|pick| pick.name.clone());
        let name = known.or_else(|| {
            let noun = noun?;
            let name = declare(flow, &[format!("{noun} id").trim().into()], word);
            picks.push(Pick {
                name: name.clone(),
                text: word.into(),
                noun: Some(noun),
                page: Some(landed.unwrap_or(literal).into()),
            });
            Some(name)
        });
        match name {
            Some(name) => {
                parts.extend([take(&mut text).into(), Text::parameter(&name)]);
                text += &piece[word.len()..];
            }
            None => text += piece,
        }
    }
    if parts.is_empty() { address.clone() } else { Text::Joined([parts, vec![text.into()]].concat()) }
}
