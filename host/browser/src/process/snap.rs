//! A browser that is a snap, as Ubuntu's Chromium is. It has a `/tmp` of its own, and cannot enter the home's hidden
//! folders, where profiles usually are. So its files go under `~/snap`, and the rest of the profile stays where it is.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, iter};

use backlot_base::{platform, random_hex};
use backlot_store::ProfileFolder;

/// The name of the snap that a program is, links to, or is a script for.
fn snap_of(program: &Path) -> Option<String> {
    let mut start = Vec::new();
    fs::File::open(program).ok()?.take(16 << 10).read_to_end(&mut start).ok()?;
    let script = if start.starts_with(b"#!") { String::from_utf8_lossy(&start) } else { "".into() };
    let runs = script.lines().filter_map(|line| line.trim().strip_prefix("exec ")?.split_whitespace().next());
    // Followed to its end, a snap's launcher is only `snap`.
    let next = |path: &PathBuf| Some(path.with_file_name("").join(fs::read_link(path).ok()?));
    let links = iter::successors(Some(program.to_owned()), next);
    let mut paths = links.chain(runs.map(|path| path.trim_matches(['"', '\'']).into()));
    let launcher = paths.find(|path| path.with_file_name("").ends_with("snap/bin") && path.exists())?;
    Some(launcher.file_stem()?.to_str()?.into())
}

/// Whether a snap may write in a folder, which is given from the user's home on.
fn reaches(snap: &str, folder: &Path) -> bool {
    match folder.strip_prefix("snap") {
        Ok(within) => within.starts_with(snap),
        Err(_) => !folder.as_os_str().as_encoded_bytes().starts_with(b"."),
    }
}

/// Puts a profile's browser files where this program can reach them, with what they hold. No browser may have them.
pub fn make_reachable(profile: &ProfileFolder, program: &Path) -> io::Result<()> {
    let link = profile.snap_link();
    if !link.is_symlink() {
        let Some((snap, home)) = snap_of(program).zip(std::env::home_dir()) else { return Ok(()) };
        let (home, folder) = (home.canonicalize()?, profile.path().canonicalize()?);
        if folder.strip_prefix(&home).is_ok_and(|folder| reaches(&snap, folder)) {
            return Ok(());
        }
        // A new name each time, so that the logins of a profile that was deleted do not come back.
        let name = format!("{}-{}", folder.file_name().unwrap_or_default().display(), random_hex(4));
        platform::link_folder(&home.join("snap").join(snap).join("common/backlot").join(name), &link)?;
    }
    // Removing the snap removes this too.
    platform::create_private_folder(&fs::read_link(link)?)?;
    let (old, new) = (profile.path().join("data"), profile.data());
    if old.exists() && !new.exists() {
        // The two may be on different disks.
        let moved = Command::new("mv").args([old, new]).env("PATH", platform::search_path()).output()?;
        if !moved.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&moved.stderr).trim().to_owned()));
        }
    }
    Ok(())
}

/// Removes what a profile has under `~/snap`, where deleting Backlot's home would leave it.
pub fn remove_files(profile: &ProfileFolder) {
    let link = profile.snap_link();
    let _ = fs::read_link(&link).and_then(fs::remove_dir_all).and_then(|()| fs::remove_file(link));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snap_reaches_what_is_not_hidden_and_its_own() {
        for folder in ["backlot/profiles/a", "work/.backlot/profiles/a", "snap/chromium/common/a", "snapshots/a"] {
            assert!(reaches("chromium", Path::new(folder)), "{folder}");
        }
        for folder in [".local/share/backlot/profiles/a", "snap/code/12/.local/share/backlot/profiles/a"] {
            assert!(!reaches("chromium", Path::new(folder)), "{folder}");
        }
    }
}
