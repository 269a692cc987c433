//! Which small move may get at a target: opening the menu that it moved into, scrolling its list, or closing what lies
//! over it. Only controls that say that they open or close something are ever clicked.

use std::collections::BTreeMap;

use backlot_shapes::browser::Element;

use crate::Description;
use crate::matcher::{self, Profile, Purpose};
use crate::words::{Kind, Term, Terms, means, means_only, plain, terms};

/// What to open for a lost target. `all` has the page's hidden elements too, and `is_untried` leaves out the controls
/// that were opened before.
pub fn opener<'a>(
    description: &Description,
    values: &BTreeMap<String, String>,
    all: &'a [Element],
    is_untried: impl Fn(&Element) -> bool,
) -> Option<&'a Element> {
    let usable = |element: &&Element| is_opener(element) && is_untried(element) && !has_other_job(element, all);
    let in_our_record = |element: &&Element| !matcher::is_in_another_record(description, values, element);
    match matcher::find(description, values, all).index().filter(|index| all[*index].state.hidden) {
        Some(index) => {
            let names = |tab: &&Element| all[index].containers.iter().any(|it| plain(&it.name) == plain(&tab.name));
            let tab = all.iter().filter(usable).filter(|element| element.role == "tab").find(names);
            let mut nearest = all[..index].iter().rev().filter(|element| !element.state.hidden).take(3);
            tab.or_else(|| nearest.find(|it| usable(it) && it.role != "tab" && in_our_record(it)))
        }
        // A menu that is drawn only when it opens.
        None => {
            let pressed = Profile::new(&description.element).purpose == Purpose::Press;
            let is_menu = |element: &&Element| pressed && !element.state.hidden && is_plainly_a_menu(element);
            let menus: Vec<_> = all.iter().filter(is_menu).filter(in_our_record).collect();
            if menus.len() > 2 { None } else { menus.into_iter().find(usable) }
        }
    }
}

/// The last of a lost target's like in a list, which may draw its rows only as they come into view.
pub fn last_in_list<'a>(description: &Description, shown: &'a [Element]) -> Option<&'a Element> {
    let was = &description.element;
    let is_peer = |it: &&Element| {
        let in_record =
            it.containers.iter().any(|around| matches!(around.kind.as_str(), "row" | "item" | "card" | "menu"));
        it.has_role(&was.role)
            && (it.name == was.name || it.place.path == was.place.path)
            && in_record
            && !it.state.inert
    };
    shown.iter().filter(is_peer).skip(2).last()
}

/// What closes a banner or a dialog that the recording did not have. It never consents to anything.
pub fn closer<'a>(cover: &Element, shown: &'a [Element], is_untried: impl Fn(&Element) -> bool) -> Option<&'a Element> {
    let is_over = |element: &&Element| {
        let (spot, area) = (element.bounds.center(), cover.bounds);
        let within =
            (area.x..=area.x + area.width).contains(&spot.x) && (area.y..=area.y + area.height).contains(&spot.y);
        let in_dialog = element.containers.iter().any(|container| container.kind == "dialog");
        !element.state.inert && element.containers.iter().all(|it| it.kind != "row") && (within || in_dialog)
    };
    let closes = |element: &&Element| {
        let about_cookies = [&cover.text, &element.name, &element.place.before].iter().any(|it| means(it, &["cookie"]));
        let refusal = ["reject", "all", "cookie", "only", "necessary", "essential"];
        let refuses = means_only(&element.name, &refusal) && means(&element.name, &["reject", "only"]);
        let shuts = means_only(&element.name, &["close", "skip", "dialog", "banner", "tour"])
            && means(&element.name, &["close", "skip"]);
        !element.destructive && is_untried(element) && (shuts || about_cookies && refuses)
    };
    // Whatever is on top comes last.
    shown.iter().rev().filter(is_over).find(closes)
}

fn pops_up(profile: &Profile) -> bool {
    matches!(profile.attribute("aria-haspopup"), "menu" | "true")
}

/// Whether its markup says that it opens something.
fn is_marked(profile: &Profile) -> bool {
    pops_up(profile) || profile.element.state.expanded.is_some() || profile.element.role == "tab"
}

fn speaks_of_opening(term: &Term) -> bool {
    matches!(term.meaning.as_str(), "more" | "open" | "plus")
}

fn says_more_is_there(profile: &Profile) -> bool {
    let said = profile.said();
    let only_opens = said.iter().filter(|it| it.is_action()).all(speaks_of_opening);
    let says = said.iter().any(|it| it.meaning == "more") && only_opens;
    let leads_away = profile.attribute("href").len() > 1;
    !leads_away && (says || profile.name.is_empty() && pops_up(profile))
}

/// Whether a control may be opened with no sign that the target is behind it. Unless its markup says that it opens, any
/// other word of its name may be a verb, as in "Order more". A whole text of its own row is not.
fn is_plainly_a_menu(element: &Element) -> bool {
    let profile = Profile::new(element);
    if !says_more_is_there(&profile) {
        return false;
    }
    let cells = profile.records().take(1).flat_map(|it| &it.texts).filter(|text| !means(text, &["more"]));
    let of_its_row: Terms = cells.map(|text| terms(text)).filter(|it| it.is_subset(&profile.terms)).flatten().collect();
    is_marked(&profile) || profile.terms.difference(&of_its_row).all(speaks_of_opening)
}

/// Whether something shows that a control which only its name speaks for is no menu: it has a plus sign, or its one word
/// stands beside "Less", or is the main half of a split button.
fn has_other_job(element: &Element, all: &[Element]) -> bool {
    let profile = Profile::new(element);
    if is_marked(&profile) {
        return false;
    }
    let adds = element.text.contains('+') || profile.pictured().iter().any(|it| it.meaning == "plus");
    let shown: Vec<_> = all.iter().filter(|it| !it.state.hidden).collect();
    let at = shown.iter().position(|it| std::ptr::eq(*it, element)).unwrap_or_default();
    let mut beside = shown.iter().take(at + 3).skip(at.saturating_sub(3)).map(|it| Profile::new(it));
    let ours = element.bounds;
    let is_other_half = |other: &Profile| {
        let theirs = other.element.bounds;
        is_marked(other) && ours.width > 0.0 && (theirs.x - ours.x - ours.width).hypot(theirs.y - ours.y) <= 2.0
    };
    let is_one_word = profile.name.contains(char::is_alphabetic) && !profile.name.contains(' ');
    adds || is_one_word && beside.any(|it| is_other_half(&it) || it.said().iter().any(|it| it.meaning == "less"))
}

/// Whether a click on an element would only show more of the page.
pub fn is_opener(element: &Element) -> bool {
    let (profile, state) = (Profile::new(element), &element.state);
    let closed = state.expanded == Some(false) || element.role == "tab" && state.selected != Some(true);
    let unmarked = state.expanded.is_none() && says_more_is_there(&profile);
    let harmless = !element.destructive && !element.submits && profile.terms.iter().all(|it| it.kind != Kind::Weighty);
    (closed || unmarked)
        && harmless
        && profile.purpose == Purpose::Press
        && !state.hidden
        && !state.inert
        && !state.disabled
}
