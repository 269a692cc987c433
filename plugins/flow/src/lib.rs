//! Steps, element matching and replay, shared by Backlot's browser plugins.
//!
//! A [`Flow`] is the document that plugins store and exchange: [`Step`]s, each with a [`Description`] of its target,
//! and the [`Parameter`]s and [`Criterion`]s found in them.

mod description;
mod document;
mod parameter;
mod step;

pub use description::Description;
pub use document::{Criterion, FORMAT, Flow, MAX_BYTES, MAX_STEPS, VERSION};
pub use parameter::{Parameter, ParameterType, Text};
pub use step::{Caused, Deed, Step};
