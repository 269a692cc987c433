//! Which files a plugin may read and change.

use std::path::PathBuf;

use backlot_base::platform::real_path;
use backlot_policy::{FolderGrant, FolderPath, Need};
use backlot_shapes::{Error, ErrorKind, Result};
use backlot_store::{Place, Root};

use super::gate::Gate;

impl Gate {
    /// Where a granted folder is. One that holds the home or the cache is denied: whoever has those has every grant.
    pub fn folder(&self, grant: &FolderGrant) -> Result<PathBuf> {
        let config = self.keeper().config();
        let path = match &grant.path {
            FolderPath::Absolute(path) => path.clone(),
            FolderPath::Project(path) => self.project.checked()?.join(path),
        };
        if [&config.home, &config.cache].iter().any(|own| real_path(own).starts_with(real_path(&path))) {
            let what = format!("use {}, which holds Backlot's own files; grant a folder within it", path.display());
            return Err(self.deny(what));
        }
        Ok(path)
    }

    /// Judges a path that the plugin would read, in a granted folder or else in its private store.
    pub fn readable(&self, folder: Option<&str>, path: &str) -> Result<Place> {
        self.place(folder, path, false)
    }

    /// As [`Self::readable`], for one that it would change.
    pub fn writable(&self, folder: Option<&str>, path: &str) -> Result<Place> {
        self.place(folder, path, true)
    }

    /// Words and logs the failure of work on a path. A link that leads out shows only when it is followed.
    pub fn file_error(&self, path: &str, error: Error) -> Error {
        match error.kind == ErrorKind::DENIED {
            true => self.deny(format_args!("use the path {path:?}: a link in it leads out of its folder")),
            false => error,
        }
    }

    fn place(&self, folder: Option<&str>, path: &str, write: bool) -> Result<Place> {
        let root = match folder.map(|name| (name, self.grants().folders.get(name))) {
            None => {
                let store = self.keeper().config().store_folder(self.plugin());
                Root::new(store).with_quota(self.quota(), self.grants().limits.store)
            }
            Some((_, Some(grant))) if grant.write || !write => Root::new(self.folder(grant)?),
            Some((name, grant)) => {
                let what = format!("{} the folder {name:?}", if grant.is_some() { "change" } else { "use" });
                return Err(self.deny_for(what, Need::Folder { name: name.into(), write }));
            }
        };
        root.at(path).map_err(|why| self.deny(format_args!("use the path {path:.200?}: {why}")))
    }
}

#[cfg(test)]
mod tests {
    use backlot_base::Config;
    use backlot_policy::Grants;

    use super::*;
    use crate::Gatekeeper;

    fn gate_with_notes(root: &std::path::Path, notes: FolderGrant) -> Gate {
        let config = Config { home: root.join("home"), cache: root.join("cache"), ..Config::default() };
        let grants = Grants { folders: [("notes".into(), notes)].into(), ..Grants::default() };
        Gate::new(&Gatekeeper::new(&config), "probe").with_grants(grants)
    }

    fn denial(result: Result<Place>) -> String {
        result.err().filter(|error| error.kind == ErrorKind::DENIED).expect("it is denied").message
    }

    #[test]
    fn a_folder_is_changed_only_with_write() {
        let root = tempfile::tempdir().unwrap();
        let notes = root.path().join("notes");
        let gate =
            gate_with_notes(root.path(), FolderGrant { path: FolderPath::Absolute(notes.clone()), write: false });
        assert_eq!(gate.readable(Some("notes"), "a/b").unwrap().absolute(), notes.join("a/b"));
        assert_eq!(gate.writable(None, "a").unwrap().absolute(), root.path().join("home/stores/probe/a"));
        assert!(denial(gate.writable(Some("notes"), "a")).contains("change the folder"));
        assert!(denial(gate.readable(Some("other"), "a")).contains("use the folder"));
        assert!(denial(gate.readable(Some("notes"), "../a")).contains("lead out"));
        assert_eq!(gate.keeper().audit().records(None, true).count(), 3);
    }

    #[test]
    fn a_folder_that_holds_the_home_is_denied() {
        let root = tempfile::tempdir().unwrap();
        let around = FolderGrant { path: FolderPath::Absolute(root.path().canonicalize().unwrap()), write: true };
        let gate = gate_with_notes(&root.path().canonicalize().unwrap(), around);
        assert!(denial(gate.readable(Some("notes"), "a")).contains("Backlot's own files"));
    }
}
