//! What differs between operating systems. The two files offer the same functions.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::ffi::OsStr;
use std::path::PathBuf;

pub use system::*;

/// Where programs are looked for by a host that was started with no `PATH`, as by a scheduler.
const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin:/snap/bin:/opt/homebrew/bin";

/// A program by its name or its path.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or(USUAL_PATH.into());
    which::which_in(name, Some(folders), std::env::current_dir().unwrap_or_default()).ok()
}
