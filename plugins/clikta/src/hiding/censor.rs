//! Takes what is hidden out of a text.

use std::ops::Range;

use backlot_sdk::browser::MASK;
use percent_encoding::percent_decode_str;

use super::kinds::Kind;
use super::rules::Rule;
use super::values::Letters;

enum Pattern {
    Value(Letters),
    SurnameFirst(Letters),
    Kind(Kind),
}

/// The values and the kinds of some rules, each with its sample.
#[derive(Default)]
pub struct Censor(Vec<(Pattern, Option<String>)>);

/// A stretch of text that is hidden, and what stands in for it unless it is blurred.
pub struct Hit<'a> {
    pub at: Range<usize>,
    pub sample: Option<&'a str>,
}

fn may_be_name(text: &str) -> bool {
    text.chars().all(|c| c.is_alphabetic() || c.is_whitespace() || "-'’.,".contains(c))
}

/// A value that may be a person's name, as a sorted list has it.
fn surname_first(value: &str) -> Option<String> {
    let (given, surname) = value.rsplit_once(' ')?;
    (given.split(' ').count() <= 2 && may_be_name(value)).then(|| format!("{surname} {given}"))
}

impl Censor {
    pub fn of<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Self {
        let patterns = |rule: &'a Rule| {
            let value = rule.value.as_deref();
            let patterns = [
                value.map(|it| Pattern::Value(Letters::of(it))),
                value.and_then(surname_first).map(|it| Pattern::SurnameFirst(Letters::of(&it))),
                rule.kind.map(Pattern::Kind),
            ];
            patterns.into_iter().flatten().map(|pattern| (pattern, rule.sample.clone()))
        };
        Self(rules.into_iter().flat_map(patterns).collect())
    }

    /// In order, and none overlaps another. Where rules meet, the one that covers more gives the sample, and else the
    /// later one.
    pub fn find(&self, text: &str) -> Vec<Hit<'_>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (letters, mut hits) = (Letters::of(text), Vec::new());
        for (pattern, sample) in self.0.iter().rev() {
            let found = match pattern {
                Pattern::Value(value) => value.find(text, &letters),
                Pattern::SurnameFirst(name) => {
                    name.find(text, &letters).into_iter().filter(|at| may_be_name(&text[at.clone()])).collect()
                }
                Pattern::Kind(kind) => kind.find(text),
            };
            hits.extend(found.into_iter().map(|at| Hit { at, sample: sample.as_deref() }));
        }
        hits.sort_by_key(|hit| (hit.at.start, std::cmp::Reverse(hit.at.end)));
        hits.dedup_by(|later, earlier| {
            let meet = later.at.start < earlier.at.end;
            earlier.at.end = if meet { earlier.at.end.max(later.at.end) } else { earlier.at.end };
            meet
        });
        hits
    }

    pub fn text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for Hit { at, sample } in self.find(&text).into_iter().rev() {
            text.replace_range(at, sample.unwrap_or(MASK));
        }
        text
    }

    /// As [`Censor::text`], for a text that may name nothing once it is hidden. Then it is empty.
    pub fn name(&self, name: &str) -> String {
        Some(self.text(name)).filter(|left| left == name || left.contains(char::is_alphanumeric)).unwrap_or_default()
    }

    /// As [`Censor::text`], for an address, in which signs are written as `%40` or, by some apps, as `_40`.
    pub fn address(&self, address: &str) -> String {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let is_sign = |code: &str| {
            u8::from_str_radix(code, 16).is_ok_and(|byte| !byte.is_ascii_alphanumeric() && (32..127).contains(&byte))
        };
        let escape =
            |(at, c): (usize, char)| if c == '_' && address.get(at + 1..at + 3).is_some_and(is_sign) { '%' } else { c };
        let forms =
            [decoded(&decoded(&address.char_indices().map(escape).collect::<String>())), decoded(&decoded(address))];
        let hidden = forms.into_iter().find(|form| !self.find(form).is_empty());
        hidden.map_or_else(|| address.into(), |form| self.text(&form))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn censor() -> Censor {
        let emails = Rule { kind: Some(Kind::Email), sample: Some("me@example.com".into()), ..Rule::default() };
        Censor::of(&[emails, Rule::value("Ada Byron", None), Rule::value("ada", Some("Kim"))])
    }

    #[test]
    fn the_wider_of_two_rules_decides() {
        assert_eq!(censor().text("Ada, Ada Byron <ada@x.example>"), "Kim, •••••• <me@example.com>");
        assert_eq!([censor().name("“Ada Byron”"), censor().name("→")], ["", "→"]);
        assert_eq!(censor().text("Byron, Ada"), "••••••");
    }

    #[test]
    fn an_address_is_searched_as_it_reads_and_otherwise_left_as_it_is() {
        assert_eq!(censor().address("/u/bo%40x.example/ada%20byron"), "/u/me@example.com/••••••");
        assert_eq!(censor().address("/u/bo_40x.example/"), "/u/me@example.com/");
        assert_eq!(censor().address("/a%20b_2031"), "/a%20b_2031");
    }
}
