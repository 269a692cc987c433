//! `backlot policy`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use backlot_base::Config;
use backlot_policy::{PolicyFile, words};
use backlot_runtime::{Parts, Runtime};

use crate::output::outln;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say in plain words what each plugin can do now
    Show,
    /// Fail if the policy is broken, and warn of what has no effect
    Check {
        /// Only read this file, as if it were the policy
        file: Option<PathBuf>,
    },
    /// Print the policy's JSON Schema, for editors
    Schema,
}

pub async fn run(config: Config, parts: Parts, command: Command) -> Result<i32> {
    match command {
        Command::Show => show(&Runtime::new(config, parts)?).await?,
        Command::Check { file: None } => check(&Runtime::new(config, parts)?).await?,
        Command::Check { file: Some(path) } => {
            let text = std::fs::read_to_string(&path).with_context(|| format!("{} cannot be read", path.display()))?;
            parts.bundle.parse_policy(&text, &path)?;
            outln!("{} is a valid policy.", path.display());
        }
        Command::Schema => outln!("{:#}", schemars::schema_for!(PolicyFile).as_value()),
    }
    Ok(0)
}

async fn show(runtime: &Runtime) -> Result<()> {
    let lineup = runtime.lineup().await;
    outln!("Under {}:", runtime.config().policy_file().display());
    for plugin in &lineup.plugins {
        outln!("\n{} can:", plugin.name);
        words::granted(plugin.gate().grants()).iter().for_each(|line| outln!("  - {line}"));
    }
    for skipped in &lineup.skipped {
        outln!("\n{} can do nothing. {}", skipped.name, skipped.reason);
    }
    Ok(())
}

async fn check(runtime: &Runtime) -> Result<()> {
    let lineup = runtime.lineup().await;
    let plugins = || lineup.plugins.iter().map(|plugin| plugin.name.as_str());
    for name in &lineup.unmatched_entries {
        let hint = backlot_runtime::tools::nearest(name, plugins())
            .map(|near| format!(" Did you mean {near}?"))
            .unwrap_or_default();
        outln!("Warning: [plugins.{name}] names no installed plugin.{hint}");
    }
    for plugin in &lineup.plugins {
        let (gate, name) = (plugin.gate(), &plugin.name);
        for tool in gate
            .grants()
            .disabled_tools
            .iter()
            .filter(|off| !plugin.descriptor.tools.iter().any(|tool| tool.name == **off))
        {
            outln!("Warning: disabled_tools names {tool:?}, which {name} does not declare.");
        }
        for error in gate.grants().folders.values().filter_map(|grant| gate.folder(grant).err()) {
            outln!("Warning: {error}");
        }
        for (secret, _) in
            gate.grants().secrets.iter().filter(|(_, grant)| grant.origins.effective().entries().is_empty())
        {
            outln!("Warning: the secret {secret:?} of {name} can be used nowhere. Give it `origins`.");
        }
    }
    let path = runtime.config().policy_file();
    let state = if path.exists() { "is a valid policy" } else { "does not exist, so the defaults apply" };
    outln!("{} {state}.", path.display());
    Ok(())
}
