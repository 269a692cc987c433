//! The JSON documents that cross between Backlot and its plugins, wherever the WIT says `json`.
//!
//! They only ever gain optional fields, and each side ignores the fields that it does not know.

pub mod browser;
mod call;
mod descriptor;
mod error;
pub mod media;
pub mod person;

pub use call::*;
pub use descriptor::*;
pub use error::*;

/// For `skip_serializing_if`: a field at its default is left out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
