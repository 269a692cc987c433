//! A count inside a name, which changes while the control stays the same one.

use super::profile::Profile;
use crate::words::{Kind, terms_without_numbers};

/// Drops a count in brackets, as in `Inbox (3)` or `Issues [1.2k]`. A year is no count.
pub(super) fn without_count(title: &str) -> &str {
    let closed = title.trim_end().strip_suffix([')', ']', '）']);
    let badge = closed.and_then(|rest| rest.rsplit_once(['(', '[', '（']));
    let is_count = |count: &str| {
        let mut groups = count.trim().trim_end_matches(['+', 'k', 'K']).split([',', '.']);
        groups.all(|group| (1..4).contains(&group.len()) && group.bytes().all(|digit| digit.is_ascii_digit()))
    };
    badge.filter(|(name, count)| !name.trim().is_empty() && is_count(count)).map_or(title, |(name, _)| name)
}

/// Whether two names differ in their figures alone.
pub(super) fn differs_in_figures(one: &str, other: &str) -> bool {
    let said = terms_without_numbers(one);
    let has_figure = [one, other].iter().any(|name| name.contains(char::is_numeric));
    has_figure && !said.is_empty() && said == terms_without_numbers(other)
}

/// Whether two names differ only in a count. "Room 12" is not "Room 13", so a figure is a count only where it is drawn
/// as a badge or, in a control that `is_identified` otherwise, where it begins a clause: "Cart, 2 items".
pub(super) fn is_recounted(was: &Profile, now: &Profile, is_identified: bool) -> bool {
    let is_weighty = was.terms.iter().any(|term| term.kind == Kind::Weighty);
    let has_badge = |profile: &Profile| !profile.attribute("badge").is_empty();
    let rest = |profile: &Profile| profile.title.replacen(profile.attribute("badge"), "", 1);
    let only_badges =
        [was, now].into_iter().any(has_badge) && [was, now].into_iter().all(|it| !rest(it).contains(char::is_numeric));
    let only_clauses = is_identified && [was, now].into_iter().all(|it| counts_things(&it.title));
    !is_weighty && differs_in_figures(&was.title, &now.title) && (only_badges || only_clauses)
}

/// Whether every figure of a name begins a clause.
pub(super) fn counts_things(title: &str) -> bool {
    title.split([',', ':', '·', '|', '(', '[', '–', '—']).all(|clause| {
        let rest = clause.trim_start().trim_start_matches(|it: char| it.is_numeric() || it == '.');
        !rest.contains(char::is_numeric)
    })
}
