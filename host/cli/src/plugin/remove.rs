//! `backlot plugin remove`.

use std::fs;

use anyhow::{Context, Result, ensure};
use backlot_policy::edit;
use backlot_runtime::signatures::{Provenance, SIGNATURE_ENDINGS};
use backlot_runtime::{Runtime, policy_file};

use crate::output::outln;

#[derive(clap::Args)]
pub struct Arguments {
    /// As `plugin list` shows it
    name: String,
    /// Also delete its private store
    #[arg(long)]
    purge: bool,
}

pub fn run(runtime: &Runtime, Arguments { name, purge }: &Arguments) -> Result<()> {
    let name = name.to_lowercase();
    let (files, is_bundled) = (backlot_runtime::plugin_files(runtime.config(), &name), runtime.bundle().has(&name));
    // A file that was skipped for its name never had a store or an entry, and those under that name are not its.
    let has_own_data = runtime.bundle().check_free_name(&name).is_ok();
    let store = Some(runtime.config().store_folder(&name)).filter(|store| has_own_data && store.exists());
    let provenance = Provenance::document(runtime.config(), &name).path().to_owned();
    let provenance = Some(provenance).filter(|file| has_own_data && file.exists());
    if files.is_empty() && provenance.is_none() {
        ensure!(
            !is_bundled,
            "{name} is part of Backlot. To switch it off, set enabled = false under [plugins.{name}]."
        );
        ensure!(*purge && store.is_some(), "There is no plugin {name:?}. `backlot plugin list` names them.");
    }
    let beside = files.iter().flat_map(|file| SIGNATURE_ENDINGS.map(|ending| file.with_added_extension(ending)));
    for file in files.iter().cloned().chain(beside.filter(|file| file.exists())).chain(provenance) {
        fs::remove_file(&file).with_context(|| format!("{} cannot be removed", file.display()))?;
    }
    if has_own_data {
        policy_file::update(runtime, |text| edit::revoke(text, &name))?;
    }
    outln!("Removed {name}.");
    match store {
        Some(store) if *purge => {
            runtime.clear_catalog(&name)?;
            fs::remove_dir_all(&store).with_context(|| format!("{} cannot be removed", store.display()))?;
        }
        Some(store) => outln!("What it stored is still in {}. --purge deletes that.", store.display()),
        None => {}
    }
    Ok(())
}
