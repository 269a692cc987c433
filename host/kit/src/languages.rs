//! How each language's source becomes a component.

use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::{sdk, toolchain};

const WIT: &str = ".backlot/wit";
/// The profile that the template defines. A manifest without it gets `release` under this name.
pub const CARGO_PROFILE: &str = "plugin";

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
}

/// Builds the plugin in a folder, and returns its component. What the compilers say goes to standard error.
pub fn build(folder: &Path, cargo_profile: &str) -> Result<Vec<u8>> {
    if folder.join("Cargo.toml").exists() {
        rust(folder, cargo_profile)
    } else if folder.join("app.py").exists() {
        python(folder)
    } else if folder.join("plugin.js").exists() {
        javascript(folder)
    } else {
        bail!("{} has no Cargo.toml, app.py or plugin.js. `backlot plugin new NAME` starts a plugin.", folder.display())
    }
}

fn rust(folder: &Path, profile: &str) -> Result<Vec<u8>> {
    if fs::read_to_string(folder.join("Cargo.toml"))?.contains(sdk::FOLDER) {
        sdk::unpack(folder)?;
    }
    let mut cargo = toolchain::cargo(|words| tell(words))?;
    cargo.args(["build", "--message-format=json-render-diagnostics", "--target", toolchain::TARGET]);
    cargo.args(["--profile", profile, "--config", &format!("profile.{CARGO_PROFILE}.inherits='release'")]);
    let built = cargo.current_dir(folder).stderr(Stdio::inherit()).output().context("cargo cannot be started")?;
    ensure!(built.status.success(), "The plugin does not compile.");
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().flatten();
    let files = messages.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
    let module = files.filter_map(|file| Some(file.as_str().filter(|file| file.ends_with(".wasm"))?.to_owned())).last();
    let module = fs::read(module.context("Cargo.toml needs crate-type = [\"cdylib\"] under [lib].")?)?;
    toolchain::componentize(&module).context("It needs something that a plugin does not have, such as wasm-bindgen")
}

fn python(folder: &Path) -> Result<Vec<u8>> {
    let python = || program(&["python3", "python"], "Python 3", folder);
    install(folder, "requirements.txt", ".packages", || {
        let _ = fs::remove_dir_all(folder.join(".packages"));
        let mut pip = python()?;
        pip.args(["-m", "pip", "install", "--quiet", "--no-compile", "--target", ".packages"]);
        pip.args(["--requirement", "requirements.txt"]);
        Ok(pip)
    })?;
    let mut tool = python()?;
    tool.env("PYTHONPATH", ".packages").args(["-c", "import componentize_py; componentize_py.script()"]);
    tool.args(["--quiet", "--wit-path", WIT, "--world", "plugin", "componentize", "app", "-p", ".", "-p", ".packages"]);
    componentize(folder, tool)
}

fn javascript(folder: &Path) -> Result<Vec<u8>> {
    install(folder, "package.json", "node_modules", || {
        let mut npm = program(&["npm"], "Node.js with npm", folder)?;
        npm.args(["install", "--include=dev", "--no-audit", "--no-fund"]);
        Ok(npm)
    })?;
    let mut tool = program(&["node"], "Node.js", folder)?;
    tool.args(["node_modules/@bytecodealliance/componentize-js/src/cli.js", "plugin.js"]);
    tool.args(["--wit", WIT, "--world-name", "plugin", "--disable", "fetch-event"]);
    componentize(folder, tool)
}

fn program(names: &[&str], package: &str, folder: &Path) -> Result<Command> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    let mut command = Command::new(found.with_context(|| format!("{} was not found. Install {package}.", names[0]))?);
    command.current_dir(folder).stdin(Stdio::null()).stdout(std::io::stderr());
    Ok(command)
}

/// Installs what `list` names into `packages`, unless that was done for the list as it is now.
fn install(folder: &Path, list: &str, packages: &str, installer: impl FnOnce() -> Result<Command>) -> Result<()> {
    let wanted = fs::read(folder.join(list)).with_context(|| format!("{list} cannot be read"))?;
    let receipt = folder.join(packages).join(".installed-for-backlot");
    if fs::read(&receipt).ok().as_ref() != Some(&wanted) {
        tell(format_args!("Installing what {list} names, into {packages}"));
        ensure!(installer()?.status()?.success(), "What {list} names could not be installed. It takes the network.");
        fs::write(receipt, wanted)?;
    }
    Ok(())
}

fn componentize(folder: &Path, mut tool: Command) -> Result<Vec<u8>> {
    sdk::unpack(folder)?;
    let scratch = tempfile::tempdir()?;
    let output = scratch.path().join("plugin.wasm");
    tell("Packing the plugin with its interpreter");
    ensure!(tool.arg("-o").arg(&output).status()?.success(), "The plugin does not build.");
    Ok(fs::read(output)?)
}

/// Says what takes time. A build goes on though nobody reads that.
fn tell(words: impl Display) {
    writeln!(std::io::stderr(), "{words}").ok();
}
