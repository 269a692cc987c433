//! Where a component came from, and the signatures that came with it.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use backlot_base::{Config, digest};
use backlot_policy::Size;
use backlot_store::{Document, Stamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cosign;
use super::keys::{Key, Keys};

/// A file's signature is beside it, under the file's name and one of these.
pub const SIGNATURE_ENDINGS: [&str; 3] = ["sigstore.json", "bundle", "sig"];
pub const SIGNATURE_LIMIT: Size = Size::mebibytes(1);

/// `provenance/NAME.json`. It holds evidence and no verdict, so it is judged by the keys that are trusted at the time.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// An absolute path, an address, or an `oci://` reference.
    pub source: String,
    /// The component's digest.
    pub sha256: String,
    /// A registry's signatures are of this text, which names the component's digest.
    pub manifest: Option<String>,
    /// As cosign wrote them.
    pub signatures: Vec<String>,
}

impl Provenance {
    pub fn document(config: &Config, plugin: &str) -> Document<Self> {
        Document::new(config.home.join("provenance").join(format!("{plugin}.json")), 1)
    }

    /// What `plugin add` kept of a plugin, with the signatures that lie beside its file.
    pub(crate) fn gather(config: &Config, plugin: &str, file: &Path) -> Result<Self> {
        let mut provenance = Self::document(config, plugin).read()?;
        for ending in SIGNATURE_ENDINGS {
            let beside = file.with_added_extension(ending);
            if Stamp::of(&beside).is_some_and(|stamp| stamp.size <= SIGNATURE_LIMIT.0) {
                provenance.signatures.push(String::from_utf8_lossy(&fs::read(beside)?).into());
            }
        }
        Ok(provenance)
    }

    /// The trusted key that signed exactly these bytes, or why there is none.
    pub fn signer<'a>(&self, keys: &'a Keys, component: &[u8]) -> Result<&'a Key> {
        ensure!(!self.signatures.is_empty(), "It has no signature.");
        let signatures: Vec<_> = self.signatures.iter().filter_map(|document| cosign::parse(document)).collect();
        ensure!(!signatures.is_empty(), "Its signature is in no form that cosign writes, or is not text in UTF-8.");
        let (digests, mut signed_another) = (self.digests_of(component), None);
        for signature in &signatures {
            let message = signature.claim.as_ref().map_or(component, |claim| &claim.message);
            let Some(key) = keys.signer(message, &signature.bytes) else { continue };
            if signature.claim.as_ref().is_none_or(|claim| claim.subjects.iter().any(|it| digests.contains(it))) {
                return Ok(key);
            }
            signed_another = Some(&key.name);
        }
        match signed_another {
            Some(name) => bail!("What the key {name:?} signed is something else than this component."),
            None => bail!("No trusted key signed it: its signature is by another key, or it has been changed since."),
        }
    }

    /// The digests that stand for a component: its own, and that of a manifest whose only component it is.
    fn digests_of(&self, component: &[u8]) -> Vec<String> {
        let own = digest(component);
        let names_it = |manifest: &&String| {
            let manifest: Value = serde_json::from_str(manifest).unwrap_or_default();
            let is_component = |layer: &&Value| layer["mediaType"].as_str().is_some_and(|kind| kind.ends_with("wasm"));
            let layers = manifest["layers"].as_array().into_iter().flatten().filter(is_component);
            layers.map(|layer| layer["digest"].as_str()).eq([Some(format!("sha256:{own}").as_str())])
        };
        let manifest = self.manifest.as_ref().filter(names_it).map(|manifest| digest(manifest.as_bytes()));
        manifest.into_iter().chain([own]).collect()
    }
}
