//! A file or folder under a root, and what can be done with it.

use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use backlot_base::System;
use backlot_policy::Size;
use backlot_shapes::{Error, Result};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, OpenOptions};
use cap_tempfile::TempFile;

use super::quota::{ENTRY_COST, Quota};
use super::{blocking, changes, name};

/// A folder that no path or link leads out of. It is made on the first write.
#[derive(Clone)]
pub struct Root {
    path: Arc<Path>,
    quota: Option<(Arc<Quota>, Size)>,
}

impl Root {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into().into(), quota: None }
    }

    pub fn with_quota(self, quota: Arc<Quota>, limit: Size) -> Self {
        Self { quota: Some((quota, limit)), ..self }
    }

    /// The place that a relative path names, or why it names none.
    pub fn at(&self, path: &str) -> Result<Place, &'static str> {
        Ok(Place { root: self.clone(), path: name::relative(path)? })
    }

    fn open(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(&self.path, ambient_authority())
    }
}

/// What is known of a file or folder.
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
    /// In milliseconds since 1970.
    pub modified: u64,
}

impl Entry {
    fn new(name: String, metadata: &Metadata) -> Self {
        let age = metadata.modified().ok().and_then(|time| time.into_std().duration_since(UNIX_EPOCH).ok());
        let (is_folder, modified) = (metadata.is_dir(), age.unwrap_or_default().as_millis() as u64);
        Self { name, is_folder, size: if is_folder { 0 } else { metadata.len() }, modified }
    }
}

/// A file or folder under a [`Root`], which may not exist yet.
#[derive(Clone)]
pub struct Place {
    root: Root,
    path: PathBuf,
}

fn found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Makes a folder's new entries durable. Not every system can, and the entries are there regardless.
fn sync_folder(folder: &Dir) {
    let _ = folder.open(".").and_then(|folder| folder.sync_all());
}

impl Place {
    /// The absolute path, for people and for keys. Opening it would go round the root's protection.
    pub fn absolute(&self) -> PathBuf {
        self.root.path.join(&self.path).components().collect()
    }

    /// Runs file work on this place, and words its failure.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        doing: &'static str,
        work: impl FnOnce(&Self) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let place = self.clone();
        blocking(move || work(&place)).await.map_err(|error| {
            let path = self.absolute();
            let message = format!("{} cannot be {doing}: {error}.", path.display());
            match error.kind() {
                // cap-std's refusal of a link that leads out comes from no system call.
                ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
                    Error::denied(format!("Denied: {message}"))
                }
                ErrorKind::NotFound => Error::not_found(message),
                ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => Error::limit(message),
                ErrorKind::StorageFull => Error::limit(message + " The disk is full: free some space and try again."),
                ErrorKind::DirectoryNotEmpty | ErrorKind::AlreadyExists => Error::conflict(message),
                _ => Error::failed(message),
            }
        })
    }

    async fn change(
        &self,
        doing: &'static str,
        work: impl FnOnce(&Self) -> io::Result<()> + Send + 'static,
    ) -> Result<()> {
        self.run(doing, work).await.inspect(|()| changes::announce())
    }

    /// Makes the folder that holds this place, charging for `size` bytes in it. Returns the folder and the name there.
    pub(super) fn prepare(&self, size: u64, replaces: bool) -> io::Result<(Dir, &Path)> {
        let name = self.path.file_name().ok_or(ErrorKind::IsADirectory)?;
        let root =
            self.root.open().or_else(|_| std::fs::create_dir_all(&self.root.path).and_then(|()| self.root.open()))?;
        if let Some((quota, limit)) = &self.root.quota {
            let old = root.metadata(&self.path).map(|old| old.len());
            let entries = if old.is_ok() { 0 } else { self.path.components().count() as u64 };
            quota.charge(&root, *limit, size + entries * ENTRY_COST, if replaces { old.unwrap_or(0) } else { 0 })?;
        }
        let parent = Path::new(".").join(self.path.parent().unwrap_or(Path::new("")));
        let folder = root.open_dir(&parent).or_else(|error| match error.kind() {
            ErrorKind::NotFound => root.create_dir_all(&parent).and_then(|()| root.open_dir(&parent)),
            _ => Err(error),
        })?;
        Ok((folder, Path::new(name)))
    }

    pub(super) fn metadata(&self) -> io::Result<Option<Metadata>> {
        found(self.root.open().and_then(|root| root.metadata(&self.path)))
    }

    pub(super) fn listing(&self) -> io::Result<Vec<(String, cap_std::fs::DirEntry)>> {
        let entries =
            found(self.root.open().and_then(|root| root.read_dir(&self.path)))?.into_iter().flatten().flatten();
        let named = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry)));
        let mut listing: Vec<_> = named.filter(|(name, _)| !name.starts_with(name::RESERVED)).collect();
        listing.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(listing)
    }

    /// Opens nothing but a plain file: a pipe or a device could block for ever.
    fn open_file(&self) -> io::Result<Option<std::fs::File>> {
        match self.metadata()? {
            Some(metadata) if !metadata.is_file() => Err(io::Error::new(ErrorKind::NotFound, "it is not a file")),
            _ => found(self.root.open().and_then(|root| Ok(root.open(&self.path)?.into_std()))),
        }
    }

    /// Opens a file for reading. A missing one is `NOT_FOUND`.
    pub async fn open(&self) -> Result<std::fs::File> {
        self.run("read", |place| place.open_file()?.ok_or(ErrorKind::NotFound.into())).await
    }

    /// Returns a file's bytes from `offset` on, if they are within `limit`.
    pub async fn read(&self, offset: u64, limit: Size) -> Result<Option<Vec<u8>>> {
        self.run("read", move |place| {
            let Some(mut file) = place.open_file()? else { return Ok(None) };
            let size = file.metadata()?.len().saturating_sub(offset);
            if size > limit.0 {
                return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is over {limit}")));
            }
            let mut bytes = Vec::with_capacity(size as usize);
            file.seek(io::SeekFrom::Start(offset))?;
            file.take(size).read_to_end(&mut bytes)?;
            Ok(Some(bytes))
        })
        .await
    }

    fn replace(&self, mut content: impl Read, size: u64, durable: bool) -> io::Result<()> {
        let (folder, name) = self.prepare(size, true)?;
        let mut file = TempFile::new(&folder)?;
        io::copy(&mut content, &mut file)?;
        if durable {
            file.as_file().sync_all()?;
        }
        file.replace(name)?;
        if durable {
            sync_folder(&folder);
        }
        Ok(())
    }

    /// Replaces a file whole or not at all.
    pub async fn write(&self, data: Vec<u8>, durable: bool) -> Result<()> {
        self.change("written", move |place| place.replace(data.as_slice(), data.len() as u64, durable)).await
    }

    /// Replaces a file with an open one's content, durably, and whole or not at all.
    pub async fn write_from(&self, source: std::fs::File) -> Result<()> {
        self.change("written", move |place| place.replace(&source, source.metadata()?.len(), true)).await
    }

    /// Adds to a file's end, or leaves it as it was.
    pub async fn append(&self, data: Vec<u8>, durable: bool) -> Result<()> {
        self.change("written", move |place| place.append_on(System::CURRENT, &data, durable)).await
    }

    fn append_on(&self, system: System, data: &[u8], durable: bool) -> io::Result<()> {
        let (folder, name) = self.prepare(data.len() as u64, false)?;
        if self.metadata()?.is_some_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not a file"));
        }
        // Windows can neither lock nor shorten a file that is open only for appending.
        let open = |name: &Path| folder.open_with(name, OpenOptions::new().write(true).create(true));
        let mut file = open(name)?.into_std();
        // A lock there keeps readers out too, so it is on a file that nobody reads.
        let beside = (system == System::Windows).then(|| open(Path::new(&format!("{}appending", name::RESERVED))));
        let beside = beside.transpose()?.map(cap_std::fs::File::into_std);
        beside.as_ref().unwrap_or(&file).lock()?;
        let length = file.seek(io::SeekFrom::End(0))?;
        let written = file.write_all(data).and_then(|()| if durable { file.sync_data() } else { Ok(()) });
        if written.is_err() {
            file.set_len(length)?;
        } else if durable && length == 0 {
            sync_folder(&folder);
        }
        written
    }

    /// Moves this to another place under the same root.
    pub async fn rename(&self, destination: Self) -> Result<()> {
        if self.root.path != destination.root.path {
            return Err(Error::invalid("A file can be moved only within one folder. Copy it, then remove it."));
        }
        self.change("moved", move |place| {
            let root = place.root.open()?;
            root.symlink_metadata(&place.path)?;
            let (folder, name) = destination.prepare(0, false)?;
            root.rename(&place.path, &folder, name).map(|()| sync_folder(&folder))
        })
        .await
    }

    /// Removes a file, or a folder with all that it holds, if it is there.
    pub async fn remove(&self) -> Result<()> {
        self.change("removed", |place| {
            place.path.file_name().ok_or(io::Error::other("it is the root"))?;
            let removed = place.root.open().and_then(|root| {
                if root.symlink_metadata(&place.path)?.is_dir() {
                    root.remove_dir_all(&place.path)
                } else {
                    root.remove_file(&place.path)
                }
            });
            found(removed).map(drop)
        })
        .await
    }

    /// A folder's entries by name. A missing folder has none.
    pub async fn entries(&self) -> Result<Vec<Entry>> {
        let describe = |(name, entry): (String, cap_std::fs::DirEntry)| Some(Entry::new(name, &entry.metadata().ok()?));
        self.run("listed", move |place| Ok(place.listing()?.into_iter().filter_map(describe).collect())).await
    }

    pub async fn stat(&self) -> Result<Option<Entry>> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.run("read", |place| Ok(place.metadata()?.map(|metadata| Entry::new(name, &metadata)))).await
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_windows_locks_a_file_beside_the_one_that_it_adds_to() {
        for (system, files) in [(System::Linux, 1), (System::Macos, 1), (System::Windows, 2)] {
            let folder = tempfile::tempdir().unwrap();
            let root = Root::new(folder.path());
            let append = || root.at("log").unwrap().append_on(system, b"ab", false).unwrap();
            std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| (0..50).for_each(|_| append())))));
            assert_eq!(fs::read(folder.path().join("log")).unwrap(), b"ab".repeat(400));
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files);
            assert_eq!(root.at("").unwrap().listing().unwrap().len(), 1);
        }
    }
}
