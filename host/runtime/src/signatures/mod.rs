//! Whether a key that the policy trusts has signed a component. It all works offline.

mod cosign;
mod keys;
mod provenance;

pub use keys::{Key, Keys};
pub use provenance::{Provenance, SIGNATURE_ENDINGS, SIGNATURE_LIMIT};
