//! The facts of a machine that a policy is read with.

use std::path::Path;

/// What a policy may refer to.
pub struct Environment<'a> {
    /// Returns a variable's value.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// What `~` stands for.
    pub user_home: &'a Path,
    /// What a relative path starts from.
    pub folder: &'a Path,
}
