//! What Backlot's browser plugins know and decide about a task, with no I/O.
//!
//! A [`Flow`] is the document that plugins store and exchange: [`Step`]s, each with a [`Description`] of its target,
//! and the [`Parameter`]s and [`Criterion`]s that the [`analysis`] found in them. The [`matcher`] finds a described
//! element again, or declines, [`writes`] checks what the page sends, and the [`judge`] makes a replay's other
//! decisions. The crate `backlot_replay` asks them while it takes a page through the steps.

mod action;
mod address;
pub mod analysis;
mod calls;
pub mod chrome;
pub mod data;
mod description;
mod document;
#[cfg(test)]
mod fixtures;
mod following;
mod json;
pub mod judge;
pub mod keys;
mod lessons;
pub mod matcher;
mod nesting;
mod parameter;
pub mod playwright;
mod step;
mod validation;
mod values;
mod variables;
mod wording;
mod words;
pub mod writes;

pub use action::StepAction;
pub use address::Rebase;
pub use description::{Description, Spot};
pub use document::{Criterion, FORMAT, Flow, LoginPoint, MAX_BYTES, MAX_STEPS, VERSION, for_reply, read_json};
pub use following::{Subject, spell_out_targets};
pub use nesting::{MAX_DEPTH, count_within, flatten};
pub use parameter::{Parameter, ParameterType, Text};
pub use step::{Caused, Step};
pub use values::{MAX_TURNS, Values};
pub use words::folded;
