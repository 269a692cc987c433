//! Whether pressing a control may change something, and whether its words still say what.

use super::profile::{Profile, Purpose};
use crate::words::{Kind, Term, terms, vague_nouns, words};

/// Verbs that only show something, or let the user in.
const HARMLESS: [&str; 12] =
    ["open", "hide", "more", "search", "filter", "back", "preview", "refresh", "print", "export", "edit", "signin"];

/// A control is taken to commit unless it shows that it does not, since its words may be in any language.
pub(crate) fn commits(control: &Profile) -> bool {
    let element = control.element;
    if control.purpose != Purpose::Press {
        return false;
    }
    if element.destructive || control.attribute("data-method").len() + control.attribute("data-turbo-method").len() > 0
    {
        return true;
    }
    let href = control.attribute("href");
    let leads_away = !href.is_empty() && href != "#" && !href.starts_with("javascript:");
    let opens =
        element.role == "tab" || element.state.expanded.is_some() || !control.attribute("aria-haspopup").is_empty();
    let said = control.said();
    let is_harmless = |term: &Term| HARMLESS.contains(&term.meaning.as_str());
    let only_shows = said.iter().any(is_harmless) && said.iter().filter(|it| it.is_action()).all(is_harmless);
    let is_weighty = said.iter().any(|term| term.kind == Kind::Weighty);
    !(leads_away && !is_weighty || opens && !element.submits || only_shows)
}

/// Whether a name has only gained or lost words that say nothing, as "the" does. No word stands for another.
pub(super) fn keeps_its_words(was: &Profile, now: &Profile) -> bool {
    let telling = |profile: &Profile| -> Vec<_> {
        words(&profile.title).into_iter().filter(|word| !terms(word).is_empty()).collect()
    };
    let is_weighty = now.terms.iter().any(|term| term.kind == Kind::Weighty);
    let same_things = !is_weighty || vague_nouns(&was.title) == vague_nouns(&now.title);
    !was.terms.is_empty() && telling(was) == telling(now) && same_things
}
