//! Where a component is: in a file, at an HTTPS address or in an OCI registry.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use backlot_gate::http::client_builder;
use backlot_policy::Size;
use backlot_policy::address::is_local_url;
use futures::FutureExt;
use futures::future::BoxFuture;
use oci_client::Reference;
use reqwest::{StatusCode, redirect};
use tokio_util::io::ReaderStream;
use url::Url;

use crate::registry::Registry;
use crate::transfer::{PATIENCE, collect};

const REDIRECT_LIMIT: usize = 10;

/// It is written so that it means the same from any folder.
pub enum Source {
    File(PathBuf),
    Web(Url),
    Registry(Reference),
}

pub struct Fetched {
    pub bytes: Vec<u8>,
    /// The digest of its manifest, if it is from a registry.
    manifest: Option<String>,
}

/// The signatures of what was fetched, as cosign wrote them. None has been checked.
#[derive(Default)]
pub struct Signed {
    /// The text that a registry's signatures are of.
    pub manifest: Option<String>,
    pub signatures: Vec<String>,
}

impl Source {
    pub fn parse(source: &str) -> Result<Self> {
        let (scheme, rest) = source.split_once("://").unwrap_or(("", source));
        let wrong = || format!("{source} cannot be read");
        Ok(match scheme.to_lowercase().as_str() {
            "http" | "https" => Self::Web(source.parse().with_context(wrong)?),
            "oci" => Self::Registry(rest.parse().with_context(wrong)?),
            "" if !Path::new(source).exists() && names_a_registry(source) => {
                Self::Registry(source.parse().with_context(wrong)?)
            }
            "" => Self::File(std::path::absolute(source).with_context(wrong)?),
            _ => bail!("A plugin comes from a file, an https:// address or an oci:// reference, not from {scheme}://."),
        })
    }

    /// The name of its file without the ending, or the last part of its repository's.
    pub fn stem(&self) -> String {
        let path = match self {
            Self::File(path) => path,
            Self::Web(url) => Path::new(url.path()),
            Self::Registry(reference) => Path::new(reference.repository()),
        };
        path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// What is over `limit` is refused as soon as that much has come.
    pub fn fetch(&self, limit: Size) -> BoxFuture<'_, Result<Fetched>> {
        async move { self.read(limit).await.with_context(|| format!("{self} cannot be read")) }.boxed()
    }

    async fn read(&self, limit: Size) -> Result<Fetched> {
        let (bytes, manifest) = match self {
            Self::File(path) => (collect(ReaderStream::new(tokio::fs::File::open(path).await?), limit).await?, None),
            Self::Web(url) => (download(url, limit).await?, None),
            Self::Registry(reference) => {
                Registry::new(reference)?.pull(limit).await.map(|(bytes, manifest)| (bytes, Some(manifest)))?
            }
        };
        Ok(Fetched { bytes, manifest })
    }

    /// Looks where cosign puts signatures in a registry, or else beside the file, under its name and these `endings`.
    pub fn signatures<'a>(
        &'a self,
        fetched: &'a Fetched,
        endings: &'a [&str],
        limit: Size,
    ) -> BoxFuture<'a, Result<Signed>> {
        async move {
            if let (Self::Registry(reference), Some(digest)) = (self, &fetched.manifest) {
                let registry = Registry::new(reference)?;
                let manifest = Some(registry.manifest_text(digest).await?);
                return Ok(Signed { manifest, signatures: registry.signatures(digest, limit).await? });
            }
            let mut signed = Signed::default();
            for beside in endings.iter().filter_map(|ending| self.beside(ending)) {
                match beside.fetch(limit).await {
                    Err(error) if is_missing(&error) => {}
                    found => signed.signatures.push(String::from_utf8_lossy(&found?.bytes).into()),
                }
            }
            Ok(signed)
        }
        .boxed()
    }

    fn beside(&self, ending: &str) -> Option<Self> {
        match self {
            Self::File(path) => Some(Self::File(path.with_added_extension(ending))),
            Self::Web(url) => {
                let mut beside = url.clone();
                beside.set_path(&format!("{}.{ending}", url.path()));
                Some(Self::Web(beside))
            }
            Self::Registry(_) => None,
        }
    }
}

impl Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::Web(url) => url.fmt(formatter),
            Self::Registry(reference) => write!(formatter, "oci://{reference}"),
        }
    }
}

/// A bucket that may not be listed answers 403 for a file that it lacks.
fn is_missing(error: &anyhow::Error) -> bool {
    let status = error.downcast_ref::<reqwest::Error>().and_then(reqwest::Error::status);
    matches!(status, Some(StatusCode::NOT_FOUND | StatusCode::FORBIDDEN))
        || error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// As in `registry.example/team/weather:1`, which is how registries show a reference.
pub(crate) fn names_a_registry(source: &str) -> bool {
    let is_host = |first: &str| !first.starts_with('.') && (first.contains(['.', ':']) || first == "localhost");
    !source.to_lowercase().ends_with(".wasm") && source.split_once('/').is_some_and(|(first, _)| is_host(first))
}

async fn download(url: &Url, limit: Size) -> Result<Vec<u8>> {
    const UNENCRYPTED: &str = "a plugin from another machine must come over https";
    let from_here = is_local_url(url);
    let is_safe = move |url: &Url| url.scheme() == "https" || from_here && is_local_url(url);
    ensure!(is_safe(url), UNENCRYPTED);
    let redirects = redirect::Policy::custom(move |attempt| match is_safe(attempt.url()) {
        true if attempt.previous().len() <= REDIRECT_LIMIT => attempt.follow(),
        true => attempt.error("too many redirects"),
        false => attempt.error(UNENCRYPTED),
    });
    let client = client_builder().redirect(redirects).connect_timeout(PATIENCE).read_timeout(PATIENCE);
    let client = if from_here { client.no_proxy() } else { client };
    collect(client.build()?.get(url.clone()).send().await?.error_for_status()?.bytes_stream(), limit).await
}
