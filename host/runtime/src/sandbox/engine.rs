//! Wasmtime, and the components that it has made ready to run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use anyhow::{Context, Result, ensure};
use backlot_base::digest;
use backlot_shapes::OrError;
use backlot_store::blocking;
use tokio::sync::OnceCell;
use wasmparser::Parser;
use wasmtime::component::{InstancePre, Linker};

use super::cache::Entry;
use super::limits::Ticker;
use crate::bindings::exported::{prompts, resources, routes, tools, worker};
use crate::functions::Functions;
use crate::plugin::{Binary, Code, Source};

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

    /// A binary that is ready to run. The first time, it is compiled or loaded, which goes on if the caller gives up.
    pub async fn linked(self: &Arc<Self>, binary: &Arc<Binary>) -> backlot_shapes::Result<Arc<Linked<T>>> {
        let slot = self.slot(binary);
        if let Some(linked) = slot.get() {
            return Ok(linked.clone());
        }
        let (engine, binary) = (self.clone(), binary.clone());
        let link = move || blocking(move || Linked::new(engine.load(&binary)?).map(Arc::new));
        let linked = tokio::spawn(async move { slot.get_or_try_init(link).await.cloned() }).await;
        linked.or_failed("It could not be compiled")?.or_invalid("It is not a whole Backlot plugin")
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

    /// This blocks.
    fn load(&self, Binary { sha256, source, .. }: &Binary) -> Result<InstancePre<T>> {
        let linker = &self.started().linker;
        let entry = Entry::new(linker.engine(), &self.cache, sha256);
        let component = match source {
            // SAFETY: the build had wasmtime compile it.
            Source::Bundled(Code::Compiled(code)) => unsafe { entry.load_or(|| Ok(code)) },
            // SAFETY: wasmtime compiles it here.
            _ => unsafe { entry.load_or(|| compile(linker.engine(), &source.read()?, sha256)) },
        }?;
        linker.instantiate_pre(&component).map_err(anyhow::Error::from).context(
            "it imports something that Backlot cannot supply. Backlot has its own interfaces, and WASI 0.2's cli, \
             clocks, filesystem, http, io, random and sockets",
        )
    }
}

fn start<T>(imports: Imports<T>) -> Result<Started<T>> {
    let engine = backlot_compiler::engine(None)?;
    let mut linker = Linker::new(&engine);
    imports(&mut linker)?;
    Ok(Started { linker, ticker: Ticker::new(engine) })
}

fn compile(engine: &wasmtime::Engine, bytes: &[u8], sha256: &str) -> Result<Vec<u8>> {
    ensure!(digest(bytes) == sha256, "its file has just changed; try again");
    tracing::debug!("Compiling {sha256}");
    ensure!(!Parser::is_core_wasm(bytes), "it is a core module. `wasm-tools component new` makes a component of one");
    engine.precompile_component(bytes).map_err(anyhow::Error::from).map_err(|error| {
        match error.root_cause().to_string().contains("async") {
            true => error.context("it uses async functions, streams or futures, which Backlot cannot run"),
            false => error,
        }
    })
}
