//! A link is where it leads, whatever it is called and wherever it stands.

use backlot_shapes::browser::Element;

use super::count::counts_things;
use super::profile::Profile;
use super::record::own_record;
use crate::words::{Kind, Term, terms, words};

/// Where an element leads, spelled one way. None if it is no link, or leaves its work to a script.
pub(super) fn address(element: &Element) -> Option<String> {
    let href = element.attributes.get("href")?.trim();
    let is_stand_in =
        href.trim_start_matches(['#', '!', '?']).len() < 2 && href != "/" && !href.starts_with(char::is_alphanumeric);
    if is_stand_in || href.starts_with("javascript:") {
        return None;
    }
    let address = element.attributes.get("address").map_or(href, String::as_str);
    let address = ["https:", "http:"].iter().find_map(|scheme| address.strip_prefix(scheme)).unwrap_or(address);
    let (address, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let path = path.replacen("//www.", "//", 1);
    let path = path.trim_end_matches("index.html").trim_end_matches('/');
    let mut query: Vec<_> = query.split('&').filter(|pair| !pair.is_empty() && !pair.starts_with("utm_")).collect();
    query.sort_unstable();
    Some(format!("{path}?{}{fragment}", query.join("&")))
}

/// Whether two links ask for the same address in the same way.
pub(super) fn is_same(was: &Profile, now: &Profile) -> bool {
    let same = |name: &str| was.attribute(name) == now.attribute(name);
    was.address.is_some()
        && (was.address == now.address || same("href"))
        && same("data-method")
        && same("data-turbo-method")
}

/// Whether the entries of a list share a link's address. Then a script tells them apart, and the address does not.
pub(super) fn is_shared(link: &Profile, page: &[Profile]) -> bool {
    let links: Vec<_> = page.iter().filter(|other| is_same(link, other)).collect();
    let are_entries = |one: &Profile, other: &Profile| {
        let differ = match (own_record(one), own_record(other)) {
            (Some((ours, texts)), Some((_, theirs))) => {
                let is_neighbour = ours.texts.iter().any(|text| text.contains(&other.element.text));
                texts != theirs && (one.name == other.name || !is_neighbour)
            }
            _ => one.name != other.name,
        };
        one.element.place.path == other.element.place.path && !one.name.is_empty() && !other.name.is_empty() && differ
    };
    links.first().is_some_and(|first| links.iter().any(|other| are_entries(first, other)))
        || links.windows(2).any(|pair| are_entries(pair[0], pair[1]))
}

/// Whether a link's address holds a record's number, which another database gives to another record.
fn is_numbered(link: &Profile) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit());
    let mut parts = link.address.iter().flat_map(|address| address.split(['/', '?', '&', '#']));
    parts.any(|part| match part.split_once('=') {
        // In a query, 0 and 1 mostly say no and yes.
        Some((name, value)) => is_number(value) && (!matches!(value, "0" | "1") || name.ends_with("id")),
        None => is_number(part),
    })
}

/// Whether a link is a part of the site's navigation, a column's header, or an entry in a plain list of links.
fn is_navigation(link: &Profile) -> bool {
    let own = own_record(link).map(|(record, _)| record);
    let containers = &link.element.containers;
    let mut outer = containers.iter().skip_while(|it| own.is_some_and(|own| own != *it));
    let is_entry = containers.first().is_some_and(|it| it.kind == "item" && it.texts.is_empty())
        && own.is_none_or(|record| record.kind != "row")
        && !link.terms.iter().any(Term::is_action);
    let is_header = link.element.place.path.contains("thead>");
    is_entry || is_header || outer.any(|it| matches!(it.kind.as_str(), "navigation" | "header" | "footer"))
}

/// Whether a link's address says which it is, so that the texts around it may have changed.
pub(super) fn outweighs_record(was: &Profile, now: &Profile) -> bool {
    let (ours, theirs) = (&was.element.place, &now.element.place);
    let has_moved = own_record(now).is_none() || is_navigation(now) || ours.path != theirs.path && ours.twins == 0;
    is_same(was, now) && (is_navigation(was) || has_moved && !is_numbered(was))
}

/// Whether a link to the same address is the same link in other words.
pub(super) fn is_reworded(was: &Profile, now: &Profile) -> bool {
    is_same(was, now) && !is_switched(was, now) && !names_another_record(was, now)
}

/// One address may serve a switch in both directions, as for "Follow" and "Unfollow".
fn is_switched(was: &Profile, now: &Profile) -> bool {
    let (dropped, added) = (&was.terms - &now.terms, &now.terms - &was.terms);
    let is_weighty = |term: &Term| term.kind == Kind::Weighty;
    let only_leads_on = |term: &Term| matches!(term.meaning.as_str(), "create" | "plus" | "open" | "more" | "next");
    let is_reversed = |old: &Term, new: &Term| {
        let is_undone = is_weighty(old) && old.meaning != "signup" && new.is_action() && !only_leads_on(new);
        old.opposes(new) || old.is_action() && is_weighty(new) && new.meaning != "signup" || is_undone
    };
    let is_prefixed = |long: &String, short: &String| {
        let prefix = long.strip_suffix(short.as_str()).map(|prefix| prefix.chars().count());
        short.chars().count() > 3 && prefix.is_some_and(|letters| (2..=3).contains(&letters))
    };
    let (before, after) = (words(&was.title), words(&now.title));
    let widens = now.terms.iter().any(is_weighty) && added.iter().any(|term| term.kind == Kind::Scope);
    widens
        || dropped.iter().chain(&added).any(|term| term.meaning == "not")
        || dropped.iter().any(|old| added.iter().any(|new| is_reversed(old, new)))
        || before.iter().any(|old| after.iter().any(|new| is_prefixed(old, new) || is_prefixed(new, old)))
}

/// "Order 1043" is not "Order 1042", though it has taken over its address. "Issues 13" is "Issues 12".
fn names_another_record(was: &Profile, now: &Profile) -> bool {
    let figures = |one: &Profile, other: &Profile| -> Vec<_> {
        one.terms.difference(&other.terms).filter(|it| it.kind == Kind::Number).map(|it| it.meaning.len()).collect()
    };
    let (dropped, added) = (figures(was, now), figures(now, was));
    if dropped.is_empty() || added.is_empty() || counts_things(&was.title) && counts_things(&now.title) {
        let is_named = !was.name.is_empty() && !now.name.is_empty();
        // A name that the address spells out is that of a page, and not of a record.
        let spelled = terms(was.address.as_deref().unwrap_or_default());
        let names_page = (&was.terms | &now.terms).iter().any(|it| it.kind != Kind::Number && spelled.contains(it));
        let is_unrelated = is_named && was.terms.is_disjoint(&now.terms) && !names_page;
        return is_numbered(was) && is_unrelated && !is_navigation(was);
    }
    let ends_in_number = was.address.iter().any(|it| it.trim_end_matches('?').ends_with(char::is_numeric));
    let is_tab = is_navigation(was) && own_record(was).is_none() && was.container(&["navigation", "header"]).is_some();
    ends_in_number || !is_tab && (is_numbered(was) || dropped.iter().any(|digits| *digits > 2))
}
