//! A part of a text, known by the words around it.

use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};

/// How many words are kept on each side.
const WORDS: usize = 3;

/// Where in a text a value stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Part {
    /// The words before it. Without any, it begins the text.
    #[serde(skip_serializing_if = "is_default")]
    pub after: String,
    /// The words after it. Without any, it ends the text.
    #[serde(skip_serializing_if = "is_default")]
    pub before: String,
    /// It is the one word next to those.
    #[serde(skip_serializing_if = "is_default")]
    pub one_word: bool,
}

impl Part {
    /// Where `part` stands in `whole`, if that can be told again. Figures may be others next time, and do not count.
    pub(crate) fn of(whole: &str, part: &str) -> Option<Self> {
        let is_lasting = |word: &&str| !word.contains(char::is_numeric);
        let places = whole.match_indices(part).map(|(at, _)| {
            let (head, tail) = (&whole[..at], &whole[at + part.len()..]);
            let after: usize = head.split_inclusive(' ').rev().take_while(is_lasting).take(WORDS).map(str::len).sum();
            let before: usize = tail.split_inclusive(' ').take_while(is_lasting).take(WORDS).map(str::len).sum();
            let (after, before) = (head[head.len() - after..].trim().into(), tail[..before].trim().into());
            Self { after, before, one_word: !part.contains(' ') }
        });
        places.into_iter().find(|it| it.cut(whole) == Some(part) && (!it.after.is_empty() || !it.before.is_empty()))
    }

    /// The part of a text, unless the words around it are gone or stand in several places.
    pub fn cut<'a>(&self, text: &'a str) -> Option<&'a str> {
        let once = |text: &'a str, words: &str| text.split_once(words).filter(|(_, rest)| !rest.contains(words));
        let rest = if self.after.is_empty() { text } else { once(text, &self.after)?.1 };
        let mut wordings = in_either_number(&self.before);
        let before = &wordings.find(|words| rest.contains(words)).unwrap_or(self.before.clone());
        let part = match (self.before.is_empty(), self.after.is_empty()) {
            (true, _) => rest,
            (false, true) => once(rest, before)?.0,
            (false, false) => rest.split_once(before.as_str())?.0,
        };
        let (part, mut words) = (part.trim(), part.split_whitespace());
        match (self.one_word, self.after.is_empty(), self.before.is_empty()) {
            (true, true, _) => words.next_back(),
            (true, _, true) => words.next(),
            _ => Some(part).filter(|part| !part.is_empty()),
        }
    }
}

/// Words that follow a count, with each in turn as it is after 1 and after any other number.
fn in_either_number(text: &str) -> impl Iterator<Item = String> {
    let words: Vec<_> = text.split(' ').collect();
    let changed = (0..words.len()).map(move |at| {
        let singular = words[at].strip_suffix('s').filter(|it| it.len() > 2);
        let other = singular.map_or(format!("{}s", words[at]), String::from);
        [&words[..at], &[other.as_str()], &words[at + 1..]].concat().join(" ")
    });
    [text.to_owned()].into_iter().chain(changed)
}
