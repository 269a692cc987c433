//! Steps, element matching and replay, shared by Backlot's browser plugins.
//!
//! A [`Flow`] is the document that plugins store and exchange: [`Step`]s, each with a [`Description`] of its target,
//! and the [`Parameter`]s and [`Criterion`]s found in them. The [`matcher`] finds a described element again, or
//! declines, and a [`Replay`] takes a page through the steps. Only [`replay`] calls the host.

pub mod analysis;
pub mod chrome;
mod description;
mod document;
#[cfg(test)]
mod fixtures;
pub mod matcher;
mod parameter;
pub mod replay;
mod step;
mod validation;
mod values;
mod words;

pub use description::Description;
pub use document::{Criterion, FORMAT, Flow, LoginPoint, MAX_BYTES, MAX_STEPS, VERSION, for_reply, read_json};
pub use parameter::{Parameter, ParameterType, Text};
pub use replay::{Progress, Replay};
pub use step::{Caused, Step, StepAction};
pub use values::Values;
pub use words::folded;
