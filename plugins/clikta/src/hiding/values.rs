//! Finding a value in text, however that is spelled there: in another case, as part of an address, or cut short.

use std::ops::Range;

use deunicode::deunicode_char;
use icu_normalizer::DecomposingNormalizerBorrowed;

use super::kinds::begins_with_ellipsis;

/// A shorter value is found only as a whole word, and not when it is cut short.
const DISTINCTIVE: usize = 6;
/// How many signs may stand where a value has any.
const WIDEST_GAP: usize = 3;
const AFTER_LATIN: char = '\u{250}';
/// These are not seen, and part no words.
const UNSEEN: [char; 4] = ['\u{ad}', '\u{200b}', '\u{200d}', '\u{2060}'];
/// From here on, scripts have no spaces between their words.
const UNSPACED: char = '\u{2e80}';

#[derive(Clone)]
struct Letter {
    /// In lower case, and without its accents.
    plain: char,
    at: Range<usize>,
    /// How many other characters stand before it.
    gap: usize,
}

/// The letters and digits of a text.
#[derive(Clone)]
pub struct Letters(Vec<Letter>);

impl Letters {
    pub fn of(text: &str) -> Self {
        let (mut letters, mut gap) = (Vec::<Letter>::new(), usize::MAX);
        for (start, character) in text.char_indices() {
            let at = start..start + character.len_utf8();
            // Some Latin letters, as ø and ß, are no other letter with an accent.
            let latin = deunicode_char(character).filter(|_| character < AFTER_LATIN && character.is_alphabetic());
            let lowered = latin.map_or_else(|| character.to_lowercase().collect(), str::to_lowercase);
            let parts = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(lowered.chars());
            let count = letters.len();
            for plain in parts.filter(|part| part.is_alphanumeric()) {
                letters.push(Letter { plain, at: at.clone(), gap: std::mem::take(&mut gap) });
            }
            let is_letter = letters.len() > count;
            match letters.last_mut() {
                Some(last) if ('\u{300}'..='\u{36f}').contains(&character) => last.at.end = at.end,
                _ if !is_letter && !UNSEEN.contains(&character) => gap = gap.saturating_add(1),
                _ => {}
            }
        }
        Self(letters)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Where this value stands in `text`, whose letters are `within`.
    pub fn find(&self, text: &str, within: &Self) -> Vec<Range<usize>> {
        let is_edge = |at: usize| within.0.get(at).is_none_or(|it| it.gap > 0 || it.plain >= UNSPACED);
        let found = (0..within.len()).filter_map(|start| {
            let pairs = self.0.iter().zip(&within.0[start..]).enumerate();
            let agree = pairs.take_while(|(place, (ours, theirs))| {
                let may_part = ours.gap > 0 || ours.plain.is_numeric();
                ours.plain == theirs.plain && (*place == 0 || theirs.gap == 0 || may_part && theirs.gap <= WIDEST_GAP)
            });
            let count = agree.count();
            let last = &within.0[start + count.checked_sub(1)?];
            let rest = text[last.at.end..].trim_start_matches(['@', '-', '_', ' ']);
            let is_found = match count >= DISTINCTIVE {
                true => count == self.len() || begins_with_ellipsis(rest),
                false => count == self.len() && is_edge(start) && (is_edge(start + count) || last.plain >= UNSPACED),
            };
            is_found.then(|| within.0[start].at.start..last.at.end)
        });
        found.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(value: &str, text: &'a str) -> Vec<&'a str> {
        Letters::of(value).find(text, &Letters::of(text)).into_iter().map(|at| &text[at]).collect()
    }

    #[test]
    fn a_value_is_found_in_each_spelling() {
        let text = "JOSÉ SILVA, /people/jose-silva, Jose\u{301}  Silva, josesilva, José Sil… and José Silveira";
        assert_eq!(
            found("José Silva", text),
            ["JOSÉ SILVA", "jose-silva", "Jose\u{301}  Silva", "josesilva", "José Sil"]
        );
        assert_eq!(found("5550109999", "(555) 010-9999"), ["555) 010-9999"]);
        assert_eq!(found("Soren WEISS", "Sø\u{ad}ren Weiß"), ["Sø\u{ad}ren Weiß"]);
        assert_eq!(found("山田", "担当は山田です"), ["山田"]);
    }

    #[test]
    fn a_short_value_is_a_whole_word_and_no_value_spans_other_words() {
        assert_eq!(found("Ann", "Ann's annual plan, Joann, (ann)"), ["Ann", "ann"]);
        assert_eq!(found("Robert", "probe rtl"), [""; 0]);
    }
}
