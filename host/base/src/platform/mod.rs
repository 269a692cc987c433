//! What differs between operating systems. `unix.rs` and `windows.rs` offer the same functions.

mod places;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub use system::*;

use crate::System;

fn expand(places: &[impl AsRef<str>]) -> Vec<PathBuf> {
    places::expand(places, |name| env::var_os(name))
}

/// The `PATH` on which programs are looked for, and that they need for those which they run in turn.
pub fn search_path() -> OsString {
    let given = env::var_os("PATH").filter(|path| !path.is_empty());
    let first = match &given {
        Some(path) => env::split_paths(path).collect(),
        None => expand(places::system_folders(System::CURRENT)),
    };
    let all = [first, expand(places::package_folders(System::CURRENT))].concat();
    env::join_paths(all).ok().or(given).unwrap_or_default()
}

/// A program by its name or its path.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which_in(name, Some(search_path()), env::current_dir().unwrap_or_default()).ok()
}

/// Where browsers are installed, apart from the [`search_path`].
pub fn browser_locations() -> Vec<PathBuf> {
    expand(&places::browsers(System::CURRENT))
}

/// A path with its links followed, or as it is if it leads nowhere.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
