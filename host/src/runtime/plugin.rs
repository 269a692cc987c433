//! A plugin's binary, and the plugin that it is under a name and a policy.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use backlot_gate::{CurrentGate, Gate};
use backlot_policy::Grants;
use backlot_shapes::{Descriptor, Error, OrError, Result};
use backlot_store::blocking;
use tokio::sync::{OnceCell, Semaphore};
use wasmtime::component::InstancePre;

use super::Invocation;
use super::bindings::exported::{prompts, resources, routes, tools, worker};
use crate::host::Host;

/// How many calls of one plugin run at once, and as many requests to its routes. The rest wait their turn.
const AT_ONCE: usize = 32;

/// Where a binary's bytes are.
#[derive(Clone)]
pub enum Source {
    Bundled(&'static [u8]),
    File(PathBuf),
}

/// A component, which is compiled or loaded from the cache when it is first run.
pub struct Binary {
    pub sha256: String,
    pub source: Source,
    linked: OnceCell<Linked>,
}

/// A component that is ready to run, and those of the exports that it has.
pub(super) struct Linked {
    pub instance: InstancePre<Invocation>,
    pub uses_wasi_files: bool,
    pub tools: tools::GuestIndices,
    pub routes: Option<routes::GuestIndices>,
    pub worker: Option<worker::GuestIndices>,
    pub resources: Option<resources::GuestIndices>,
    pub prompts: Option<prompts::GuestIndices>,
}

impl Binary {
    pub fn new(sha256: String, source: Source) -> Arc<Self> {
        Arc::new(Self { sha256, source, linked: OnceCell::new() })
    }

    pub(super) async fn linked(&self, host: &Arc<Host>) -> Result<&Linked> {
        let link = || {
            let (host, sha256, source) = (host.clone(), self.sha256.clone(), self.source.clone());
            let read = move || match source {
                Source::Bundled(bytes) => Ok(bytes.to_vec()),
                Source::File(path) => Ok(std::fs::read(path)?),
            };
            blocking(move || Linked::new(host.engine.load(&sha256, read)?))
        };
        self.linked.get_or_try_init(link).await.or_invalid("It is not a whole Backlot plugin")
    }
}

impl Linked {
    fn new(instance: InstancePre<Invocation>) -> anyhow::Result<Self> {
        let shape = instance.component().component_type();
        let uses_wasi_files = shape.imports(instance.engine()).any(|(name, _)| name.starts_with("wasi:filesystem/"));
        let tools = tools::GuestIndices::new(&instance).map_err(anyhow::Error::from);
        Ok(Self {
            uses_wasi_files,
            tools: tools.context("it must export backlot:plugin/tools")?,
            routes: routes::GuestIndices::new(&instance).ok(),
            worker: worker::GuestIndices::new(&instance).ok(),
            resources: resources::GuestIndices::new(&instance).ok(),
            prompts: prompts::GuestIndices::new(&instance).ok(),
            instance,
        })
    }
}

/// A binary under a name. It lasts through edits of the policy, so that they reach its running jobs too.
pub struct Plugin {
    pub name: String,
    pub binary: Arc<Binary>,
    pub descriptor: Descriptor,
    gate: CurrentGate,
    pub(super) call_turns: Semaphore,
    pub(super) route_turns: Semaphore,
}

impl Plugin {
    /// A plugin that is granted nothing yet.
    pub fn new(host: &Host, name: &str, binary: Arc<Binary>, descriptor: Descriptor) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            binary,
            descriptor,
            gate: CurrentGate::new(Gate::new(&host.keeper, name)),
            call_turns: Semaphore::new(AT_ONCE),
            route_turns: Semaphore::new(AT_ONCE),
        })
    }

    /// The gate under the policy as it is now.
    pub fn gate(&self) -> Gate {
        self.gate.get()
    }

    /// Puts it, and its running calls and jobs, under these grants.
    pub fn grant(&self, grants: Grants) {
        self.gate.set(self.gate().with_grants(grants));
    }

    pub fn is_bundled(&self) -> bool {
        matches!(self.binary.source, Source::Bundled(_))
    }

    pub(super) fn export<'a, T>(&self, export: &'a Option<T>, name: &str) -> Result<&'a T> {
        export.as_ref().ok_or_else(|| Error::not_found(format!("{} does not export backlot:plugin/{name}.", self.name)))
    }
}
