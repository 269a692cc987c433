//! Files: the plugin's private store, and the folders that the policy grants.
//!
//! A `&str` or `String` is a path in the private store; [`Path::in_folder`] names one in a granted folder.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::imports::store as raw;
use crate::system::milliseconds;
use crate::{Error, OrError, Result, json};

/// A file or folder, relative to its root, with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub struct Path {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    path: String,
}

impl Path {
    /// A path in the private store.
    pub fn private(path: impl Into<String>) -> Self {
        Self { folder: None, path: path.into() }
    }

    /// A path in a granted folder. The empty path is the folder itself.
    pub fn in_folder(folder: &str, path: impl Into<String>) -> Self {
        Self { folder: Some(folder.into()), path: path.into() }
    }

    /// The path of something within this folder.
    pub fn join(&self, name: impl Display) -> Self {
        let separator = if self.path.is_empty() { "" } else { "/" };
        Self { folder: self.folder.clone(), path: format!("{}{separator}{name}", self.path) }
    }

    pub(crate) fn raw(&self) -> raw::Location {
        raw::Location { folder: self.folder.clone(), path: self.path.clone() }
    }
}

impl Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.path)
    }
}

impl From<&str> for Path {
    fn from(path: &str) -> Self {
        Self::private(path)
    }
}

impl From<String> for Path {
    fn from(path: String) -> Self {
        Self::private(path)
    }
}

impl From<&Path> for Path {
    fn from(path: &Path) -> Self {
        path.clone()
    }
}

/// What is known of a file or folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entry {
    /// The last part of its path.
    pub name: String,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// In bytes.
    pub size: u64,
    /// In milliseconds since 1970.
    pub modified: u64,
}

impl From<raw::Entry> for Entry {
    fn from(raw::Entry { name, is_folder, size, modified }: raw::Entry) -> Self {
        Self { name, is_folder, size, modified }
    }
}

/// Sole use of a path, until this is dropped.
#[must_use]
pub struct Guard {
    _held: raw::Guard,
}

/// Returns a file's bytes, if it is there.
pub fn read(path: impl Into<Path>) -> Result<Option<Vec<u8>>> {
    read_from(path, 0)
}

/// Returns a file's bytes from `offset` on, if it is there.
pub fn read_from(path: impl Into<Path>, offset: u64) -> Result<Option<Vec<u8>>> {
    Ok(raw::read(&path.into().raw(), offset)?)
}

/// Returns a UTF-8 file's text, if it is there.
pub fn read_text(path: impl Into<Path>) -> Result<Option<String>> {
    let path = path.into();
    read(&path)?.map(String::from_utf8).transpose().or_invalid(format_args!("{path} is not saved as UTF-8"))
}

/// Returns a JSON file's value, if it is there. The error for a damaged one names the file and the place.
pub fn read_json<T: DeserializeOwned>(path: impl Into<Path>) -> Result<Option<T>> {
    let path = path.into();
    read_text(&path)?.map(|text| json::decode(&text).map_err(|error| error.during(&path))).transpose()
}

/// As [`read_json`], for an object with a `version`. One that is past `newest` is an error.
pub fn read_versioned<T: DeserializeOwned>(path: impl Into<Path>, newest: u32) -> Result<Option<T>> {
    #[derive(serde::Deserialize)]
    struct Header {
        version: u32,
    }
    let path = path.into();
    let read = |text: String| match json::decode::<Header>(&text)?.version {
        version if version > newest => {
            Err(Error::invalid(format!("it has version {version}, from a newer Backlot or plugin. Update to read it.")))
        }
        _ => json::decode(&text),
    };
    read_text(&path)?.map(read).transpose().map_err(|error| error.during(&path))
}

/// Replaces a file whole or not at all, making its folders. It has reached the disk on return.
pub fn write(path: impl Into<Path>, data: impl AsRef<[u8]>) -> Result<()> {
    Ok(raw::write(&path.into().raw(), data.as_ref(), true)?)
}

/// As [`write()`], but faster: the file survives a killed process, and perhaps not a power cut.
pub fn write_quickly(path: impl Into<Path>, data: impl AsRef<[u8]>) -> Result<()> {
    Ok(raw::write(&path.into().raw(), data.as_ref(), false)?)
}

/// As [`write()`], as indented JSON.
pub fn write_json(path: impl Into<Path>, value: &(impl Serialize + ?Sized)) -> Result<()> {
    write(path, serde_json::to_string_pretty(value)? + "\n")
}

/// Changes a JSON file under its lock, so that no other change is lost. If `change` fails, nothing is written.
pub fn update_json<T: Default + DeserializeOwned + Serialize, R>(
    path: impl Into<Path>,
    change: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let path = path.into();
    let _guard = lock(&path)?;
    let mut value = read_json(&path)?.unwrap_or_default();
    let result = change(&mut value)?;
    write_json(&path, &value)?;
    Ok(result)
}

/// Adds to a file's end, durably. A failed append leaves the file as it was.
pub fn append(path: impl Into<Path>, data: impl AsRef<[u8]>) -> Result<()> {
    Ok(raw::append(&path.into().raw(), data.as_ref(), true)?)
}

/// As [`append`], with the promise of [`write_quickly`].
pub fn append_quickly(path: impl Into<Path>, data: impl AsRef<[u8]>) -> Result<()> {
    Ok(raw::append(&path.into().raw(), data.as_ref(), false)?)
}

/// Copies a file without passing it through the plugin's memory.
pub fn copy(source: impl Into<Path>, destination: impl Into<Path>) -> Result<()> {
    Ok(raw::copy(&source.into().raw(), &destination.into().raw())?)
}

/// Moves a file or folder within one root, in one step.
pub fn rename(source: impl Into<Path>, destination: impl Into<Path>) -> Result<()> {
    Ok(raw::rename(&source.into().raw(), &destination.into().raw())?)
}

/// Removes a file, or a folder with all that it holds, if it is there.
pub fn remove(path: impl Into<Path>) -> Result<()> {
    Ok(raw::remove(&path.into().raw())?)
}

/// Returns a folder's entries by name. A missing folder has none.
pub fn entries(path: impl Into<Path>) -> Result<Vec<Entry>> {
    Ok(raw::entries(&path.into().raw())?.into_iter().map(Entry::from).collect())
}

/// Describes a file or folder, if it is there.
pub fn stat(path: impl Into<Path>) -> Result<Option<Entry>> {
    Ok(raw::stat(&path.into().raw())?.map(Entry::from))
}

/// Waits for sole use of a path, among all processes that ask. It makes the path's folder. A job waits as long as
/// it takes. Once cancelled, it waits one second more, so that it can still save its state.
pub fn lock(path: impl Into<Path>) -> Result<Guard> {
    Ok(Guard { _held: raw::lock(&path.into().raw())? })
}

/// Returns a token that changes when the file, or the folder's list of entries, does. Take it before you read.
pub fn version(path: impl Into<Path>) -> Result<String> {
    Ok(raw::watch(&path.into().raw(), None, 0)?)
}

/// Waits until the [`version`] is no longer `seen`, or for `timeout`, and returns the version then.
pub fn wait(path: impl Into<Path>, seen: &str, timeout: Duration) -> Result<String> {
    Ok(raw::watch(&path.into().raw(), Some(seen), milliseconds(timeout))?)
}

/// Returns the absolute path, to show to a person.
pub fn locate(path: impl Into<Path>) -> Result<String> {
    Ok(raw::locate(&path.into().raw())?)
}
