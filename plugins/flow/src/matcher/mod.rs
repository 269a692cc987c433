//! Finds a recorded element among those of a page, or declines.
//!
//! A candidate is first tested for contradictions: another purpose, another meaning, another row, another part of the
//! page. No score outweighs such a veto. Of those that remain, the best must lead by a margin. Each veto and each score
//! is a [`Rule`], and a [`Decision`] lists those that fired.

mod candidate;
mod column;
mod commitment;
mod count;
mod decision;
mod keys;
mod link;
mod naming;
mod number;
mod peers;
mod profile;
mod reading;
mod record;
mod rule;
mod surroundings;
mod value;
mod wanted;
mod written;

use std::collections::BTreeMap;

use backlot_shapes::browser::{Element, Place};

use self::candidate::{Candidate, Page};
pub(crate) use self::commitment::commits;
pub use self::decision::{Decision, FiredRule, Match};
pub(crate) use self::keys::{spelled, title};
pub(crate) use self::naming::says_more;
pub use self::peers::{Distinction, Peers};
pub(crate) use self::peers::{fills_cell, is_plain, peers, shown};
pub(crate) use self::profile::{Profile, Purpose};
pub(crate) use self::record::{keys, own_record, record_name};
pub use self::rule::Rule;
use self::wanted::Wanted;
use crate::Description;

/// By how much the best candidate must beat the next. Place and look together are worth less than this.
const MARGIN: f64 = 1.25;
/// How many candidates a refusal lists.
const LISTED: usize = 8;

/// Finds the described element. `values` holds the values of the parameters that it follows.
pub fn find(description: &Description, values: &BTreeMap<String, String>, elements: &[Element]) -> Decision {
    let decision = find_as(description, values, elements);
    if matches!(decision.found, Match::Exact(_)) {
        return decision;
    }
    let as_before = description.formerly.iter().find_map(|former| {
        let mut decision = find_as(former, values, elements);
        let Match::Exact(index) = decision.found else { return None };
        decision.choices.push((Rule::FormerDescription, index));
        Some(decision)
    });
    as_before.unwrap_or(decision)
}

/// Whether an element is in another row, item or card than the described one.
pub fn is_in_another_record(description: &Description, values: &BTreeMap<String, String>, element: &Element) -> bool {
    let wanted = Wanted::new(description, values);
    let (was, now) = (Profile::new(&wanted.element), Profile::new(element));
    own_record(&now).is_some() && wanted.record(&was, &now).is_err()
}

/// The value that picks the described element, if none of these elements has it in its name or its row.
pub fn missing_value(
    description: &Description,
    values: &BTreeMap<String, String>,
    elements: &[Element],
) -> Option<String> {
    let wanted = Wanted::new(description, values);
    let was = Profile::new(&wanted.element);
    let picking = description.picking(values);
    let is_shown = elements.iter().any(|element| wanted.shows_values(&was, &Profile::new(element)));
    (!picking.is_empty() && !is_shown).then(|| picking.join(", "))
}

/// The names of other elements that could pass for this one if it went away.
pub(crate) fn rivals(element: &Element, others: &[Element]) -> Vec<String> {
    let mut was = Profile::new(element);
    // Another way to the same address is no rival.
    was.address.take_if(|_| shares_address(element, others));
    let rival = |now: &Profile| {
        now.purpose == was.purpose
            && now.name != was.name
            && !now.name.is_empty()
            && !link::is_same(&was, now)
            && naming::compare(&was, now, was.identifiers(now), false).is_ok()
    };
    let mut names: Vec<_> = others.iter().map(Profile::new).filter(rival).map(|now| now.title).collect();
    names.sort();
    names.dedup();
    names
}

/// Whether a link has its address in common with the other entries of a list.
pub(crate) fn shares_address(element: &Element, page: &[Element]) -> bool {
    let href = element.attributes.get("href");
    let alike = page.iter().filter(|other| href.is_some() && other.attributes.get("href") == href);
    link::is_shared(&Profile::new(element), &alike.map(Profile::new).collect::<Vec<_>>())
}

fn find_as(description: &Description, values: &BTreeMap<String, String>, elements: &[Element]) -> Decision {
    let wanted = Wanted::new(description, values);
    if let Some(readable) = &description.element.readable {
        return reading::find(&wanted, readable, elements);
    }
    let mut was = Profile::new(&wanted.element);
    let profiles: &[_] = &elements.iter().map(|element| Profile::beside(element, &was)).collect::<Vec<_>>();
    if description.shares_address || link::is_shared(&was, profiles) {
        was.address = None;
    }
    let page = Page::new(&was, profiles);
    let (mut candidates, mut vetoes) = (Vec::new(), Vec::new());
    for (index, now) in profiles.iter().enumerate() {
        match Candidate::assess(&wanted, &was, now, &page, index) {
            Ok(candidate) => candidates.push(candidate),
            Err(veto) => vetoes.push((veto, index)),
        }
    }
    // What lies behind a dialog is waited for, but never preferred to what is in front.
    let is_behind = |candidate: &Candidate| profiles[candidate.index].element.state.inert;
    if candidates.iter().any(|it| matches!(it.found, Match::Exact(_)) && !is_behind(it)) {
        vetoes.extend(candidates.extract_if(.., |it| is_behind(it)).map(|it| (Rule::BehindDialog, it.index)));
    }
    candidates.sort_by(|one, other| other.score.total.total_cmp(&one.score.total));
    let lost = |reason: String| Match::Lost { reason, nearest: nearest(&was, profiles, &candidates) };
    let Some(best) = candidates.first() else {
        let objection = vetoes.iter().find_map(|(veto, index)| Some((&profiles[*index], veto.objection()?)));
        let found = lost(match objection {
            Some((now, reason)) => format!("there is a {} \"{}\", but {reason}", now.element.role, now.title),
            None => "nothing on the page says the same".into(),
        });
        return Decision { found, vetoes, scores: Vec::new(), choices: Vec::new(), needs_vouching: false };
    };
    let close = &candidates[..candidates.partition_point(|it| best.score.total - it.score.total < MARGIN)];
    let (rule, best, found) = match choose(&wanted, &was, profiles, close) {
        Some((rule, chosen)) => (rule, chosen, chosen.found.clone()),
        None => (Rule::Tie, best, lost(format!("{} elements fit equally well", close.len()))),
    };
    let is_guess = !best.is_identified || rule == Rule::UntouchedPlace;
    let needs_vouching = matches!(found, Match::Healed(_)) && best.commits && is_guess;
    Decision { found, vetoes, scores: best.score.parts.clone(), choices: vec![(rule, best.index)], needs_vouching }
}

/// Picks among the best candidate, which comes first, and those within the margin of it.
fn choose<'a>(
    wanted: &Wanted,
    was: &Profile,
    profiles: &[Profile],
    close: &'a [Candidate],
) -> Option<(Rule, &'a Candidate)> {
    let (best, others) = close.split_first()?;
    if others.is_empty() {
        return Some((Rule::ClearLead, best));
    }
    let lead_there = close.iter().all(|it| link::is_same(was, &profiles[it.index]));
    let cell = |it: &Candidate| profiles[it.index].container(&["row"]).and_then(|row| row.position.zip(row.cell));
    let in_one_cell = wanted.goes_by_place() && others.iter().all(|it| cell(it).is_some() && cell(it) == cell(best));
    let acts_alike = |it: &Profile| it.does_the_same_as(&profiles[best.index]) || it.is_one_with(&profiles[best.index]);
    if lead_there || in_one_cell || others.iter().all(|it| acts_alike(&profiles[it.index])) {
        // A script may yet tell them apart, so the very one is taken if it is there.
        let very_one =
            close.iter().find(|it| !wanted.varies() && is_untouched(was.element, profiles[it.index].element));
        return Some((Rule::SameEffect, very_one.filter(|it| it.score.total >= best.score.total).unwrap_or(best)));
    }
    // Its place decides only where nothing else ever did.
    let by_place = !wanted.varies() && (!wanted.was_told_apart(was) || wanted.description.shared.is_none());
    let untouched = |it: &&Candidate| by_place && is_untouched(was.element, profiles[it.index].element);
    match close.iter().filter(untouched).collect::<Vec<_>>()[..] {
        [only] if only.score.total >= best.score.total => Some((Rule::UntouchedPlace, only)),
        _ => None,
    }
}

/// Whether an element opens a list of options that the page draws itself.
pub fn is_drawn_list(element: &Element) -> bool {
    element.role == "combobox" && element.tag != "select" && !element.state.editable
}

/// Whether an element is where the recorded one was, among as many twins, with the same text on both sides.
fn is_untouched(was: &Element, now: &Element) -> bool {
    let frames = |element: &Element| element.frames.iter().map(|frame| frame.index).collect::<Vec<_>>();
    // Release 0.1.0 counted no twins of plain text, and those of a drawn list by what it showed.
    let is_recounted =
        was.role == "generic" && was.name.is_empty() && was.place.twins == 0 || now.shows_value && !was.shows_value;
    let (twins, index) =
        if is_recounted { (was.place.twins, was.place.index) } else { (now.place.twins, now.place.index) };
    was.place == Place { twins, index, ..now.place.clone() }
        && was.selector == now.selector
        && now.has_role(&was.role)
        && frames(was) == frames(now)
}

/// The candidates that remain, and then the elements that look most like the recorded one.
fn nearest(was: &Profile, profiles: &[Profile], candidates: &[Candidate]) -> Vec<usize> {
    let likeness = |index: usize| {
        let now = &profiles[index];
        let remains =
            candidates.iter().take(LISTED).find(|it| it.index == index).map_or(0.0, |it| 10.0 + it.score.total);
        let same_path = f64::from(u8::from(was.element.place.path == now.element.place.path));
        let same_role = f64::from(u8::from(now.element.has_role(&was.element.role)));
        remains
            + 3.0 * strsim::sorensen_dice(&was.name, &now.name)
            + was.identifiers(now).score().total
            + same_path
            + same_role
    };
    let fitting = (0..profiles.len()).filter(|index| profiles[*index].purpose == was.purpose);
    let mut ranked: Vec<_> = fitting.map(|index| (index, likeness(index))).collect();
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    ranked.into_iter().take(LISTED).map(|(index, _)| index).collect()
}

#[cfg(test)]
mod earlier_tests;
#[cfg(test)]
mod link_tests;
#[cfg(test)]
mod record_tests;
#[cfg(test)]
mod rule_tests;
#[cfg(test)]
mod tests;
