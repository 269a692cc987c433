//! Keeps what is not signed from running, where the policy requires a signature.

use std::fs;

use anyhow::ensure;
use backlot_base::{Config, digest};
use backlot_policy::signatures::Signatures;
use backlot_shapes::{Error, Result};

use crate::plugin::{Binary, Source};
use crate::signatures::{Keys, Provenance};

/// Fails if a signature is required, and the binary has none by a key that is trusted now.
pub(super) fn check_signature(config: &Config, policy: &Signatures, name: &str, binary: &Binary) -> Result<()> {
    let (true, Source::File(file)) = (policy.required, &binary.source) else { return Ok(()) };
    let check = || {
        let keys = Keys::read(policy)?;
        if !binary.is_signed_by(&keys) {
            let (provenance, component) = (Provenance::gather(config, name, file)?, fs::read(file)?);
            ensure!(digest(&component) == binary.sha256, "Its file has changed.");
            binary.note_signer(provenance.signer(&keys, &component)?);
        }
        Ok(())
    };
    check().map_err(|error| Error::denied(format!("The policy requires a signature. {error:#}")))
}
