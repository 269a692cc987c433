//! Tabs, and what can be read from them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Dialog, InvalidField, Message, Target, is_default};

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Size {
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

/// How a tab is opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Open {
    /// The tab, and those that it opens, outlive this call or job and last until they are closed
    /// or the host ends.
    #[serde(skip_serializing_if = "is_default")]
    pub keep: bool,
    /// A fixed viewport. Without one, a visible tab follows its window and a headless one is 1280×800.
    #[serde(skip_serializing_if = "is_default")]
    pub viewport: Option<Size>,
    /// With a fixed viewport: how many pixels a picture has for each of the page's, from 1 to 3. 1 unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub density: Option<u8>,
    /// Its pages are told that the user prefers a dark look, or a light one. Unless given, the browser decides.
    #[serde(skip_serializing_if = "is_default")]
    pub dark: Option<bool>,
    /// A wish. The user's setting outranks it, and so does a browser that is already running.
    #[serde(skip_serializing_if = "is_default")]
    pub headless: Option<bool>,
    /// Any text by which the plugin will know the tab again in `pages`.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// Where the host uses a pool, each number is another of its browsers, with logins of its own. One other than 0
    /// is given back when its last tab closes. Without a pool, all numbers are one browser.
    #[serde(skip_serializing_if = "is_default")]
    pub browser: u32,
}

/// An open tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageInfo {
    /// Its page.
    pub id: String,
    /// As given to `open`, for this tab or the one that it came from.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// The page that opened it.
    #[serde(skip_serializing_if = "is_default")]
    pub opener: Option<String>,
    /// Its address.
    pub url: String,
    /// A person can see and use it: the browser has a window, or is attached.
    pub visible: bool,
    /// The [`Open::browser`] that first had its browser. Tabs with one number share their profile's logins.
    #[serde(skip_serializing_if = "is_default")]
    pub browser: u32,
    /// The downloads that have begun since its last action ended, also in the tabs that it opened or came from.
    #[serde(skip_serializing_if = "is_default")]
    pub late_downloads: Vec<super::Download>,
}

/// What a page is and says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// The HTTP status of its document.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// Its shown headings.
    #[serde(skip_serializing_if = "is_default")]
    pub headings: Vec<String>,
    /// Its shown text, of all allowed frames, up to 50,000 characters of each.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// The messages shown now.
    #[serde(skip_serializing_if = "is_default")]
    pub messages: Vec<Message>,
    /// The fields marked as invalid now.
    #[serde(skip_serializing_if = "is_default")]
    pub invalid: Vec<InvalidField>,
    /// It shows a form for signing in: an existing password, a one-time code, or the user name
    /// that comes before them. A form that sets a new password is not one. The browser's own question for a user's
    /// name and password is.
    pub asks_for_login: bool,
    /// The dialog that blocks it. While there is one, only `url` and `title` are known besides.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<Dialog>,
    /// The document or a request that it made is still loading.
    pub busy: bool,
    /// The size of its viewport.
    pub viewport: Size,
    /// As [`PageInfo::visible`].
    pub visible: bool,
    /// For [`Wait::changed_since`].
    pub revision: String,
}

/// What a snapshot covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SnapshotOptions {
    /// Only this element and what is in it.
    #[serde(skip_serializing_if = "is_default")]
    pub within: Option<Target>,
    /// Leaves out text that is neither a control nor a heading.
    #[serde(skip_serializing_if = "is_default")]
    pub controls_only: bool,
    /// An element that has become something else gets a new ref, and its old one stays stale. Use this where whoever
    /// holds the old refs will not see all of the outline.
    #[serde(skip_serializing_if = "is_default")]
    pub keep_refs: bool,
}

/// A page as an outline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// A line for each thing, indented by nesting. A control reads `button "Save" [e7]`, where
    /// `e7` is its ref, and a table's row is one line. It is whole: the plugin pages it.
    pub outline: String,
}

/// What to wait for. All that is given must hold; with nothing given, that the page is not busy.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    /// The page differs from what it was at this revision: its content, its address or its frames.
    #[serde(skip_serializing_if = "is_default")]
    pub changed_since: Option<String>,
    /// This matches something that is shown.
    #[serde(skip_serializing_if = "is_default")]
    pub shown: Option<Target>,
    /// This matches nothing that is shown.
    #[serde(skip_serializing_if = "is_default")]
    pub gone: Option<Target>,
    /// The address holds this text.
    #[serde(skip_serializing_if = "is_default")]
    pub url_contains: Option<String>,
    /// 10 s unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout_ms: Option<u32>,
}

/// How a wait ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Waited {
    /// The condition holds. Otherwise the time ran out.
    pub met: bool,
    /// The page's revision now.
    pub revision: String,
}

/// What injected scripts sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Received {
    /// Oldest first.
    pub messages: Vec<ScriptMessage>,
    /// The tab and all that it opened are closed, so no more will come.
    pub ended: bool,
}

/// One call of `backlot.send`. The page's own scripts can tamper with it: treat it as input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScriptMessage {
    /// The tab that it came from.
    pub page: String,
    /// The address of the frame that it came from, as the browser knows it.
    pub url: String,
    /// What was sent.
    pub value: Value,
}
