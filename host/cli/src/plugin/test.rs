//! `backlot plugin test`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use backlot_base::Config;
use backlot_runtime::Parts;

#[derive(clap::Args)]
pub struct Arguments {
    /// The plugin's folder
    #[arg(default_value = ".")]
    name: PathBuf,
}

pub async fn run(_config: Config, _parts: Parts, arguments: &Arguments) -> Result<i32> {
    bail!("{} cannot be tested yet.", arguments.name.display())
}
