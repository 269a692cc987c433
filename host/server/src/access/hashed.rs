//! Secrets of which only the hash is kept.

use serde::{Deserialize, Serialize};

/// The SHA-256 of a secret.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hashed(String);

impl Hashed {
    pub fn of(secret: &str) -> Self {
        Self(backlot_base::digest(secret.as_bytes()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Makes a secret. The prefix tells people and secret scanners what they have found.
    pub fn new_secret(prefix: &str) -> (String, Self) {
        let secret = format!("{prefix}{}", backlot_base::random_hex(32));
        let hashed = Self::of(&secret);
        (secret, hashed)
    }
}
