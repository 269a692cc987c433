//! What `backlot plugin` needs and a running host does not: templates, the SDK, compilers, and registries.

pub mod artifact;
pub mod languages;
mod registry;
pub mod sdk;
pub mod source;
pub mod templates;
mod toolchain;
mod transfer;
