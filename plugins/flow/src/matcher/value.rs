//! Whether a text holds a run's value as the recorded text held the example. "Ann Lee" is not in "Mary Ann Leeds".

use crate::words::{begins_word, plain};

/// A parameter that picks an element. Both texts are plain.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub old: String,
    pub new: String,
    /// The example was a thing's whole name, so a value is never a part of one.
    pub is_whole: bool,
}

/// How a text holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// Among other words.
    Partly,
    /// As all of it, or all of a part that is set off.
    Wholly,
}

/// What stands between two blocks of a cell or a line.
const BETWEEN_BLOCKS: &[char] = &['·', '•', '|'];
/// What may also stand within a name, as in "Acme, Inc".
const BETWEEN_PARTS: &[char] = &['·', '•', '|', '—', '–', ':', ',', '(', ')', '<', '>', '、', '（', '）'];

fn split(text: &str, marks: &[char]) -> Vec<String> {
    let text = if marks.contains(&'–') { text.replace(" - ", "–") } else { text.into() };
    text.split(marks).map(plain).filter(|part| !part.is_empty()).collect()
}

impl Value {
    /// Which of a record's texts showed the example.
    pub fn source(&self, texts: &[String]) -> Option<usize> {
        let whole = texts.iter().position(|text| plain(text) == self.old);
        let part = || texts.iter().position(|text| split(text, BETWEEN_PARTS).contains(&self.old));
        whole.or_else(part).or_else(|| texts.iter().position(|text| begins_word(&plain(text), &self.old)))
    }

    /// A plain text with the value in the example's place. One that has been reworded since was all the example.
    pub fn put_in(&self, text: &str) -> String {
        let Self { old, new, is_whole } = self;
        if *is_whole {
            let spaced = format!(" {text} ").replacen(&format!(" {old} "), &format!(" {new} "), 1);
            return if around(text, old).is_some() { spaced.trim().into() } else { new.clone() };
        }
        let spaced = format!(" {text}").replacen(&format!(" {old}"), &format!(" {new}"), 1);
        if spaced.contains(new) { spaced.trim().into() } else { text.replace(old, new) }
    }

    /// `was` is the recorded text.
    pub fn fit(&self, was: &str, now: &str) -> Option<Fit> {
        if self.new.is_empty() {
            return None;
        }
        if plain(now) == self.new {
            return Some(Fit::Wholly);
        }
        for marks in [BETWEEN_BLOCKS, BETWEEN_PARTS] {
            let (ours, theirs) = (split(was, marks), split(now, marks));
            let is_held = theirs.contains(&self.new);
            match ours.iter().position(|part| *part == self.old) {
                Some(index) if ours.len() == theirs.len() => return (theirs[index] == self.new).then_some(Fit::Wholly),
                None if plain(was) != self.old && !(is_held && marks == BETWEEN_BLOCKS) => {}
                _ => return is_held.then_some(Fit::Wholly),
            }
        }
        if self.is_whole {
            return (self.put_in(&plain(was)) == plain(now)).then_some(Fit::Wholly);
        }
        self.is_among_words(&plain(was), &plain(now)).then_some(Fit::Partly)
    }

    fn is_among_words(&self, was: &str, now: &str) -> bool {
        let length = |text: &str| text.split(' ').count();
        let is_no_longer = length(&self.new) <= length(&self.old);
        // The example was the start of a word, as for a list of suggestions, or its script has no spaces.
        let Some((before, after)) = around(was, &self.old) else { return is_no_longer && begins_word(now, &self.new) };
        let Some((leading, trailing)) = around(now, &self.new) else { return false };
        if leading.starts_with(&before) && trailing.ends_with(&after) {
            // Both have the same label, so any other word belongs to the name.
            return leading == before && trailing == after;
        }
        let is_keyword = length(&self.new) == 1 && is_no_longer;
        let ends_there = |ours: &[&str], theirs: &[&str], same_neighbour: bool| {
            theirs.is_empty() || same_neighbour || is_no_longer && ours.len() == theirs.len()
        };
        is_keyword
            || ends_there(&before, &leading, before.last() == leading.last())
                && ends_there(&after, &trailing, after.first() == trailing.first())
    }
}

/// The words on both sides of a value, if it stands in a text as whole words.
fn around<'a>(text: &'a str, value: &str) -> Option<(Vec<&'a str>, Vec<&'a str>)> {
    let (words, value): (Vec<_>, Vec<_>) = (text.split(' ').collect(), value.split(' ').collect());
    let start = words.windows(value.len()).position(|window| window == value)?;
    Some((words[..start].into(), words[start + value.len()..].into()))
}
