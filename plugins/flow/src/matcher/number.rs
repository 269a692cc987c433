//! Which figures of a record say which record it is. Order 124 is not order 123, while a sum or a count may change.

use backlot_shapes::browser::Container;

use super::column;
use super::profile::Profile;
use crate::words::{is_code, is_figure_or_date, is_volatile, means, plain, words};

/// A part of one of a record's texts.
pub(super) struct Number<'a> {
    index: usize,
    pub text: &'a str,
}

fn parts(record: &Container) -> impl Iterator<Item = Number<'_>> {
    let texts = record.texts.iter().enumerate();
    let split = texts.flat_map(|(index, text)| text.split(['·', '•', '|', '—']).map(move |part| (index, part.trim())));
    split.filter(|(_, text)| text.contains(char::is_alphanumeric)).map(|(index, text)| Number { index, text })
}

fn is_integer(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_numeric)
}

/// The figures that identify the record of an element. `shared` are the texts that its neighbours had too.
pub(super) fn identifying<'a>(element: &Profile, record: &'a Container, shared: &[String]) -> Vec<Number<'a>> {
    let leads = |text: &str| is_integer(text) || record.kind == "row" && is_figure_or_date(text);
    let is_measured = |number: &Number| is_measure(column::header(record, number.index));
    let is_first = |place: usize, number: &Number| place == 0 && leads(number.text) && !is_measured(number);
    let is_certain =
        |place: usize, number: &Number| is_first(place, number) || is_carried(element, record, number.text);
    let has_key = parts(record).enumerate().any(|(place, it)| is_certain(place, &it) || is_code(it.text));
    // In a record with no better key, a figure that nothing shows to be a count may well be its number.
    let may_be_key = |number: &Number| {
        let has_header = !column::header(record, number.index).is_empty();
        let is_bare = is_integer(number.text) && (has_header || number.text.chars().count() > 2);
        let is_own = !shared.contains(&record.texts[number.index]);
        !has_key && is_own && !is_measured(number) && (is_bare || is_labelled(number.text))
    };
    let numbers = parts(record).enumerate().filter(|(place, it)| is_certain(*place, it) || may_be_key(it));
    numbers.map(|(_, number)| number).collect()
}

/// Whether a header names a sum or, as a plural does, a count.
fn is_measure(header: &str) -> bool {
    let is_plural = words(header).last().is_some_and(|word| word.len() > 3 && word.ends_with('s'));
    let is_state = header.chars().count() > 3 && is_volatile(header);
    is_plural || is_state || means(header, &["quantity", "amount", "price", "discount"])
}

/// A number after a word names a thing, as in "Order 123". One before a word counts things.
fn is_labelled(text: &str) -> bool {
    let label = text.trim_end_matches(char::is_numeric);
    let digits = text[label.len()..].chars().count();
    let is_word =
        label.contains(char::is_alphabetic) && !label.contains(|it: char| it.is_numeric() || "$€£¥".contains(it));
    is_word && digits > if label.contains(':') { 2 } else { 0 } && !is_volatile(text) && !is_measure(label)
}

/// Whether the page's own code knows the record or the control by this figure.
fn is_carried(element: &Profile, record: &Container, text: &str) -> bool {
    let own = ["href", "id", "value", "formaction", "data-id"].map(|name| element.attribute(name));
    let around = record.attributes.iter().filter(|(name, _)| name.ends_with("id") || name.ends_with("key"));
    let mut identifiers = own.into_iter().chain(around.map(|(_, value)| value.as_str()));
    // One digit is in an identifier by chance too often.
    is_integer(text)
        && text.len() > 1
        && identifiers.any(|it| it.split(|it: char| !it.is_numeric()).any(|it| it == text))
}

impl Number<'_> {
    /// Whether `now` has another figure where `was` had this one.
    pub fn is_replaced(&self, was: &Container, now: &Container) -> bool {
        let shape = |text: &str| plain(&text.replace(char::is_numeric, "")).replace(['#', ' '], "");
        let is_counterpart = |other: &Number| {
            let same_column = column::is_same(was, self.index, now, other.index);
            let is_like = shape(other.text) == shape(self.text);
            other.text.contains(char::is_numeric) && same_column.unwrap_or(is_like)
        };
        let theirs: Vec<_> = parts(now).filter(is_counterpart).collect();
        let ours = words(self.text);
        let figures = || ours.iter().filter(|word| word.contains(char::is_numeric));
        let is_kept = |other: &Number| {
            let (said, text) = (words(other.text), plain(other.text));
            if ours.len() == said.len() && figures().count() > 1 {
                text == ours.join(" ")
            } else {
                figures().all(|it| said.contains(it))
            }
        };
        !theirs.is_empty() && !theirs.iter().any(is_kept)
    }

    /// Whether it only numbers the lines of a list, and so changes when a record moves.
    pub fn is_line_number(&self, was: &Profile, now: &Profile, theirs: &Container) -> bool {
        let line = |profile: &Profile| (profile.element.place.index + 1).to_string();
        self.text == line(was) && parts(theirs).next().is_some_and(|first| first.text == line(now)) && self.index == 0
    }
}
