//! The folders that the policy grants.

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

/// Reads `folder/path`, where the folder is one that the policy grants.
pub fn granted(path: &str) -> Result<Path> {
    let (folder, rest) = path.trim().split_once('/').unwrap_or((path.trim(), ""));
    let folders = settings::folders();
    if folders.iter().any(|name| name == folder) {
        return Ok(Path::in_folder(folder, rest.trim_end_matches('/')));
    }
    Err(Error::denied(format!(
        "{path:.80} is not in a granted folder. Write it as FOLDER/path; the folders are {folders:?}. To grant one, add \
         under [plugins.clikta] in policy.toml: folders = {{ files = {{ path = \"~/demos\", write = true }} }}"
    )))
}
