//! Wasmtime, and the cache of what it has compiled.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use backlot_base::digest;
use backlot_store::replace_privately;
use wasmtime::component::{Component, HasSelf, InstancePre, Linker};

use super::Invocation;
use super::bindings::FullPlugin;
use super::limits::Ticker;

const KEEP_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

/// Starts wasmtime on first use, so that a host that only lists tools never pays for it.
pub struct Engine {
    cache: PathBuf,
    started: OnceLock<Started>,
}

pub(super) struct Started {
    pub linker: Linker<Invocation>,
    pub ticker: Ticker,
}

impl Engine {
    pub fn new(cache: &Path) -> Self {
        Self { cache: cache.join("compiled"), started: OnceLock::new() }
    }

    pub(super) fn started(&self) -> &Started {
        self.started.get_or_init(|| start().expect("wasmtime takes its fixed configuration"))
    }

    /// Returns the component with this digest, linked. It compiles `read()` unless the cache has it. This blocks.
    pub(super) fn load(&self, sha256: &str, read: impl FnOnce() -> Result<Vec<u8>>) -> Result<InstancePre<Invocation>> {
        let linker = &self.started().linker;
        let mut compatibility = DefaultHasher::new();
        linker.engine().precompile_compatibility_hash().hash(&mut compatibility);
        let entry = self.cache.join(format!("{sha256}-{:x}", compatibility.finish()));
        let component = match cached(linker.engine(), &entry) {
            Ok(component) => component,
            Err(_) => {
                let bytes = read()?;
                ensure!(digest(&bytes) == sha256, "its file has just changed; try again");
                tracing::debug!("Compiling {sha256}");
                let component = Component::from_binary(linker.engine(), &bytes)?;
                if let Err(error) = self.keep(&component, &entry) {
                    tracing::warn!("The compile cache {} cannot be written: {error:#}", self.cache.display());
                }
                component
            }
        };
        Ok(linker.instantiate_pre(&component)?)
    }

    fn keep(&self, component: &Component, entry: &Path) -> Result<()> {
        let code = component.serialize()?;
        let checksum = crc32fast::hash(&code).to_string();
        replace_privately(&entry.with_extension("cwasm"), &code, false)?;
        replace_privately(&entry.with_extension("crc"), checksum.as_bytes(), false)?;
        for old in fs::read_dir(&self.cache)?.flatten().map(|old| old.path()) {
            let used =
                fs::metadata(old.with_extension("crc")).or_else(|_| fs::metadata(&old)).and_then(|m| m.modified());
            if used.is_ok_and(|used| used.elapsed().unwrap_or_default() > KEEP_UNUSED) {
                let _ = fs::remove_file(old);
            }
        }
        Ok(())
    }
}

fn start() -> Result<Started> {
    let engine = wasmtime::Engine::new(wasmtime::Config::new().epoch_interruption(true))?;
    let mut linker = Linker::new(&engine);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    wasmtime_wasi_http::p2::add_only_http_to_linker_async(&mut linker)?;
    FullPlugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |invocation| invocation)?;
    Ok(Started { linker, ticker: Ticker::new(engine) })
}

fn cached(engine: &wasmtime::Engine, entry: &Path) -> Result<Component> {
    let expected: u32 = fs::read_to_string(entry.with_extension("crc"))?.parse()?;
    let file = File::open(entry.with_extension("cwasm"))?;
    let (mut reader, mut checksum) = (BufReader::with_capacity(1 << 16, &file), crc32fast::Hasher::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        checksum.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    (checksum.finalize() == expected).then_some(()).context("the entry is damaged")?;
    let mark = File::options().write(true).open(entry.with_extension("crc"));
    let _ = mark.and_then(|mark| mark.set_modified(SystemTime::now()));
    // SAFETY: this is what `keep` wrote, as the checksum shows. It is in the user's own cache folder, and entries
    // there are replaced, never changed in place.
    Ok(unsafe { Component::deserialize_file(engine, entry.with_extension("cwasm")) }?)
}
