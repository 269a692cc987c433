//! Loads plugins, and runs each call or job in an instance of its own.
//!
//! From the bottom up: `signatures`, `plugin`, `tools` and `functions`, `registry` and `jobs`, `sandbox`, `capabilities` and `loader`, and the
//! [`Runtime`] that puts them together.

pub mod allowances;
pub mod asking;
mod bindings;
mod bundle;
mod call;
mod capabilities;
mod functions;
mod jobs;
mod loader;
mod plugin;
pub mod policy_file;
mod registry;
mod runtime;
mod sandbox;
pub mod signatures;
pub mod tools;
mod web_address;

pub use bindings::exported::routes;
pub use bundle::{Bundle, Bundled};
pub use call::{Call, Person};
pub use jobs::{Handover, Job, Jobs};
pub use loader::drop_ins::{SIZE_LIMIT, plugin_files};
pub use plugin::{Binary, Code, Plain, Plugin};
pub use registry::{Lineup, Skipped};
pub use runtime::{Parts, Runtime};
pub use web_address::WebAddress;
