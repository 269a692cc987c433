//! What a step can do.

use std::collections::BTreeMap;

use backlot_shapes::browser::{Button, Point};
use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};

use crate::data::{Column, Part, ValueType};
use crate::{Description, Text};

/// What a step does. It states the result wanted (ticked), never the gesture (toggled).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum StepAction {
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
    /// Chooses in a list, a calendar or a group of radio buttons, however that is drawn.
    Choose {
        /// The labels, or the days. One that has several lines is an option for each.
        options: Vec<Text>,
        /// The next step is in the list, as on its OK button.
        #[serde(default, skip_serializing_if = "is_default")]
        leave_open: bool,
        /// What else a drawn list has chosen is taken back. Without this, the options are added.
        #[serde(default, skip_serializing_if = "is_default")]
        only: bool,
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
        /// Each is as for [`ParameterType::File`](crate::ParameterType::File).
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
    /// Reads the value that the target shows.
    Read {
        /// Its name in the result, and as a parameter of later steps.
        #[serde(rename = "as")]
        name: String,
        /// What it is read as.
        #[serde(rename = "type", default, skip_serializing_if = "is_default")]
        kind: ValueType,
        /// The language tag by which it is read, in place of the page's.
        #[serde(default, skip_serializing_if = "is_default")]
        locale: String,
        /// Where in the target's text it stands, unless it is all of that.
        #[serde(default, skip_serializing_if = "is_default")]
        part: Option<Part>,
        /// What it was when the task was shown.
        #[serde(default, skip_serializing_if = "is_default")]
        example: String,
    },
    /// Reads the rows of the target.
    ReadTable {
        /// Its name in the result, and for a loop.
        #[serde(rename = "as")]
        name: String,
        /// The control that gives the next page. If that is a page's number, the numbers after it do too.
        #[serde(default, skip_serializing_if = "is_default")]
        next: Option<Box<Description>>,
        /// The most rows that are read.
        #[serde(default, skip_serializing_if = "is_default")]
        limit: Option<usize>,
        /// All that the page has, unless given.
        #[serde(default, skip_serializing_if = "is_default")]
        columns: Vec<Column>,
        /// As for [`StepAction::Read`].
        #[serde(default, skip_serializing_if = "is_default")]
        locale: String,
    },
    /// Does the steps within it once for each item of a list, as that was when the loop began.
    ForEach {
        /// A list parameter, or a table that was read.
        #[serde(rename = "in")]
        over: String,
        /// The parameter that has the item. With a dot and a column's name after it, it has a row's cell.
        #[serde(rename = "as")]
        name: String,
    },
    /// Does the steps within it if the target is shown, and else those that are [`Step::otherwise`](crate::Step::otherwise).
    If {},
    /// Does the steps of another playbook.
    Run {
        /// Its name.
        playbook: String,
        /// Its values.
        #[serde(default, skip_serializing_if = "is_default")]
        parameters: BTreeMap<String, Text>,
    },
}

impl StepAction {
    /// One click of the left button.
    pub const CLICK: Self = Self::Click { button: Button::Left, double: false, modifiers: Vec::new(), offset: None };

    /// Chooses these.
    pub fn choose(options: impl IntoIterator<Item = impl Into<Text>>) -> Self {
        Self::Choose { options: options.into_iter().map(Into::into).collect(), leave_open: false, only: false }
    }
}
