//! `backlot plugin`.

mod add;
mod build;
mod languages;
mod list;
mod new;
mod policy_file;
mod remove;
mod sdk;
mod source;

use std::path::Path;

use anyhow::{Context, Result};
use backlot_base::Config;

use crate::host::Host;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a plugin in a new folder
    New(new::Arguments),
    /// Build a plugin's folder into a component
    Build(build::Arguments),
    /// Install a plugin from a file, an HTTPS address or an OCI registry
    Add(add::Arguments),
    /// Name the plugins, and say why any is not in use
    List,
    /// Show what a plugin offers and asks for
    Inspect(list::Arguments),
    /// Uninstall a plugin, and withdraw its grants
    Remove(remove::Arguments),
}

pub async fn run(config: Config, command: Command) -> Result<i32> {
    match command {
        Command::New(arguments) => new::run(&arguments),
        Command::Build(arguments) => build::run(&Host::new(config)?, &arguments).await,
        Command::Add(arguments) => add::run(&Host::new(config)?, &arguments).await,
        Command::List => list::list(&Host::new(config)?).await,
        Command::Inspect(arguments) => list::inspect(&Host::new(config)?, &arguments).await,
        Command::Remove(arguments) => remove::run(&Host::new(config)?, &arguments),
    }?;
    Ok(0)
}

/// Writes a file so that a running host never sees part of it.
fn replace_file(path: &Path, content: &[u8]) -> Result<()> {
    backlot_store::replace_file(path, content).with_context(|| format!("{} cannot be written", path.display()))
}
