//! `backlot plugin build`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use backlot_kit::languages;
use backlot_runtime::Runtime;
use backlot_store::Stamp;

use super::component;
use super::files::replace_file;
use crate::output::{errln, outln};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// What builds write, beside components and hidden folders.
const PRODUCTS: [&str; 5] = ["target", "node_modules", "__pycache__", "Cargo.lock", "package-lock.json"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The plugin's folder
    #[arg(default_value = ".")]
    name: PathBuf,
    /// Where the component goes [default: NAME/NAME.wasm]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put it into the plugins folder, where running hosts take it up. It gets no new grant
    #[arg(long, conflicts_with = "output")]
    install: bool,
    /// Build again whenever a source file changes
    #[arg(long)]
    watch: bool,
    /// The cargo profile of a Rust plugin
    #[arg(long, default_value = languages::CARGO_PROFILE)]
    profile: String,
}

pub async fn run(runtime: &Runtime, arguments: &Arguments) -> Result<()> {
    let shown = arguments.name.display();
    let name = name_of(&arguments.name)?;
    let output = match &arguments.output {
        Some(output) if !output.is_dir() => output.clone(),
        Some(folder) => folder.join(format!("{name}.wasm")),
        None if arguments.install => {
            runtime.bundle().check_free_name(&name).map(|()| runtime.config().plugin_file(&name))?
        }
        None => arguments.name.join(format!("{name}.wasm")),
    };
    if !arguments.watch {
        return build(runtime, &arguments.name, &arguments.profile, &output).await;
    }
    loop {
        let built = sources(&arguments.name);
        if let Err(error) = build(runtime, &arguments.name, &arguments.profile, &output).await {
            errln!("{error:#}");
        }
        errln!("Watching {shown}. Ctrl-C stops.");
        while sources(&arguments.name) == built {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

/// A plugin goes by the name of its folder.
pub fn name_of(folder: &Path) -> Result<String> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "There is no folder {shown}. `backlot plugin new {shown}` starts a plugin there.");
    Ok(folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().to_lowercase())
}

/// Loading the component finds what a host would refuse, and leaves it compiled, so that hosts take it up at once.
pub async fn build(runtime: &Runtime, folder: &Path, profile: &str, output: &Path) -> Result<()> {
    let component = languages::build(folder, profile)?;
    errln!("Loading the component");
    let (_, descriptor) =
        component::examine(runtime, &component).await.context("Backlot would not load this plugin")?;
    replace_file(output, &component)?;
    let tools: Vec<_> = descriptor.tools.iter().map(|tool| tool.name.as_str()).collect();
    outln!("Built {}, with the tools: {}", output.display(), tools.join(", "));
    Ok(())
}

fn sources(folder: &Path) -> Vec<(PathBuf, Option<Stamp>)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if name.starts_with('.') || name.ends_with(".wasm") || PRODUCTS.contains(&name.as_str()) {
            continue;
        }
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => found.extend(sources(&path)),
            _ => found.push((path.clone(), Stamp::of(&path))),
        }
    }
    found
}
