//! `backlot secret`.

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, Result, ensure};
use backlot_base::Config;
use backlot_gate::Secrets;

use crate::output::outln;

const VALUE_LIMIT: u64 = 16 << 10;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Keep a value, which is typed at a prompt or piped in, and never an argument
    Set {
        /// What the policy calls it
        name: String,
        /// Caught so that an error does not repeat a value given by mistake.
        #[arg(hide = true, allow_hyphen_values = true)]
        extra: Vec<String>,
    },
    /// Name the kept secrets, without their values
    List,
    /// Forget a value
    Remove { name: String },
}

pub fn run(config: &Config, command: Command) -> Result<i32> {
    let secrets = Secrets::new(&config.home);
    match command {
        Command::Set { name, extra } => {
            let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
            ensure!(
                extra.is_empty(),
                "A value is never an argument, where other programs could read it. Run `backlot secret set NAME`, then type it or pipe it in."
            );
            ensure!(
                plain && (1..=100).contains(&name.len()),
                "A secret's name is up to 100 of A-Z, a-z, 0-9, '.', '_' and '-'."
            );
            outln!("{name} is kept in {}.", secrets.set(&name, &read_value(&name)?.into())?);
        }
        Command::List => secrets.list()?.iter().for_each(|(name, place)| outln!("{name}\t{place}")),
        Command::Remove { name } => {
            secrets.remove(&name)?;
            outln!("{name} is removed.");
        }
    }
    Ok(0)
}

fn read_value(name: &str) -> Result<String> {
    let typed = match io::stdin().is_terminal() {
        true => rpassword::prompt_password(format!("Value of {name}: ")),
        false => io::read_to_string(io::stdin().take(VALUE_LIMIT + 1)),
    };
    let typed = typed.context("The value cannot be read")?;
    ensure!(typed.len() as u64 <= VALUE_LIMIT, "A secret may have 16 KiB at most.");
    let value = typed.trim_start_matches('\u{feff}').trim_matches(['\r', '\n']);
    ensure!(!value.is_empty(), "The value is empty, so nothing was kept.");
    Ok(value.into())
}
