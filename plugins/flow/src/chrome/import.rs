//! Reads a Chrome Recorder flow. A step that cannot be done as it was meant is refused, never left out.

use std::collections::BTreeMap;

use backlot_shapes::browser::{Button, Size};
use backlot_shapes::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{OWN_STEP, frames};
use crate::analysis::{self, is_secret_field};
use crate::{Description, Flow, Step, StepAction, json, keys, validation};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Meta", "Shift"];
/// Chrome records these between the parts of one field's text, whose last `change` has the whole value.
const EDITING_KEYS: [&str; 7] = ["Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End", "Tab"];

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a selector, or a list of them")]
enum Chain {
    One(String),
    Nested(Vec<String>),
}

/// The fields of every type of step.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Recorded {
    #[serde(rename = "type")]
    kind: String,
    target: Option<String>,
    frame: Vec<u32>,
    selectors: Vec<Chain>,
    asserted_events: Vec<Asserted>,
    url: String,
    value: Option<String>,
    key: String,
    button: Option<String>,
    x: f64,
    y: f64,
    width: u32,
    height: u32,
    operator: Option<String>,
    count: Option<u32>,
    visible: Option<bool>,
    attributes: BTreeMap<String, Value>,
    properties: BTreeMap<String, Value>,
    name: String,
    parameters: Value,
}

impl Recorded {
    /// The address of its tab or its frame from another site, unless it is in the first tab's own document.
    fn elsewhere(&self) -> Option<&str> {
        self.target.as_deref().filter(|target| *target != "main")
    }

    /// Where it took the tab.
    fn arrival(&self) -> Option<String> {
        let asserted = self.asserted_events.iter().find_map(|event| event.url.clone());
        asserted.or(Some(self.url.clone())).filter(|url| !url.is_empty())
    }
}

#[derive(Deserialize)]
struct Asserted {
    url: Option<String>,
}

/// Whether a document is Chrome's rather than ours.
pub fn is_recording(document: &Value) -> bool {
    document.get("format").is_none() && document.get("title").is_some()
}

/// Whether an address is that of the page which a browser shows in a new tab.
fn is_new_tab(address: &str) -> bool {
    let Some((scheme, page)) = address.split_once(':') else { return false };
    let is_browsers = ["about", "chrome", "chrome-search", "edge", "brave", "opera", "vivaldi"].contains(&scheme);
    let names = ["blank", "home", "newtab", "new-tab-page", "local-ntp", "startpage"];
    is_browsers && names.iter().any(|name| page.trim_start_matches('/').starts_with(name))
}

/// Makes a flow of a recording, with parameters for what was typed. A password is not kept.
pub fn import(mut document: Value) -> Result<Flow> {
    let Value::Array(list) = document["steps"].take() else { return Err(Error::invalid("steps: it must be a list.")) };
    // A key is two steps there, and a field two or more.
    validation::check_length(list.len() / 4)?;
    let typed = list.iter().filter_map(|step| Some(format!("text/{}", step["value"].as_str()?))).collect();
    let shortcut = keys::shortcut_in(list.iter().filter_map(|step| step["key"].as_str()));
    let mut reader = Reader { typed, shortcut, ..Reader::default() };
    for (index, step) in list.into_iter().enumerate() {
        let taken = json::from_value(step).and_then(|step| reader.take(step));
        taken.map_err(|error| error.during(format_args!("steps[{index}]")))?;
    }
    if reader.is_at_new_tab && reader.steps.is_empty() {
        return Err(Error::invalid("steps: the recording never leaves the browser's new tab. Record it on a site."));
    }
    let mut flow = Flow::from_steps(document["title"].as_str().unwrap_or_default(), reader.steps);
    flow.viewport = reader.viewport;
    analysis::mask(&mut flow);
    flow.validate().map(|()| flow)
}

#[derive(Default)]
struct Reader {
    steps: Vec<Step>,
    viewport: Option<Size>,
    /// The selectors that name a field by what was typed into it, which may be a password.
    typed: Vec<String>,
    page: String,
    is_at_new_tab: bool,
    /// The key for shortcuts where it was recorded.
    shortcut: &'static str,
    held: Vec<&'static str>,
    /// Chrome's scrolling is to a place, and ours by a distance.
    scrolled: BTreeMap<Vec<Vec<String>>, (f64, f64)>,
}

impl Reader {
    fn take(&mut self, mut recorded: Recorded) -> Result<()> {
        if recorded.kind == "navigate" {
            self.is_at_new_tab = is_new_tab(&recorded.url);
        }
        // No run can open that page. What was done there, such as a click on a tile, only leads to an address.
        if self.is_at_new_tab && recorded.kind != "setViewport" {
            let Some(url) = recorded.arrival().filter(|url| !is_new_tab(url)) else { return Ok(()) };
            (recorded, self.is_at_new_tab) = (Recorded { kind: "navigate".into(), url, ..Recorded::default() }, false);
        }
        let target = self.describe(&recorded);
        let modifier = MODIFIERS.into_iter().find(|name| recorded.key.starts_with(name));
        let mut step = match (recorded.kind.as_str(), modifier) {
            ("setViewport", _) => {
                self.viewport.get_or_insert(Size { width: recorded.width, height: recorded.height });
                return Ok(());
            }
            ("keyDown" | "keyUp", Some(name)) => {
                let name = if name == self.shortcut { keys::SHORTCUT } else { name };
                self.held.retain(|other| *other != name);
                self.held.extend((recorded.kind == "keyDown").then_some(name));
                return Ok(());
            }
            ("keyUp" | "close" | "emulateNetworkConditions", _) => return Ok(()),
            ("customStep", _) if recorded.name == OWN_STEP => json::from_value(recorded.parameters.clone())?,
            _ => Step::new(self.action(&recorded, target.as_ref())?, target),
        };
        step.page.clone_from(&self.page);
        step.tab = recorded.elsewhere().is_some().into();
        if step.tab > 0 && self.steps.iter().all(|earlier| earlier.tab == 0) {
            // It may as well be a frame. A run that sees no tab open stays in its own.
            let may_open =
                |step: &&mut Step| matches!(step.action, StepAction::Click { .. } | StepAction::Press { .. });
            self.steps
                .iter_mut()
                .rfind(|step| !step.only_looks())
                .filter(may_open)
                .into_iter()
                .for_each(|opener| opener.caused.opened_tab = true);
        }
        if let Some(url) = recorded.arrival() {
            self.scrolled.clear();
            (step.caused.url, self.page) = (Some(url.clone()), url);
        }
        if matches!(step.action, StepAction::Type { .. }) {
            self.drop_lead_in(&step);
        }
        self.steps.push(step);
        Ok(())
    }

    fn action(&mut self, recorded: &Recorded, target: Option<&Description>) -> Result<StepAction> {
        let refuse = |why: &str| Err(Error::invalid(format!("{why} Remove the step, and import again.")));
        Ok(match recorded.kind.as_str() {
            "navigate" => StepAction::Navigate { url: recorded.url.as_str().into() },
            "click" | "doubleClick" => {
                let button = match recorded.button.as_deref() {
                    None | Some("primary") => Button::Left,
                    Some("auxiliary") => Button::Middle,
                    Some("secondary") => Button::Right,
                    Some("back") => return Ok(StepAction::Back {}),
                    Some("forward") => return Ok(StepAction::Forward {}),
                    Some(_) => return refuse("No mouse has that button."),
                };
                let modifiers = self.held.iter().map(|name| name.to_string()).collect();
                StepAction::Click { button, double: recorded.kind == "doubleClick", modifiers, offset: None }
            }
            "hover" => StepAction::Hover {},
            "change" if recorded.value.is_some() => StepAction::Type { value: recorded.value.clone().map(Into::into) },
            "change" => return refuse("It has no value."),
            "keyDown" => StepAction::Press { keys: [&self.held[..], &[recorded.key.as_str()]].concat().join("+") },
            "scroll" => {
                let place = target.map(|target| target.alternatives.clone()).unwrap_or_default();
                let (x, y) = self.scrolled.insert(place, (recorded.x, recorded.y)).unwrap_or_default();
                StepAction::Scroll { x: recorded.x - x, y: recorded.y - y }
            }
            "waitForElement" => {
                let is_plain = recorded.attributes.is_empty() && recorded.properties.is_empty();
                let gone = match (recorded.operator.as_deref().unwrap_or(">="), recorded.count.unwrap_or(1)) {
                    (">=" | "==", 1) if is_plain => false,
                    ("<=" | "==", 0) if is_plain => true,
                    _ => return refuse("A wait can be for one element to come or go, not for a count or a property."),
                };
                StepAction::Wait { gone: gone == recorded.visible.unwrap_or(true) }
            }
            "waitForExpression" => return refuse("It is a script, which would run in a signed-in page."),
            "customStep" => return refuse("It is a step of some extension's, and what it does is not known."),
            other => return refuse(&format!("Chrome Recorder has no step of the type \"{other:.40}\".")),
        })
    }

    fn describe(&self, recorded: &Recorded) -> Option<Description> {
        let chains = recorded.selectors.iter().map(|chain| match chain {
            Chain::One(selector) => vec![selector.clone()],
            Chain::Nested(selectors) => selectors.clone(),
        });
        let is_field = recorded.kind == "change";
        let by_value = |last: &String| self.typed.contains(last) || is_field && last.starts_with("text/");
        let alternatives: Vec<_> = chains.filter(|chain| chain.last().is_some_and(|last| !by_value(last))).collect();
        let given = |prefix: &str| alternatives.iter().find_map(|chain| chain.last()?.strip_prefix(prefix));
        let aria = given("aria/").unwrap_or_default();
        let (name, role) = aria.split_once("[role=").unwrap_or((aria, ""));
        let mut description = Description::default();
        let element = &mut description.element;
        (element.name, element.role) = (name.into(), role.trim_matches(['"', '\'', ']']).into());
        element.text = given("text/").unwrap_or_default().into();
        element.frames = frames::from_step(recorded.elsewhere(), &recorded.frame);
        let secret = alternatives.iter().flatten().find_map(|selector| is_secret_field(selector));
        element.state.secret = secret.filter(|_| is_field).map(Into::into);
        (!alternatives.is_empty()).then_some(Description { alternatives, ..description })
    }

    /// Removes what only led to a field's value: the click or the Tab into it, and its earlier values.
    fn drop_lead_in(&mut self, typing: &Step) {
        let is_there = |step: &Step| {
            let fields = step.target.as_ref().zip(typing.target.as_ref());
            fields.is_some_and(|(one, other)| {
                one.alternatives == other.alternatives && one.element.frames == other.element.frames
            })
        };
        let leads_in = |step: &Step| match &step.action {
            _ if step.caused.url.is_some() => false,
            StepAction::Press { keys } => {
                EDITING_KEYS.contains(&keys.as_str()) || keys.ends_with("+a") || keys == "Shift+Tab"
            }
            StepAction::Click { .. } | StepAction::Type { .. } => is_there(step),
            _ => false,
        };
        while self.steps.pop_if(|step| leads_in(step)).is_some() {}
    }
}
