//! Actions, and what they cause.

use serde::{Deserialize, Serialize};

use super::{Element, Picture, PictureOptions, Point, Size, Target, is_default};

/// An action on a target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Act {
    /// What to do.
    pub action: Action,
    /// What to do it to. Actions on the tab as a whole ignore it.
    pub target: Target,
    /// How.
    pub options: ActOptions,
}

/// What can be done to a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    /// Clicks. The destructive guard applies.
    Click {
        /// Which button.
        #[serde(default)]
        button: Button,
        /// 2 for a double click, 3 for a triple one; 0 counts as 1.
        #[serde(default)]
        count: u8,
    },
    /// Moves the mouse onto the target.
    Hover,
    /// Gives a field, a slider, a date in segments, or an editor of rich text or code this value,
    /// with key events, and reads it back.
    Type {
        /// The value. A date is `2031-01-31`, as the input holds it.
        text: String,
        /// Adds to what is there, at the caret if the field has the keyboard, instead of replacing it.
        #[serde(default)]
        append: bool,
        /// Masks the field from now on, as if it were a password's.
        #[serde(default)]
        secret: bool,
    },
    /// Chooses in a `<select>` or in a radio button's group, by label or else by value. Any other
    /// control is opened, and its list searched or its calendar paged, until it shows the choice.
    /// The guard applies to what is clicked there. An option that it lacks is `NOT_FOUND`, with
    /// `missing_option` in the detail.
    Choose {
        /// One, unless the list takes several. A day is `2031-01-31`, and a range is two days. In
        /// lists that follow from each other it is `Europe / Portugal`, or `14:30`.
        options: Vec<String>,
    },
    /// Leaves a checkbox, a radio button or a switch in this state, clicking only if need be.
    Check {
        /// The state wanted.
        checked: bool,
    },
    /// Presses a key or a chord on the target. The guard applies to what Enter or Space would set off.
    Press {
        /// As in `Enter`, `a` or `Control+Shift+K`, in any letter case. `ControlOrMeta` is the
        /// platform's shortcut key.
        keys: String,
    },
    /// Turns the wheel over the target, or the page. With no distance, scrolls the target into view.
    Scroll {
        /// To the right.
        #[serde(default)]
        x: f64,
        /// Downwards.
        #[serde(default)]
        y: f64,
    },
    /// Drags the target, with the mouse or by HTML drag and drop as the page has it.
    Drag {
        /// Where to drop it.
        to: Box<Target>,
        /// Where in that element, from its top left. The middle unless given.
        #[serde(default)]
        offset: Option<Point>,
    },
    /// Presses the left button on the target and holds it. The guard applies.
    MouseDown,
    /// Lets the left button go over the target. The guard applies.
    MouseUp,
    /// Holds a key down.
    KeyDown {
        /// As for [`Action::Press`].
        key: String,
    },
    /// Lets a key go.
    KeyUp {
        /// As for [`Action::Press`].
        key: String,
    },
    /// Answers the open dialog, or else the oldest request for a permission. The guard applies to accepting a dialog
    /// that speaks of something destructive, and the grant's `permissions` to such a request.
    Answer(Answer),
    /// Goes back in the tab's history.
    Back,
    /// Goes forward in the tab's history.
    Forward,
    /// Loads the page again.
    Reload,
    /// Changes the viewport.
    Resize(Size),
    /// Brings the tab to the front of its window.
    #[default]
    Show,
}

impl Action {
    /// One click of the left button.
    pub const CLICK: Self = Self::Click { button: Button::Left, count: 1 };
    /// Two.
    pub const DOUBLE_CLICK: Self = Self::Click { button: Button::Left, count: 2 };

    /// Replaces a field's content with this text.
    pub fn fill(text: impl Into<String>) -> Self {
        Self::Type { text: text.into(), append: false, secret: false }
    }
}

/// A mouse button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    /// The main one.
    #[default]
    Left,
    /// The wheel.
    Middle,
    /// The one for context menus.
    Right,
}

/// How an action is done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActOptions {
    /// Goes ahead on a destructive target, where the grant says `destructive = "confirm"`.
    #[serde(skip_serializing_if = "is_default")]
    pub confirm: bool,
    /// How long to wait for the target, or for a navigation's answer: 10 s and 20 s unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout_ms: Option<u32>,
    /// Takes a picture of the viewport when the target is ready, just before the input. After a
    /// navigation, it is of the page arrived at.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<PictureOptions>,
    /// Answers for the `confirm` and `prompt` dialogs that the action opens, in order. One that
    /// has none, or that the guard holds back, is reported and left open. Alerts are always closed.
    #[serde(skip_serializing_if = "is_default")]
    pub dialogs: Vec<Answer>,
    /// Keys held during a click or a drag: `Alt`, `Control`, `Meta`, `Shift`, `ControlOrMeta`.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<String>,
    /// Where in the target the mouse goes, from its top left. The middle unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Option<Point>,
    /// After [`Action::Choose`], a list that stays open is left so, as for its OK button.
    #[serde(skip_serializing_if = "is_default")]
    pub leave_open: bool,
    /// [`Action::Choose`] takes back what else a drawn list has chosen. Without this it only adds.
    #[serde(skip_serializing_if = "is_default")]
    pub only: bool,
}

/// The answer to a dialog.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// OK rather than Cancel.
    pub accept: bool,
    /// What to enter in a prompt.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
}

/// What an action did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// The element acted on, as it was just before the input.
    #[serde(skip_serializing_if = "is_default")]
    pub element: Option<Element>,
    /// For a drag, the element dropped on.
    #[serde(skip_serializing_if = "is_default")]
    pub destination: Option<Element>,
    /// Where the mouse went.
    #[serde(skip_serializing_if = "is_default")]
    pub point: Option<Point>,
    /// The value read back after typing or choosing, which the page may have formatted. Masked
    /// for a secret field.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// The picture that was asked for. `element.bounds` holds for it.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
    /// The tab's address afterwards.
    pub url: String,
    /// The tab's title afterwards.
    pub title: String,
    /// What it visibly caused.
    pub effects: Effects,
}

/// What an action visibly caused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effects {
    /// The tab has another document, or another address.
    #[serde(skip_serializing_if = "is_default")]
    pub navigated: bool,
    /// The HTTP status of that document.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// The page changed in any way at all.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: bool,
    /// The tab closed.
    #[serde(skip_serializing_if = "is_default")]
    pub closed: bool,
    /// The wait ended with something still loading.
    #[serde(skip_serializing_if = "is_default")]
    pub busy: bool,
    /// The pages of the tabs that opened.
    #[serde(skip_serializing_if = "is_default")]
    pub opened: Vec<String>,
    /// The dialogs that opened.
    #[serde(skip_serializing_if = "is_default")]
    pub dialogs: Vec<Dialog>,
    /// The downloads that began.
    #[serde(skip_serializing_if = "is_default")]
    pub downloads: Vec<Download>,
    /// The messages that appeared, or were written again.
    #[serde(skip_serializing_if = "is_default")]
    pub messages: Vec<Message>,
    /// The fields that became marked as invalid, or that kept a form from being sent.
    #[serde(skip_serializing_if = "is_default")]
    pub invalid: Vec<InvalidField>,
    /// The page's own requests (documents, `fetch`, XHR) that failed or got a status of 400 or more.
    #[serde(skip_serializing_if = "is_default")]
    pub failed_requests: Vec<Request>,
    /// The addresses that the grant kept a tab or a frame from going to.
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: Vec<String>,
    /// The writes that `writes = "deny"` kept in the browser, each as its method and its address with no query.
    #[serde(skip_serializing_if = "is_default")]
    pub denied_writes: Vec<String>,
}

/// A dialog of the browser's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt`, `beforeunload`, or [`Dialog::PERMISSION`].
    pub kind: String,
    /// What it says.
    pub message: String,
    /// The guard wants `confirm` for accepting it.
    #[serde(skip_serializing_if = "is_default")]
    pub destructive: bool,
    /// How it was answered. With none, it is still open.
    #[serde(skip_serializing_if = "is_default")]
    pub answer: Option<Answer>,
}

impl Dialog {
    /// The kind of a page's request for the location, for notifications or for the clipboard. It blocks nothing, and
    /// may be left unanswered.
    pub const PERMISSION: &str = "permission";
}

/// A download, held by the host until it is saved or its tab is closed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Download {
    /// For `save-download`.
    pub id: String,
    /// Where it comes from.
    pub url: String,
    /// The file name that the site suggests, without any folder.
    pub name: String,
}

/// Something that a page reports: a live region, a toast, a flash message or a field's error.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    /// `error`, `warning` or `success` where its markup says so; otherwise `alert` for that role
    /// and `status` for the rest.
    pub kind: String,
    /// What it says.
    pub text: String,
}

/// A field that the page or the browser marks as wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InvalidField {
    /// The field's name or label.
    pub name: String,
    /// Why, if that is said.
    #[serde(skip_serializing_if = "is_default")]
    pub message: String,
}

/// A request that a page made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// As in `POST`.
    pub method: String,
    /// Without its query, which may hold secrets.
    pub url: String,
    /// The answer's status, if there was one.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// Otherwise, why not.
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
}
