//! A short account of what an action changed in the page, so that the caller seldom needs a snapshot.

use std::collections::HashMap;

use backlot_sdk::browser::{Outcome, Page, SnapshotOptions};

const ADDED_BYTES: usize = 1500;
const REMOVED_BYTES: usize = 300;
const LINE_CHARACTERS: usize = 200;

/// The page's outline, unless a dialog blocks it. The refs that the caller has keep their meaning.
pub fn outline(page: &Page) -> Option<String> {
    page.snapshot_with(&SnapshotOptions { keep_refs: true, ..SnapshotOptions::default() }).ok().map(|it| it.outline)
}

fn without_refs(line: &str) -> String {
    let is_ref = |part: &str| {
        part.len() > 1
            && part.starts_with(['e', 'f'])
            && part.ends_with(|c: char| c.is_ascii_digit())
            && !part.contains(' ')
    };
    line.trim().split(['[', ']']).filter(|part| !is_ref(part)).collect()
}

/// The lines of one outline that another lacks.
fn only_in<'a>(outline: &'a str, other: &str) -> Vec<&'a str> {
    let mut known = HashMap::<_, usize>::new();
    other.lines().for_each(|line| *known.entry(without_refs(line)).or_default() += 1);
    let is_new =
        |line: &&str| known.get_mut(&without_refs(line)).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    outline.lines().filter(is_new).map(str::trim).collect()
}

fn listed(sign: char, lines: &[&str], bytes: usize) -> Vec<String> {
    let mut room = bytes;
    let shown = lines.iter().map(|line| format!("{sign} {line:.LINE_CHARACTERS$}"));
    let mut shown: Vec<_> =
        shown.take_while(|line| room.checked_sub(line.len()).map(|left| room = left).is_some()).collect();
    shown.extend((shown.len() < lines.len()).then(|| format!("{sign} and {} more lines", lines.len() - shown.len())));
    shown
}

/// What came, and on the same page what went. That the target holds what it was given is no news.
pub fn account(before: &str, after: &str, outcome: &Outcome) -> Option<String> {
    let is_given = outcome.value.is_some() && !outcome.effects.navigated;
    let own = outcome.element.as_ref().filter(|_| is_given).map(|element| format!("[{}]", element.reference));
    let news = |of, beside| {
        let mut lines = only_in(of, beside);
        lines.retain(|line| own.as_ref().is_none_or(|own| !line.contains(own) || line.ends_with(" invalid")));
        lines
    };
    let is_elsewhere = outcome.effects.navigated || !outcome.effects.opened.is_empty() || outcome.effects.closed;
    let removed = if is_elsewhere { Vec::new() } else { listed('-', &news(before, after), REMOVED_BYTES) };
    Some([listed('+', &news(after, before), ADDED_BYTES), removed].concat().join("\n")).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use backlot_sdk::browser::Effects;

    use super::*;

    #[test]
    fn what_a_new_page_repeats_is_left_out_and_a_long_account_is_cut() {
        let (before, after) = ("link \"Home\" [e1]\nRow\nRow\nOld", "link \"Home\" [e9]\nRow\n button \"Save\" [f1e2]");
        assert_eq!(account(before, after, &Outcome::default()).unwrap(), "+ button \"Save\" [f1e2]\n- Row\n- Old");
        let navigated = Outcome { effects: Effects { navigated: true, ..Effects::default() }, ..Outcome::default() };
        let long = account(before, &"A line of the new page\n".repeat(500), &navigated).unwrap();
        assert!(long.len() < 1700 && long.ends_with("more lines") && !long.contains("Old"));
        assert_eq!(account(before, before, &navigated), None);
    }
}
