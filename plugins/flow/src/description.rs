//! What a step remembers of its target.

use std::collections::BTreeMap;

use backlot_sdk::browser::{Element, State};
use backlot_sdk::shapes::is_default;
use serde::{Deserialize, Serialize};

/// An element as it was when a step was shown, and what else helps to find it again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    /// The element, without its ref and without what it held.
    #[serde(flatten)]
    pub element: Element,
    /// Parameters that pick the element, each with the text that stood for it in the element's name or row.
    #[serde(skip_serializing_if = "is_default")]
    pub follows: BTreeMap<String, String>,
    /// Chrome Recorder's selectors: all that an imported step knows until its first successful run.
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: Vec<Vec<String>>,
    /// What the element was before it was healed, newest first, so that the older page still matches.
    #[serde(skip_serializing_if = "is_default")]
    pub formerly: Vec<Description>,
}

impl From<&Element> for Description {
    fn from(element: &Element) -> Self {
        let State { editable, required, checked, expanded, secret, mut options, .. } = element.state.clone();
        options.iter_mut().for_each(|option| option.selected = false);
        let state = State { editable, required, checked, expanded, secret, options, ..State::default() };
        Self { element: Element { reference: String::new(), state, ..element.clone() }, ..Self::default() }
    }
}
