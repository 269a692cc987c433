//! The files of a browser profile, through which hosts find the browser that another has started.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

/// One profile's folder, which may not exist yet.
#[derive(Clone)]
pub struct ProfileFolder {
    folder: PathBuf,
}

impl ProfileFolder {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Every profile under a folder.
    pub fn all(parent: &Path) -> impl Iterator<Item = Self> {
        fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| Self::at(entry.path()))
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Where it is there, this leads to the folder that holds the browser's own files, since a snap cannot reach ours.
    pub fn snap_link(&self) -> PathBuf {
        self.folder.join("snap")
    }

    fn browser_files(&self) -> PathBuf {
        fs::read_link(self.snap_link()).unwrap_or_else(|_| self.folder.clone())
    }

    pub fn data(&self) -> PathBuf {
        self.browser_files().join("data")
    }

    /// Holds what the browser downloads, and the copies that it is to upload, until it closes.
    pub fn transfers(&self) -> PathBuf {
        self.browser_files().join("downloads")
    }

    pub fn running_file(&self) -> PathBuf {
        self.folder.join("running.json")
    }

    /// Holds a file for each host, which lists its tabs.
    pub fn tab_lists(&self) -> PathBuf {
        self.folder.join("tabs")
    }

    pub fn lock_file(&self, name: &str) -> io::Result<File> {
        File::options()
            .create(true)
            .truncate(false)
            .read(true)
            .write(true)
            .open(self.folder.join(format!("{name}.lock")))
    }

    /// What the keeper wrote of its browser, for as long as it holds its lock.
    pub fn running<T: DeserializeOwned>(&self) -> Option<T> {
        let text = fs::read(self.running_file()).ok()?;
        self.lock_file("keeper").ok()?.try_lock_shared().err()?;
        serde_json::from_slice(&text).ok()
    }
}
