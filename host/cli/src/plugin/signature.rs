//! Judges the signature of a component that is about to be installed, before any of it is compiled.

use anyhow::{Context, Result, bail, ensure};
use backlot_kit::source::{Fetched, Signed, Source};
use backlot_policy::signatures::Signatures;
use backlot_runtime::signatures::{Key, Keys, Provenance, SIGNATURE_ENDINGS, SIGNATURE_LIMIT};

const UNSIGNED: &str = "To take it without a trusted signature, add --unsigned.";

#[derive(clap::Args)]
pub struct Flags {
    /// The file or address of what `cosign sign-blob` wrote [default: beside the component]
    #[arg(long, value_name = "SOURCE")]
    signature: Option<String>,
    /// Look at no signature, unless the policy requires one
    #[arg(long, conflicts_with = "signature")]
    unsigned: bool,
}

pub struct Verdict {
    pub provenance: Provenance,
    pub signer: Option<Key>,
    /// For the person who decides.
    pub words: String,
}

impl Flags {
    /// Fails where a signature is required or is there, and no trusted key made it.
    pub async fn judge(&self, policy: &Signatures, source: &Source, fetched: &Fetched) -> Result<Verdict> {
        ensure!(!self.unsigned || !policy.required, "The policy requires a signature, so --unsigned cannot be used.");
        let sha256 = backlot_base::digest(&fetched.bytes);
        let provenance = Provenance { source: source.to_string(), sha256, ..Provenance::default() };
        if self.unsigned || policy.keys.is_empty() {
            ensure!(
                self.signature.is_none(),
                "The policy trusts no key to check it with. Name one under [signatures]."
            );
            let reason = if self.unsigned { "as you asked" } else { "since the policy trusts no key" };
            return Ok(Verdict { provenance, signer: None, words: format!("No signature was checked, {reason}.") });
        }
        let keys = Keys::read(policy)?;
        let signed = self.find(source, fetched).await.context("Its signatures cannot be read")?;
        let provenance = Provenance { manifest: signed.manifest, signatures: signed.signatures, ..provenance };
        let (signer, words) = match provenance.signer(&keys, &fetched.bytes) {
            Ok(key) => (Some(key.clone()), format!("It is signed by the key {:?}, which the policy trusts.", key.name)),
            Err(reason) if policy.required => bail!("{reason} The policy requires a trusted signature."),
            Err(reason) if provenance.signatures.is_empty() => (None, reason.to_string()),
            Err(reason) => bail!("{reason} {UNSIGNED}"),
        };
        Ok(Verdict { provenance, signer, words })
    }

    async fn find(&self, source: &Source, fetched: &Fetched) -> Result<Signed> {
        let Some(given) = &self.signature else {
            return source.signatures(fetched, &SIGNATURE_ENDINGS, SIGNATURE_LIMIT).await;
        };
        let signature = Source::parse(given)?.fetch(SIGNATURE_LIMIT).await?.bytes;
        Ok(Signed { manifest: None, signatures: vec![String::from_utf8_lossy(&signature).into()] })
    }

    /// Whoever can replace a component can also take its signature away, so that must not pass unseen.
    pub fn check_not_dropped(&self, policy: &Signatures, before: &Provenance, now: &Verdict) -> Result<()> {
        let is_dropped = !before.signatures.is_empty() && now.signer.is_none();
        ensure!(
            !is_dropped || self.unsigned || policy.keys.is_empty(),
            "The installed version was signed, and this one is not. {UNSIGNED}"
        );
        Ok(())
    }
}
