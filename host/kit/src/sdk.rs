//! The SDKs and the WIT that the binary carries, so that a plugin builds anywhere and fits this host.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use toml_edit::{Array, DocumentMut, value};

/// Where they go in a plugin's folder.
pub const FOLDER: &str = ".backlot";
/// The versions that the SDK is tested with.
pub const LOCK_FILE: &str = include_str!("../../../Cargo.lock");

/// All that any language puts into [`FOLDER`].
const PLACES: [&str; 4] = ["wit", "plugins/sdk", "python", "javascript"];

static WIT: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../wit");
static SDKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../plugins/sdk");

/// What `build.rs` made of `wit/shapes`.
macro_rules! generated {
    ($($name:literal),*) => { [$(($name, include_str!(concat!(env!("OUT_DIR"), "/", $name)))),*] };
}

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

type Files = Vec<(PathBuf, Vec<u8>)>;

fn files_under(folder: &'static Dir, place: &str) -> Files {
    let own = folder.files().map(|file| (Path::new(place).join(file.path()), file.contents().to_vec()));
    let inner = folder.dirs().filter(|inner| !inner.path().ends_with("__pycache__"));
    own.chain(inner.flat_map(|inner| files_under(inner, place))).collect()
}

/// Backlot's own workspace, which the SDK's manifest inherits from, with only the SDK in it.
fn workspace() -> Result<String> {
    let mut manifest: DocumentMut = include_str!("../../../Cargo.toml").parse()?;
    manifest.retain(|key, _| key == "workspace");
    manifest["workspace"]["members"] = value(Array::from_iter(["plugins/sdk", "wit/shapes"]));
    Ok(manifest.to_string())
}

fn files(language: Language) -> Result<Files> {
    let part = |name: &str, place| files_under(SDKS.get_dir(name).expect("plugins/sdk has it"), place);
    let file = |path: &str, text: &str| (PathBuf::from(path), text.as_bytes().to_vec());
    let interpreted = |name: &str, shapes: &str, types: [(&str, &str); 3]| {
        let world = file("wit/interpreted.wit", include_str!("../../../plugins/sdk/interpreted.wit"));
        let types = types.map(|(module, text)| file(&format!("{name}/{shapes}/{module}"), text));
        [part(name, ""), types.into(), vec![world]].concat()
    };
    let sdk = match language {
        Language::Rust => {
            let manifest = file("plugins/sdk/Cargo.toml", include_str!("../../../plugins/sdk/Cargo.toml"));
            [part("src", "plugins/sdk"), vec![manifest, file("Cargo.toml", &workspace()?)]].concat()
        }
        Language::Python => interpreted("python", "backlot/shapes", generated!("core.py", "browser.py", "person.py")),
        Language::Javascript => {
            interpreted("javascript", "shapes", generated!("core.d.ts", "browser.d.ts", "person.d.ts"))
        }
    };
    Ok([files_under(&WIT, "wit"), sdk].concat())
}

/// Brings a plugin's copy up to date. One that is up to date is left alone, so that nothing is rebuilt.
pub fn unpack(plugin: &Path, language: Language) -> Result<()> {
    let (folder, files) = (plugin.join(FOLDER), files(language)?);
    if files.iter().all(|(path, content)| fs::read(folder.join(path)).is_ok_and(|there| there == *content)) {
        return Ok(());
    }
    PLACES.iter().for_each(|place| drop(fs::remove_dir_all(folder.join(place))));
    for (path, content) in files {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, content));
        written.with_context(|| format!("{} cannot be written", path.display()))?;
    }
    Ok(())
}
