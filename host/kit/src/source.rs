//! Gets a component from a file, an HTTPS address or an OCI registry.

use std::path::Path;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use backlot_gate::http::{client_builder, install_tls};
use backlot_policy::Size;
use backlot_policy::address::is_local_url;
use bytes::Bytes;
use futures::future::BoxFuture;
use futures::{FutureExt, Stream, StreamExt};
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::errors::OciDistributionError;
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use reqwest::redirect;
use tokio_util::io::ReaderStream;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(30);
const REDIRECT_LIMIT: usize = 10;

/// One over `limit` is refused as soon as that much has come.
pub fn fetch(source: &str, limit: Size) -> BoxFuture<'_, Result<Vec<u8>>> {
    from_any(source, limit).boxed()
}

async fn from_any(source: &str, limit: Size) -> Result<Vec<u8>> {
    let (scheme, rest) = source.split_once("://").unwrap_or(("", source));
    let fetched = match scheme.to_lowercase().as_str() {
        "http" | "https" => download(source.parse()?, limit).await,
        "oci" => pull(rest, limit).await,
        "" if !Path::new(source).exists() && names_a_registry(source) => pull(source, limit).await,
        "" => async { collect(ReaderStream::new(tokio::fs::File::open(source).await?), limit).await }.await,
        _ => bail!("A plugin comes from a file, an https:// address or an oci:// reference, not from {scheme}://."),
    };
    fetched.with_context(|| format!("{source} cannot be read"))
}

/// As in `registry.example/team/weather:1`, which is how registries show a reference.
fn names_a_registry(source: &str) -> bool {
    let is_host = |first: &str| !first.starts_with('.') && (first.contains(['.', ':']) || first == "localhost");
    !source.to_lowercase().ends_with(".wasm") && source.split_once('/').is_some_and(|(first, _)| is_host(first))
}

async fn download(url: Url, limit: Size) -> Result<Vec<u8>> {
    const UNENCRYPTED: &str = "a plugin from another machine must come over https";
    let from_here = is_local_url(&url);
    let is_safe = move |url: &Url| url.scheme() == "https" || from_here && is_local_url(url);
    ensure!(is_safe(&url), UNENCRYPTED);
    let redirects = redirect::Policy::custom(move |attempt| match is_safe(attempt.url()) {
        true if attempt.previous().len() <= REDIRECT_LIMIT => attempt.follow(),
        true => attempt.error("too many redirects"),
        false => attempt.error(UNENCRYPTED),
    });
    let client = client_builder().redirect(redirects).connect_timeout(PATIENCE).read_timeout(PATIENCE);
    let client = if from_here { client.no_proxy() } else { client };
    collect(client.build()?.get(url).send().await?.error_for_status()?.bytes_stream(), limit).await
}

async fn pull(reference: &str, limit: Size) -> Result<Vec<u8>> {
    install_tls();
    let reference: Reference = reference.parse()?;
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
    // The client checks the manifest against the reference's digest, and the layer against the manifest's.
    let (manifest, _) = client.pull_image_manifest(&reference, &login).await.map_err(|error| match error {
        OciDistributionError::UnauthorizedError { .. } | OciDistributionError::AuthenticationFailure(_) => {
            anyhow!("{error}. If it is private, set BACKLOT_REGISTRY_USER and BACKLOT_REGISTRY_PASSWORD.")
        }
        other => other.into(),
    })?;
    let layers: Vec<_> = manifest.layers.iter().filter(|layer| layer.media_type.ends_with("wasm")).collect();
    let [layer] = layers[..] else {
        bail!("it has {} layers of type application/wasm, and a plugin has one", layers.len())
    };
    collect(client.pull_blob_stream(&reference, layer).await?, limit).await
}

async fn collect<E: Into<anyhow::Error>>(chunks: impl Stream<Item = Result<Bytes, E>>, limit: Size) -> Result<Vec<u8>> {
    let (mut chunks, mut bytes) = (pin!(chunks), Vec::new());
    while let Some(chunk) = chunks.next().await {
        bytes.extend_from_slice(&chunk.map_err(Into::into)?);
        ensure!(bytes.len() as u64 <= limit.0, "a plugin may have {limit} at most");
    }
    Ok(bytes)
}
