//! Which targets and questions look destructive, and what the grant says about them.

use std::sync::LazyLock;

use backlot_driver::Approval;
use backlot_gate::Gate;
use backlot_policy::{Destructive, Need};
use backlot_shapes::browser::{Element, failure};
use backlot_shapes::{Error, Result};
use icu_normalizer::ComposingNormalizerBorrowed;
use regex::Regex;
use serde_json::Value;

/// A label longer than this is a sentence, such as an article's title, and no command.
const LONGEST_COMMAND: usize = 12;

fn any_line_of(lines: &str) -> Regex {
    let patterns: Vec<_> = lines.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
}

/// Lower case, with one space around each word, so that patterns need no Unicode tables.
fn spaced(text: &str) -> String {
    let composed = ComposingNormalizerBorrowed::new_nfkc().normalize(text);
    let visible = composed.to_lowercase().replace(['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}'], "");
    let words: Vec<_> = visible.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    format!(" {} ", words.join(" "))
}

fn speaks_of_harm(text: &str) -> bool {
    static HARM: LazyLock<Regex> = LazyLock::new(|| any_line_of(include_str!("destructive.txt")));
    HARM.is_match(&spaced(text))
}

/// Whether accepting a dialog that asks this may do something that cannot be undone.
pub fn is_destructive_question(text: &str) -> bool {
    let warnings = [" be undone ", " permanently ", " irreversible ", " deleted ", " removed ", " charged "];
    let text = spaced(text);
    speaks_of_harm(&text.replace(" confirm ", " ")) || warnings.iter().any(|warning| text.contains(warning))
}

/// Whether a click on an element may do something that cannot be undone.
pub fn is_destructive(element: &Element) -> bool {
    let attribute = |name: &str| element.attributes.get(name).map_or("", String::as_str);
    let only_sets = ["checkbox", "radio", "switch", "tab", "combobox", "listbox", "heading", "iframe"];
    if element.state.editable || only_sets.contains(&element.role.as_str()) || element.tag == "body" {
        return false;
    }
    if element.tag == "form" {
        return ["id", "name", "aria-label"].iter().any(|name| speaks_of_harm(attribute(name)));
    }
    let is_command = |label: &&str| element.role == "button" || label.split_whitespace().count() <= LONGEST_COMMAND;
    let labels = [element.name.as_str(), &element.text, attribute("title")];
    if labels.into_iter().filter(is_command).any(speaks_of_harm) {
        return true;
    }
    let name = spaced(&element.name);
    if name.trim().is_empty() {
        let marks = spaced(&["icon", "class", "id", "name", "data-testid", "data-action"].map(attribute).join(" "));
        return element.name.contains('🗑') || ["trash", "delete", " remove "].iter().any(|it| marks.contains(it));
    }
    let agrees = ["yes", "ok", "continue", "proceed", "sim", "sí", "oui", "ja"];
    let dialog = element.containers.iter().find(|container| container.kind == "dialog");
    let asked = [dialog.map_or("", |dialog| &dialog.name), &element.place.heading, &element.place.before];
    let is_question = |text: &&str| dialog.is_some() || text.contains('?');
    name.split_whitespace().next().is_some_and(|first| agrees.contains(&first))
        && asked.into_iter().filter(is_question).any(is_destructive_question)
}

/// An element as a person would know it: by its words, and those of the row or the dialog that it is in.
pub fn in_plain_words(element: &Element) -> String {
    let label = [&element.name, &element.label, &element.text].into_iter().find(|text| !text.is_empty());
    let role = if element.role == "generic" { "control" } else { &element.role };
    let label = label.map_or(" with no name".into(), |text| format!(" \"{text:.80}\""));
    let row = element.containers.iter().find(|it| !it.texts.is_empty()).map(|it| it.texts.join(" · "));
    let named = element.containers.iter().map(|it| &it.name).chain([&element.place.heading]).find(|it| !it.is_empty());
    let around = row.or(named.cloned()).map(|words| format!(" in \"{words:.200}\"")).unwrap_or_default();
    format!("the {role}{label}{around}")
}

/// Lets something destructive go ahead if the grant says so, and whoever it leaves that to. `what` names it, and
/// `missing` is the approval that no person has given yet.
pub fn permit(gate: &Gate, confirmed: bool, missing: Option<Approval>, what: &str, detail: Value) -> Result<()> {
    match gate.browser()?.destructive {
        Destructive::Allow => Ok(()),
        Destructive::Confirm if confirmed => Ok(()),
        Destructive::Confirm => {
            let message = format!(
                "Refused: {what} looks destructive, so nothing was done. If the user wants it, repeat this with \
                 `confirm: true`."
            );
            Err(Error::new(failure::UNCONFIRMED, message).with_detail(detail))
        }
        Destructive::Ask => missing.map_or(Ok(()), |approval| Err(approval.into())),
        Destructive::Deny => {
            Err(gate.deny_for(format_args!("set off {what}, which looks destructive"), Need::Destructive))
        }
    }
}

#[cfg(test)]
mod tests {
    use backlot_shapes::browser::Container;

    use super::*;

    fn button(name: &str) -> Element {
        Element { role: "button".into(), name: name.into(), ..Element::default() }
    }

    #[test]
    fn commands_that_cannot_be_undone_are_known() {
        let labels = "Delete|DELETE ACCOUNT|Remove from team|Pay $20|Buy now|Check out|Checkout|Confirm|Place your order|\
            Submit order|Cancel my subscription|Unsubscribe|Yes, I’m sure|De\u{ad}lete|Excluir|Finalizar compra|\
            Cancelar assinatura|Konto löschen|Lo\u{308}schen|Ｄｅｌｅｔｅ|Supprimer|Eliminar|Удалить|削除する|🗑";
        for label in labels.split('|') {
            assert!(is_destructive(&button(label)), "{label}");
        }
    }

    #[test]
    fn words_that_only_look_alike_are_not() {
        let labels = "Save|Cancel|Payments|Payroll|Deleted items|Order history|Subscribe|Display|Confirmation email|\
            Buyers|Purchase orders|Yes|OK|Check spelling";
        for label in labels.split('|') {
            assert!(!is_destructive(&button(label)), "{label}");
        }
        let mut field = Element { role: "textbox".into(), ..button("Confirm password") };
        field.state.editable = true;
        assert!(!is_destructive(&field));
    }

    #[test]
    fn a_yes_is_as_destructive_as_its_question() {
        let asked = |question: &str| {
            let dialog = Container { kind: "dialog".into(), name: question.into(), ..Container::default() };
            is_destructive(&Element { containers: vec![dialog], ..button("Yes") })
        };
        assert!(asked("Delete this project?"));
        assert!(!asked("Show the tour?"));
    }
}
