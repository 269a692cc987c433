//! Whether an element is one of several like it, of which a run may want another, and what tells them apart.

use std::collections::BTreeSet;

use backlot_shapes::browser::{Container, Element};
use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};

use super::count::without_count;
use super::profile::{Profile, Purpose, lasting_classes};
use super::record::{own_record, telling_texts};
use crate::words::{Kind, Term, holds, is_volatile, plain, terms, words};

/// The list that an element was one of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Peers {
    /// What tells it from the others.
    pub by: Distinction,
    /// The text that did: its own, or its record's. It is empty if none did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: String,
    /// What the list is called.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list: String,
}

/// What tells an element from the others like it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Distinction {
    /// Its own words, as with a link or a tab.
    Name,
    /// Its record, each of which has such a control.
    Record,
    /// Its record and its place in that. What it shows is only what it holds now, as with a grid's cell.
    Place,
}

/// `others` are the page's other elements, and `shared` the texts that its record has in common with theirs.
pub(crate) fn peers(element: &Element, others: &[&Element], shared: &[String]) -> Option<Peers> {
    let profile = Profile::new(element);
    let like: Vec<_> = others.iter().copied().filter(|other| is_in_one_list(element, other)).collect();
    // A title may hold a word of its record by chance, but then the others do not say the same around theirs.
    let frame = |it: &Profile| record_in_name(it, shared).map(|(_, key)| it.name.replacen(&plain(key), "", 1));
    let is_only_row = like.is_empty() && profile.container(&["row"]).is_some_and(|row| !row.headers.is_empty());
    let has_company = || is_only_row || like.iter().any(|other| frame(&Profile::new(other)) == frame(&profile));
    if let Some((record, key)) = record_in_name(&profile, shared).filter(|_| has_company()) {
        return Some(Peers { by: Distinction::Name, key: key.into(), list: record.heading.clone() });
    }
    if let Some((record, texts)) = own_record(&profile) {
        if is_week(record) {
            return None;
        }
        let key = record_key(record, &texts, shared);
        let of_record = |by| Some(Peers { by, key: key.unwrap_or_default().into(), list: record.heading.clone() });
        if key.is_some_and(|key| is_only_content(&profile, record, key, &like)) {
            return of_record(Distinction::Place);
        }
        let is_listed = |other: &&Element| own_record(&Profile::new(other)).is_some_and(|it| it.0.kind == record.kind);
        // Those that the mouse has to reveal are no twins, since they are not shown.
        let is_twin = |other: &&Element| element.place.twins > 0 || other.state.hidden && other.name == element.name;
        let is_repeated =
            element.place.twins > 0 && others.is_empty() || like.iter().any(|it| is_twin(it) && is_listed(it));
        let is_tool = profile.purpose != Purpose::Press || profile.name.is_empty() || is_command(&profile.title);
        if is_repeated || is_tool && !record.headers.is_empty() {
            return of_record(Distinction::Record);
        }
    }
    let shown_by_others: Vec<_> = like.iter().map(|other| shown(other)).collect();
    let key = own_key(element, &shown_by_others)?;
    let named = like.iter().copied().filter(|other| ![shown(element), String::new()].contains(&shown(other)));
    let is_entry = is_entry(&profile, &named.collect::<Vec<_>>(), others.is_empty());
    is_entry.then(|| Peers { by: Distinction::Name, key, list: list_name(&profile, &like) })
}

/// The record whose key a control is named after, as "Select Ann Lee" is, with that key.
fn record_in_name<'a>(control: &Profile<'a>, shared: &[String]) -> Option<(&'a Container, &'a str)> {
    let record = control.records().next().filter(|_| !is_plain(control.element))?;
    let key = record_key(record, &record.texts.iter().map(String::as_str).collect::<Vec<_>>(), shared)?;
    (holds(&control.name, &plain(key)) && control.name != plain(key) && !is_volatile(key)).then_some((record, key))
}

/// A calendar's day is known by its number, and its row is no record.
fn is_week(row: &Container) -> bool {
    let is_day = |text: &String| text.parse::<u8>().is_ok_and(|day| day <= 31);
    row.kind == "row" && matches!(row.headers.len(), 0 | 7) && row.texts.iter().all(is_day)
}

/// Whether an element only shows something, and is no control.
pub(crate) fn is_plain(element: &Element) -> bool {
    matches!(element.role.as_str(), "cell" | "gridcell" | "rowheader" | "generic" | "paragraph" | "heading")
        && !matches!(element.tag.as_str(), "a" | "button" | "input" | "label")
        && !element.shows_value
}

/// Whether an element is all that its cell holds.
pub(crate) fn fills_cell(row: &Container) -> bool {
    row.cell.is_some_and(|cell| !row.cells.contains(&cell))
}

/// Whether a text is what a button would say. A longer one that has a verb is a title.
pub(super) fn is_command(text: &str) -> bool {
    let (length, terms) = (words(text).len(), terms(text));
    let is_stock = length == 3 && terms.iter().all(|term| term.kind != Kind::Unknown);
    (length < 3 || is_stock) && terms.iter().any(Term::is_action)
}

/// Whether an element is a piece of its record's data, and not the piece that the record is known by.
fn is_only_content(profile: &Profile, record: &Container, key: &str, like: &[&Element]) -> bool {
    let (element, text) = (profile.element, profile.title.as_str());
    let is_cell = matches!(element.role.as_str(), "cell" | "gridcell");
    let is_picture = text.is_empty() && (!is_cell || !profile.attribute("icon").is_empty());
    // A node of a tree is in its parent too, and is no part of that.
    let is_nested = element.containers.iter().take_while(|it| *it != record).any(|it| it.kind == "item");
    if !is_plain(element) || is_nested || is_picture || is_command(text) || element.destructive {
        return false;
    }
    // What looks clickable by itself, or says the same in every record, is a control in all but its role.
    let is_repeated = !like.is_empty() && like.iter().all(|other| other.text == element.text);
    let is_control = !is_cell && (!element.name.is_empty() || is_repeated);
    let key_comes_first = match record.cell.zip(record.texts.iter().position(|it| it.contains(key))) {
        Some((own, index)) => record.cells.get(index).is_some_and(|cell| *cell < own),
        None => record.name == key || element.place.before.contains(key),
    };
    is_volatile(text) || key_comes_first && !is_control
}

/// The first block of some texts that could be given as a value, and that no neighbour had.
fn first_telling<'a>(texts: &[&'a str], is_shared: impl Fn(&str) -> bool) -> Option<&'a str> {
    let blocks = texts.iter().filter(|text| !is_shared(text)).flat_map(|text| text.split(" · "));
    let blocks: Vec<_> = blocks.filter(|block| !is_volatile(block) && !is_shared(block)).collect();
    // A picture may be drawn as initials.
    blocks.iter().copied().find(|block| block.chars().count() > 2).or(blocks.first().copied())
}

fn record_key<'a>(record: &'a Container, texts: &[&'a str], shared: &[String]) -> Option<&'a str> {
    let is_shared = |text: &str| shared.iter().any(|other| other == text);
    let title = texts.iter().copied().find(|text| *text == record.name && !is_shared(text));
    let number = || texts.first().copied().filter(|text| !is_shared(text) && text.chars().all(char::is_numeric));
    let key = title.or_else(|| first_telling(texts, is_shared)).or_else(number)?;
    let phrases: Vec<_> = record.phrases.iter().map(String::as_str).filter(|it| key.starts_with(it)).collect();
    first_telling(&phrases, is_shared).or(Some(key))
}

/// What an element says, without a count, and with ` · ` between its blocks.
pub(crate) fn shown(element: &Element) -> String {
    let profile = Profile::new(element);
    match (profile.attribute("blocks"), profile.attribute("badge")) {
        ("", "") => profile.title.clone(),
        ("", badge) => {
            let rest = profile.title.strip_suffix(badge).or(profile.title.strip_prefix(badge));
            rest.unwrap_or(&profile.title).trim().into()
        }
        (blocks, _) => blocks.split(" · ").map(without_count).map(str::trim).collect::<Vec<_>>().join(" · "),
    }
}

fn own_key(element: &Element, others: &[String]) -> Option<String> {
    let shown = shown(element);
    if !shown.contains(" · ") {
        // A bare figure on a control is a key or a page, unless it is how a row is opened.
        let opens_row = element.role == "link" && element.containers.iter().any(|it| it.kind == "row");
        let is_figure = !is_plain(element) && !shown.contains(char::is_alphabetic) && is_volatile(&shown);
        return (shown.contains(char::is_alphanumeric) && (!is_figure || opens_row)).then_some(shown);
    }
    let is_shared = |block: &str| others.iter().any(|other| other.split(" · ").any(|it| it == block));
    first_telling(&[&shown], is_shared).map(String::from)
}

/// Whether two elements are drawn as entries of one list are.
pub(super) fn is_in_one_list(one: &Element, other: &Element) -> bool {
    let (ours, theirs) = (&one.place.path, &other.place.path);
    let is_item = |it: &Element| it.containers.iter().any(|around| around.kind == "item");
    let tags = |path: &str| path.split('>').map(String::from).collect::<BTreeSet<_>>();
    let is_placed_alike = match one.role.as_str() {
        "tab" | "treeitem" | "menuitem" => true,
        // A tree is a list within a list.
        _ if is_item(one) && is_item(other) && ours != theirs => tags(ours) == tags(theirs) && one.tag == other.tag,
        "generic" if one.containers.iter().all(|it| !matches!(it.kind.as_str(), "item" | "row")) => {
            let (first, second) = (lasting_classes(one), lasting_classes(other));
            ours == theirs && (first == second || !first.is_disjoint(&second))
        }
        _ => ours == theirs,
    };
    other.has_role(&one.role) && one.frames.len() == other.frames.len() && is_placed_alike
}

/// Whether an element is an entry of a list, where it could be a part of the page's frame or one of a form's buttons.
fn is_entry(profile: &Profile, named: &[&Element], are_unseen: bool) -> bool {
    let element = profile.element;
    let has_company = !named.is_empty() || are_unseen;
    let in_table = profile.container(&["row"]).is_some_and(|row| !row.headers.is_empty());
    let in_list = profile.container(&["row", "item", "card"]).is_some();
    let titles: Vec<_> = named.iter().map(|other| shown(other)).chain([shown(element)]).collect();
    // The link that leads each record is its title, whatever it says.
    let leads = |it: &Element| {
        let record = own_record(&Profile::new(it)).map(|(record, _)| record.position);
        record.filter(|_| it.role == "link" && it.place.twins == 0).flatten()
    };
    let are_titles = leads(element)
        .is_some_and(|own| !named.is_empty() && named.iter().all(|it| leads(it).is_some_and(|theirs| theirs != own)));
    let are_commands = !are_titles && titles.iter().filter(|title| is_command(title)).count() * 2 >= titles.len();
    match (element.role.as_str(), profile.purpose) {
        ("tab" | "treeitem", _) => has_company,
        _ if is_in_frame_of_site(element) || element.submits || element.shows_value => false,
        ("menuitem", _) => has_company,
        ("option" | "columnheader", _) => false,
        _ if are_commands || element.place.path.contains("thead>") => false,
        (_, Purpose::Tick) => profile.container(&["row", "item"]).is_some() && !named.is_empty(),
        (_, Purpose::Type | Purpose::Choose | Purpose::Upload) => false,
        _ if in_table => true,
        ("button", _) => {
            let is_bare = element.text.is_empty() || !profile.attribute("aria-haspopup").is_empty();
            let is_loose = named.len() > 1 && profile.container(&["form", "dialog"]).is_none();
            !is_bare && !is_command(&profile.title) && (in_list && !named.is_empty() || is_loose)
        }
        _ => !named.is_empty() && !is_bar_of_links(profile, named),
    }
}

/// Whether an element is in the site's navigation, header or footer, and not in those of a card.
fn is_in_frame_of_site(element: &Element) -> bool {
    let mut outer = element.containers.iter().rev().take_while(|it| !matches!(it.kind.as_str(), "row" | "card"));
    outer.any(|it| matches!(it.kind.as_str(), "navigation" | "header" | "footer"))
}

/// Many sites do not mark their navigation. It is a line of short links to pages, or a list of those to its sections.
fn is_bar_of_links(link: &Profile, others: &[&Element]) -> bool {
    let element = link.element;
    let is_beside = |other: &&Element| (other.bounds.y - element.bounds.y).abs() < element.bounds.height / 2.0;
    let leads_to_section = |it: &Element| {
        let address = Profile::new(it).address.unwrap_or_default();
        address.matches('/').count() <= 1 && address.ends_with('?') && !address.contains(char::is_numeric)
    };
    let is_alone = link.records().all(|record| telling_texts(link, record).is_empty());
    let is_short = link.address.is_some() && link.attribute("blocks").is_empty() && is_alone;
    let in_aside = link.container(&["aside"]).is_some();
    let to_sections = others.iter().copied().chain([element]).all(leads_to_section);
    is_short && (others.iter().all(is_beside) && !link.title.contains(char::is_numeric) || to_sections && in_aside)
}

fn list_name(profile: &Profile, like: &[&Element]) -> String {
    let element = profile.element;
    let own = profile.container(&["menu", "table", "fieldset"]).map(|list| &list.name);
    let over_record = profile.container(&["row", "item", "card"]).map(|record| &record.heading);
    // The heading before a later entry may be the title of an earlier one.
    let first = like.first().filter(|other| other.bounds.y <= element.bounds.y).map_or(element, |other| other);
    let names = own.into_iter().chain(over_record).chain([&first.place.heading]);
    names.into_iter().find(|name| !name.is_empty()).cloned().unwrap_or_default()
}
