//! From what a person or an agent wanted read to a step, and from there to where they used it.

use backlot_shapes::browser::{Cell, Listed, ReadKind, Wish};

use super::identifier;
use super::names::singular;
use crate::data::{Column, Part, Style, ValueType, numbers};
use crate::matcher::Distinction;
use crate::wording::whole_words;
use crate::{Description, Flow, Step, StepAction, Text};

/// A shorter value may well stand in a typed text by chance.
const SHORTEST_QUOTED: usize = 4;

/// The step that reads `target`, which showed what `wish` has. A part that cannot be told again makes none.
pub fn read_step(wish: &Wish, mut target: Description) -> Option<Step> {
    let type_of = |key: &str| {
        wish.types.get(key).and_then(|it| serde_json::from_value(it.as_str().into()).ok()).unwrap_or_default()
    };
    let readable = target.element.readable.clone()?;
    let named = |others: [&str; 2]| {
        let names = [wish.name.as_str(), &target.element.name].into_iter().chain(others).map(|it| identifier(it, 36));
        let given = Some(wish.name.trim()).filter(|name| crate::validation::is_name(name));
        given.map(String::from).or(names.into_iter().find(|name| !name.is_empty())).unwrap_or_default()
    };
    let (reading, locale) = (&wish.reading, String::new());
    let action = match readable.kind {
        ReadKind::Value => {
            let whole = reading.value.text.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_whole = wish.part.is_empty() || wish.part == whole;
            let part = if is_whole { None } else { Some(Part::of(&whole, &wish.part)?) };
            let cell = Cell {
                text: if is_whole { reading.value.text.clone() } else { wish.part.clone() },
                ..reading.value.clone()
            };
            let (kind, id) = (type_of(""), target.element.attributes.get("id").map_or("", String::as_str));
            let typed = Style::new(kind, &reading.locale, [&cell].into_iter()).read(&cell);
            let example = typed.map_or(cell.text.clone(), |(_, text)| text).chars().take(2000).collect();
            StepAction::Read { name: named([id, "value"]), kind, locale, part, example }
        }
        ReadKind::Table => {
            let mut columns = Column::all_of(&reading.columns, &reading.rows, readable.item.is_empty());
            columns.iter_mut().zip(&reading.columns).for_each(|(column, shown)| column.kind = type_of(&shown.key));
            let heading = Some(target.element.place.heading.as_str()).filter(|it| !singular(it).is_empty());
            let next = wish.next.as_ref().map(|next| Box::new(next.into()));
            StepAction::ReadTable {
                name: named([heading.unwrap_or_default(), "rows"]),
                next,
                limit: None,
                columns,
                locale,
            }
        }
    };
    // A label is no entry of a list, for which a run might want another.
    target.one_of.take_if(|peers| peers.by == Distinction::Name || readable.kind == ReadKind::Table);
    Some(Step::new(action, Some(target)))
}

/// The step that would read what tells each row of a list from the others, as `key` told the one that was clicked.
pub(super) fn keys_step(Listed { list, reading, next }: &Listed, key: &str) -> Option<Step> {
    let index = reading.rows.first()?.iter().position(|cell| cell.text == key)?;
    let wish = Wish { reading: reading.clone(), next: next.clone(), name: "rows".into(), ..Wish::default() };
    let mut step = read_step(&wish, list.into())?;
    if let StepAction::ReadTable { columns, .. } = &mut step.action {
        *columns = vec![columns.swap_remove(index)];
    }
    Some(step)
}

/// Gives each thing that is read a name of its own.
pub(super) fn tell_names_apart(steps: &mut [Step]) {
    let mut taken = Vec::new();
    for step in steps {
        if let StepAction::Read { name, .. } | StepAction::ReadTable { name, .. } = &mut step.action {
            let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}_{number}")));
            *name = names.find(|name| !taken.contains(name)).unwrap_or_default();
            taken.push(name.clone());
        }
    }
}

/// Has what was typed or chosen use a value that was read before, where it is that or quotes it.
pub(super) fn link(steps: &mut [Step]) {
    for index in 0..steps.len() {
        let (earlier, rest) = steps.split_at_mut(index);
        if !matches!(rest[0].action, StepAction::Type { .. } | StepAction::Choose { .. }) || rest[0].login {
            continue;
        }
        for text in rest[0].texts_mut() {
            let Text::Literal(typed) = &*text else { continue };
            let made = |whole: bool| {
                earlier.iter().rev().find_map(|step| {
                    made_of(typed, &step.action).filter(|it| !whole || matches!(it, Text::Parameter { .. }))
                })
            };
            if let Some(made) = made(true).or_else(|| made(false)) {
                *text = made;
            }
        }
    }
}

fn made_of(typed: &str, read: &StepAction) -> Option<Text> {
    let StepAction::Read { name, example, kind, .. } = read else { return None };
    let number = |text: &str| numbers::parse(text, Some('.'), true).ok()?.figure.parse::<f64>().ok();
    let is_numeric = matches!(kind, ValueType::Number | ValueType::Integer | ValueType::Money);
    let is_figure = is_numeric
        && !typed.contains(char::is_alphabetic)
        && number(typed).is_some_and(|it| Some(it) == number(example));
    if !example.is_empty() && typed.trim() == example.trim() || is_figure {
        return Some(Text::parameter(name));
    }
    let place = whole_words(typed, example).next().filter(|_| example.chars().count() >= SHORTEST_QUOTED)?;
    let parts = [typed[..place.start].into(), Text::parameter(name), typed[place.end..].into()];
    Some(Text::Joined(parts.into_iter().filter(|part| *part != Text::from("")).collect()))
}

/// Whether all that a flow was seen to do is to look something up: it goes about, sets filters, and reads.
pub(super) fn only_looks_up(flow: &Flow) -> bool {
    let is_harmless = |step: &Step| {
        let is_destructive = step.target.as_ref().is_some_and(|it| it.element.destructive);
        let leads_on = step.caused.url.is_some() && step.caused.reports().next().is_none();
        let is_search = step.target.as_ref().is_some_and(|it| it.element.role == "searchbox");
        step.login
            || step.only_looks()
            || !is_destructive && (step.target.is_none() || leads_on || is_search || step.optional)
    };
    // A field that is set is a filter if the page is then asked for anew.
    let asks_anew = |index: usize| {
        flow.steps[index..].iter().find(|it| !it.sets_a_field()).is_some_and(|it| it.caused.url.is_some())
    };
    let steps = flow.steps.iter().enumerate();
    let is_lookup = steps.clone().all(|(index, step)| is_harmless(step) || step.sets_a_field() && asks_anew(index));
    is_lookup
        && flow.steps.iter().any(Step::reads_data)
        && flow.knows_its_writes()
        && flow.required_writes().next().is_none()
}
