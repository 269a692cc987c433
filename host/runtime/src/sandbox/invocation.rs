//! One instance: what it can reach, and how it is started and stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use backlot_base::{Config, Project, System};
use backlot_driver::Browsers;
use backlot_gate::{Gate, Gatekeeper};
use backlot_policy::Limits;
use backlot_shapes::{Error, Result};
use futures::future::BoxFuture;
use wasmtime::component::{Instance, ResourceTable, ResourceTableError};
use wasmtime::{Store, UpdateDeadline};
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::{WasiHttpCtx, WasiHttpCtxView, WasiHttpView};

use super::clock::Clock;
use super::engine::{Engine, Linked};
use super::held_call::HeldCall;
use super::limits::{Memory, within_cpu};
use super::output::Output;
use super::wasi_http::WasiHooks;
use crate::asking::Asking;
use crate::bindings::GuestResult;
use crate::call::Call;
use crate::jobs::Jobs;
use crate::plugin::Plugin;
use crate::registry::Registry;
use crate::web_address::WebAddress;

/// How long a cancelled instance has to put its things in order.
const GRACE: Duration = Duration::from_secs(5);
/// After so many, an instance may pester nobody further.
const MOST_REFUSALS: u32 = 3;
/// Locks, and WASI's files, streams and requests.
const HANDLE_LIMIT: usize = 256;

/// What all invocations share, and the capabilities lend.
pub struct Services {
    pub config: Config,
    pub keeper: Arc<Gatekeeper>,
    pub engine: Arc<Engine<Invocation>>,
    pub registry: Registry,
    pub jobs: Arc<Jobs>,
    pub browsers: Box<dyn Browsers>,
    pub web_address: WebAddress,
    pub asking: Asking,
}

/// What the capabilities know of the instance that calls them.
pub struct Invocation {
    /// No other invocation of this process has it.
    pub id: u64,
    pub services: Arc<Services>,
    pub plugin: Arc<Plugin>,
    pub call: Call,
    pub clock: Clock,
    /// How many of its questions a person has not accepted.
    pub refusals: u32,
    pub output: Output,
    pub table: ResourceTable,
    pub held_call: Option<HeldCall>,
    /// It has asked to hold a tab's writes.
    pub holds_writes: bool,
    /// As it was at the start. A job stays with its project when the client opens another.
    project: Project,
    memory: Memory,
    wasi: WasiCtx,
    wasi_http: WasiHttpCtx,
    wasi_hooks: WasiHooks,
}

impl Invocation {
    fn new(
        services: &Arc<Services>,
        plugin: &Arc<Plugin>,
        linked: &Linked<Invocation>,
        call: Call,
        limits: &Limits,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let output = Output::new(&plugin.name);
        let mut wasi = WasiCtx::builder();
        wasi.stdout(output.clone())
            .stderr(output.clone())
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false);
        let gate = plugin.gate();
        for (name, grant) in gate.grants().folders.iter().filter(|_| linked.uses_wasi_files) {
            let Ok(path) = gate.folder(grant) else { continue };
            if grant.write {
                let _ = std::fs::create_dir_all(&path);
            }
            let permissions = if grant.write { FsPerms::ReadWrite } else { FsPerms::ReadOnly };
            if let Err(error) = wasi.preopened_dir(&path, format!("/{name}"), permissions) {
                tracing::warn!("{}: {} cannot be opened: {error}", plugin.name, path.display());
            }
        }
        let mut table = ResourceTable::new();
        table.set_max_capacity(HANDLE_LIMIT);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            services: services.clone(),
            plugin: plugin.clone(),
            call,
            clock: Clock::start(),
            refusals: 0,
            output,
            table,
            held_call: None,
            holds_writes: false,
            project: services.config.project.fixed(),
            memory: Memory::new(limits.memory),
            wasi: wasi.build(),
            wasi_http: WasiHttpCtx::default(),
            wasi_hooks: WasiHooks::new(plugin.clone()),
        }
    }

    pub fn gate(&self) -> Gate {
        self.plugin.gate().within(&self.project)
    }

    /// Does work that may wait, unless the call is or gets cancelled.
    pub fn until_cancelled<T, W: Future<Output = Result<T>>>(
        &self,
        work: W,
    ) -> impl Future<Output = GuestResult<T>> + use<T, W> {
        let cancel = self.call.cancel.clone();
        async move { Ok(cancel.run_until_cancelled(work).await.unwrap_or_else(|| Err(cancelled()))?) }
    }

    /// As [`Self::until_cancelled`], with the instance's clock standing still.
    pub async fn wait_for_person<T>(&mut self, asking: impl Future<Output = Result<T>>) -> GuestResult<T> {
        if self.refusals >= MOST_REFUSALS {
            return Err(
                Error::limit(format!("The user has said no {MOST_REFUSALS} times, and is not asked again.")).into()
            );
        }
        let _paused = self.clock.pause();
        self.until_cancelled(asking).await
    }
}

impl Drop for Invocation {
    fn drop(&mut self) {
        self.services.browsers.release(self.id);
    }
}

impl WasiView for Invocation {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl WasiHttpView for Invocation {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView { ctx: &mut self.wasi_http, table: &mut self.table, hooks: &mut self.wasi_hooks }
    }
}

fn cancelled() -> Error {
    Error::cancelled("It was cancelled.")
}

/// What calling an export comes to: a trap, or the guest's own answer.
pub(super) type Answer<'a, T> = BoxFuture<'a, wasmtime::Result<GuestResult<T>>>;

/// Makes a fresh instance, and has `export` call it with the context as JSON. A job has no wall clock.
pub(super) async fn invoke<T>(
    services: &Arc<Services>,
    plugin: &Arc<Plugin>,
    linked: &Linked<Invocation>,
    mut call: Call,
    export: impl for<'a> FnOnce(&'a mut Store<Invocation>, Instance, String) -> Answer<'a, T>,
) -> Result<T> {
    let gate = plugin.gate();
    let (limits, secrets) = (gate.grants().limits, gate.grants().secrets.iter());
    call.context.page_secrets = secrets.filter(|(_, it)| it.header.is_none()).map(|(name, _)| name.clone()).collect();
    let (wall, cpu, cpu_key) = match call.context.job {
        Some(_) => (Duration::from_secs(u32::MAX.into()), limits.job_cpu, "job_cpu"),
        None => (limits.call, limits.cpu, "cpu"),
    };
    call.context.macos = System::CURRENT == System::Macos;
    call.context.can_ask |= call.person.is_some();
    call.context.time_limit = wall.as_millis() as u64;
    let (context, cancel) = (serde_json::to_string(&call.context)?, call.cancel.clone());
    let mut store = Store::new(linked.instance.engine(), Invocation::new(services, plugin, linked, call, &limits));
    store.limiter(|invocation| &mut invocation.memory);
    store.set_hostcall_fuel(usize::try_from(limits.memory.0).unwrap_or(usize::MAX));
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|_| Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now()))));
    let clock = store.data().clock.clone();
    let _ticking = services.engine.keep_ticking();

    let name = &plugin.name;
    let raise = |key: &str| format!("If it needs more, raise limits.{key} under [plugins.{name}] in policy.toml.");
    let run = async {
        let instance = linked.instance.instantiate_async(&mut store).await?;
        export(&mut store, instance, context).await
    };
    let answer = tokio::select! {
        biased;
        answer = within_cpu(cpu, run) => answer,
        () = clock.until(wall) => {
            return Err(Error::timeout(format!("{name} was stopped at its time limit of {wall:?}. {}", raise("call"))));
        }
        () = async { cancel.cancelled().await; tokio::time::sleep(GRACE).await } => return Err(cancelled()),
    };
    match answer {
        Some(Ok(answer)) => Ok(answer?),
        None => Err(Error::limit(format!("{name} was stopped at its CPU time limit of {cpu:?}. {}", raise(cpu_key)))),
        Some(Err(_)) if store.data().memory.exhausted => Err(Error::limit(format!(
            "{name} was stopped at its memory limit of {}. {}",
            limits.memory,
            raise("memory")
        ))),
        Some(Err(trap)) if matches!(trap.downcast_ref(), Some(ResourceTableError::Full)) => Err(Error::limit(format!(
            "{name} was stopped at its limit of {HANDLE_LIMIT} open files, streams and requests."
        ))),
        Some(Err(trap)) => {
            tracing::debug!("{name}: {trap:?}");
            let words = store.data().output.last_words().map(|words| format!("\n{words}")).unwrap_or_default();
            Err(Error::failed(format!("{name} crashed, which is a fault for its author: {}{words}", trap.root_cause())))
        }
    }
}
