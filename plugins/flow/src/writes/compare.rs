//! Whether a field holds a value, allowing for what pages do to values on the way.

use chrono::{DateTime, NaiveDate};

use super::shape::Form;
use crate::analysis::identifier;
use crate::words::{folded, words};

/// The units that pages convert between: cents, thousandths, percent.
const POWERS: [i8; 4] = [2, 3, -2, -3];
/// What stands between the items of a list, where an item may as well come first or last.
const LIST_SIGNS: &str = "|&;,";
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A field's text, and what it says once each usual escaping is undone.
#[derive(Clone, Debug)]
pub(super) struct Content {
    pub raw: String,
    readings: Vec<String>,
}

/// A text without its letter case, its kind of line ends and the width of its spaces.
pub(super) fn normal(text: &str) -> String {
    folded(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a value is so short or common that any field might hold it by chance.
pub(super) fn is_weak(value: &str) -> bool {
    let value = normal(value);
    let is_figure = !value.contains(char::is_alphabetic);
    value.len() < if is_figure { 4 } else { 3 } || truth(&value).is_some()
}

/// What a field says, if it is a yes or a no.
pub(super) fn truth(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

impl Content {
    pub fn new(raw: &str) -> Self {
        let mut readings = vec![normal(raw)];
        if raw.contains(['&', '<']) {
            let outside_tags = raw.split('<').enumerate().map(|(index, part)| match part.split_once('>') {
                Some((_, text)) if index > 0 => text,
                _ => part,
            });
            let text = outside_tags.collect::<Vec<_>>().join(" ");
            readings.extend([raw, &text].map(|html| normal(&html_escape::decode_html_entities(html))));
        }
        if raw.contains(['%', '+']) {
            readings.push(normal(&percent_encoding::percent_decode_str(&raw.replace('+', " ")).decode_utf8_lossy()));
        }
        if raw.contains('\\') {
            readings.push(normal(&raw.replace("\\n", " ").replace("\\\"", "\"").replace("\\\\", "\\")));
        }
        readings.dedup();
        Self { raw: raw.into(), readings }
    }

    /// The closest form in which it holds a value.
    pub fn form_of(&self, value: &str) -> Option<Form> {
        let wanted = normal(value);
        if self.readings[0] == wanted || same_number(value, &self.raw, 0) {
            return Some(Form::Whole);
        }
        if wanted.is_empty() {
            return None;
        }
        let orders: Vec<_> = matching_orders(value, &self.raw).collect();
        if let Some(first) = orders.first() {
            return Some(Form::Date { order: if orders.len() == 1 { (*first).into() } else { String::new() } });
        }
        let scaled = POWERS.into_iter().find(|power| same_number(value, &self.raw, *power));
        let within = || self.readings.iter().find_map(|text| bounds(text, &wanted).find(|it| is_apart(&wanted, it)));
        let is_derived = || !is_weak(&slug(value)) && slug(value) == slug(&self.raw);
        scaled
            .map(|power| Form::Scaled { power })
            .or_else(|| within().map(|(before, after)| Form::Within { before, after }))
            .or_else(|| (self.raw.len() <= value.len() * 2 && is_derived()).then_some(Form::Derived))
    }

    /// Whether it holds a value in a form. What is [`Form::Derived`] is only known where it is a plain slug.
    pub fn holds(&self, value: &str, form: &Form) -> bool {
        let wanted = normal(value);
        if self.readings.contains(&wanted) {
            return !matches!(form, Form::Scaled { .. }) || numbers(value).iter().all(|number| *number == 0.0);
        }
        // An editor may rewrite signs and line ends. In a number, each sign counts.
        let said = words(&wanted);
        let has_signs = said.join(" ") != value.trim().to_lowercase() && numbers(value).is_empty() && !said.is_empty();
        match form {
            Form::Whole => {
                same_number(value, &self.raw, 0)
                    || same_digits(value, &self.raw)
                    || has_signs && self.readings.iter().any(|text| words(text) == said)
            }
            Form::Within { before, after } => self.readings.iter().any(|text| {
                let fits = |found: &str, recorded: &str| {
                    found == recorded || LIST_SIGNS.contains(found) && LIST_SIGNS.contains(recorded)
                };
                bounds(text, &wanted).any(|found| fits(&found.0, before) && fits(&found.1, after))
                    || has_signs && !is_address(value) && words(text).windows(said.len()).any(|run| run == said)
            }),
            Form::Scaled { power } => same_number(value, &self.raw, *power),
            Form::Date { order } => matching_orders(value, &self.raw).any(|found| order.is_empty() || found == order),
            Form::Derived => !slug(value).is_empty() && slug(value) == slug(&self.raw),
        }
    }

    /// How many items it has, taken as a list.
    pub fn items(&self) -> usize {
        self.readings[0].split(|sign| LIST_SIGNS.contains(sign)).count()
    }

    /// Which item of a list a value is, where it is just one of them and has no label.
    pub fn item_of(&self, value: &str) -> Option<usize> {
        let items = self.readings[0].split(|sign| LIST_SIGNS.contains(sign)).enumerate();
        let mut own = items.filter(|(_, item)| item.trim() == normal(value)).map(|(index, _)| index);
        own.next().filter(|_| own.next().is_none())
    }

    /// Whether it is what a field holds while a value is still being typed.
    pub fn is_on_the_way_to(&self, value: &str, form: &Form) -> bool {
        *form != Form::Whole || self.readings.iter().any(|text| normal(value).starts_with(text))
    }
}

fn slug(text: &str) -> String {
    identifier(text, usize::MAX).replace('_', "")
}

/// One word with signs in it, like an email address, which nothing rewrites.
fn is_address(value: &str) -> bool {
    !value.trim().contains(char::is_whitespace) && value.chars().all(|it| it.is_alphanumeric() || "@._-".contains(it))
}

/// The signs on either side of each place where a part stands in a text.
fn bounds<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = (String, String)> + 'a {
    let places = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    places.filter(move |at| text[*at..].starts_with(part)).map(move |at| {
        let (before, after) = (text[..at].chars().next_back(), text[at + part.len()..].chars().next());
        (before.into_iter().collect(), after.into_iter().collect())
    })
}

/// Whether signs set a value apart. A short one must not be a piece of a number, a date or a sentence.
fn is_apart(value: &str, (before, after): &(String, String)) -> bool {
    let joins = |sign: char| sign.is_alphanumeric() || is_weak(value) && " .-_:/".contains(sign);
    !before.chars().chain(after.chars()).any(joins)
}

/// What a text may mean as a number, with a point or a comma before its fraction.
fn numbers(text: &str) -> Vec<f64> {
    let bare: String = text.chars().filter(|sign| !sign.is_whitespace() && !"$€£¥%'".contains(*sign)).collect();
    let digits = bare.chars().filter(char::is_ascii_digit).count();
    if !(1..=15).contains(&digits) || bare.contains(char::is_alphabetic) {
        return Vec::new();
    }
    let read = |group: char, point: char| {
        let (whole, fraction) = bare.split_once(point).unwrap_or((&bare, "0"));
        let is_grouped = whole.split(group).skip(1).all(|part| part.len() == 3);
        format!("{}.{fraction}", whole.replace(group, "")).parse::<f64>().ok().filter(|_| is_grouped)
    };
    [read(',', '.'), read('.', ',')].into_iter().flatten().collect()
}

fn same_number(value: &str, field: &str, power: i8) -> bool {
    let sent = if field.len() < 40 { numbers(field) } else { Vec::new() };
    let is_sent = |wanted: f64| sent.iter().any(|it| (it - wanted).abs() <= wanted.abs() * 1e-15 * 4.0);
    numbers(value).into_iter().any(|number| is_sent(number * 10f64.powi(power.into())))
}

/// A long number that is written in groups, like a phone's.
fn same_digits(value: &str, field: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let is_grouped = |text: &str| text.chars().all(|sign| sign.is_ascii_digit() || " ()-+/".contains(sign));
    let is_phone = |text: &str| is_grouped(text) && !text.trim_start().starts_with('-');
    is_phone(value) && is_phone(field) && digits(value).len() >= 7 && digits(value) == digits(field)
}

/// The orders in which a field, read as a date, gives a value's day. An instant may fall on the day beside it.
fn matching_orders<'a>(value: &'a str, field: &'a str) -> impl Iterator<Item = &'static str> + 'a {
    let wanted: Vec<_> = dates(value).into_iter().filter(|(order, _)| *order != "epoch").collect();
    let found = if wanted.is_empty() { Vec::new() } else { dates(field) };
    found.into_iter().filter_map(move |(order, date)| {
        let is_instant = order == "epoch" || field.ends_with('Z') && !field.contains("T00:00:00");
        wanted.iter().any(|(_, day)| (date - *day).num_days().abs() <= i64::from(is_instant)).then_some(order)
    })
}

/// The days that a text may mean, each with the order of its parts.
fn dates(text: &str) -> Vec<(&'static str, NaiveDate)> {
    if text.len() > 40 {
        return Vec::new();
    }
    if let (Ok(number), 9 | 10 | 12 | 13) = (text.parse::<i64>(), text.len()) {
        let seconds = if text.len() > 10 { number / 1000 } else { number };
        return DateTime::from_timestamp(seconds, 0).map(|time| ("epoch", time.date_naive())).into_iter().collect();
    }
    if let (8, Ok(date)) = (text.len(), NaiveDate::parse_from_str(text, "%Y%m%d")) {
        return vec![("ymd", date)];
    }
    let part = |word: &str| {
        let digits: String = word.chars().take_while(char::is_ascii_digit).collect();
        let month = || MONTHS.iter().position(|month| word.starts_with(month)).map(|index| index as u32 + 1);
        digits.parse::<u32>().ok().or_else(month)
    };
    let text = text.to_lowercase();
    let parts: Vec<_> = text.split(|sign: char| !sign.is_ascii_alphanumeric()).filter_map(part).take(3).collect();
    let [first, second, third] = parts[..] else { return Vec::new() };
    let orders = [("ymd", first, second, third), ("dmy", third, second, first), ("mdy", third, first, second)];
    let date = |(order, year, month, day): (&'static str, u32, u32, u32)| {
        Some((order, NaiveDate::from_ymd_opt(year.try_into().ok().filter(|year| *year >= 1000)?, month, day)?))
    };
    orders.into_iter().filter_map(date).collect()
}
