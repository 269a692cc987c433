//! Writes the types of `wit/shapes` in Python and in TypeScript. They are read from the source, so that no plugin has to
//! compile a derive for them.

#[path = "generate/python.rs"]
mod python;
#[path = "generate/shapes.rs"]
mod shapes;
#[path = "generate/typescript.rs"]
mod typescript;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// Each generated module, and the files or folders of `wit/shapes/src` that it is made from.
const MODULES: [(&str, &[&str]); 3] =
    [("core", &["call.rs", "descriptor.rs", "error.rs"]), ("browser", &["browser"]), ("person", &["person.rs"])];

fn main() -> Result<()> {
    // `include_dir!` does not tell Cargo which folders it has read.
    println!("cargo::rerun-if-changed=../../wit");
    println!("cargo::rerun-if-changed=../../plugins/sdk");

    let (out, source) = (PathBuf::from(env::var("OUT_DIR")?), Path::new("../../wit/shapes/src"));
    for (module, places) in MODULES {
        let mut files = Vec::new();
        for place in places.iter().map(|place| source.join(place)) {
            match fs::read_dir(&place) {
                Ok(entries) => files.extend(entries.flatten().map(|entry| entry.path())),
                Err(_) => files.push(place),
            }
        }
        files.sort();
        let shapes = shapes::read(&files).context("host/kit/generate cannot put wit/shapes into other languages")?;
        fs::write(out.join(format!("{module}.py")), python::module(&shapes))?;
        fs::write(out.join(format!("{module}.d.ts")), typescript::module(&shapes))?;
    }
    Ok(())
}
