//! The facts of a machine that a policy is read with.

use std::path::{Path, PathBuf};

/// What a policy may refer to.
pub struct Environment<'a> {
    /// Returns a variable's value.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// What `~` stands for.
    pub user_home: &'a Path,
    /// What a relative path starts from.
    pub folder: &'a Path,
}

impl Environment<'_> {
    /// A path that is absolute, or from `~`, or from the policy's folder.
    pub(super) fn path(&self, written: &str) -> PathBuf {
        Path::new(written)
            .strip_prefix("~")
            .map_or_else(|_| self.folder.join(written), |rest| self.user_home.join(rest))
    }
}
