//! A write as its plugin may see it. It is masked as it is reported, since a person's typing may be heard of later.

use std::ops::Range;
use std::sync::LazyLock;

use backlot_shapes::browser::{Field, MASK, Write};
use regex::Regex;

use crate::safety::secrets::Secrets;

/// A password that the browser filled in was never typed, so only its field's name gives it away.
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| ending_in("pass(word|wd|phrase)(_?confirm(ation)?)?|pwd"));
/// What a site hands its page for a login is no more the plugin's than its cookies are.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| ending_in("password|token|secret|jwt|api_?key|session_?id"));

fn ending_in(words: &str) -> Regex {
    Regex::new(&format!(r"(?i-u)({words})[0-9]?\]?$")).expect("the pattern is valid")
}

pub fn masked(mut write: Write, secrets: &Secrets) -> Write {
    write.url = secrets.redact_text(&write.url);
    write.operation = secrets.redact_text(&write.operation);
    mask_fields(&mut write.fields, &PASSWORD, secrets);
    if let Some(response) = &mut write.response {
        response.location = secrets.redact_text(&response.location);
        mask_fields(&mut response.fields, &CREDENTIAL, secrets);
    }
    write
}

fn mask_fields(fields: &mut [Field], secret_names: &Regex, secrets: &Secrets) {
    // A code that was typed into several boxes may be sent as they hold it.
    for boxes in fields.split_mut(|field| field.value.chars().count() != 1) {
        let spans = (0..boxes.len()).flat_map(|from| (from + 4..=boxes.len().min(from + 12)).map(move |to| from..to));
        let is_code = |span: &Range<usize>| {
            secrets.is_secret(&boxes[span.clone()].iter().map(|it| &*it.value).collect::<String>())
        };
        for span in spans.filter(is_code).collect::<Vec<_>>() {
            boxes[span].iter_mut().for_each(|field| field.value = MASK.into());
        }
    }
    for Field { name, value } in fields {
        let is_named = secret_names.is_match(name) && !matches!(value.as_str(), "" | "true" | "false");
        *value = if is_named || secrets.is_secret(value) { MASK.into() } else { secrets.redact_text(value) };
        *name = secrets.redact_text(name);
    }
}
