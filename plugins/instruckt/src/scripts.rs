//! Joins the plugin's JavaScript modules into the plain scripts that pages run.
//!
//! The modules of one script share a scope, in the order given. So an import is a whole line that renames nothing,
//! and no two modules may declare the same name.

use backlot_sdk::prelude::*;

macro_rules! modules {
    ($($path:literal),* $(,)?) => { &[$(include_str!(concat!("../", $path, ".js"))),*] };
}

const WIDGET: &[&str] = modules![
    "widget/dom",
    "widget/anchor",
    "widget/events",
    "widget/errors",
    "widget/framework",
    "widget/describe",
    "widget/capture",
    "widget/transport",
    "widget/outbox",
    "widget/notes",
    "widget/layer",
    "widget/picker",
    "widget/markers",
    "widget/panels",
    "widget/widget",
];
const PROOF: &[&str] = modules!["widget/dom", "widget/anchor", "widget/proof"];
const DASHBOARD: &[&str] = modules!["widget/dom", "dashboard/card", "dashboard/dashboard"];

fn link(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

fn call(modules: &[&str], function: &str, arguments: impl std::fmt::Display) -> String {
    format!("(() => {{\n\"use strict\";\n{}return {function}({arguments});\n}})()", link(modules))
}

fn styles() -> Value {
    json!(include_str!("../widget/widget.css"))
}

/// The widget for a script tag.
pub fn widget() -> String {
    call(WIDGET, "startWidget", styles())
}

/// The widget for the window that `annotate` opens, where it talks through the host's `backlot` object.
pub fn injected_widget() -> String {
    call(WIDGET, "startWidget", format_args!("{}, backlot", styles()))
}

/// An expression that finds a note's element and describes it.
pub fn proof(note: &Value, patience_ms: u32) -> String {
    call(PROOF, "inspectForProof", format_args!("{note}, {patience_ms}"))
}

pub fn dashboard() -> String {
    call(DASHBOARD, "startDashboard", "")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn linked_modules_declare_each_name_once_and_all_that_they_import() {
        for modules in [WIDGET, PROOF, DASHBOARD] {
            let script = link(modules);
            let mut declared = BTreeSet::new();
            for line in script.lines() {
                let keywords = ["const ", "let ", "class ", "function ", "function* ", "async function "];
                if let Some(rest) = keywords.iter().find_map(|keyword| line.strip_prefix(keyword)) {
                    assert!(declared.insert(rest.split([' ', '(', ';']).next().unwrap()), "{line}");
                }
            }
            for line in modules.iter().flat_map(|module| module.lines()).filter(|line| line.starts_with("import ")) {
                let names = line.split(['{', '}']).nth(1).unwrap();
                assert!(line.ends_with(';') && names.split(',').all(|name| declared.contains(name.trim())), "{line}");
            }
        }
    }
}
