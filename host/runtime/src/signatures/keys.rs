//! The public keys that the policy trusts.

use std::fs;

use anyhow::{Context, Result, ensure};
use backlot_policy::signatures::{KeySource, Signatures};
use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer};
use webpki::RawPublicKeyEntity;
use webpki::ring::{ECDSA_P256_SHA256, RSA_PKCS1_2048_8192_SHA256};

/// What cosign generates, and the RSA that it imports or finds in a key service.
static ALGORITHMS: [&dyn SignatureVerificationAlgorithm; 2] = [ECDSA_P256_SHA256, RSA_PKCS1_2048_8192_SHA256];

#[derive(Clone, PartialEq)]
pub struct Key {
    /// The policy's name for it.
    pub name: String,
    public: SubjectPublicKeyInfoDer<'static>,
}

impl Key {
    fn read(name: &str, source: &KeySource) -> Result<Self> {
        let bytes = match source {
            KeySource::Text(text) => text.clone().into_bytes(),
            KeySource::File(path) => fs::read(path).with_context(|| format!("{} cannot be read", path.display()))?,
        };
        let text = String::from_utf8(bytes).context("it is not text in UTF-8")?;
        ensure!(!text.contains("PRIVATE KEY"), "it is a private key. Give the public one, as in cosign.pub");
        // A key that stands in the policy may be indented.
        let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().map(str::trim).collect();
        let public = SubjectPublicKeyInfoDer::from_pem_slice(lines.join("\n").as_bytes());
        let key = Self { name: name.into(), public: public.context("it has no block -----BEGIN PUBLIC KEY-----")? };
        // Only an algorithm that fits the key gets as far as finding a signature wrong.
        let fits = key.verdicts(b"", b"").any(|verdict| verdict == Err(webpki::Error::InvalidSignatureForPublicKey));
        ensure!(fits, "it is damaged, or neither ECDSA P-256 nor RSA");
        Ok(key)
    }

    fn verdicts(&self, message: &[u8], signature: &[u8]) -> impl Iterator<Item = Result<(), webpki::Error>> {
        let verify = move |algorithm| {
            RawPublicKeyEntity::try_from(&self.public)?.verify_signature(algorithm, message, signature)
        };
        ALGORITHMS.into_iter().map(verify)
    }
}

pub struct Keys(Vec<Key>);

impl Keys {
    /// Fails if any of them cannot be used.
    pub fn read(policy: &Signatures) -> Result<Self> {
        let read = |(name, source): (&String, _)| {
            Key::read(name, source).with_context(|| format!("The key {name:?} of [signatures] cannot be used"))
        };
        policy.keys.iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub fn has(&self, key: &Key) -> bool {
        self.0.contains(key)
    }

    /// The one that made this signature of this message.
    pub(super) fn signer(&self, message: &[u8], signature: &[u8]) -> Option<&Key> {
        self.0.iter().find(|key| key.verdicts(message, signature).any(|verdict| verdict.is_ok()))
    }
}
