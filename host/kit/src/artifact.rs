//! A component as an OCI artifact, in the layout that `wkg` and Wassette read.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chrono::{SecondsFormat, Utc};
use futures::FutureExt;
use futures::future::BoxFuture;
use oci_client::Reference;
use oci_client::client::{Config, ImageLayer};
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest};
use serde_json::{Value, json};
use wasm_encoder::{ComponentSection, CustomSection};
use wasmparser::{Parser, Payload};
use wit_parser::{PackageMetadata, Resolve};

use crate::registry::Registry;
use crate::source::names_a_registry;

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";

/// A place in a registry to publish at.
pub struct Destination(Reference);

/// What a registry shows of a component. What is empty is left out.
pub struct Labels<'a> {
    pub name: &'a str,
    pub version: &'a str,
    pub description: &'a str,
}

impl Destination {
    /// The registry must be named, so that nothing goes to a public one by default.
    pub fn parse(text: &str) -> Result<Self> {
        let (rest, form) = (text.strip_prefix("oci://").unwrap_or(text), "Give it as oci://REGISTRY/NAME:TAG");
        ensure!(names_a_registry(rest) && !rest.contains("://"), "{text} names no registry. {form}.");
        let reference: Reference = rest.parse().context(form)?;
        ensure!(reference.digest().is_none(), "A digest comes of publishing, and cannot be chosen. {form}.");
        Ok(Self(reference))
    }

    /// Pushes a component, and returns the reference that names it by its digest.
    pub fn publish<'a>(&'a self, component: Vec<u8>, labels: Labels<'a>) -> BoxFuture<'a, Result<String>> {
        async move {
            let config = Config::new(config(&component)?.to_string().into_bytes(), CONFIG_TYPE.into(), None);
            let title = annotations([("title", &format!("{}.wasm", labels.name))]);
            let layer = ImageLayer::new(component, LAYER_TYPE.into(), title);
            let about = annotations([("version", labels.version), ("description", labels.description)]);
            let mut manifest = OciImageManifest::build(std::slice::from_ref(&layer), &config, about);
            manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.into());
            let digest = Registry::new(&self.0)?.push(layer, config, &manifest).await;
            Ok(self.0.clone_with_digest(digest.with_context(|| format!("{} cannot be written", self.0))?).whole())
        }
        .boxed()
    }
}

fn annotations<const COUNT: usize>(pairs: [(&str, &str); COUNT]) -> Option<BTreeMap<String, String>> {
    let given = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    let all: BTreeMap<_, _> =
        given.map(|(key, value)| (format!("org.opencontainers.image.{key}"), value.into())).collect();
    (!all.is_empty()).then_some(all)
}

fn config(component: &[u8]) -> Result<Value> {
    let (mut imports, mut exports, mut depth) = (Vec::new(), Vec::new(), 0);
    for payload in Parser::new(0).parse_all(component) {
        match payload? {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            Payload::ComponentImportSection(section) if depth == 1 => {
                imports.extend(section.into_iter().flatten().map(|import| import.name.name));
            }
            Payload::ComponentExportSection(section) if depth == 1 => {
                exports.extend(section.into_iter().flatten().map(|export| export.name.name));
            }
            _ => {}
        }
    }
    Ok(json!({
        "created": Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true),
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [format!("sha256:{}", backlot_base::digest(component))],
        "component": { "exports": exports, "imports": imports },
    }))
}

/// Adds the comments of a WIT file or folder to a component, since the compilers drop them.
pub fn add_docs(component: &mut Vec<u8>, wit: &Path) -> Result<()> {
    let mut resolve = Resolve::new();
    let (package, _) = resolve.push_path(wit).with_context(|| format!("{} cannot be read as WIT", wit.display()))?;
    let data = PackageMetadata::extract(&resolve, package).encode()?;
    CustomSection { name: PackageMetadata::SECTION_NAME.into(), data: data.into() }.append_to_component(component);
    Ok(())
}
