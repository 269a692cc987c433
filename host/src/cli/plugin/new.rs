//! `backlot plugin new`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use backlot_runtime::tools::NAME_LIMIT;

use super::files::replace_file;
use super::languages::Language;
use super::sdk;
use crate::bundled::BUNDLE;

/// What the templates call themselves.
const PLACEHOLDER: &str = "hello";
/// What they add to that for their tool.
const TOOL_SUFFIX: &str = "_greet";

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make. Its last part is the plugin's name
    name: PathBuf,
    /// What the plugin is written in
    #[arg(long, short, alias = "lang", value_enum, default_value_t, ignore_case = true)]
    language: Language,
}

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../../plugins/", $path))
    };
}

fn files(language: Language) -> Vec<(&'static str, &'static str)> {
    match language {
        Language::Rust => vec![
            ("src/lib.rs", template!("examples/hello/src/lib.rs")),
            ("Cargo.toml", template!("templates/rust/Cargo.toml.in")),
            (".gitignore", "/.backlot\n/target\n*.wasm\n"),
        ],
        Language::Python => vec![
            ("app.py", template!("templates/python/app.py")),
            ("backlot.py", template!("templates/python/backlot.py")),
            ("requirements.txt", template!("templates/python/requirements.txt")),
            (".gitignore", "/.backlot\n/.packages\n__pycache__\n*.wasm\n"),
        ],
        Language::Javascript => vec![
            ("plugin.js", template!("templates/javascript/plugin.js")),
            ("backlot.js", template!("templates/javascript/backlot.js")),
            ("package.json", template!("templates/javascript/package.json")),
            (".gitignore", "/.backlot\n/node_modules\n*.wasm\n"),
        ],
    }
}

pub fn run(Arguments { name: folder, language }: &Arguments) -> Result<()> {
    let absolute = std::path::absolute(folder)?;
    let name = absolute.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    BUNDLE.check_free_name(&name)?;
    let longest = NAME_LIMIT - TOOL_SUFFIX.len();
    ensure!(name.len() <= longest, "Keep the name to {longest} characters, since its tool's name starts with it.");
    let shown = folder.display();
    let is_free = fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{shown} is there already, and nothing in it was changed. Choose another name.");

    let files = files(*language);
    for (path, template) in &files {
        replace_file(&folder.join(path), template.replace(PLACEHOLDER, &name).as_bytes())?;
    }
    if *language == Language::Rust {
        fs::write(folder.join("Cargo.lock"), sdk::LOCK_FILE).context("Cargo.lock cannot be written")?;
    }
    sdk::unpack(folder)?;
    println!("Made {shown}. Its tool {name}{TOOL_SUFFIX} is in {}. Next:", folder.join(files[0].0).display());
    println!("  backlot plugin build {shown} --install\n  backlot call {name}{TOOL_SUFFIX} --name world");
    Ok(())
}
