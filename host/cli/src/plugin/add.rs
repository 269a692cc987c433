//! `backlot plugin add`.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use backlot_policy::edit::{self, Proposal};
use backlot_policy::{Digest, words};
use backlot_runtime::{Plugin, Runtime, policy_file};

use super::files::replace_file;
use super::{component, list};
use crate::output::outln;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, an https:// address, or oci://REGISTRY/NAME with :TAG or @sha256:DIGEST
    source: String,
    /// Install it under this name [default: the one that it gives]
    #[arg(long)]
    name: Option<String>,
    /// Refuse any component but the one with this digest
    #[arg(long, value_name = "DIGEST")]
    sha256: Option<Digest>,
    /// Put this before the names of its tools and prompts
    #[arg(long)]
    prefix: Option<String>,
    /// Where a folder that it asks for is. Without this it gets none
    #[arg(long, value_name = "NAME=PATH")]
    folder: Vec<String>,
    /// Grant what it asks for without being asked
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(runtime: &Runtime, arguments: &Arguments) -> Result<()> {
    let component = component::fetch(&arguments.source).await?;
    let sha256 = backlot_base::digest(&component);
    if let Some(Digest(wanted)) = &arguments.sha256 {
        ensure!(*wanted == sha256, "Its digest is {sha256}, not {wanted}. Nothing was installed.");
    }
    let (binary, descriptor) = component::examine(runtime, &component).await.context("Nothing was installed")?;
    let name = arguments.name.as_ref().unwrap_or(&descriptor.name).to_lowercase();
    runtime.bundle().check_free_name(&name).context("Give it another name with --name")?;
    let folders = folders(&arguments.folder, &descriptor.asks)?;
    let prefix = arguments.prefix.as_deref();
    let proposal = Proposal { name: &name, sha256: &sha256, asks: &descriptor.asks, prefix, folders: &folders };

    let text = edit::grant(&policy_file::read(runtime.config())?, &proposal)?;
    let policy = runtime
        .bundle()
        .parse_policy(&text, &runtime.config().policy_file())
        .context("What it asks for cannot be granted")?;
    let plugin = runtime.try_out(&name, binary, descriptor.clone(), &policy).await;
    let plugin = plugin.context("Nothing was installed, since it would be skipped")?;

    list::print_plugin(&name, &sha256, &descriptor);
    let replaced = backlot_runtime::plugin_files(runtime.config(), &name);
    if !replaced.is_empty() || runtime.config().store_folder(&name).exists() {
        outln!("\nIt takes the place of an earlier plugin named {name}, and can read what that stored.");
    }
    outln!("\nIts entry in {} would be:\n\n{}", runtime.config().policy_file().display(), edit::entry(&text, &name)?);
    list::print_lines("With that it can:", &words::granted(plugin.gate().grants()));
    if !arguments.yes && !confirm(&format!("\nInstall {name} with these grants? [y/N] "))? {
        bail!("Nothing was installed. To agree without being asked, add --yes.");
    }

    // The file goes first: until its entry follows, it has no more than the plugin before it had.
    replace_file(replaced.first().unwrap_or(&runtime.config().plugin_file(&name)), &component)?;
    policy_file::update(runtime, |text| edit::grant(text, &proposal))?;
    outln!("Installed {name}.");
    print_next_steps(&plugin).await;
    Ok(())
}

/// Reads `--folder NAME=PATH`. The policy's relative paths start elsewhere, so these become absolute.
fn folders(given: &[String], asks: &backlot_shapes::Asks) -> Result<BTreeMap<String, String>> {
    let folder = |pair: &String| {
        let (name, path) = pair.split_once('=').context("Give a folder as --folder NAME=PATH.")?;
        ensure!(asks.folders.contains_key(name) || asks.folders.contains_key("*"), "It asks for no folder {name:?}.");
        let path = if path.starts_with('~') { path.into() } else { std::path::absolute(path)? };
        Ok((name.to_owned(), path.to_string_lossy().into_owned()))
    };
    given.iter().map(folder).collect()
}

fn confirm(question: &str) -> Result<bool> {
    crate::output::to_stdout(format_args!("{question}"));
    crate::output::note(std::io::stdout().flush());
    let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

async fn print_next_steps(plugin: &Plugin) {
    let gate = plugin.gate();
    for name in plugin.descriptor.asks.folders.keys().filter(|name| *name != "*") {
        if !gate.grants().folders.contains_key(name) {
            outln!("To lend it the folder {name:?}, add it again with --folder {name}=PATH.");
        }
    }
    for (name, secret) in &gate.grants().secrets {
        if !gate.has_secret(name).await {
            outln!("To give the secret {name:?} a value, run: backlot secret set {}", secret.stored);
        }
        if secret.origins.effective().entries().is_empty() {
            outln!("To say where the secret {name:?} may go, give it `origins` in the policy.");
        }
    }
}
