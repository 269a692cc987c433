//! `backlot plugin new`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use backlot_kit::languages::Language;
use backlot_kit::sdk;
use backlot_kit::templates::{self, PLACEHOLDER, TOOL_SUFFIX};
use backlot_runtime::Bundle;
use backlot_runtime::tools::NAME_LIMIT;

use super::files::replace_file;
use crate::output::outln;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make. Its last part is the plugin's name
    name: PathBuf,
    /// What the plugin is written in
    #[arg(long, short, alias = "lang", value_enum, default_value_t, ignore_case = true)]
    language: Language,
}

pub fn run(bundle: Bundle, Arguments { name: folder, language }: &Arguments) -> Result<()> {
    let absolute = std::path::absolute(folder)?;
    let name = absolute.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    bundle.check_free_name(&name)?;
    let longest = NAME_LIMIT - TOOL_SUFFIX.len();
    ensure!(name.len() <= longest, "Keep the name to {longest} characters, since its tool's name starts with it.");
    let shown = folder.display();
    let is_free = fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{shown} is there already, and nothing in it was changed. Choose another name.");

    let files = templates::files(*language);
    for (path, template) in &files {
        replace_file(&folder.join(path), template.replace(PLACEHOLDER, &name).as_bytes())?;
    }
    if *language == Language::Rust {
        fs::write(folder.join("Cargo.lock"), sdk::LOCK_FILE).context("Cargo.lock cannot be written")?;
    }
    sdk::unpack(folder, *language)?;
    outln!("Made {shown}. Its tool {name}{TOOL_SUFFIX} is in {}. Next:", folder.join(files[0].0).display());
    outln!("  backlot plugin test {shown}");
    outln!("  backlot plugin build {shown} --install\n  backlot call {name}{TOOL_SUFFIX} --name world");
    Ok(())
}
