//! How each language's source becomes a component, and how its tests are run.

use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use backlot_base::{System, platform};
use serde_json::Value;

pub use crate::sdk::Language;
use crate::{sdk, toolchain};

const WIT: &str = ".backlot/wit";
/// The world of `plugins/sdk/interpreted.wit`.
const WORLD: &str = "interpreted";
const PYTHON_SDK: &str = ".backlot/python";
/// The profile that the template defines. A manifest without it gets `release` under this name.
pub const CARGO_PROFILE: &str = "plugin";

/// What the plugin in a folder is written in.
pub fn detect(folder: &Path) -> Result<Language> {
    let marks = [("Cargo.toml", Language::Rust), ("app.py", Language::Python), ("plugin.js", Language::Javascript)];
    let found = marks.into_iter().find(|(file, _)| folder.join(file).exists());
    let shown = folder.display();
    let none = || format!("{shown} has no Cargo.toml, app.py or plugin.js. `backlot plugin new NAME` starts a plugin.");
    Ok(found.with_context(none)?.1)
}

/// Builds the plugin in a folder, and returns its component. What the compilers say goes to standard error.
pub fn build(folder: &Path, cargo_profile: &str) -> Result<Vec<u8>> {
    match prepare(folder)? {
        Language::Rust => rust(folder, cargo_profile),
        Language::Python => python(folder),
        Language::Javascript => javascript(folder),
    }
}

/// The command that runs the tests of the plugin in a folder. It takes more arguments.
pub fn tests(folder: &Path) -> Result<Command> {
    let (mut command, words): (_, &[&str]) = match prepare(folder)? {
        // The toolchain that builds the plugin, so that the two never compile its macros in turn.
        Language::Rust => (toolchain::cargo(|words| tell(words))?, &["test"]),
        Language::Python => {
            let (mut python, folder) = (python_in(folder)?, std::path::absolute(folder)?);
            python.env("PYTHONPATH", std::env::join_paths([folder.join(".packages"), folder.join(PYTHON_SDK)])?);
            (python, &["-m", "unittest"])
        }
        Language::Javascript => (program(&["node"], "Node.js", folder)?, &["--test"]),
    };
    command.args(words).current_dir(folder).stdin(Stdio::inherit()).stdout(Stdio::inherit());
    Ok(command)
}

/// Brings the folder's SDK up to date. A crate that gets the SDK from elsewhere needs none.
fn prepare(folder: &Path) -> Result<Language> {
    let language = detect(folder)?;
    if language != Language::Rust || fs::read_to_string(folder.join("Cargo.toml"))?.contains(sdk::FOLDER) {
        sdk::unpack(folder, language)?;
    }
    Ok(language)
}

fn rust(folder: &Path, profile: &str) -> Result<Vec<u8>> {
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
    install(folder, "requirements.txt", ".packages", || {
        let _ = fs::remove_dir_all(folder.join(".packages"));
        let mut pip = python_in(folder)?;
        pip.args(["-m", "pip", "install", "--quiet", "--no-compile", "--target", ".packages"]);
        pip.args(["--requirement", "requirements.txt"]);
        Ok(pip)
    })?;
    let mut tool = python_in(folder)?;
    tool.env("PYTHONPATH", ".packages").args(["-c", "import componentize_py; componentize_py.script()"]);
    tool.args(["--quiet", "--wit-path", WIT, "--world", WORLD, "componentize", "backlot_entry"]);
    // The plugin's own folder is first, since one from an early template has a backlot.py of its own.
    tool.args(["-p", ".", "-p", ".packages", "-p", PYTHON_SDK]);
    componentize(tool)
}

/// The commands that may be Python 3, the best first.
fn pythons(system: System) -> &'static [&'static [&'static str]] {
    match system {
        System::Linux | System::Macos => &[&["python3"], &["python"]],
        System::Windows => &[&["py", "-3"], &["python"], &["python3"]],
    }
}

/// The first Python that runs. Windows and macOS each come with one that only offers to install it.
fn python_in(folder: &Path) -> Result<Command> {
    let runs = |words: &&&[&str]| {
        let asked =
            program(words, "Python 3", folder).map(|mut it| it.arg("--version").stdout(Stdio::piped()).output());
        matches!(asked, Ok(Ok(answer)) if answer.status.success() && answer.stdout.starts_with(b"Python 3"))
    };
    let words = pythons(System::CURRENT).iter().find(runs).context("No Python 3 that runs was found. Install it.")?;
    program(words, "Python 3", folder)
}

fn javascript(folder: &Path) -> Result<Vec<u8>> {
    install(folder, "package.json", "node_modules", || {
        let mut npm = program(&["npm"], "Node.js with npm", folder)?;
        npm.args(["install", "--include=dev", "--no-audit", "--no-fund"]);
        Ok(npm)
    })?;
    let mut tool = program(&["node"], "Node.js", folder)?;
    // The engine finds no module outside the folder of the first.
    let mut entry = tempfile::Builder::new().prefix(".entry-").suffix(".js").tempfile_in(folder)?;
    entry.write_all(include_bytes!("../../../plugins/sdk/entry.js"))?;
    tool.arg("node_modules/@bytecodealliance/componentize-js/src/cli.js").args(entry.path().file_name());
    tool.args(["--wit", WIT, "--world-name", WORLD, "--disable", "fetch-event"]);
    componentize(tool)
}

/// The command of a program's name and its first arguments.
fn program(words: &[&str], package: &str, folder: &Path) -> Result<Command> {
    let found = platform::find_program(words[0]);
    let mut command = Command::new(found.with_context(|| format!("{} was not found. Install {package}.", words[0]))?);
    command.args(&words[1..]).env("PATH", platform::search_path());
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

fn componentize(mut tool: Command) -> Result<Vec<u8>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_has_python_through_its_launcher() {
        let first = [System::Linux, System::Macos, System::Windows].map(|system| pythons(system)[0].join(" "));
        assert_eq!(first, ["python3", "python3", "py -3"]);
    }
}
