//! `backlot policy`.

mod allow;
mod check;
mod confirm;

use std::path::PathBuf;

use anyhow::Result;
use backlot_base::Config;
use backlot_policy::{PolicyFile, words};
use backlot_runtime::{Parts, Runtime};

use crate::output::outln;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say in plain words what each plugin can do now
    Show,
    /// Fail if the policy is broken, and warn of what has no effect or is left out
    Check {
        /// Only read this file, as if it were the policy
        file: Option<PathBuf>,
    },
    /// Show the smallest edit that allows a denial, and make it if you agree
    Allow(allow::Arguments),
    /// Answer the destructive actions that wait for you, under `destructive = "ask"`
    Confirm,
    /// Print the policy's JSON Schema, for editors
    Schema,
}

pub async fn run(config: Config, parts: Parts, command: Command) -> Result<i32> {
    match command {
        Command::Show => show(&Runtime::new(config, parts)?).await?,
        Command::Check { file: None } => check::in_force(&Runtime::new(config, parts)?).await?,
        Command::Check { file: Some(path) } => check::file(config, parts, &path).await?,
        Command::Allow(arguments) => allow::run(&Runtime::new(config, parts)?, &arguments).await?,
        Command::Confirm => confirm::run(&Runtime::new(config, parts)?).await?,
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
