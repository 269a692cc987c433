//! `backlot plugin publish`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use backlot_kit::artifact::{self, Destination, Labels};
use backlot_kit::source::Source;
use backlot_runtime::{Runtime, SIZE_LIMIT};

use super::component;
use crate::output::outln;

#[derive(clap::Args)]
pub struct Arguments {
    /// The component
    file: PathBuf,
    /// As in oci://REGISTRY/NAME:TAG
    destination: String,
    /// A WIT file or folder, whose comments are put into what is pushed to describe a plain component's tools
    #[arg(long, value_name = "PATH")]
    wit: Option<PathBuf>,
}

pub async fn run(runtime: &Runtime, arguments: &Arguments) -> Result<()> {
    let (source, destination) = (Source::File(arguments.file.clone()), Destination::parse(&arguments.destination)?);
    let mut bytes = source.fetch(SIZE_LIMIT).await?.bytes;
    if let Some(wit) = &arguments.wit {
        artifact::add_docs(&mut bytes, wit)?;
    }
    let (binary, descriptor) = component::examine(runtime, &bytes).await.context("Nothing was published")?;
    let name = component::name(&source, &descriptor);
    let labels = Labels { name: &name, version: &descriptor.version, description: &descriptor.description };
    let reference = destination.publish(bytes, labels).await?;
    outln!("Published oci://{reference}\nThe component's sha256 is {}.", binary.sha256);
    outln!("To sign it, run: cosign sign --key cosign.key {reference}");
    Ok(())
}
