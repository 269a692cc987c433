//! Which folder a host takes for the project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use backlot_shapes::{Error, Result};
use tokio::sync::watch;

use crate::platform::real_path;

/// A folder that the user gave, else the one that the MCP client has open, else the working folder. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Project {
    first: Arc<Choice>,
    current: Arc<watch::Sender<Choice>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Choice {
    folder: PathBuf,
    /// Somebody named it. A client may start its servers anywhere, so the working folder is only likely to be meant.
    is_named: bool,
}

impl Project {
    fn new(first: Choice) -> Self {
        Self { current: Arc::new(watch::Sender::new(first.clone())), first: Arc::new(first) }
    }

    pub fn given(folder: PathBuf) -> Self {
        Self::new(Choice { folder, is_named: true })
    }

    pub fn working_folder(folder: PathBuf) -> Self {
        Self::new(Choice { folder, is_named: false })
    }

    /// The project as it is now, which follows no client.
    pub fn fixed(&self) -> Self {
        Self::new(self.current.borrow().clone())
    }

    pub fn is_given(&self) -> bool {
        self.first.is_named
    }

    /// The folder, whether or not it can be a project.
    pub fn folder(&self) -> PathBuf {
        self.current.borrow().folder.clone()
    }

    /// The folder, unless it is one where clients start their servers when they have no project.
    pub fn checked(&self) -> Result<PathBuf> {
        let current = self.current.borrow().clone();
        let what = match current.fault(std::env::home_dir().as_deref()) {
            None => return Ok(current.folder),
            Some(what) => what,
        };
        Err(Error::unavailable(format!(
            "{} is not a project's folder: {what}. Open your project in the MCP client, or set BACKLOT_PROJECT to its \
             folder, in the `env` of this server's entry there.",
            current.folder.display()
        )))
    }

    /// Takes in the folders that the client has open. A working folder within one of them stays, as it says more.
    pub fn follow(&self, roots: &[PathBuf]) {
        let working = real_path(&self.first.folder);
        let stays = self.is_given()
            || roots.iter().any(|root| working.starts_with(real_path(root)) && working != real_path(root));
        let root = roots.iter().find(|root| real_path(root) == working).or(roots.first()).filter(|_| !stays);
        let choice = root.map_or((*self.first).clone(), |root| Choice { folder: root.clone(), is_named: true });
        self.current.send_if_modified(|current| {
            real_path(&std::mem::replace(current, choice).folder) != real_path(&current.folder)
        });
    }

    /// Ends when the folder is another than it is now.
    pub fn until_moved(&self) -> impl Future<Output = ()> + '_ {
        let mut changes = self.current.subscribe();
        async move { changes.changed().await.expect("this holds the sender") }
    }
}

impl Choice {
    fn fault(&self, user_home: Option<&Path>) -> Option<&'static str> {
        if !self.folder.is_dir() {
            Some("there is no such folder")
        } else if self.folder.parent().is_none() {
            Some("it is the root of the disk")
        } else if !self.is_named && user_home.is_some_and(|home| real_path(home) == real_path(&self.folder)) {
            Some("it is your home folder")
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_root_is_taken_unless_the_working_folder_is_in_one() {
        let chosen = |project: &Project, roots: &[&str]| {
            project.follow(&roots.iter().map(PathBuf::from).collect::<Vec<_>>());
            project.folder()
        };
        let project = Project::working_folder("/a/web".into());
        assert_eq!(chosen(&project, &["/b", "/c"]), Path::new("/b"));
        assert_eq!(chosen(&project, &["/b", "/a/web"]), Path::new("/a/web"));
        assert_eq!(chosen(&project, &["/b", "/a"]), Path::new("/a/web"));
        assert_eq!(chosen(&project, &["/a/web/src"]), Path::new("/a/web/src"));
        assert_eq!(chosen(&project, &[]), Path::new("/a/web"));
        assert_eq!(chosen(&Project::given("/d".into()), &["/b"]), Path::new("/d"));
    }
}
