//! Whether the target of a condition is shown.

use std::collections::BTreeMap;

use backlot_shapes::browser::{Element, Elements, Query, Target};

use super::target::Look;
use crate::Description;
use crate::matcher::Match;
use crate::words::{holds, plain};

/// What one look says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// It is there.
    Sure,
    /// It is there, unless the page is about to show a better match.
    Likely,
    /// It is not there now.
    None,
}

impl Sight {
    /// What the matcher's look at a page says. Several that fit are shown as much as one is.
    pub fn of(look: &Look) -> Self {
        match look.decision.found {
            Match::Exact(_) => Self::Sure,
            _ if look.decision.needs_vouching() => Self::None,
            Match::Healed(_) | Match::Followed(_) => Self::Likely,
            Match::Lost { .. } if look.decision.is_tied() => Self::Likely,
            Match::Lost { .. } => Self::None,
        }
    }
}

fn words_of(target: &Description, values: &BTreeMap<String, String>) -> String {
    let element = &target.element;
    let said = [&element.name, &element.label, &element.text].into_iter().find(|it| !it.is_empty());
    target.followed(values).fold(said.cloned().unwrap_or_default(), |said, (old, new, _)| said.replace(old, new))
}

/// A target that someone wrote is meant as written, and nothing heals it. This is the query for one.
pub fn plain_query(target: &Description, values: &BTreeMap<String, String>) -> Option<Query> {
    let (element, words) = (&target.element, Some(words_of(target, values)).filter(|it| !it.is_empty()));
    let role = Some(element.role.clone()).filter(|it| !it.is_empty());
    let target = match (role, words) {
        _ if target.was_seen() || target.row.is_some() => return None,
        _ if !element.selector.is_empty() => {
            Target { alternatives: vec![element.selector.clone()], ..Target::default() }
        }
        (None, text) => Target { text, ..Target::default() },
        // An alert is not named after what it says.
        (role, _) => Target { role, ..Target::default() },
    };
    Some(Query { prefer: vec![element.name.clone()], target: Some(target), limit: Some(1000), ..Query::default() })
}

/// What the answer to a [`plain_query`] says. A control must have the whole name, and a text must have the words.
pub fn among(target: &Description, values: &BTreeMap<String, String>, page: &Elements) -> Sight {
    let (words, is_named) = (plain(&words_of(target, values)), !target.element.name.is_empty());
    let says_it = |it: &Element| match is_named && !it.name.is_empty() {
        true => [&it.name, &it.label].into_iter().any(|said| plain(said) == words),
        false => [&it.text, &it.name, &it.label].into_iter().any(|said| holds(&plain(said), &words)),
    };
    if page.elements.iter().any(|it| words.is_empty() || says_it(it)) { Sight::Sure } else { Sight::None }
}
