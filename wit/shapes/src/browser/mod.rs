//! The documents of the `browser` interface.
//!
//! Lengths are CSS pixels. Points and boxes are measured from the top left of the tab's viewport,
//! whatever frame an element is in.

mod action;
mod contents;
mod element;
mod page;
mod picture;
mod reading;
mod recording;
mod writes;

pub use action::*;
pub use contents::*;
pub use element::*;
pub use page::*;
pub use picture::*;
pub use reading::*;
pub use recording::*;
pub use writes::*;

use crate::is_default;

/// What stands for a password, a one-time code or a card number wherever one would be shown.
pub const MASK: &str = "••••••";

/// The kinds of error that the browser adds to the common ones. A target that matches nothing is
/// `NOT_FOUND`. Unless its kind says otherwise, a failed action sent no input to the page.
pub mod failure {
    use crate::ErrorKind;

    /// Several elements match. The detail is `{candidates: [Element]}`.
    pub const AMBIGUOUS: ErrorKind = ErrorKind::from_static("ambiguous");
    /// The target stayed invisible, or never stopped moving. The detail is `{element}`.
    pub const HIDDEN: ErrorKind = ErrorKind::from_static("hidden");
    /// The target stayed disabled or read-only. The detail is `{element}`.
    pub const DISABLED: ErrorKind = ErrorKind::from_static("disabled");
    /// Something stayed on top of the target. The detail is `{element, cover: Element}`.
    pub const COVERED: ErrorKind = ErrorKind::from_static("covered");
    /// A ref's element is gone, or is no longer what was described: its role, its name or the
    /// row around it changed. Describe the page again.
    pub const STALE: ErrorKind = ErrorKind::from_static("stale");
    /// The target looks destructive and the action had no `confirm`. The detail is `{element}`,
    /// or `{dialog}`, or `{url}` for a reload that would send a form again.
    pub const UNCONFIRMED: ErrorKind = ErrorKind::from_static("unconfirmed");
    /// Input was sent, but the control does not hold the value or state that was asked for. The
    /// detail is `{element}`.
    pub const REJECTED: ErrorKind = ErrorKind::from_static("rejected");
    /// A dialog blocks the page until [`Action::Answer`](super::Action::Answer). The detail is
    /// `{dialog}`.
    pub const DIALOG: ErrorKind = ErrorKind::from_static("dialog");
    /// A write is held, and the call cannot end before it is released or dropped. The call is not
    /// lost: `resume` goes on with it. The detail is `{pages}`, the tabs that share the log.
    pub const HELD: ErrorKind = ErrorKind::from_static("held");
    /// The tab was closed or crashed, the browser ended, or this host never had the tab. Open
    /// another: the browser starts again by itself.
    pub const CLOSED: ErrorKind = ErrorKind::from_static("closed");
}
