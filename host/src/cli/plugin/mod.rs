//! `backlot plugin`.

mod build;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build a plugin's folder into a component
    Build(build::Arguments),
}

pub fn run(command: Command) -> Result<i32> {
    match command {
        Command::Build(arguments) => build::run(&arguments),
    }
}
