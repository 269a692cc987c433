//! What a parameter is called.

use backlot_shapes::browser::LabelKind;

use crate::matcher::{Profile, spelled};
use crate::words::{spaced, terms, words};
use crate::writes::Form;
use crate::{Step, StepAction};

/// What the field of a step might be called, best first. `title` is what the step's value is said to be.
pub(super) fn of_field(title: &str, step: &Step) -> Vec<String> {
    let Some(target) = &step.target else { return vec![title.into()] };
    let (element, profile) = (&target.element, Profile::new(&target.element));
    // A long id begins with the names of its app and its dialog.
    let id = words(&spaced(profile.attribute("id")));
    let id = id[id.len().saturating_sub(2)..].join(" ");
    let mut names = vec![title.into(), spaced(profile.attribute("name"))];
    names.extend(sent_as(step).into_iter().chain([id]));
    // A list that has no label may show its own heading, where others show their choice.
    let offers_its_text = element.state.options.iter().any(|option| element.text.contains(&option.label));
    names.extend(
        (element.shows_value && !element.state.options.is_empty() && !offers_its_text).then(|| element.text.clone()),
    );
    let Some(more) = title.strip_prefix(&target.title()) else { return names };
    let is_loose =
        element.label_kind == LabelKind::Nearby && (target.title() != element.label || spelled(&profile).is_none());
    // An editor of a cell or of code and a calendar's button have the same name wherever they are.
    let is_editor = profile.container(&["row"]).is_some() || element.tag == "textarea";
    let is_stock = element.label_kind == LabelKind::Caption && !element.name.is_empty() && is_editor
        || element.role == "button" && matches!(step.action, StepAction::Choose { .. });
    let better = match () {
        () if is_loose => sent_as(step).or_else(|| spelled(&profile)),
        () if is_stock && terms(&element.label).is_disjoint(&profile.terms) => Some(element.label.clone()),
        () => None,
    };
    better.filter(|name| !name.is_empty()).map(|name| name + more).into_iter().chain(names).collect()
}

/// The field of a write that held just the step's value, if its name says anything.
fn sent_as(step: &Step) -> Option<String> {
    let is_value = |of: &str| matches!(of, "text" | "value");
    let is_whole = |form: &Form| matches!(form, Form::Whole | Form::Date { .. } | Form::Scaled { .. });
    let fields = step.carried.iter().filter(|it| is_value(&it.of) && is_whole(&it.form) && !it.field.starts_with('/'));
    let names = fields.filter_map(|it| it.field.rsplit(['.', '[', ']', '?']).find(|part| !part.is_empty()));
    // A body of plain text is one field by this name.
    let says_anything = |name: &&str| !name.contains(char::is_numeric) && !matches!(*name, "body" | "value");
    names.into_iter().find(says_anything).map(spaced)
}

/// What one of the things under a heading is called, if the heading is short enough to be a name.
pub(super) fn singular(heading: &str) -> String {
    let mut words = words(heading);
    // "Supplier 12" is the title of one thing's page, and says nothing of a list on it.
    if words.last().is_some_and(|last| last.contains(char::is_numeric)) && !heading.ends_with([')', ']']) {
        return String::new();
    }
    words.retain(|word| !word.contains(char::is_numeric) && !matches!(word.as_str(), "all" | "my" | "your" | "our"));
    if words.len() > 3 {
        return String::new();
    }
    if let Some(last) = words.last_mut().filter(|last| last.len() > 3) {
        let endings =
            [("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("xes", "x"), ("ss", "ss"), ("us", "us"), ("s", "")];
        let stem = endings.iter().find_map(|(plural, one)| Some(format!("{}{one}", last.strip_suffix(plural)?)));
        *last = stem.unwrap_or_else(|| last.clone());
    }
    words.join(" ")
}
