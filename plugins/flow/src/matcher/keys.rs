//! A field that has no label of its own is known by its name, its id and its placeholder, whatever stands before it.

use backlot_shapes::browser::{Element, LabelKind};

use super::Rule;
use super::profile::{Identifiers, Profile, Purpose, is_telling, is_vague};
use crate::words::{spaced, terms};

/// Whether a description took its label from the text before it without saying so, as those of release 0.1.0 do.
pub(super) fn has_unmarked_guess(element: &Element) -> bool {
    let is_unnamed = element.name.is_empty() || element.attributes.get("placeholder") == Some(&element.name);
    element.label_kind == LabelKind::Own && !element.shows_value && is_unnamed && element.label == element.place.before
}

/// Whether the keys of two fields count for more than their labels.
pub(super) fn outweigh_label(was: &Profile, now: &Profile) -> bool {
    let is_loose = |it: &Element| it.label_kind == LabelKind::Nearby || it.shows_value && it.label.is_empty();
    let is_field = |it: &Profile| !matches!(it.purpose, Purpose::Press | Purpose::Tick) || it.element.shows_value;
    let was_loose = is_loose(was.element) || has_unmarked_guess(was.element) && is_loose(now.element);
    was_loose && is_field(was) && is_field(now)
}

/// Whether the keys say that two fields are one. It fails if they say otherwise.
pub(super) fn agree(was: &Profile, now: &Profile, identifiers: Identifiers) -> Result<bool, Rule> {
    let both = |key: &str| Some([was.attribute(key), now.attribute(key)]).filter(|it| !it.contains(&""));
    let same = |key: &str| both(key).is_some_and(|[ours, theirs]| ours == theirs);
    if own_name(was).is_some() && same("name") || identifiers.telling && !identifiers.conflict {
        return Ok(true);
    }
    if same("placeholder") {
        return Ok(was.attribute("name") == now.attribute("name") && !identifiers.conflict);
    }
    let hints_differ = both("placeholder").is_some_and(|[ours, theirs]| terms(ours).is_disjoint(&terms(theirs)));
    // Where the keys have been renamed to what the text says, that was the label after all.
    let is_confirmed = !now.terms.is_disjoint(&(&now.identifier_terms() | &terms(now.attribute("placeholder"))));
    Rule::OtherKeys.veto_if(was.name == now.name && (identifiers.conflict || hints_differ) && !is_confirmed)?;
    Ok(false)
}

/// The `name` that a field is sent under, if its author chose that for it, however short it is.
fn own_name<'a>(field: &Profile<'a>) -> Option<&'a str> {
    let name = field.attribute("name");
    (name.contains(char::is_alphabetic) && !name.contains(char::is_numeric) && !is_vague(name)).then_some(name)
}

/// What a field's keys call it, in words.
pub(crate) fn spelled(field: &Profile) -> Option<String> {
    let key = own_name(field).or(Some(field.attribute("id")).filter(|id| is_telling(id)))?;
    Some(spaced(key.rsplit(['.', '[', ']']).find(|part| !part.is_empty())?).replace('_', " "))
}

/// What a person would call an element. Text that only stands near a field is its last resort.
pub(crate) fn title(profile: &Profile) -> String {
    let element = profile.element;
    let is_loose = element.label_kind == LabelKind::Nearby && profile.title == element.label;
    let is_confirmed = !profile.terms.is_empty() && profile.terms.is_subset(&profile.identifier_terms());
    let hint = Some(profile.attribute("placeholder").to_owned()).filter(|hint| !hint.is_empty());
    let is_unnamed_list = element.shows_value && profile.title.is_empty();
    let keyed = hint.or_else(|| spelled(profile)).filter(|_| is_loose && !is_confirmed || is_unnamed_list);
    keyed.unwrap_or_else(|| profile.title.clone())
}
