//! Replacing a file whole or not at all, outside any plugin's root.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

/// For the host's own files, which only the user can read. Without `durable`, a power cut may undo it.
pub fn replace_privately(path: &Path, content: &[u8], durable: bool) -> io::Result<()> {
    put_in_place(NamedTempFile::new_in(made_folder(path)?)?, path, content, durable)
}

/// For the user's files. One that is there keeps its permissions, and a new one gets the usual.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = Builder::new().make_in(made_folder(path)?, |draft| File::create_new(draft))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    put_in_place(draft, path, content, true)
}

/// The folder that a file is in, made if need be.
pub(super) fn made_folder(path: &Path) -> io::Result<PathBuf> {
    let folder = std::path::absolute(path)?.with_file_name("");
    fs::create_dir_all(&folder).map(|()| folder)
}

fn put_in_place(mut draft: NamedTempFile, path: &Path, content: &[u8], durable: bool) -> io::Result<()> {
    draft.write_all(content)?;
    if durable {
        draft.as_file().sync_all()?;
    }
    // On Windows, `persist` cannot replace a file that somebody is reading, and this can.
    let (_, draft) = draft.keep()?;
    fs::rename(&draft, path).inspect_err(|_| drop(fs::remove_file(&draft)))
}
