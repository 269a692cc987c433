//! Reading a value or a table, as a step that a playbook repeats. The guide leaves it out.

use backlot_flow::data::{Rows, Style, ValueType};
use backlot_flow::{Description, Step, StepAction, analysis};
use backlot_sdk::browser::{Element, Outcome, Page, Query, Read, ReadKind, Reading, Sought, Target, Wish, failure};
use backlot_sdk::json::{fitting, from_value};
use backlot_sdk::prelude::*;

use super::reply;
use super::step::Turn;
use crate::pictures;

/// How much of a table a reply shows.
const SHOWN_BYTES: usize = 12_000;

/// `named` is the value's name, perhaps with its type after a colon.
pub fn value(turn: Turn, named: &str, target: Target) -> Result<Reply> {
    let (name, kind) = named.split_once(':').map_or((named, "text"), |(name, kind)| (name, kind.trim()));
    let typed: ValueType = from_value(kind.into()).map_err(|error| error.during("The type after the colon"))?;
    add(turn, ReadKind::Value, target, |_, reading| {
        let cell = &reading.value;
        let read = Style::new(typed, &reading.locale, [cell].into_iter()).read(cell);
        let (data, _) = read.map_err(|why| Error::invalid(format!("\"{:.200}\" is no {kind}: {why}.", cell.text)))?;
        let wish = Wish { name: name.into(), types: [(String::new(), kind.into())].into(), reading, ..Wish::default() };
        Ok((wish, json!({ "data": data })))
    })
}

pub fn table(turn: Turn, name: &str, target: Target, next: Option<Target>) -> Result<Reply> {
    add(turn, ReadKind::Table, target, |page, reading| {
        let next = next
            .filter(|it| *it != Target::focused())
            .map(|it| only(page, &Query { target: Some(it), ..Query::default() }));
        let (mut rows, has_more) = (Rows::default(), reading.has_more || reading.has_next_page);
        rows.add(reading.clone());
        let (table, _) = rows.into_table(&[], usize::MAX)?;
        let all: Vec<Value> = from_value(json!(table))?;
        let shown = fitting(all.iter().cloned(), SHOWN_BYTES);
        let note = (has_more || shown.len() < all.len()).then_some(match next {
            None if reading.has_next_page => {
                "These are its first rows. For a playbook to read every page, give `to`: its Next."
            }
            _ => "These are its first rows. A playbook reads them all.",
        });
        Ok((
            Wish { name: name.into(), next: next.transpose()?, reading, ..Wish::default() },
            json!({ "data": shown, "note": note }),
        ))
    })
}

fn only(page: &Page, query: &Query) -> Result<Element> {
    let mut found = page.describe(query)?.elements;
    let wanted = query.target.as_ref().and_then(|it| it.name.as_ref().or(it.text.as_ref()));
    if found.iter().any(|it| Some(&it.name) == wanted) {
        found.retain(|it| Some(&it.name) == wanted);
    }
    let leads_alike =
        |it: &Element| it.attributes.get("href").is_some_and(|href| found[0].attributes.get("href") == Some(href));
    match &found[..] {
        [] => Err(Error::not_found("Nothing on the page answers to that target.")),
        [first, others @ ..] if others.iter().all(leads_alike) => Ok(first.clone()),
        _ => {
            let named =
                found.iter().take(10).map(|it| format!("{} [{}]", Description::from(it).summary(), it.reference));
            let named = named.collect::<Vec<_>>().join(", ");
            Err(Error::new(
                failure::AMBIGUOUS,
                format!("{} answer to that target. Give the ref of one: {named}", found.len()),
            ))
        }
    }
}

fn add(
    mut turn: Turn,
    kind: ReadKind,
    target: Target,
    wish: impl FnOnce(&Page, Reading) -> Result<(Wish, Value)>,
) -> Result<Reply> {
    turn.session.check_room()?;
    let page = turn.session.page_to_act_on()?;
    let sought = |label: &str| Some(Sought { kind, label: label.into(), ..Sought::default() });
    let target = Some(target).filter(|it| *it != Target::focused());
    let element = only(&page, &Query { target, sought: sought(""), ..Query::default() })?;
    let around = page.describe(&Query { sought: sought(&element.name), ..Query::default() })?.elements;
    let picture = Some(page.picture(&pictures::options())?);
    let (reference, readable) = (element.reference.clone(), element.readable.clone().unwrap_or_default());
    let (wish, mut result) = wish(&page, page.read(&Read { reference, readable, ..Read::default() })?)?;
    let step: Step = analysis::read_step(&wish, Description::among(&element, &around))
        .ok_or_else(|| Error::failed("It cannot be read."))?;
    if let StepAction::Read { name, .. } | StepAction::ReadTable { name, .. } = &step.action {
        result["as"] = name.as_str().into();
    }
    let facts = page.facts()?;
    let outcome = Outcome { element: Some(element), picture, url: facts.url, title: facts.title, ..Outcome::default() };
    (result["ok"], result["eventOrder"]) = (true.into(), turn.add(&page, step, &outcome)?.into());
    reply(result)
}
