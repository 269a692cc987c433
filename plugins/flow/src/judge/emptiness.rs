//! Many pages draw no list where that would have no rows. Only their own word tells that from a list that is lost.

use super::target::Look;
use super::wall::is_on_its_page;
use crate::words::words;
use crate::{Rebase, Step, StepAction};

/// More than this is no line about a list.
const MOST_WORDS: usize = 20;

/// The line of a page's `text` by which it says that the list that a step reads has no rows.
pub fn word_of_none<'t>(step: &Step, look: &Look, rebase: &Rebase, text: &'t str) -> Option<&'t str> {
    let (StepAction::ReadTable { name, .. }, Some(target)) = (&step.action, &step.target) else { return None };
    let was = &target.element;
    let stands_there = |it: &backlot_shapes::browser::Element| {
        it.role == was.role && it.place.heading == was.place.heading && it.place.path == was.place.path
    };
    if look.page.busy || look.page.elements.iter().any(stands_there) || !is_on_its_page(step, &look.page, rebase) {
        return None;
    }
    let things = words(&format!("{name} {} {}", was.name, was.place.heading));
    text.lines().find(|line| says_none(line, &things))
}

fn says_none(line: &str, things: &[String]) -> bool {
    let words = words(line);
    let is_rows = |word: &String| {
        let is_plural_of =
            |thing: &String| word.ends_with('s') && word.trim_end_matches('s') == thing.trim_end_matches('s');
        ["results", "records", "rows", "items", "entries", "matches", "data"].contains(&word.as_str())
            || things.iter().any(is_plural_of)
    };
    let is_sought = |word: &String| ["found", "match", "matches", "matched", "matching"].contains(&word.as_str());
    // "No access to the records" begins alike, and "10 to 0 rows" is no such line.
    let Some(at) = words.iter().take(3).position(|word| ["no", "0", "nothing"].contains(&word.as_str())) else {
        return false;
    };
    let (before, after) = (&words[..at], &words[at + 1..]);
    words.len() <= MOST_WORDS
        && !before.iter().any(|word| word.contains(char::is_numeric))
        && match after {
            [first, second, ..] if is_sought(first) && is_rows(second) => true,
            [first, ..] => is_rows(first) || words[at] == "nothing" && after.iter().take(2).any(is_sought),
            [] => false,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_about_the_rows_says_that_there_are_none() {
        let says = |line: &&str| says_none(line, &words("Select user to change"));
        let none =
            ["0 results (461 total)", "0 users", "No matching records found", "There are no users.", "Nothing found"];
        let other =
            ["No access to the records", "0 of 100 selected", "10 results", "No milestone", "1.0 results", "No"];
        assert!(none.iter().all(says));
        assert_eq!(other.into_iter().find(says), None);
    }
}
