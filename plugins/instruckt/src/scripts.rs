//! The plain scripts that pages run. Each bundle is an expression whose value is the function that starts it.

use backlot_sdk::prelude::*;

const WIDGET: &str = include_str!("../bundles/widget.js");
const PROOF: &str = include_str!("../bundles/proof.js");
const DASHBOARD: &str = include_str!("../bundles/dashboard.js");

fn styles() -> Value {
    json!(include_str!("../widget/widget.css"))
}

/// The widget for a script tag.
pub fn widget() -> String {
    format!("{WIDGET}({})", styles())
}

/// The widget for the window that `annotate` opens, where it talks through the host's `backlot` object.
pub fn injected_widget() -> String {
    format!("{WIDGET}({}, backlot)", styles())
}

/// An expression that calls a function of `proof.js` with a list of arguments.
pub fn proof(function: &str, arguments: &Value) -> String {
    format!("{PROOF}.{function}(...{arguments})")
}

pub fn dashboard() -> String {
    format!("{DASHBOARD}()")
}
