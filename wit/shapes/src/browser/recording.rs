//! What the recorder reports while a person uses a page.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Button, Dialog, Download, Element, InvalidField, Message, Picture, Point, Reading, Request, Size, is_default,
};

/// What a recording holds besides its steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordOptions {
    /// A picture with each of the person's actions.
    #[serde(skip_serializing_if = "is_default")]
    pub keyframes: bool,
    /// [`Happening::Frame`] whenever the page looks different, up to five times a second.
    #[serde(skip_serializing_if = "is_default")]
    pub video: bool,
    /// [`Happening::Request`] and [`Happening::Console`].
    #[serde(skip_serializing_if = "is_default")]
    pub trace: bool,
}

/// A batch of events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recorded {
    /// Oldest first.
    pub events: Vec<Event>,
    /// The recording was stopped or all its tabs are closed, and these are the last events.
    pub ended: bool,
}

/// Something that happened in a recorded tab. What an action caused follows it as further events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Event {
    /// When, in Unix milliseconds.
    pub time: u64,
    /// For the person's actions, when the first input reached the page. Typing is reported well after that.
    #[serde(skip_serializing_if = "is_default")]
    pub began: Option<u64>,
    /// The tab.
    pub page: String,
    /// The tab's address then.
    pub url: String,
    /// The tab's title then.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// What happened.
    pub what: Happening,
    /// What the person acted on, as it was before the page could react.
    #[serde(skip_serializing_if = "is_default")]
    pub element: Option<Element>,
    /// The shown controls of its frame that are nearest to it and most like it, at the same moment.
    /// Among them are also the like of plain text, and its namesakes that the mouse would reveal.
    #[serde(skip_serializing_if = "is_default")]
    pub around: Vec<Element>,
    /// For a click in a table or a list: that, and the row.
    #[serde(skip_serializing_if = "is_default")]
    pub listed: Option<Box<Listed>>,
    /// The size of the viewport then, for the person's actions.
    #[serde(skip_serializing_if = "is_default")]
    pub viewport: Option<Size>,
    /// The keyframe: the viewport just before a click or a key, or just after typing.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
    /// For an action on an element: its frame showed a form for signing in.
    #[serde(skip_serializing_if = "is_default")]
    pub asks_for_login: bool,
}

/// What a person did, or what a page did in return. Only real input counts as the person's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Happening {
    /// A click. One on a tick, a `<select>` or a file input is reported as what it led to instead.
    /// One that only puts the caret in a field is reported.
    Click {
        /// Which button.
        #[serde(default)]
        button: Button,
        /// 2 for the second click of a double click, which follows an event with 1.
        #[serde(default)]
        count: u8,
        /// The keys held.
        #[serde(default)]
        modifiers: Vec<String>,
        /// Where in the element, from its top left.
        #[serde(default)]
        offset: Point,
    },
    /// The mouse came to rest on the element, which revealed what the next action used.
    Hover,
    /// A field, a slider, a date or rich text was edited, in whatever way. It is reported when the
    /// person pauses or does something else, so the last of a run on one `ref` has the final value.
    Type {
        /// The whole value. None for a secret field.
        #[serde(default)]
        value: Option<String>,
    },
    /// A choice in a `<select>`. The last of a run on one `ref` is the final one.
    Choose {
        /// The labels now chosen.
        options: Vec<String>,
    },
    /// What some actions came to, which were reported before: a choice in a list or a calendar that
    /// the page draws itself. The element is the control that opened that, and has `multiple` if it
    /// takes several.
    Picked {
        /// It stands for the actions that began from this event's `began` until just before this time.
        until: u64,
        /// As [`Action::Choose`](super::Action::Choose) takes them.
        options: Vec<String>,
        /// The person's next action was in the list, as on its OK button.
        #[serde(default, skip_serializing_if = "is_default")]
        left_open: bool,
        /// The person also took a choice back, so `options` is all that the control holds.
        #[serde(default, skip_serializing_if = "is_default")]
        only: bool,
    },
    /// As [`Happening::Picked`], for the value of a slider, a spinner, or a date or a time in segments.
    Adjusted {
        /// As for [`Happening::Picked`].
        until: u64,
        /// As [`Action::Type`](super::Action::Type) takes it.
        value: String,
    },
    /// The person wants the element read, and said so with the badge or by copying. It stands for the actions that
    /// began from this event's `began`, which only selected the text.
    Read(Box<Wish>),
    /// The element was scrolled, which brought about or enabled what the next action used.
    Scroll {
        /// To the right.
        x: f64,
        /// Downwards.
        y: f64,
    },
    /// A checkbox, a radio button or a switch was set.
    Check {
        /// Its new state.
        checked: bool,
    },
    /// A key that is not typing: Enter, Escape, Tab, an arrow outside text, or a shortcut.
    Press {
        /// As [`Action::Press`](super::Action::Press) takes them.
        keys: String,
    },
    /// The element was dragged.
    Drag {
        /// What it was dropped on.
        to: Box<Element>,
        /// Where in the dragged element it was held, from its top left.
        #[serde(default)]
        from_offset: Point,
        /// Where in `to` it was dropped, from its top left.
        #[serde(default)]
        offset: Point,
    },
    /// Files were given to a file input. The element is what the person clicked to choose them.
    Upload {
        /// Their names, without folders.
        files: Vec<String>,
    },
    /// The tab went to the event's `url`.
    Navigate {
        /// `address` (the person or the plugin gave it), `back`, `forward`, `reload`, or `page`
        /// (a link, a form, a redirect or a script).
        cause: String,
        /// The document's HTTP status. None when only the address changed.
        #[serde(default)]
        status: Option<u16>,
        /// The address that was asked for, if the site sent the tab on from there.
        #[serde(default, skip_serializing_if = "is_default")]
        asked: Option<String>,
    },
    /// The event's tab opened.
    TabOpened {
        /// The page that opened it.
        opener: String,
    },
    /// The event's tab closed.
    TabClosed,
    /// A dialog was answered.
    Dialog(Dialog),
    /// A download began.
    Download(Download),
    /// The page changed right after a click on something that does not look clickable.
    Reacted,
    /// The last Tab closed a popup, or brought about or enabled what the next action uses.
    Mattered,
    /// A message appeared.
    Message(Message),
    /// A field became marked as invalid, or kept a form from being sent.
    Invalid(InvalidField),
    /// A request ended. Without `trace`, only the page's own that failed.
    Request(Request),
    /// The page logged something. Needs `trace`.
    Console {
        /// As in `log` or `error`.
        level: String,
        /// What it logged.
        text: String,
    },
    /// A frame of video, in the event's `picture`. Needs `video`.
    Frame,
    /// Something that a newer host reports.
    #[default]
    #[serde(other)]
    Unknown,
}

/// What a person wants read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wish {
    /// What they called it, if anything.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// What it showed then. Of a table, that is its first rows.
    pub reading: Reading,
    /// The part of a value that they meant, if they selected one.
    #[serde(skip_serializing_if = "is_default")]
    pub part: String,
    /// `text`, `number`, `money` or `date`, by the keys of columns. A value's is under the empty key.
    #[serde(skip_serializing_if = "is_default")]
    pub types: BTreeMap<String, String>,
    /// The control that leads to a table's next page.
    #[serde(skip_serializing_if = "is_default")]
    pub next: Option<Element>,
}

/// The table or the list in which a person acted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    /// It, as it is described to be read.
    pub list: Element,
    /// The one row in which they acted.
    pub reading: Reading,
    /// The control that leads to its next page.
    #[serde(skip_serializing_if = "is_default")]
    pub next: Option<Element>,
}
