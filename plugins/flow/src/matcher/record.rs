//! Whether a candidate is in the row, item or card that the recorded element was in.

use backlot_shapes::browser::Container;

use super::number::{self, Number};
use super::profile::{Identifiers, Profile, Purpose};
use super::value::{Fit, Value};
use super::{Rule, column, link};
use crate::Description;
use crate::words::{Term, is_code, is_volatile, plain, terms};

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

/// What a person knows an element's record by: its number, if it has one, and its [`keys`].
pub(crate) fn record_name<'a>(profile: &Profile<'a>, shared: &[String]) -> Option<(&'a Container, Vec<&'a str>)> {
    let (record, texts) = own_record(profile)?;
    let keys = keys(&texts, shared);
    let numbers = number::identifying(profile, record, shared).into_iter().map(|number| number.text);
    let numbers: Vec<_> = numbers.filter(|number| !keys.iter().any(|key| key.contains(number))).take(1).collect();
    Some((record, [numbers, keys].concat()))
}

/// A text whole, and the parts of it that a redesign might join or split.
fn pieces(text: &str) -> impl Iterator<Item = String> {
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

/// Fails with a veto if the record is another. `values` are those that pick it, unless all are the recorded ones.
pub(super) fn compare(
    was: &Profile,
    description: &Description,
    values: &[Value],
    now: &Profile,
    identifiers: Identifiers,
) -> Result<Record, Rule> {
    let Some((record, texts)) = own_record(was) else { return Ok(Record::Irrelevant) };
    let (theirs, shared, is_cell) = (own_record(now), description.shared.as_deref(), description.is_cell());
    let shown = Shown::new(record, now, theirs.as_ref().map(|(record, _)| *record));
    if !values.is_empty() {
        let fits = values.iter().map(|value| shown.fit(value)).collect::<Result<Vec<_>, _>>()?;
        return Ok(if fits.contains(&Fit::Partly) { Record::Partly } else { Record::Same(1.0) });
    }
    if link::outweighs_record(was, now) {
        return Ok(Record::Irrelevant);
    }
    let missing: Vec<_> = texts.iter().copied().filter(|text| !shown.has(text)).collect();
    let known: Vec<_> = texts.iter().flat_map(|text| pieces(text)).collect();
    let fresh = theirs.iter().flat_map(|(_, texts)| texts).filter(|text| !pieces(text).any(|it| known.contains(&it)));
    let fresh: Vec<_> = fresh.collect();
    let replaced = |sort: &dyn Fn(&str) -> bool| missing.iter().any(|it| sort(it)) && fresh.iter().any(|it| sort(it));
    let other_code =
        replaced(&|text| is_code(text) && text.contains('@')) || replaced(&|text| is_code(text) && !text.contains('@'));
    Rule::OtherRecordCode.veto_if(other_code)?;

    let (twins, keys) = ([was, now].map(|it| it.element.place.twins), keys(&texts, shared.unwrap_or_default()));
    let is_alone = stands_alone(was, record) && twins[1] == 0 && !is_cell;
    if let Some(other) = shown.record.filter(|_| !is_alone || record.kind == "row" && !link::is_same(was, now)) {
        let counts_lines = |number: &Number| !keys.contains(&number.text) && number.is_line_number(was, now, other);
        let numbers = number::identifying(was, record, shared.unwrap_or_default());
        Rule::OtherRecordCode.veto_if(numbers.iter().any(|it| it.is_replaced(record, other) && !counts_lines(it)))?;
    }
    if is_alone {
        return Ok(Record::Irrelevant);
    }
    // Without a look at the neighbours, any lasting text may be the one that tells them apart.
    let doubtful = shared.is_none() && twins[0] > 0 && replaced(&|text| !is_volatile(text));
    if keys.iter().all(|key| shown.has(key)) {
        let is_intact = missing.iter().all(|text| is_volatile(text));
        Rule::OtherRecordColumn.veto_if(keys.iter().any(|key| shown.has_elsewhere(key, is_intact)))?;
        Rule::UncertainRecord.veto_if(doubtful)?;
        return Ok(Record::Same(1.0 - missing.len() as f64 / texts.len() as f64));
    }
    // A block of a page's layout can pass for a card.
    let lone_block = record.kind != "row" && twins == [0, 0];
    let is_unmoved = was.element.selector == now.element.selector && was.element.place == now.element.place;
    let same_control = was.element.submits && now.element.submits || identifiers.telling || is_unmoved;
    if lone_block && same_control && theirs.is_none() { Ok(Record::Irrelevant) } else { Err(Rule::OtherRecordKey) }
}

/// What a candidate's record says, to be compared with the recorded one.
struct Shown<'a> {
    recorded: &'a Container,
    record: Option<&'a Container>,
    /// What has no column: its label and its record's, or the texts around it if it is in no record.
    loose: Vec<&'a str>,
    pieces: Vec<String>,
}

impl<'a> Shown<'a> {
    fn new(recorded: &'a Container, now: &Profile<'a>, record: Option<&'a Container>) -> Self {
        let place = &now.element.place;
        let mut loose: Vec<&str> = match record {
            Some(record) => vec![&record.name],
            None => vec![&place.before, &place.heading, now.section().map_or("", |section| &section.name)],
        };
        loose.push(&now.element.label);
        let texts = record.iter().flat_map(|record| &record.texts).map(String::as_str);
        let pieces = texts.chain(loose.iter().copied()).flat_map(pieces).collect();
        Self { recorded, record, loose, pieces }
    }

    fn has(&self, text: &str) -> bool {
        let mut parts = pieces(text).skip(1).filter(|part| !is_volatile(part)).peekable();
        self.pieces.contains(&plain(text)) || parts.peek().is_some() && parts.all(|part| self.pieces.contains(&part))
    }

    /// For each of its texts that `holds` accepts: whether that stands where the recorded text at `index` did.
    fn columns<T>(&self, index: usize, holds: impl Fn(&str) -> Option<T>) -> Vec<(T, Option<bool>)> {
        let Some(record) = self.record else { return Vec::new() };
        let held = record.texts.iter().enumerate().filter_map(|(other, text)| Some((holds(text)?, other)));
        held.map(|(how, other)| (how, column::is_same(self.recorded, index, record, other))).collect()
    }

    /// Whether it has a key only in other columns. A record that `is_intact` may have been laid out anew.
    fn has_elsewhere(&self, key: &str, is_intact: bool) -> bool {
        let Some(index) = self.recorded.texts.iter().position(|text| text == key) else { return false };
        let key = plain(key);
        let columns = self.columns(index, |text| pieces(text).any(|piece| piece == key).then_some(()));
        !columns.is_empty() && !columns.iter().any(|((), same)| same.unwrap_or(is_intact))
    }

    fn fit(&self, value: &Value) -> Result<Fit, Rule> {
        let phrase = self.recorded.phrases.iter().position(|it| plain(it) == value.old).filter(|_| value.is_whole);
        if let Some((index, theirs)) = phrase.zip(self.record).filter(|(_, theirs)| !theirs.phrases.is_empty()) {
            let is_there = theirs.phrases.get(index).is_some_and(|it| plain(it) == value.new);
            return is_there.then_some(Fit::Wholly).ok_or(Rule::RecordLacksValue);
        }
        let source = value.source(&self.recorded.texts);
        let fit = |text: &str| value.fit(source.map_or(&value.old, |index| &self.recorded.texts[index]), text);
        let columns = self.columns(source.unwrap_or_default(), fit);
        if columns.is_empty() {
            return self.loose.iter().filter_map(|text| fit(text)).max().ok_or(Rule::RecordLacksValue);
        }
        let in_place = columns.into_iter().filter(|(_, same)| source.is_none() || *same == Some(true));
        in_place.map(|(fit, _)| fit).max().ok_or(Rule::OtherRecordColumn)
    }
}
