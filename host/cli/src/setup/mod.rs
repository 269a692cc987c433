//! `backlot setup CLIENT`: adds Backlot to a client's own configuration, and leaves the rest of that as it is.

mod client;
mod entry;
mod json;
mod lines;
mod location;
mod toml;
mod variables;

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};
use backlot_base::{Config, System, platform};
use backlot_runtime::{Bundle, policy_file};
use backlot_store::{replace_file, replace_privately};

use self::client::{Client, Format};
use self::entry::Entry;
use self::location::Machine;
use crate::output::outln;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(ignore_case = true)]
    client: Client,
    /// Take Backlot out of the configuration again
    #[arg(long, visible_alias = "undo")]
    remove: bool,
}

/// `given` are the settings that were given to this command, which the client is to give too.
pub fn run(config: &Config, bundle: Bundle, arguments: Arguments, given: Vec<(&'static str, String)>) -> Result<i32> {
    let machine = Machine {
        system: System::CURRENT,
        home: &env::home_dir().context("This user has no home folder")?,
        variable: &|name| env::var_os(name).filter(|value| !value.is_empty()),
        names_in: &|folder| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name()).collect(),
        exists: &Path::exists,
    };
    let Arguments { client, remove } = arguments;
    if remove {
        return take_out(client, &machine).map(|()| 0);
    }
    let of_policy = || Ok(bundle.parse_policy(&policy_file::read(config)?, &config.policy_file())?.variables);
    let entry = Entry::new(client, &machine, &env::current_exe()?, given, of_policy)?;
    for file in machine.files_in_use(client) {
        let changed = edit(&file, |text| match client.format() {
            Format::Json(layout) => json::add(text, layout, &entry),
            Format::Toml => toml::add(text, &entry),
        })?;
        match changed {
            true => outln!("Backlot is in {}. Restart the client to use it.", file.display()),
            false => outln!("Backlot is in {} already.", file.display()),
        }
    }
    let no_project = config.project.checked().err().filter(|_| config.project.is_given());
    let no_browser = config.browser.as_ref().filter(|browser| platform::find_program(browser).is_none());
    let no_browser = no_browser.map(|browser| format!("{} is not a program.", browser.display()));
    for warning in no_project.map(|error| error.message).into_iter().chain(no_browser) {
        outln!("Warning: {warning}");
    }
    for note in &entry.notes {
        outln!("{note}");
    }
    Ok(0)
}

fn take_out(client: Client, machine: &Machine) -> Result<()> {
    for file in machine.possible_files(client) {
        let changed = edit(&file, |text| match client.format() {
            Format::Json(layout) => json::remove(text, layout),
            Format::Toml => toml::remove(text),
        })?;
        match changed {
            true => outln!("Backlot is no longer in {}. Restart the client.", file.display()),
            false => outln!("Backlot is not in {}.", file.display()),
        }
    }
    Ok(())
}

/// Says whether that changed the file. A missing file counts as empty.
fn edit(named: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<bool> {
    // A configuration is often a link into a folder of dotfiles.
    let file = platform::real_path(named);
    let attempt = || {
        let exists = file.exists();
        let before = if exists { fs::read_to_string(&file)? } else { String::new() };
        let after = lines::edit(&before, change)?;
        match (after != before, exists) {
            (false, _) => return Ok(false),
            (true, true) => replace_file(&file, after.as_bytes())?,
            // It may come to hold other servers' keys.
            (true, false) => replace_privately(&file, after.as_bytes(), true)?,
        }
        anyhow::Ok(true)
    };
    attempt().with_context(|| format!("{} is left as it was", named.display()))
}
