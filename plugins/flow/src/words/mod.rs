//! What the words on a page mean, as far as replay needs to know.

pub(crate) mod age;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use icu_normalizer::ComposingNormalizerBorrowed;

/// The kinds of `meanings.txt`, and `Unknown` for a word that is not there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Filler,
    Vague,
    Verb,
    Weighty,
    Scope,
    Side,
    Field,
    Noun,
    Number,
    Unknown,
}

/// A word, reduced to its meaning.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Term {
    pub meaning: String,
    pub kind: Kind,
}

impl Term {
    pub fn is_action(&self) -> bool {
        matches!(self.kind, Kind::Verb | Kind::Weighty)
    }

    /// Whether the two are different members of one sort, like billing and shipping.
    pub fn opposes(&self, other: &Term) -> bool {
        let sort = |term: &Term| term.meaning.split_once('.').map(|(sort, _)| sort.to_owned());
        self != other && self.kind != Kind::Number && sort(self).is_some() && sort(self) == sort(other)
    }
}

pub(crate) type Terms = BTreeSet<Term>;

struct Entry {
    meaning: &'static str,
    kind: Kind,
    foreign: bool,
}

fn table(text: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

static MEANINGS: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
    let mut meanings = HashMap::with_capacity(2048);
    for (kind, rest) in table(include_str!("meanings.txt")) {
        let kind = match kind {
            "filler" => Kind::Filler,
            "vague" => Kind::Vague,
            "verb" => Kind::Verb,
            "weighty" => Kind::Weighty,
            "scope" => Kind::Scope,
            "side" => Kind::Side,
            "field" => Kind::Field,
            _ => Kind::Noun,
        };
        let mut words = rest.split_whitespace();
        let (meaning, mut foreign) = (words.next().unwrap_or_default(), false);
        for word in words {
            foreign |= word == "|";
            meanings.entry(word).or_insert(Entry { meaning, kind, foreign });
        }
    }
    meanings.remove("|");
    meanings
});

static TONES: LazyLock<HashSet<(&str, &str)>> = LazyLock::new(|| {
    let lines = table(include_str!("tones.txt"));
    lines.flat_map(|(tone, words)| words.split_whitespace().map(move |word| (tone, word))).collect()
});

/// Scripts that put no space between words.
fn is_unspaced(word: &str) -> bool {
    word.chars().any(|letter| matches!(letter, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'))
}

/// A text in lower case, with each accent joined to its letter. Some keyboards and file systems keep them apart.
pub fn folded(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(&text.to_lowercase()).into_owned()
}

/// The words of a text, in lower case. Signs that change a word's sense stay on it (`C++`, `-1`, `€5`), and a text
/// that has only signs is one word.
pub(crate) fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = folded(text).chars().collect();
    let (mut words, mut word) = (Vec::new(), String::new());
    for (index, &letter) in letters.iter().enumerate() {
        let next = letters.get(index + 1);
        let leads = word.is_empty() && "+-−$€£¥<>".contains(letter) && next.is_some_and(char::is_ascii_digit);
        let trails = !word.is_empty() && "+#%".contains(letter) && !next.is_some_and(|next| next.is_alphanumeric());
        if letter.is_alphanumeric() || leads || trails {
            word.push(letter);
        } else if !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
    }
    words.extend((!word.is_empty()).then_some(word));
    // Icon fonts put their glyphs in the private use area, and renumber them freely.
    let signs = || text.chars().filter(|sign| !sign.is_whitespace() && !matches!(sign, '\u{e000}'..='\u{f8ff}'));
    if words.is_empty() && signs().next().is_some() {
        words.push(signs().collect());
    }
    words
}

/// A text without its letter case, punctuation and decoration.
pub(crate) fn plain(text: &str) -> String {
    words(text).join(" ")
}

/// Whether `part` stands in `text` as whole words. Both are [`plain`].
pub(crate) fn holds(text: &str, part: &str) -> bool {
    !part.is_empty() && (format!(" {text} ").contains(&format!(" {part} ")) || is_unspaced(part) && text.contains(part))
}

/// Whether `part` stands in `text` at the start of a word. Both are [`plain`].
pub(crate) fn begins_word(text: &str, part: &str) -> bool {
    holds(text, part) || !part.is_empty() && format!(" {text}").contains(&format!(" {part}"))
}

/// Puts spaces into an identifier such as `billingEmail`.
pub(crate) fn spaced(identifier: &str) -> String {
    let (mut text, mut previous) = (String::new(), ' ');
    for letter in identifier.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            text.push(' ');
        }
        text.push(if letter == '-' { ' ' } else { letter });
        previous = letter;
    }
    text
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with('s')).unwrap_or(word)
}

fn entry(word: &str) -> Option<&'static Entry> {
    MEANINGS.get(word).or_else(|| MEANINGS.get(singular(word)))
}

/// What a text says, without its filler.
pub(crate) fn terms(text: &str) -> Terms {
    every_term(text).into_iter().filter(|term| !matches!(term.kind, Kind::Filler | Kind::Vague)).collect()
}

/// What a text says, whatever its figures are.
pub(crate) fn terms_without_numbers(text: &str) -> Terms {
    terms(text).into_iter().filter(|term| term.kind != Kind::Number).collect()
}

/// The things that [`terms`] leaves out, such as "changes" and "record".
pub(crate) fn vague_nouns(text: &str) -> Terms {
    every_term(text).into_iter().filter(|term| term.kind == Kind::Vague).collect()
}

fn every_term(text: &str) -> Terms {
    let words = words(text);
    let known = |entry: &Entry| Term { meaning: entry.meaning.into(), kind: entry.kind };
    let (mut terms, mut index) = (Terms::new(), 0);
    while let Some(word) = words.get(index) {
        let pair = words.get(index + 1).and_then(|next| MEANINGS.get(format!("{word}_{next}").as_str()));
        index += 1 + usize::from(pair.is_some());
        if let Some(entry) = pair.or_else(|| entry(word)) {
            terms.insert(known(entry));
            continue;
        }
        if is_unspaced(word) {
            let within = MEANINGS.iter().filter(|(part, _)| is_unspaced(part) && word.contains(**part));
            terms.extend(within.map(|(_, entry)| known(entry)));
        }
        let kind = if word.contains(|letter: char| letter.is_ascii_digit()) { Kind::Number } else { Kind::Unknown };
        terms.insert(Term { meaning: singular(word).into(), kind });
    }
    terms
}

/// Whether a text has a word with one of these meanings.
pub(crate) fn means(text: &str, meanings: &[&str]) -> bool {
    terms(text).iter().any(|term| meanings.contains(&term.meaning.as_str()))
}

/// Whether a text says nothing but these meanings, and at least one of them.
pub(crate) fn means_only(text: &str, meanings: &[&str]) -> bool {
    let terms = terms(text);
    !terms.is_empty() && terms.iter().all(|term| meanings.contains(&term.meaning.as_str()))
}

/// Whether a text shows signs of a language other than English.
pub(crate) fn is_foreign(text: &str) -> bool {
    words(text).iter().any(|word| {
        word.chars().any(|letter| letter.is_alphabetic() && !letter.is_ascii())
            || word.len() > 3 && MEANINGS.get(word.as_str()).is_some_and(|entry| entry.foreign)
    })
}

/// What a report amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Bad,
    Pending,
    Good,
    Neutral,
}

pub(crate) fn tone(text: &str) -> Tone {
    let words = words(text);
    let denied = |index: usize| index > 0 && matches!(words[index - 1].as_str(), "no" | "0" | "without");
    let has = |tone: &str| {
        words.iter().enumerate().any(|(index, word)| {
            let pair = words.get(index + 1).map(|next| format!("{word}_{next}")).unwrap_or_default();
            let within = || TONES.iter().any(|(it, part)| *it == tone && is_unspaced(part) && word.contains(part));
            TONES.contains(&(tone, pair.as_str()))
                || TONES.contains(&(tone, word.as_str())) && !denied(index)
                || is_unspaced(word) && within()
        })
    };
    let tones = [("bad", Tone::Bad), ("pending", Tone::Pending), ("good", Tone::Good)];
    tones.into_iter().find(|(name, _)| has(name)).map_or(Tone::Neutral, |(_, tone)| tone)
}

const MONTHS: &str = "january february march april may june july august september october november december";

/// Whether a text is a number, a date or a time of day, and no sum, share or span of time.
pub(crate) fn is_figure_or_date(text: &str) -> bool {
    let fits = |word: &String| !word.contains(char::is_alphabetic) || word.len() > 2 && begins_word(MONTHS, word);
    text.contains(char::is_numeric) && !text.contains(['$', '€', '£', '¥', '%']) && words(text).iter().all(fits)
}

/// Whether a cell holds what changes while its row stays the same one: a sum, a count, a time or a status.
pub(crate) fn is_volatile(text: &str) -> bool {
    let words = words(text);
    let is_figure = |word: &String| !word.contains(char::is_alphabetic);
    let is_month = |word: &str| word.len() > 2 && words.iter().any(is_figure) && begins_word(MONTHS, word);
    let is_span = |word: &str| matches!(word.trim_start_matches(|digit: char| digit.is_ascii_digit()), "m" | "h" | "d");
    let volatile = |word: &String| is_figure(word) || is_month(word) || is_span(word) && word.len() > 1;
    !is_code(text) && words.iter().all(|word| volatile(word) || TONES.contains(&("state", word.as_str())))
}

/// Whether a cell holds what no other thing has: an address, or a number like `INV-1042` or `#77`.
pub(crate) fn is_code(text: &str) -> bool {
    let text = text.trim();
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let lettered = text.starts_with(|first: char| first.is_alphabetic() || first == '#');
    !text.contains(' ') && (text.contains('@') || digits > 0 && lettered || digits > 3 && digits == text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_that_change_the_sense_are_kept() {
        assert_eq!(plain(" Save… "), plain("SAVE"));
        assert_eq!(plain("Jose\u{301} Mu\u{308}ller"), "josé müller");
        assert_eq!(plain("Redirect from:"), plain("Redirect from *"));
        for (one, other) in [("C++", "C#"), ("+1", "-1"), ("$5", "€5"), ("+", "−")] {
            assert_ne!(plain(one), plain(other));
        }
    }

    #[test]
    fn languages_and_synonyms_meet() {
        assert_eq!(terms("Save the draft"), terms("Entwurf speichern"));
        assert_eq!(terms("Log in"), terms("Sign in"));
        assert_eq!(terms("E-mail"), terms("Email address"));
        assert!(means("すべて削除", &["delete"]));
    }

    #[test]
    fn a_report_has_a_tone() {
        assert_eq!(tone("The user was added successfully."), Tone::Good);
        assert_eq!(tone("Your changes were not saved"), Tone::Bad);
        assert_eq!(tone("Finished with no errors"), Tone::Good);
        assert_eq!(tone("Saving…"), Tone::Pending);
        assert_eq!(tone("4 results"), Tone::Neutral);
    }

    #[test]
    fn sums_and_times_pass_but_names_and_codes_stay() {
        for text in ["$1,200.00", "3 days ago", "Overdue", "12 Mar 2031", "2031-01-04", "7"] {
            assert!(is_volatile(text), "{text}");
        }
        for text in ["Birch & Co", "INV-7", "#12", "10422", "ada@example.test", "March"] {
            assert!(!is_volatile(text), "{text}");
        }
    }
}
