//! One thing that was done to a page, and what it caused.

use backlot_sdk::browser::{Action, Button, Dialog, Message, Outcome, Point};
use backlot_sdk::shapes::is_default;
use serde::{Deserialize, Serialize};

use crate::{Description, Text};

/// What a step does. It states the result wanted (ticked), never the gesture (toggled).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    /// Goes to an address.
    Navigate {
        /// Where.
        url: Text,
    },
    /// Clicks the target.
    Click {
        /// Which button.
        #[serde(default, skip_serializing_if = "is_default")]
        button: Button,
        /// Twice.
        #[serde(default, skip_serializing_if = "is_default")]
        double: bool,
        /// The keys held.
        #[serde(default, skip_serializing_if = "is_default")]
        modifiers: Vec<String>,
        /// Where in the target, for a canvas and the like. The middle unless given.
        #[serde(default, skip_serializing_if = "is_default")]
        offset: Option<Point>,
    },
    /// Rests the mouse on the target.
    Hover {},
    /// Gives a field its whole value.
    Type {
        /// None for a masked field, until [`Flow::from_steps`](crate::Flow::from_steps) gives it a secret parameter.
        #[serde(default, skip_serializing_if = "is_default")]
        value: Option<Text>,
    },
    /// Chooses in a list or in a group of radio buttons.
    Choose {
        /// The labels.
        options: Vec<Text>,
    },
    /// Leaves a checkbox or a switch in a state.
    Check {
        /// The state.
        checked: bool,
        /// A boolean parameter that gives the state instead.
        #[serde(default, skip_serializing_if = "is_default")]
        parameter: Option<String>,
    },
    /// Presses a key or a chord, on the target if there is one.
    Press {
        /// As in `Enter` or `Control+K`.
        keys: String,
    },
    /// Drags the target.
    Drag {
        /// What it is dropped on.
        to: Box<Description>,
        /// Where in the target it is held.
        #[serde(default, skip_serializing_if = "is_default")]
        from_offset: Option<Point>,
        /// Where in `to` it is dropped.
        #[serde(default, skip_serializing_if = "is_default")]
        offset: Option<Point>,
    },
    /// Gives files to the target.
    Upload {
        /// Each is a granted folder's name, a slash and a path.
        files: Vec<Text>,
    },
    /// Turns the wheel over the target, or the page.
    Scroll {
        /// To the right.
        #[serde(default)]
        x: f64,
        /// Downwards.
        #[serde(default)]
        y: f64,
    },
    /// Waits until the target is shown.
    Wait {
        /// Until it is not, instead.
        #[serde(default, skip_serializing_if = "is_default")]
        gone: bool,
    },
    /// Goes back in the tab's history.
    Back {},
    /// Goes forward in it.
    Forward {},
    /// Loads the page again.
    Reload {},
}

impl Deed {
    /// One click of the left button.
    pub const CLICK: Self = Self::Click { button: Button::Left, double: false, modifiers: Vec::new(), offset: None };
}

/// One step of a flow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What is done.
    #[serde(flatten)]
    pub deed: Deed,
    /// Why, in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// It is part of signing in, and is left out when the user already is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub login: bool,
    /// It is left out when its target is not there, as with a cookie banner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Its tab: 0 is the first, and the others count up as they open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tab: usize,
    /// The tab's address before the step, where that is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub page: String,
    /// What it is done to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<Description>,
    /// What it visibly caused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caused: Caused,
}

/// What a step visibly caused when it was shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caused {
    /// The address that the tab went to.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// A tab opened.
    #[serde(skip_serializing_if = "is_default")]
    pub opened_tab: bool,
    /// The dialogs, with the answers that they got.
    #[serde(skip_serializing_if = "is_default")]
    pub dialogs: Vec<Dialog>,
    /// The names of the files that were downloaded.
    #[serde(skip_serializing_if = "is_default")]
    pub downloads: Vec<String>,
    /// What the page reported.
    #[serde(skip_serializing_if = "is_default")]
    pub messages: Vec<Message>,
    /// The names of the fields that the page marked as wrong.
    #[serde(skip_serializing_if = "is_default")]
    pub invalid: Vec<String>,
    /// The requests that failed, each as its method and address.
    #[serde(skip_serializing_if = "is_default")]
    pub failed_requests: Vec<String>,
}

impl From<&Outcome> for Caused {
    fn from(Outcome { url, effects, .. }: &Outcome) -> Self {
        Self {
            url: effects.navigated.then(|| url.clone()),
            opened_tab: !effects.opened.is_empty(),
            dialogs: effects.dialogs.clone(),
            downloads: effects.downloads.iter().map(|download| download.name.clone()).collect(),
            messages: effects.messages.clone(),
            invalid: effects.invalid.iter().map(|field| field.name.clone()).collect(),
            failed_requests: effects.failed_requests.iter().map(|it| format!("{} {}", it.method, it.url)).collect(),
        }
    }
}

impl Step {
    /// A step that has not been tried.
    pub fn new(deed: Deed, target: Option<Description>) -> Self {
        let (note, page, caused) = Default::default();
        Self { deed, note, login: false, optional: false, tab: 0, page, target, caused }
    }

    /// The step for a navigation that was just made.
    pub fn navigated(url: &str, outcome: &Outcome) -> Self {
        Self { caused: outcome.into(), ..Self::new(Deed::Navigate { url: url.into() }, None) }
    }

    /// The step for an action that was just done, unless that is no step of its own, like answering a dialog.
    /// Text typed into a masked field is left out.
    pub fn performed(action: &Action, outcome: &Outcome) -> Option<Self> {
        let masked = outcome.element.as_ref().is_some_and(|element| element.state.secret.is_some());
        let deed = match action.clone() {
            Action::Click { button, count } => {
                Deed::Click { button, double: count > 1, modifiers: Vec::new(), offset: None }
            }
            Action::Hover => Deed::Hover {},
            Action::Type { secret, .. } if secret || masked => Deed::Type { value: None },
            Action::Type { text, append, .. } => {
                let whole = outcome.value.clone().filter(|_| append).unwrap_or(text);
                Deed::Type { value: Some(whole.into()) }
            }
            Action::Choose { options } => Deed::Choose { options: options.into_iter().map(Text::from).collect() },
            Action::Check { checked } => Deed::Check { checked, parameter: None },
            Action::Press { keys } => Deed::Press { keys },
            Action::Scroll { x, y } => Deed::Scroll { x, y },
            Action::Drag { offset, .. } => {
                Deed::Drag { to: Box::new(outcome.destination.as_ref()?.into()), from_offset: None, offset }
            }
            Action::Back => Deed::Back {},
            Action::Forward => Deed::Forward {},
            Action::Reload => Deed::Reload {},
            _ => return None,
        };
        Some(Self { caused: outcome.into(), ..Self::new(deed, outcome.element.as_ref().map(Description::from)) })
    }
}
