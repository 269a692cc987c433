//! One repository of an OCI registry.

use anyhow::{Result, anyhow, bail};
use backlot_gate::http::install_tls;
use backlot_policy::Size;
use backlot_policy::address::is_local_url;
use backlot_policy::words::printable;
use base64::prelude::*;
use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::errors::{OciDistributionError, OciErrorCode};
use oci_client::manifest::{
    IMAGE_MANIFEST_MEDIA_TYPE, OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest, OciManifest,
};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference, RegistryOperation};
use serde_json::json;
use url::Url;

use crate::transfer::{PATIENCE, collect};

const BUNDLE_TYPE: &str = "application/vnd.dev.sigstore.bundle";
const CLASSIC_SIGNATURE: &str = "dev.cosignproject.cosign/signature";
/// The most signatures of either kind that are fetched, and the most referrers that are looked into.
const SIGNATURE_COUNT_LIMIT: usize = 32;

pub struct Registry<'a> {
    reference: &'a Reference,
    client: Client,
    login: RegistryAuth,
}

impl<'a> Registry<'a> {
    pub fn new(reference: &'a Reference) -> Result<Self> {
        install_tls();
        let local = Url::parse(&format!("http://{}", reference.registry())).is_ok_and(|url| is_local_url(&url));
        let client = Client::try_from(ClientConfig {
            protocol: if local { ClientProtocol::Http } else { ClientProtocol::Https },
            connect_timeout: Some(PATIENCE),
            read_timeout: Some(PATIENCE),
            ..ClientConfig::default()
        })?;
        let login = match (std::env::var("BACKLOT_REGISTRY_USER"), std::env::var("BACKLOT_REGISTRY_PASSWORD")) {
            (Ok(user), Ok(password)) => RegistryAuth::Basic(user, password),
            _ => RegistryAuth::Anonymous,
        };
        Ok(Self { reference, client, login })
    }

    /// Returns the component and its manifest's digest.
    pub async fn pull(&self, limit: Size) -> Result<(Vec<u8>, String)> {
        // The client checks the manifest against the reference's digest, and the layer against the manifest's.
        let (manifest, digest) = self.client.pull_image_manifest(self.reference, &self.login).await.map_err(advise)?;
        let layers: Vec<_> = manifest.layers.iter().filter(|layer| layer.media_type.ends_with("wasm")).collect();
        let [layer] = layers[..] else {
            bail!("it has {} layers of type application/wasm, and a plugin has one", layers.len())
        };
        Ok((self.blob(layer, limit).await?, digest))
    }

    async fn blob(&self, layer: &OciDescriptor, limit: Size) -> Result<Vec<u8>> {
        collect(self.client.pull_blob_stream(self.reference, layer).await.map_err(advise)?, limit).await
    }

    /// A manifest, byte for byte.
    pub async fn manifest_text(&self, digest: &str) -> Result<String> {
        let (reference, types) =
            (self.reference.clone_with_digest(digest.into()), [OCI_IMAGE_MEDIA_TYPE, IMAGE_MANIFEST_MEDIA_TYPE]);
        let (bytes, _) = self.client.pull_manifest_raw(&reference, &self.login, &types).await.map_err(advise)?;
        Ok(String::from_utf8(bytes.into())?)
    }

    /// A manifest's signatures: the bundles that refer to it, and the classic ones under its `.sig` tag.
    pub async fn signatures(&self, digest: &str, limit: Size) -> Result<Vec<String>> {
        let (registry, repository) = (self.reference.registry(), self.reference.repository());
        let tag = Reference::with_tag(registry.into(), repository.into(), format!("{}.sig", digest.replace(':', "-")));
        let mut signatures = Vec::new();
        for layer in self.layers(&tag).await?.iter().rev().take(SIGNATURE_COUNT_LIMIT) {
            let Some(signature) = layer.annotations.as_ref().and_then(|all| all.get(CLASSIC_SIGNATURE)) else {
                continue;
            };
            let payload = BASE64_STANDARD.encode(self.blob(layer, limit).await?);
            signatures.push(json!({ "Base64Signature": signature, "Payload": payload }).to_string());
        }
        // No type is asked for: in a registry without the referrers API, cosign lists a bundle under its config's.
        let referrers = match self.client.pull_referrers(&self.reference.clone_with_digest(digest.into()), None).await {
            Ok(index) => index.manifests,
            // Some older registries refuse the question.
            Err(_) if !signatures.is_empty() => Vec::new(),
            Err(error) => return Err(advise(error)),
        };
        for referrer in referrers.into_iter().rev().take(SIGNATURE_COUNT_LIMIT) {
            let layers = self.layers(&self.reference.clone_with_digest(referrer.digest)).await?;
            if let Some(bundle) = layers.iter().find(|layer| layer.media_type.starts_with(BUNDLE_TYPE)) {
                signatures.push(String::from_utf8_lossy(&self.blob(bundle, limit).await?).into());
            }
        }
        Ok(signatures)
    }

    /// A manifest that is not there has none.
    async fn layers(&self, reference: &Reference) -> Result<Vec<OciDescriptor>> {
        let is_missing = |code: &OciErrorCode| matches!(code, OciErrorCode::ManifestUnknown | OciErrorCode::NotFound);
        match self.client.pull_manifest(reference, &self.login).await {
            Ok((OciManifest::Image(manifest), _)) => Ok(manifest.layers),
            Ok(_) | Err(OciDistributionError::ServerError { code: 404, .. }) => Ok(Vec::new()),
            Err(OciDistributionError::RegistryError { envelope, .. })
                if envelope.errors.iter().any(|error| is_missing(&error.code)) =>
            {
                Ok(Vec::new())
            }
            Err(error) => Err(advise(error)),
        }
    }

    /// Pushes an artifact of one layer, and returns its manifest's digest.
    pub async fn push(&self, layer: ImageLayer, config: Config, manifest: &OciImageManifest) -> Result<String> {
        let (client, reference, text) = (&self.client, self.reference, serde_json::to_vec(manifest)?);
        let digest = format!("sha256:{}", backlot_base::digest(&text));
        client.auth(reference, &self.login, RegistryOperation::Push).await.map_err(advise)?;
        client.push_blob(reference, layer.data, &manifest.layers[0].digest).await.map_err(advise)?;
        client.push_blob(reference, config.data, &manifest.config.digest).await.map_err(advise)?;
        client.push_manifest_raw(reference, text, OCI_IMAGE_MEDIA_TYPE.parse()?).await.map_err(advise)?;
        Ok(digest)
    }
}

/// The message is the registry's, and so must not drive a terminal.
fn advise(error: OciDistributionError) -> anyhow::Error {
    let advice = match error {
        OciDistributionError::UnauthorizedError { .. }
        | OciDistributionError::AuthenticationFailure(_)
        | OciDistributionError::ServerError { code: 401 | 403, .. } => {
            ". If it wants a login, set BACKLOT_REGISTRY_USER and BACKLOT_REGISTRY_PASSWORD."
        }
        _ => "",
    };
    anyhow!("{:.1000}{advice}", printable(&format!("{:#}", anyhow::Error::from(error))))
}
