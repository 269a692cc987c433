//! Keeping secrets from plugins: what is known to be one, and finding it in all that a page or a server gives back.
//!
//! Each plugin has a [`Vault`] for as long as the host lives. A [`Mask`] looks for what several vaults hold.

mod mask;
mod patterns;
mod registry;
mod vault;

pub use mask::Mask;
pub(crate) use registry::Vaults;
pub use vault::{Reach, Vault};
