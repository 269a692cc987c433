//! `backlot plugin`.

mod add;
mod build;
mod changes;
mod component;
mod files;
mod list;
mod new;
mod publish;
mod remove;
mod signature;
mod test;
mod update;

use anyhow::Result;
use backlot_base::Config;
use backlot_runtime::{Parts, Runtime};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a plugin in a new folder
    New(new::Arguments),
    /// Build a plugin's folder into a component
    Build(build::Arguments),
    /// Run the tests of a plugin's folder
    Test(test::Arguments),
    /// Install a plugin from a file, an HTTPS address or an OCI registry
    Add(add::Arguments),
    /// Fetch a plugin again from where it came, and show what it asks for beyond the installed version
    Update(update::Arguments),
    /// Push a component to an OCI registry
    Publish(publish::Arguments),
    /// Name the plugins, and say why any is not in use
    List,
    /// Show what a plugin offers and asks for
    Inspect(list::Arguments),
    /// Uninstall a plugin, and withdraw its grants
    Remove(remove::Arguments),
}

pub async fn run(config: Config, parts: Parts, command: Command) -> Result<i32> {
    match command {
        Command::New(arguments) => new::run(parts.bundle, &arguments),
        Command::Build(arguments) => build::run(&Runtime::new(config, parts)?, &arguments).await,
        Command::Test(arguments) => return test::run(config, parts, &arguments).await,
        Command::Add(arguments) => add::run(&Runtime::new(config, parts)?, &arguments).await,
        Command::Update(arguments) => update::run(&Runtime::new(config, parts)?, &arguments).await,
        Command::Publish(arguments) => publish::run(&Runtime::new(config, parts)?, &arguments).await,
        Command::List => list::list(&Runtime::new(config, parts)?).await,
        Command::Inspect(arguments) => list::inspect(&Runtime::new(config, parts)?, &arguments).await,
        Command::Remove(arguments) => remove::run(&Runtime::new(config, parts)?, &arguments),
    }?;
    Ok(0)
}
