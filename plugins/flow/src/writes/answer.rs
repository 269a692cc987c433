//! Whether an answer accepts a write.

use std::collections::BTreeSet;

use backlot_shapes::browser::{Field, Response, Write};

use super::compare::normal;
use super::input::last_word;
use super::request::{fingerprint, fits, lasting_name, leading_word, path_pattern};
use super::shape::AnswerShape;
use crate::words::{Tone, tone};

/// An answer with more fields than this is a record, whose words are its data.
const SHORT: usize = 6;
const KEPT_FIELDS: usize = 20;

/// What an answer amounts to.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reception {
    /// It says what the recorded one did, and that was more than a bare 200.
    Confirmed,
    /// Nothing in it speaks against the write.
    Accepted,
    /// It is of another kind than the recorded one, so only the page can tell.
    Doubtful,
    /// It refuses the write, in these words.
    Refused(String),
}

pub(super) fn shape(write: &Write) -> Option<AnswerShape> {
    let response = write.response.as_ref()?;
    let own = || own_fields(write, response).filter(|field| !field.name.contains(['.', '[']));
    let word = |field: &Field| Some((lasting_name(&field.name), fingerprint(status_word(&field.value)?)));
    Some(AnswerShape {
        status: response.status,
        location: if response.location.is_empty() {
            String::new()
        } else {
            path_pattern(&response.location, |_| false)
        },
        fields: top_names(response).into_iter().take(KEPT_FIELDS).collect(),
        flags: own().filter(|it| it.value == "true").map(|it| lasting_name(&it.name)).take(KEPT_FIELDS).collect(),
        words: own().filter(|_| response.fields.len() <= SHORT).filter_map(word).collect(),
        complains: complaint(write, response).is_some(),
    })
}

/// Judges an answer, by itself and beside the recorded one.
pub(super) fn reception(write: &Write, response: &Response, recorded: Option<&AnswerShape>) -> Reception {
    if response.status >= 400 {
        return Reception::Refused(format!("HTTP {}", response.status));
    }
    let refusal = |field: &Field| {
        Reception::Refused(format!(
            "HTTP {} and an answer whose {} is \"{:.200}\"",
            response.status, field.name, field.value
        ))
    };
    if let Some(field) = complaint(write, response).filter(|_| recorded.is_none_or(|it| !it.complains)) {
        return refusal(field);
    }
    let Some(recorded) = recorded else { return Reception::Accepted };
    let now = |name: &String| response.fields.iter().find(|field| lasting_name(&field.name) == *name);
    // In any language, an answer that said only yes and now says only no is a refusal.
    let flipped: Option<Vec<_>> =
        recorded.flags.iter().map(|name| now(name).filter(|it| it.value == "false")).collect();
    if let Some(field) = flipped.and_then(|fields| fields.first().copied()).filter(|_| response.fields.len() <= SHORT) {
        return refusal(field);
    }
    let is_echo = |field: &Field| own_fields(write, response).all(|own| own.name != field.name);
    let same_word = |(name, word): (&String, &u16)| {
        now(name).is_some_and(|it| is_echo(it) || status_word(&it.value).map(fingerprint) == Some(*word))
    };
    let shared = top_names(response).intersection(&recorded.fields).count();
    let is_same = response.status / 100 == recorded.status / 100
        && (recorded.location.is_empty() || fits(&recorded.location, &response.location))
        && recorded.words.iter().all(same_word)
        && (shared > 0 || recorded.fields.is_empty() && response.fields.is_empty());
    // A redirect is how many sites refuse a form, too.
    let tells = shared > 0 && !recorded.fields.contains("body") || matches!(response.status, 201 | 204);
    match (is_same, tells || !recorded.words.is_empty()) {
        (false, _) => Reception::Doubtful,
        (true, true) => Reception::Confirmed,
        (true, false) => Reception::Accepted,
    }
}

/// Whether an answer brings the page something to show or to use.
pub(super) fn has_content(write: &Write) -> bool {
    let is_data = |field: &Field| field.name.contains(['.', '[']) || status_word(&field.value).is_none();
    write.response.as_ref().is_some_and(|it| it.media_type.contains("html") || it.fields.iter().any(is_data))
}

fn top_names(response: &Response) -> BTreeSet<String> {
    let top = |field: &Field| lasting_name(field.name.split(['.', '[']).next().unwrap_or_default());
    response.fields.iter().map(top).collect()
}

/// The fields of an answer that do not repeat what was sent.
fn own_fields<'a>(write: &'a Write, response: &'a Response) -> impl Iterator<Item = &'a Field> {
    let sent: BTreeSet<_> = write.fields.iter().map(|it| (last_word(&it.name), normal(&it.value))).collect();
    let is_sent = move |field: &Field| {
        let (name, value) = (last_word(&field.name), normal(&field.value));
        let is_flag = matches!(value.as_str(), "true" | "false" | "0");
        sent.iter().any(|(its_name, its_value)| match is_flag {
            true => *its_name == name,
            false => *its_value == value || its_value.len() > 3 && value.contains(its_value) && name != "error",
        })
    };
    response.fields.iter().take(200).filter(move |field| !is_sent(field))
}

/// One word such as `ok` or `queued`, or the 0 that many APIs use for it.
fn status_word(value: &str) -> Option<&str> {
    let value = value.trim();
    leading_word(value).filter(|word| *word == value && !word.contains(' ')).or((value == "0").then_some(value))
}

/// The field in which an answer says no, going by the names that APIs give to such fields.
fn complaint<'a>(write: &'a Write, response: &'a Response) -> Option<&'a Field> {
    let is_graphql = !write.operation.is_empty();
    let says_no = |field: &Field| {
        let path: Vec<_> = field.name.split(['.', '[']).filter(|part| !part.ends_with(']')).map(last_word).collect();
        let is_set = !matches!(field.value.as_str(), "" | "false" | "0");
        let mut shallow = path.iter().take(if is_graphql { 3 } else { 1 });
        let is_error = shallow.any(|part| part == "error" || part.ends_with("errors") || part.starts_with("error "));
        let is_top = path.len() == 1 || is_graphql && path.len() == 3;
        is_error && is_set && tone(&field.value) != Tone::Good
            || is_top && matches!(path[path.len() - 1].as_str(), "ok" | "success") && field.value == "false"
    };
    let sounds_bad = |field: &&Field| {
        let is_verdict = matches!(field.name.to_lowercase().as_str(), "status" | "result" | "message" | "body");
        is_verdict && response.fields.len() <= SHORT && field.value.len() < 200 && tone(&field.value) == Tone::Bad
    };
    response.fields.iter().find(|field| says_no(field)).or_else(|| own_fields(write, response).find(sounds_bad))
}
