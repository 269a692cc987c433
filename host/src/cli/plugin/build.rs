//! `backlot plugin build`.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::toolchain;

#[derive(clap::Args)]
pub struct Arguments {
    /// The plugin's folder
    #[arg(default_value = ".")]
    name: PathBuf,
    /// Where the component goes
    #[arg(long, short)]
    output: PathBuf,
    /// The cargo profile of a Rust plugin
    #[arg(long, default_value = "release")]
    profile: String,
}

pub fn run(arguments: &Arguments) -> Result<i32> {
    let mut cargo = toolchain::cargo(|words| eprintln!("{words}"))?;
    cargo.args(["build", "--message-format=json-render-diagnostics", "--target", toolchain::TARGET]);
    let built = cargo.args(["--profile", &arguments.profile]).current_dir(&arguments.name).stderr(Stdio::inherit()).output()?;
    ensure!(built.status.success(), "The plugin does not compile.");
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().flatten();
    let files = messages.filter_map(|message| Some(message["filenames"][0].as_str()?.to_owned()));
    let module = files.filter(|file| file.ends_with(".wasm")).last().context("Cargo.toml needs crate-type = [\"cdylib\"] under [lib].")?;
    std::fs::write(&arguments.output, toolchain::componentize(&std::fs::read(module)?)?)?;
    Ok(0)
}
