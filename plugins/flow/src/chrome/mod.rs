//! The JSON of Chrome DevTools' Recorder, which `@puppeteer/replay` runs.

mod export;
mod frames;
mod import;

pub use self::export::{Exported, export};
pub(crate) use self::frames::{keep_selected, narrow};
pub(crate) use self::import::{import, is_recording};

/// Names the `customStep` that carries one of our steps for which Chrome has none.
const OWN_STEP: &str = "backlot";
