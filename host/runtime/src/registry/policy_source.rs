//! The policy file on disk, and the last good policy that it held.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use backlot_policy::Policy;
use backlot_store::Stamp;

use crate::bundle::Bundle;

fn read(bundle: Bundle, path: &Path) -> Result<Policy> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => bundle.parse_policy("", path),
        text => {
            bundle.parse_policy(&text.with_context(|| format!("The policy {} cannot be read", path.display()))?, path)
        }
    }
}

pub struct PolicySource {
    bundle: Bundle,
    path: PathBuf,
    stamp: Option<Stamp>,
    pub policy: Policy,
    /// Why the file as it is now is not in force.
    pub error: Option<String>,
}

impl PolicySource {
    pub fn new(bundle: Bundle, path: PathBuf) -> Result<Self> {
        Ok(Self { stamp: Stamp::of(&path), policy: read(bundle, &path)?, error: None, bundle, path })
    }

    /// Reads the file if its size or time has changed, and says whether it did.
    pub fn reload_if_touched(&mut self) -> bool {
        Stamp::of(&self.path) != self.stamp && self.reload()
    }

    /// Editors save by emptying or removing a file and then writing it. That moment must not bring the wider
    /// defaults back, so an empty or missing file counts only once it has stayed so.
    pub fn reload(&mut self) -> bool {
        let is_blank = |stamp: Option<Stamp>| stamp.is_none_or(|stamp| stamp.size == 0);
        if is_blank(Stamp::of(&self.path)) && !is_blank(self.stamp) {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        self.stamp = Stamp::of(&self.path);
        self.error = match read(self.bundle, &self.path) {
            Ok(policy) => {
                self.policy = policy;
                None
            }
            Err(error) => Some(format!("{error:#}\nThe last good policy stays in force.")),
        };
        true
    }
}
