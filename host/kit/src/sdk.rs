//! The SDK and the WIT that the binary carries, so that a plugin builds anywhere and fits this host.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use toml_edit::{Array, DocumentMut, value};

/// Where they go in a plugin's folder.
pub const FOLDER: &str = ".backlot";
/// The versions that the SDK is tested with.
pub const LOCK_FILE: &str = include_str!("../../../Cargo.lock");

static CARRIED: [(&str, Dir); 2] = [
    ("wit", include_dir!("$CARGO_MANIFEST_DIR/../../wit")),
    ("plugins/sdk", include_dir!("$CARGO_MANIFEST_DIR/../../plugins/sdk")),
];

fn files_under(folder: &'static Dir, place: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let own = folder.files().map(|file| (Path::new(place).join(file.path()), file.contents().to_vec()));
    own.chain(folder.dirs().flat_map(|inner| files_under(inner, place))).collect()
}

/// Backlot's own workspace, which the SDK's manifest inherits from, with only the SDK in it.
fn workspace() -> Result<String> {
    let mut manifest: DocumentMut = include_str!("../../../Cargo.toml").parse()?;
    manifest.retain(|key, _| key == "workspace");
    manifest["workspace"]["members"] = value(Array::from_iter(["plugins/sdk", "wit/shapes"]));
    Ok(manifest.to_string())
}

/// Brings a plugin's copy up to date. One that is up to date is left alone, so that nothing is rebuilt.
pub fn unpack(plugin: &Path) -> Result<()> {
    let folder = plugin.join(FOLDER);
    let mut files: Vec<_> = CARRIED.iter().flat_map(|(place, carried)| files_under(carried, place)).collect();
    files.push(("Cargo.toml".into(), workspace()?.into()));
    if files.iter().all(|(path, content)| fs::read(folder.join(path)).is_ok_and(|there| there == *content)) {
        return Ok(());
    }
    CARRIED.iter().for_each(|(place, _)| drop(fs::remove_dir_all(folder.join(place))));
    for (path, content) in files {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, content));
        written.with_context(|| format!("{} cannot be written", path.display()))?;
    }
    Ok(())
}
