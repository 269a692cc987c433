//! JavaScript for texts and for finding elements. Whatever comes from a page or a user is a string literal in it.

use backlot_shapes::browser::{Element, LabelKind, ReadKind};

use crate::matcher::{Profile, keys, own_record};
use crate::wording::whole_words;
use crate::{Description, Spot, Text};

pub(super) fn quoted(text: &str) -> String {
    crate::json::encode(&text)
}

/// A comment's text, which nothing in it can end.
pub(super) fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ")
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// The key of an object literal.
pub(super) fn key(name: &str) -> String {
    if is_identifier(name) { name.into() } else { format!("[{}]", quoted(name)) }
}

pub(super) fn field(object: &str, name: &str) -> String {
    if is_identifier(name) { format!("{object}.{name}") } else { format!("{object}[{}]", quoted(name)) }
}

pub(super) fn value(name: &str) -> String {
    field("values", name)
}

/// `wrap` is given each parameter's value.
pub(super) fn joined(text: &Text, wrap: &dyn Fn(String) -> String) -> String {
    match text {
        Text::Literal(text) => quoted(text),
        Text::Parameter { parameter } => wrap(value(parameter)),
        Text::Joined(parts) if parts.is_empty() => quoted(""),
        Text::Joined(parts) => {
            let parts = parts.iter().filter(|part| **part != Text::from("") || parts.len() == 1);
            parts.map(|part| joined(part, wrap)).collect::<Vec<_>>().join(" + ")
        }
    }
}

pub(super) fn text(text: &Text) -> String {
    joined(text, &|value| value)
}

/// A recorded text with the parameter that stood for a part of it, if one did.
fn varied(said: &str, target: &Description, spot: Spot) -> Option<Text> {
    let mut followed = target.follows.iter().filter(|(_, old)| target.picks.get(*old).is_none_or(|it| *it == spot));
    followed.find_map(|(name, old)| {
        let place = whole_words(said, old).next()?;
        Some(Text::Joined(vec![said[..place.start].into(), Text::parameter(name), said[place.end..].into()]))
    })
}

/// The tab, or the frame in it.
fn document(page: &str, element: &Element) -> String {
    element.frames.iter().fold(page.into(), |outer, frame| {
        let selector = match (frame.title.as_str(), frame.name.as_str()) {
            ("", "") => return format!("{outer}.locator(\"iframe\").nth({}).contentFrame()", frame.index),
            ("", name) => format!("iframe:is([name={0}], [id={0}])", quoted(name)),
            (title, _) => format!("iframe:is([title={0}], [aria-label={0}])", quoted(title)),
        };
        format!("{outer}.frameLocator({})", quoted(&selector))
    })
}

/// The row, item or card that tells an element from its look-alikes.
fn record(document: &str, target: &Description, profile: &Profile) -> Option<(String, String)> {
    let (role, said) = match (&target.row, own_record(profile)) {
        (Some(row), _) => ("row", text(row)),
        (None, Some((record, texts)))
            if target.element.place.twins > 0
                || target.picking(&Default::default()).iter().any(|it| !profile.title.contains(it)) =>
        {
            let followed = texts.iter().flat_map(|it| it.split(" · ")).find_map(|it| varied(it, target, Spot::Record));
            let fixed = || {
                keys(&texts, target.shared.as_deref().unwrap_or_default()).last()?.split(" · ").next().map(Text::from)
            };
            (record.kind.as_str(), text(&followed.or_else(fixed)?))
        }
        _ => return None,
    };
    Some((role.into(), format!("has: {document}.getByText({said}, {{ exact: true }})")))
}

/// A locator, and whether it rests on the page's markup, where Backlot goes by more.
pub(super) fn locator(page: &str, target: &Description) -> (String, bool) {
    let (element, profile) = (&target.element, Profile::new(&target.element));
    let document = document(page, element);
    let name = varied(&profile.title, target, Spot::Name).map_or(quoted(&profile.title), |it| text(&it));
    let exact = if target.was_seen() { ", exact: true" } else { "" };
    let has_role = !matches!(element.role.as_str(), "" | "generic" | "paragraph");
    let is_roleless =
        matches!(profile.attribute("type"), "password" | "date" | "time" | "datetime-local" | "color" | "file");
    let is_labelled = !element.label.is_empty() && element.label_kind == LabelKind::Own;
    let is_named = !element.name.is_empty()
        && !element.shows_value
        && element.readable.as_ref().is_none_or(|it| it.kind == ReadKind::Table);
    let row = profile
        .container(&["row"])
        .filter(|_| target.is_cell() || element.readable.is_some() && matches!(element.tag.as_str(), "td" | "th"));
    let test_id = profile.attribute("data-testid");
    let own = match () {
        () if let Some(cell) = row.filter(|it| !it.column.is_empty()).and_then(|it| it.cell) => {
            Some(format!("locator(\"td, th, [role=gridcell]\").nth({cell})"))
        }
        () if element.role == "radio" => {
            Some(format!("getByRole(\"radio\", {{ name: {}{exact} }})", quoted(&element.name)))
        }
        () if is_named && has_role && !is_roleless && element.tag != "summary" => {
            let name = if profile.title == element.name || target.picked_by().is_some() {
                name
            } else {
                quoted(&element.name)
            };
            Some(format!("getByRole({}, {{ name: {name}{exact} }})", quoted(&element.role)))
        }
        // A written label may be a field's, or a caption before its value.
        () if element.readable.is_some() && !target.was_seen() && !element.label.is_empty() => {
            let label = format!("{}, {{ exact: true }}", quoted(&element.label));
            Some(format!("getByLabel({label}).or(page.getByText({label}).locator(\"xpath=following-sibling::*[1]\"))"))
        }
        () if is_labelled => {
            Some(format!("getByLabel({}, {{ exact: {} }})", quoted(&element.label), element.tag != "select"))
        }
        () if !test_id.is_empty() => Some(format!("getByTestId({})", quoted(test_id))),
        () if !profile.attribute("name").is_empty() => {
            Some(format!("locator({})", quoted(&format!("[name={}]", quoted(profile.attribute("name"))))))
        }
        () if element.readable.is_some() && !element.selector.is_empty() => None,
        () if element.readable.is_some() && !profile.title.is_empty() => {
            Some(format!("getByText({name}).locator(\"xpath=following-sibling::*[1]\")"))
        }
        () if !profile.title.is_empty() && !element.state.editable && !element.shows_value => {
            Some(format!("getByText({name}, {{ exact: {} }})", target.was_seen()))
        }
        () if has_role && element.selector.is_empty() => Some(format!("getByRole({})", quoted(&element.role))),
        () => None,
    };
    let Some(own) = own else {
        let chain = target
            .alternatives
            .iter()
            .find(|chain| chain.iter().all(|it| !it.contains('/')))
            .unwrap_or(&element.selector);
        let selector = chain.join(" ");
        return (format!("{document}.locator({})", quoted(&selector)), selector.contains('>'));
    };
    let dialog =
        if profile.container(&["dialog"]).is_some() && element.place.twins > 0 { ".getByRole(\"dialog\")" } else { "" };
    let found = match record(&document, target, &profile) {
        Some((kind, has)) if kind == "row" => format!("{document}.getByRole(\"row\").filter({{ {has} }}).last().{own}"),
        // The innermost element that holds both is the card.
        Some((_, has)) => {
            format!("{document}.locator(\"*\").filter({{ {has} }}).filter({{ has: {document}.{own} }}).last().{own}")
        }
        None if element.place.twins > 0 && dialog.is_empty() => {
            return (format!("{document}.{own}.filter({{ visible: true }}).nth({})", element.place.index), true);
        }
        None => format!("{document}{dialog}.{own}"),
    };
    (found, false)
}
