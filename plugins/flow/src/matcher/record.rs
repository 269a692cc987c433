//! Whether a candidate is in the row, item or card that the recorded element was in.

use backlot_shapes::browser::Container;

use super::Rule;
use super::profile::{Identifiers, Profile, Purpose};
use crate::words::{Term, begins_word, is_code, is_volatile, plain, terms};

/// How a candidate's record compares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Record {
    /// The recorded element did not depend on one.
    Irrelevant,
    /// It is the same one. The number, up to 1, is how much of its text is unchanged.
    Same(f64),
    /// It holds a parameter's value only as a part of a longer text.
    Partly,
}

/// The texts of a record that could tell it from others: not the element's label, nor the buttons beside it.
pub(crate) fn telling_texts<'a>(profile: &Profile, record: &'a Container) -> Vec<&'a str> {
    let own = [profile.name.clone(), plain(&profile.element.label), plain(&profile.element.name)];
    let is_button = |text: &str| {
        let terms = terms(text);
        !terms.is_empty() && terms.iter().all(Term::is_action)
    };
    let texts = record.texts.iter().map(String::as_str).filter(|text| text.contains(char::is_alphanumeric));
    let texts: Vec<_> = texts.filter(|text| !own.contains(&plain(text))).collect();
    let others: Vec<_> = texts.iter().copied().filter(|text| !is_button(text)).collect();
    // A task may well be called "Deploy".
    if others.is_empty() && profile.element.place.twins > 0 { texts } else { others }
}

/// The innermost record that says anything, with what it says.
pub(crate) fn own_record<'a>(profile: &Profile<'a>) -> Option<(&'a Container, Vec<&'a str>)> {
    profile.records().map(|record| (record, telling_texts(profile, record))).find(|(_, texts)| !texts.is_empty())
}

/// The texts without which a record is another one. `shared` are those that its neighbours had too.
pub(crate) fn keys<'a>(texts: &[&'a str], shared: &[String]) -> Vec<&'a str> {
    let is_own = |text: &&str| !shared.iter().any(|other| other == text);
    let lasting: Vec<_> = texts.iter().copied().filter(|text| !is_volatile(text)).collect();
    match lasting.iter().position(is_own) {
        Some(last) => lasting[..=last].to_vec(),
        None => match texts.iter().copied().find(is_own) {
            Some(own) => [lasting, vec![own]].concat(),
            None => texts.to_vec(),
        },
    }
}

/// A text whole, and the parts of it that a redesign might join or split.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(['·', '•', '|', '—', '–', ':']).flat_map(|part| part.split(" - "));
    std::iter::once(text).chain(parts).map(plain)
}

/// Whether the recorded element is known by its own name, wherever it stands.
fn stands_alone(was: &Profile, record: &Container) -> bool {
    let element = was.element;
    let is_control = element.role == "button" || was.purpose != Purpose::Press || was.terms.iter().any(Term::is_action);
    let labelled_field = was.purpose != Purpose::Press && record.kind != "row";
    let in_menu = was.container(&["navigation", "menu"]).is_some();
    element.place.twins == 0 && !was.terms.is_empty() && (!is_control || labelled_field || in_menu)
}

/// `values` are the plain values of the parameters that pick the record, where they differ from the recorded ones,
/// each with whether the recorded one was a whole text. It fails with a veto if the record is another.
pub(super) fn compare(
    was: &Profile,
    shared: Option<&[String]>,
    values: &[(String, bool)],
    now: &Profile,
    identifiers: Identifiers,
) -> Result<Record, Rule> {
    let Some((record, texts)) = own_record(was) else { return Ok(Record::Irrelevant) };
    let theirs = own_record(now);
    let place = &now.element.place;
    let mut found: Vec<&str> = match &theirs {
        Some((record, _)) => record.texts.iter().chain([&record.name]).map(String::as_str).collect(),
        None => vec![&place.before, &place.heading, now.section().map_or("", |section| &section.name)],
    };
    found.push(&now.element.label);
    let found_pieces: Vec<_> = found.iter().flat_map(|text| pieces(text)).collect();
    if !values.is_empty() {
        let partly = |(value, whole): &(String, bool)| {
            found_pieces.contains(value) || !whole && found_pieces.iter().any(|text| begins_word(text, value))
        };
        Rule::RecordLacksValue.veto_if(!values.iter().all(partly))?;
        let whole = values.iter().all(|(value, _)| found_pieces.contains(value));
        return Ok(if whole { Record::Same(1.0) } else { Record::Partly });
    }
    let has = |text: &&str| {
        let mut parts = pieces(text).skip(1).filter(|part| !is_volatile(part)).peekable();
        found_pieces.contains(&plain(text)) || parts.peek().is_some() && parts.all(|part| found_pieces.contains(&part))
    };
    let missing: Vec<_> = texts.iter().copied().filter(|text| !has(text)).collect();
    let known: Vec<_> = texts.iter().flat_map(|text| pieces(text)).collect();
    let fresh = theirs.iter().flat_map(|(_, texts)| texts).filter(|text| !pieces(text).any(|it| known.contains(&it)));
    let fresh: Vec<_> = fresh.collect();
    let replaced = |sort: &dyn Fn(&str) -> bool| missing.iter().any(|it| sort(it)) && fresh.iter().any(|it| sort(it));
    let other_code =
        replaced(&|text| is_code(text) && text.contains('@')) || replaced(&|text| is_code(text) && !text.contains('@'));
    Rule::OtherRecordCode.veto_if(other_code)?;
    if stands_alone(was, record) && place.twins == 0 {
        return Ok(Record::Irrelevant);
    }
    // Without a look at the neighbours, any lasting text may be the one that tells them apart.
    let doubtful = shared.is_none() && was.element.place.twins > 0 && replaced(&|text| !is_volatile(text));
    if keys(&texts, shared.unwrap_or_default()).iter().all(has) {
        Rule::UncertainRecord.veto_if(doubtful)?;
        return Ok(Record::Same(1.0 - missing.len() as f64 / texts.len() as f64));
    }
    // A block of a page's layout can pass for a card.
    let lone_block = record.kind != "row" && was.element.place.twins == 0 && place.twins == 0;
    let same_control = was.element.submits && now.element.submits || identifiers.telling;
    if lone_block && same_control && theirs.is_none() { Ok(Record::Irrelevant) } else { Err(Rule::OtherRecordKey) }
}
