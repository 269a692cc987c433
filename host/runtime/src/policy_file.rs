//! The policy's file, for the commands and the page with which its owner changes it.

use std::{fs, io};

use anyhow::{Context, Result};
use backlot_base::Config;

use crate::runtime::Runtime;

const HEADING: &str = "# What each plugin may do. `backlot policy show` says it in plain words.\nversion = 1\n";

/// The policy's text, or that of an empty policy.
pub fn read(config: &Config) -> Result<String> {
    match fs::read_to_string(config.policy_file()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(HEADING.into()),
        text => text.with_context(|| format!("{} cannot be read", config.policy_file().display())),
    }
}

/// Changes the text as it is now, under a lock. A link, as to a repository of dotfiles, stays a link.
pub fn update(runtime: &Runtime, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    let config = runtime.config();
    let path = config.policy_file();
    fs::create_dir_all(&config.home)?;
    let lock = fs::File::create(path.with_extension("lock"))?;
    lock.lock()?;
    let before = read(config)?;
    let after = change(&before)?;
    runtime.bundle().parse_policy(&after, &path)?;
    if after != before {
        let path = backlot_base::platform::real_path(&path);
        backlot_store::replace_file(&path, after.as_bytes())
            .with_context(|| format!("{} cannot be written", path.display()))?;
    }
    Ok(())
}
