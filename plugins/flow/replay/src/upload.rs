//! Which files a run may upload.

use backlot_sdk::store::{self, Path};
use backlot_sdk::{Error, Result, settings};

/// Where a file parameter's value points: into the store's `uploads` folder, or into a granted one.
pub fn upload_path(value: &str) -> Result<Path> {
    let mut roots = vec![(String::new(), Path::private("uploads"))];
    roots.extend(settings::folders().into_iter().map(|name| (format!("{name}/"), Path::in_folder(&name, ""))));
    let value = value.replace('\\', "/");
    let mut places = Vec::new();
    for (prefix, root) in roots {
        // A folder in the project is nowhere for a host that has no project.
        let Ok(place) = store::locate(&root) else { continue };
        let absolute = format!("{}/", place.replace('\\', "/").trim_end_matches('/'));
        let rest = value.strip_prefix(&absolute).or(value.strip_prefix(&prefix)).unwrap_or(&value);
        if store::stat(root.join(rest)).is_ok_and(|entry| entry.is_some_and(|entry| !entry.is_folder)) {
            return Ok(root.join(rest));
        }
        places.push(place);
    }
    Err(Error::invalid(format!(
        "The file \"{value}\" is in none of the folders that may be read: {}. Put it in one, or grant its \
         folder under `folders` in this plugin's entry of policy.toml.",
        places.join(", ")
    )))
}
