//! Words for the plugin's author, on the host's standard error, and progress for whoever waits.

use std::fmt::Display;

use crate::imports::log::{self as raw, Level};

/// A line that is shown only with `BACKLOT_LOG=debug`.
pub fn debug(message: impl Display) {
    raw::write(Level::Debug, &message.to_string());
}

/// A line about the ordinary course of things.
pub fn info(message: impl Display) {
    raw::write(Level::Info, &message.to_string());
}

/// A line about something that went wrong, though the plugin goes on.
pub fn warning(message: impl Display) {
    raw::write(Level::Warning, &message.to_string());
}

/// A line about a failure.
pub fn error(message: impl Display) {
    raw::write(Level::Error, &message.to_string());
}

/// Tells the client or the terminal how far this call or job is. `done` should rise. A message of several lines, such
/// as a question, stays on a terminal's screen.
pub fn progress(done: usize, total: Option<usize>, message: impl Display) {
    raw::progress(done as f64, total.map(|total| total as f64), &message.to_string());
}
