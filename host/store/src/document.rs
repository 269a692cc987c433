//! The host's own files: versioned JSON that is replaced whole, and that only the user can read.

use std::fs::{self, File};
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use backlot_shapes::{Error, OrError, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::replace::{made_folder, replace_privately};

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    content: &'a T,
}

/// A JSON object on disk, with a `version` beside the fields of `T`.
pub struct Document<T> {
    path: PathBuf,
    version: u32,
    content: PhantomData<fn() -> T>,
}

impl<T: Serialize + DeserializeOwned> Document<T> {
    pub fn new(path: PathBuf, version: u32) -> Self {
        Self { path, version, content: PhantomData }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the content, if the file is there. A damaged or newer one is an error.
    pub fn find(&self) -> Result<Option<T>> {
        let name = self.path.display();
        let text = match fs::read_to_string(&self.path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            text => text.or_failed(format_args!("{name} cannot be read"))?,
        };
        let header: Header = serde_json::from_str(&text).or_invalid(format_args!("{name} is damaged"))?;
        if header.version > self.version {
            return Err(Error::invalid(format!("{name} was written by a newer Backlot. Update this one.")));
        }
        serde_json::from_str(&text).or_invalid(format_args!("{name} is damaged"))
    }

    /// Replaces the file, durably.
    pub fn write(&self, content: &T) -> Result<()> {
        self.save(content, true)
    }

    /// Replaces the file. It survives a killed process, but perhaps not a power cut.
    pub fn write_quickly(&self, content: &T) -> Result<()> {
        self.save(content, false)
    }

    fn save(&self, content: &T, durable: bool) -> Result<()> {
        let json = serde_json::to_vec(&Versioned { version: self.version, content })?;
        replace_privately(&self.path, &json, durable)
            .or_failed(format_args!("{} cannot be written", self.path.display()))
    }
}

impl<T: Default + Serialize + DeserializeOwned> Document<T> {
    /// As [`Self::find`], with the default for a missing file.
    pub fn read(&self) -> Result<T> {
        Ok(self.find()?.unwrap_or_default())
    }

    /// Changes the content under a lock that all processes respect. If `change` fails, nothing is written.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let lock = made_folder(&self.path).and_then(|_| File::create(self.path.with_extension("lock")));
        let _lock = lock
            .and_then(|file| file.lock().map(|()| file))
            .or_failed(format_args!("{} cannot be locked", self.path.display()))?;
        let mut content = self.read()?;
        let result = change(&mut content)?;
        self.write(&content).map(|()| result)
    }
}
