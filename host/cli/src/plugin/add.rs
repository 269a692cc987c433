//! `backlot plugin add`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use backlot_kit::source::Source;
use backlot_policy::edit::{self, Proposal};
use backlot_policy::{Digest, OriginList, words};
use backlot_runtime::signatures::Provenance;
use backlot_runtime::tools::{NAME_LIMIT, check_name};
use backlot_runtime::{Plugin, Runtime, SIZE_LIMIT, policy_file};
use backlot_shapes::{Asks, FolderAsk};

use super::files::replace_file;
use super::{changes, component, list, signature};
use crate::output::outln;
use crate::questions::agrees;

const NOTHING: &str = "Nothing was installed";

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, an https:// address, or oci://REGISTRY/NAME with :TAG or @sha256:DIGEST
    source: String,
    /// Install it under this name [default: the one that it gives, or its file's]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Options {
    /// Refuse any component but the one with this digest
    #[arg(long, value_name = "DIGEST")]
    sha256: Option<Digest>,
    #[command(flatten)]
    signing: signature::Flags,
    /// Put this before the names of its tools and prompts
    #[arg(long)]
    prefix: Option<String>,
    /// An origin that it may send requests to, in place of those that it asks for or has
    #[arg(long, value_name = "ORIGIN")]
    http: Vec<String>,
    /// Where a folder that it asks for is. Without this it gets none. A plain component reads it at /NAME
    #[arg(long, value_name = "NAME=PATH")]
    folder: Vec<String>,
    /// As --folder, and a plain component may also change it
    #[arg(long, value_name = "NAME=PATH")]
    writable_folder: Vec<String>,
    /// Grant what it asks for without being asked
    #[arg(long, short)]
    yes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Add,
    /// It proposes only the kinds of grant that are new, and does nothing if nothing is.
    Update,
}

pub async fn run(runtime: &Runtime, Arguments { source, name, options }: &Arguments) -> Result<()> {
    install(runtime, &Source::parse(source)?, name.as_deref(), options, Occasion::Add).await
}

/// Fetches a component, shows what installing it would change, and does that on a yes.
pub async fn install(
    runtime: &Runtime,
    source: &Source,
    name: Option<&str>,
    options: &Options,
    occasion: Occasion,
) -> Result<()> {
    let config = runtime.config();
    let parse = |text: &str| runtime.bundle().parse_policy(text, &config.policy_file());
    let fetched = source.fetch(SIZE_LIMIT).await?;
    let sha256 = backlot_base::digest(&fetched.bytes);
    if let Some(Digest(wanted)) = &options.sha256 {
        ensure!(*wanted == sha256, "Its digest is {sha256}, not {wanted}. {NOTHING}.");
    }
    let trusted = parse(&policy_file::read(config)?)?.signatures;
    let verdict = options.signing.judge(&trusted, source, &fetched).await.context(NOTHING)?;
    let (binary, descriptor) = component::examine(runtime, &fetched.bytes).await.context(NOTHING)?;
    verdict.signer.iter().for_each(|key| binary.note_signer(key));
    let name = name.map_or_else(|| component::name(source, &descriptor), str::to_lowercase);
    runtime.bundle().check_free_name(&name).context("Give it another name with --name")?;
    let provenance = Provenance::document(config, &name);
    let before = provenance.read().context("Nothing was installed. Mend or delete the record of where it came from")?;
    options.signing.check_not_dropped(&trusted, &before, &verdict).context(NOTHING)?;

    let lineup = runtime.lineup().await;
    let old = lineup.installed(&name);
    let mut asks = match old.filter(|_| occasion == Occasion::Update) {
        Some(old) => changes::new_kinds(&component::own_asks(&old.binary, &old.descriptor), &descriptor.asks),
        None => descriptor.asks.clone(),
    };
    if binary.plain().is_some() {
        asks = Asks::default();
    }
    let folders = options.folders(&descriptor.asks, binary.plain().is_some(), &mut asks)?;
    let (prefix, http) = (options.prefix.as_deref(), options.origins(&descriptor.asks)?);
    let proposal = Proposal { name: &name, sha256: &sha256, asks: &asks, prefix, http, folders: &folders };
    let current = policy_file::read(config)?;
    let text = edit::grant(&current, &proposal)?;
    let is_installed = old.is_some_and(|old| old.binary.sha256 == sha256);
    if occasion == Occasion::Update && is_installed && text == current && before == verdict.provenance {
        outln!("{name} is as it is at {source}.");
        return Ok(());
    }
    let policy = parse(&text).context("What it asks for cannot be granted")?;
    let plugin = runtime.try_out(&name, binary, descriptor, &policy).await;
    let plugin = plugin.context("Nothing was installed, since it would be skipped")?;

    list::print_plugin(&name, &plugin.binary, &plugin.descriptor);
    outln!("\n{}", verdict.words);
    let replaced = backlot_runtime::plugin_files(config, &name);
    if !replaced.is_empty() || config.store_folder(&name).exists() {
        outln!("\nIt takes the place of an earlier plugin named {name}, and can read what that stored.");
    }
    if !replaced.is_empty() {
        list::print_changes(old.map(AsRef::as_ref), &plugin);
    }
    outln!("\nIts entry in {} would be:\n\n{}", config.policy_file().display(), edit::entry(&text, &name)?);
    list::print_lines("With that it can:", &words::granted(plugin.gate().grants()));
    outln!("");
    if !options.yes && !agrees(&format!("Install {name} with these grants?")).await {
        bail!("{NOTHING}. To agree without being asked, add --yes.");
    }

    // A running host looks for the signature when the file comes. The entry goes last: until then, the file has no
    // more than the plugin before it had.
    provenance.write(&verdict.provenance)?;
    replace_file(replaced.first().unwrap_or(&config.plugin_file(&name)), &fetched.bytes)?;
    policy_file::update(runtime, |text| edit::grant(text, &proposal))?;
    outln!("Installed {name}.");
    print_next_steps(&plugin).await;
    Ok(())
}

impl Options {
    fn origins(&self, asks: &Asks) -> Result<&[String]> {
        ensure!(self.http.is_empty() || !asks.http.is_empty(), "It sends no requests, so --http would grant nothing.");
        OriginList::parse(&self.http).map_err(anyhow::Error::msg).context("--http takes an origin")?;
        Ok(&self.http)
    }

    /// Reads each `NAME=PATH`. The policy's relative paths start elsewhere, so these become absolute. For a plain
    /// component the flag says who may write, which is put into `proposed`.
    fn folders(&self, asks: &Asks, is_plain: bool, proposed: &mut Asks) -> Result<BTreeMap<String, String>> {
        let mut folders = BTreeMap::new();
        let writable = self.writable_folder.iter().map(|pair| (pair, true));
        for (pair, write) in self.folder.iter().map(|pair| (pair, false)).chain(writable) {
            let (name, path) = pair.split_once('=').context("Give a folder as --folder NAME=PATH.")?;
            ensure!(
                asks.folders.contains_key(name) || asks.folders.contains_key("*"),
                "It asks for no folder {name:?}."
            );
            if is_plain {
                check_name("folder", name, NAME_LIMIT)?;
                proposed.folders.insert(name.into(), FolderAsk { write });
            }
            let path = if path.starts_with('~') { path.into() } else { std::path::absolute(path)? };
            folders.insert(name.to_owned(), path.to_string_lossy().into_owned());
        }
        Ok(folders)
    }
}

async fn print_next_steps(plugin: &Plugin) {
    let gate = plugin.gate();
    for name in plugin.descriptor.asks.folders.keys().filter(|name| *name != "*") {
        if !gate.grants().folders.contains_key(name) {
            outln!("To lend it the folder {name:?}, add it again with --folder {name}=PATH.");
        }
    }
    if let Some(browser) = gate.grants().browser.as_ref() {
        for profile in browser.profiles.iter().filter(|_| browser.is_confined()) {
            let command =
                format!("backlot sign-in --plugin {} --profile {} --url URL", plugin.name, words::printable(profile));
            outln!("Its profile {profile:?} is its own, and has none of your logins. To sign in there, run: {command}");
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
