//! What `backlot plugin` needs and a running host does not: templates, the SDK, compilers, and downloads.

pub mod languages;
pub mod sdk;
pub mod source;
pub mod templates;
mod toolchain;
