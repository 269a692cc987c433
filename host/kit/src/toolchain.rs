//! Finds or installs a Rust toolchain that builds for wasm. The binary's `build.rs` and `backlot plugin build` share this.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use etcetera::BaseStrategy;

pub const TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge has a compiler and a wasm library of this version.
const CONDA_RUST: &str = "1.96.0";
/// What an outer cargo sets for the host's own build.
const OUTER: [&str; 5] =
    ["RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_TARGET"];

/// Returns a cargo that has [`TARGET`]: the current one, after asking rustup if need be, or else conda-forge's, which
/// is kept in the user's cache folder. `say` is told of each installation.
pub fn cargo(say: impl Fn(&str)) -> Result<Command> {
    let prefix =
        etcetera::base_strategy::choose_native_strategy()?.cache_dir().join(format!("backlot/rust-{CONDA_RUST}"));
    let bin = prefix.join(if cfg!(windows) { "Library/bin" } else { "bin" });
    let program = |name: &str| bin.join(format!("{name}{EXE_SUFFIX}"));
    let current = |variable: &str, name: &str| Command::new(std::env::var_os(variable).unwrap_or(name.into()));
    let current_will_do = || has_target(current("RUSTC", "rustc"));
    let conda_will_do = || has_target(Command::new(program("rustc")));

    if !current_will_do() && !conda_will_do() {
        fs::create_dir_all(prefix.with_file_name(""))?;
        let lock = File::create(prefix.with_file_name("rust.lock"))?;
        lock.lock()?;
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
        let create = |conda: &str| {
            succeeds(Command::new(conda).args(["create", "-y", "-c", "conda-forge", "-p"]).arg(&prefix).args(&packages))
        };
        say(&format!(
            "Rust has no {TARGET} target. Adding it with rustup, or else from conda-forge in {}",
            prefix.display()
        ));
        let installed = conda_will_do()
            || succeeds(Command::new("rustup").args(["target", "add", TARGET])) && current_will_do()
            || ["micromamba", "mamba", "conda"].into_iter().any(create);
        if !installed {
            bail!(
                "Rust's {TARGET} target is missing and could not be installed. When online, run one of:\n  \
                 rustup target add {TARGET}\n  micromamba create -y -c conda-forge -p {} {}",
                prefix.display(),
                packages.join(" ")
            );
        }
    }
    let mut cargo = current("CARGO", "cargo");
    if !current_will_do() {
        cargo = Command::new(program("cargo"));
        cargo.env("RUSTC", program("rustc")).env_remove("RUSTUP_TOOLCHAIN");
        cargo.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    }
    OUTER.iter().fold(&mut cargo, Command::env_remove);
    Ok(cargo)
}

fn has_target(mut rustc: Command) -> bool {
    let printed = rustc.args(["--print", "target-libdir", "--target", TARGET]).output();
    printed.is_ok_and(|printed| Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir())
}

fn succeeds(command: &mut Command) -> bool {
    command.stdin(Stdio::null()).output().is_ok_and(|output| output.status.success())
}

/// Wraps a module that wit-bindgen's macros are in as a component.
pub fn componentize(module: &[u8]) -> Result<Vec<u8>> {
    wit_component::ComponentEncoder::default().module(module)?.encode()
}
