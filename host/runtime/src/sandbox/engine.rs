//! Wasmtime, and the cache of what it has compiled.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use backlot_base::digest;
use backlot_shapes::OrError;
use backlot_store::{blocking, replace_privately};
use tokio::sync::OnceCell;
use wasmparser::Parser;
use wasmtime::component::{Component, InstancePre, Linker};

use super::limits::Ticker;
use crate::bindings::exported::{prompts, resources, routes, tools, worker};
use crate::functions::Functions;
use crate::plugin::Binary;

const KEEP_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

/// How a component offers its tools.
pub enum Tools {
    /// Through `backlot:plugin/tools`.
    Declared(tools::GuestIndices),
    Plain(Functions),
}

/// A component that is ready to run, and those of the exports that it has.
pub struct Linked<T: 'static> {
    pub instance: InstancePre<T>,
    pub uses_wasi_files: bool,
    pub tools: Tools,
    pub routes: Option<routes::GuestIndices>,
    pub worker: Option<worker::GuestIndices>,
    pub resources: Option<resources::GuestIndices>,
    pub prompts: Option<prompts::GuestIndices>,
}

impl<T> Linked<T> {
    fn new(instance: InstancePre<T>) -> Result<Self> {
        let shape = instance.component().component_type();
        let uses_wasi_files = shape.imports(instance.engine()).any(|(name, _)| name.starts_with("wasi:filesystem/"));
        let tools = if shape.exports(instance.engine()).any(|(name, _)| name.starts_with("backlot:plugin/")) {
            let tools = tools::GuestIndices::new(&instance).map_err(anyhow::Error::from);
            Tools::Declared(tools.context("it must export backlot:plugin/tools")?)
        } else {
            Tools::Plain(Functions::of(instance.component()))
        };
        Ok(Self {
            uses_wasi_files,
            tools,
            routes: routes::GuestIndices::new(&instance).ok(),
            worker: worker::GuestIndices::new(&instance).ok(),
            resources: resources::GuestIndices::new(&instance).ok(),
            prompts: prompts::GuestIndices::new(&instance).ok(),
            instance,
        })
    }
}

/// Adds to a linker all that an instance may import.
pub type Imports<T> = fn(&mut Linker<T>) -> wasmtime::Result<()>;

type Slot<T> = Arc<OnceCell<Arc<Linked<T>>>>;

/// Starts wasmtime on first use, so that a host that only lists tools never pays for it. `T` is an instance's data.
pub struct Engine<T: 'static> {
    cache: PathBuf,
    imports: Imports<T>,
    started: OnceLock<Started<T>>,
    /// The binaries that have been run. One that is gone is dropped at the next call.
    slots: Mutex<Vec<(Weak<Binary>, Slot<T>)>>,
}

struct Started<T: 'static> {
    linker: Linker<T>,
    ticker: Ticker,
}

impl<T> Engine<T> {
    pub fn new(cache: &Path, imports: Imports<T>) -> Arc<Self> {
        Arc::new(Self { cache: cache.join("compiled"), imports, started: OnceLock::new(), slots: Mutex::default() })
    }

    fn started(&self) -> &Started<T> {
        self.started.get_or_init(|| start(self.imports).expect("wasmtime takes its fixed configuration"))
    }

    /// Lets instances be interrupted until the result is dropped.
    pub fn keep_ticking(&self) -> impl Send + use<T> {
        self.started().ticker.keep_ticking()
    }

    /// A binary that is ready to run. It is compiled, or loaded from the cache, the first time.
    pub async fn linked(self: &Arc<Self>, binary: &Arc<Binary>) -> backlot_shapes::Result<Arc<Linked<T>>> {
        let link = || {
            let (engine, sha256, source) = (self.clone(), binary.sha256.clone(), binary.source.clone());
            let read = move || Ok(source.read()?);
            blocking(move || Linked::new(engine.load(&sha256, read)?).map(Arc::new))
        };
        self.slot(binary).get_or_try_init(link).await.cloned().or_invalid("It is not a whole Backlot plugin")
    }

    fn slot(&self, binary: &Arc<Binary>) -> Slot<T> {
        let mut slots = self.slots.lock().unwrap();
        slots.retain(|(known, _)| known.strong_count() > 0);
        let known = slots.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(binary));
        known.map(|(_, slot)| slot.clone()).unwrap_or_else(|| {
            let slot = Slot::default();
            slots.push((Arc::downgrade(binary), slot.clone()));
            slot
        })
    }

    /// Returns the component with this digest, linked. It compiles `read()` unless the cache has it. This blocks.
    fn load(&self, sha256: &str, read: impl FnOnce() -> Result<Vec<u8>>) -> Result<InstancePre<T>> {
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
                let component = compile(linker.engine(), &bytes)?;
                if let Err(error) = self.keep(&component, &entry) {
                    tracing::warn!("The compile cache {} cannot be written: {error:#}", self.cache.display());
                }
                component
            }
        };
        linker.instantiate_pre(&component).map_err(anyhow::Error::from).context(
            "it imports something that Backlot cannot supply. Backlot has its own interfaces, and WASI 0.2's cli, \
             clocks, filesystem, http, io, random and sockets",
        )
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

fn start<T>(imports: Imports<T>) -> Result<Started<T>> {
    let engine = wasmtime::Engine::new(wasmtime::Config::new().epoch_interruption(true))?;
    let mut linker = Linker::new(&engine);
    imports(&mut linker)?;
    Ok(Started { linker, ticker: Ticker::new(engine) })
}

fn compile(engine: &wasmtime::Engine, bytes: &[u8]) -> Result<Component> {
    ensure!(!Parser::is_core_wasm(bytes), "it is a core module. `wasm-tools component new` makes a component of one");
    Component::from_binary(engine, bytes).map_err(anyhow::Error::from).map_err(|error| {
        match error.root_cause().to_string().contains("async") {
            true => error.context("it uses async functions, streams or futures, which Backlot cannot run"),
            false => error,
        }
    })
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
