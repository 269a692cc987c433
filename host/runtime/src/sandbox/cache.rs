//! The machine code of plugins, in a folder that all hosts share.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use backlot_store::replace_privately;
use wasmtime::Engine;
use wasmtime::component::Component;

const KEEP_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

/// The place of one component's code: `NAME.cwasm`, its checksum in `NAME.crc`, and `NAME.lock` while it is made.
pub struct Entry<'a> {
    engine: &'a Engine,
    folder: &'a Path,
    name: PathBuf,
}

impl<'a> Entry<'a> {
    pub fn new(engine: &'a Engine, folder: &'a Path, sha256: &str) -> Self {
        Self { engine, folder, name: folder.join(backlot_compiler::code_name(engine, sha256)) }
    }

    /// Loads the code. If there is none, one process gets it from `make`, and the others wait for that. This blocks.
    ///
    /// # Safety
    ///
    /// `make` must give what wasmtime compiled, unchanged.
    pub unsafe fn load_or<Code: AsRef<[u8]>>(&self, make: impl FnOnce() -> Result<Code>) -> Result<Component> {
        if let Ok(component) = self.load() {
            return Ok(component);
        }
        let _turn = self.take_turn();
        self.load().or_else(|_| {
            let code = make()?;
            // Code that is mapped from its file is shared among hosts, and only what runs of it takes memory.
            self.keep(code.as_ref()).and_then(|()| self.load()).or_else(|error| {
                tracing::warn!("The compile cache {} cannot be written: {error:#}", self.folder.display());
                // SAFETY: the caller vouches for the code.
                Ok(unsafe { Component::deserialize(self.engine, code) }?)
            })
        })
    }

    /// The system ends the turn of a process that dies.
    fn take_turn(&self) -> std::io::Result<File> {
        fs::create_dir_all(self.folder)?;
        let file = File::options().append(true).read(true).create(true).open(self.name.with_extension("lock"))?;
        file.lock().map(|()| file)
    }

    fn load(&self) -> Result<Component> {
        let expected: u32 = fs::read_to_string(self.name.with_extension("crc"))?.parse()?;
        let file = File::open(self.name.with_extension("cwasm"))?;
        let (mut reader, mut checksum) = (BufReader::with_capacity(1 << 16, &file), crc32fast::Hasher::new());
        while let chunk @ [_, ..] = reader.fill_buf()? {
            checksum.update(chunk);
            let length = chunk.len();
            reader.consume(length);
        }
        (checksum.finalize() == expected).then_some(()).context("the entry is damaged")?;
        let mark = File::options().write(true).open(self.name.with_extension("crc"));
        let _ = mark.and_then(|mark| mark.set_modified(SystemTime::now()));
        // SAFETY: this is what `keep` wrote, as the checksum shows. It is in the user's own cache folder, and entries
        // there are replaced, never changed in place.
        Ok(unsafe { Component::deserialize_file(self.engine, self.name.with_extension("cwasm")) }?)
    }

    fn keep(&self, code: &[u8]) -> Result<()> {
        replace_privately(&self.name.with_extension("cwasm"), code, false)?;
        replace_privately(&self.name.with_extension("crc"), crc32fast::hash(code).to_string().as_bytes(), false)?;
        for old in fs::read_dir(self.folder)?.flatten().map(|old| old.path()) {
            let used =
                fs::metadata(old.with_extension("crc")).or_else(|_| fs::metadata(&old)).and_then(|m| m.modified());
            if used.is_ok_and(|used| used.elapsed().unwrap_or_default() > KEEP_UNUSED) {
                let _ = fs::remove_file(old);
            }
        }
        Ok(())
    }
}
