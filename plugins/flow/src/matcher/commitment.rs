//! Whether pressing a control may change something.

use super::profile::{Profile, Purpose};
use crate::words::{Kind, Term};

/// Verbs that only show something, or let the user in.
const HARMLESS: [&str; 12] =
    ["open", "hide", "more", "search", "filter", "back", "preview", "refresh", "print", "export", "edit", "signin"];

/// A control is taken to commit unless it shows that it does not, since its words may be in any language.
pub(super) fn commits(control: &Profile) -> bool {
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
    let said = if control.name.is_empty() { control.icon_terms() } else { control.terms.clone() };
    let is_harmless = |term: &Term| HARMLESS.contains(&term.meaning.as_str());
    let only_shows = said.iter().any(is_harmless) && said.iter().filter(|it| it.is_action()).all(is_harmless);
    let is_weighty = said.iter().any(|term| term.kind == Kind::Weighty);
    !(leads_away && !is_weighty || opens && !element.submits || only_shows)
}
