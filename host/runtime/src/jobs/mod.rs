//! Work that outlasts a call. The host that starts a job runs it; every host of the home can follow it.

mod detached;
mod files;
mod queue;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_base::Config;
use backlot_shapes::{Context, Error, ErrorKind, JobState, JobStatus, Result};
use backlot_store::blocking;
use serde_json::Value;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

pub use self::detached::Handover;
use self::files::{JobFiles, LOOK_EVERY};
use self::queue::{QUEUED_LIMIT, Queue, RUNNING_LIMIT, Ticket};
use crate::call::{Call, ProgressSink};

/// Each job keeps a file open, queued or not.
const OPEN_FILES: u64 = 8192;
/// For each plugin, in one host.
const STARTS_A_MINUTE: u32 = 2000;
/// There may be many queued jobs, and none is in a hurry.
const LOOK_WHILE_QUEUED: Duration = Duration::from_secs(1);

/// A job that this host runs.
pub struct Job {
    pub plugin: String,
    pub id: String,
    /// Another job started it.
    pub is_nested: bool,
    pub status: watch::Sender<JobStatus>,
    pub cancel: CancellationToken,
    mail: Notify,
    /// Another process does its work, and writes its status meanwhile.
    is_detached: bool,
}

impl Job {
    fn new(plugin: &str, id: String, kind: &str, ticket: &Ticket) -> Self {
        let status = JobStatus { kind: format!("{kind:.100}"), queued: ticket.is_empty(), ..JobStatus::default() };
        Self {
            plugin: plugin.into(),
            id,
            is_nested: false,
            status: watch::Sender::new(status),
            cancel: CancellationToken::new(),
            mail: Notify::new(),
            is_detached: false,
        }
    }
}

/// One plugin's use of this host.
struct Share {
    queue: Queue,
    /// When its current minute began, and the jobs started in it.
    minute: (Instant, u32),
}

/// The jobs of one home.
pub struct Jobs {
    folder: PathBuf,
    running: Mutex<HashMap<String, Arc<Job>>>,
    /// By plugin.
    shares: Mutex<HashMap<String, Share>>,
    started: tokio::sync::broadcast::Sender<Arc<Job>>,
    /// This is the process of a detached job. It starts no other, so that the limit on its time holds for all its work.
    has_taken_over: AtomicBool,
}

impl Jobs {
    pub(crate) fn new(home: &Path) -> Self {
        let started = tokio::sync::broadcast::Sender::new(256);
        let (running, shares, has_taken_over) = Default::default();
        Self { folder: home.join("jobs"), running, shares, started, has_taken_over }
    }

    /// The jobs that this host starts from now on.
    pub fn follow(&self) -> tokio::sync::broadcast::Receiver<Arc<Job>> {
        self.started.subscribe()
    }

    fn local(&self, plugin: &str, id: &str) -> Option<Arc<Job>> {
        self.running.lock().unwrap().get(id).filter(|job| job.plugin == plugin).cloned()
    }

    fn files(&self, plugin: &str, id: &str) -> Result<JobFiles> {
        JobFiles::new(&self.folder.join(plugin), id)
    }

    /// Gives a plugin's next job its place, or refuses it.
    fn admit(&self, plugin: &str) -> Result<Ticket> {
        let mut shares = self.shares.lock().unwrap();
        let Share { queue, minute } = shares.entry(plugin.into()).or_insert_with(|| {
            let folder = self.folder.join(plugin);
            tokio::task::spawn_blocking(move || files::prune(&folder));
            backlot_base::platform::allow_open_files(OPEN_FILES);
            Share { queue: Queue::default(), minute: (Instant::now(), 0) }
        });
        let ticket = queue.join().ok_or_else(|| {
            Error::limit(format!(
                "{plugin} has {RUNNING_LIMIT} jobs running and {QUEUED_LIMIT} waiting. Wait for one to end, or cancel one."
            ))
        })?;
        *minute = if minute.0.elapsed().as_secs() < 60 { (minute.0, minute.1 + 1) } else { (Instant::now(), 1) };
        if minute.1 > STARTS_A_MINUTE {
            return Err(Error::limit(format!(
                "{plugin} may start {STARTS_A_MINUTE} jobs a minute. Try again shortly."
            )));
        }
        Ok(ticket)
    }

    /// Whether a job can be given a process of its own.
    pub(crate) fn can_detach(&self) -> bool {
        !self.has_taken_over.load(Ordering::Relaxed)
    }

    /// Starts a job on behalf of a call with this context, and returns its id. `work` is given the job's kind. If the
    /// job `is_detached`, that work is [`Jobs::hand_over`].
    pub(crate) fn start<W: Future<Output = Result<Value>> + Send>(
        self: &Arc<Self>,
        plugin: &str,
        kind: &str,
        from: &Context,
        is_detached: bool,
        work: impl FnOnce(String, Call) -> W + Send + 'static,
    ) -> Result<String> {
        let (ticket, id) = (self.admit(plugin)?, backlot_base::random_hex(8));
        let job = Job { is_nested: from.job.is_some(), is_detached, ..Job::new(plugin, id.clone(), kind, &ticket) };
        let alive = self.files(plugin, &id)?.create(&job.status.borrow())?;
        let context = Context {
            caller: from.caller,
            interactive: from.interactive,
            // No call reaches the process of a detached job.
            can_ask: from.can_ask && !is_detached,
            client: from.client.clone(),
            session: from.session.clone(),
            job: Some(id.clone()),
            ..Context::default()
        };
        self.spawn(job, alive, ticket, context, work).map(|()| id)
    }

    /// Has another process do a job, and waits for that.
    pub(crate) async fn hand_over(&self, config: &Config, handover: Handover, call: Call) -> Result<Value> {
        let files = self.files(&handover.plugin, handover.context.job.as_deref().unwrap_or_default())?;
        detached::run(config, files, &handover, call).await
    }

    /// In that process: starts the job that was handed over.
    pub(crate) fn take_over<W: Future<Output = Result<Value>> + Send>(
        self: &Arc<Self>,
        Handover { plugin, kind, context, .. }: &Handover,
        work: impl FnOnce(String, Call) -> W + Send + 'static,
    ) -> Result<()> {
        self.has_taken_over.store(true, Ordering::Relaxed);
        let (ticket, id) = (self.admit(plugin)?, context.job.clone().unwrap_or_default());
        let alive = self.files(plugin, &id)?.take_over()?;
        self.spawn(Job::new(plugin, id, kind, &ticket), alive, ticket, context.clone(), work)
    }

    /// Waits until this host runs no job.
    pub(crate) async fn until_idle(&self) {
        let any = || self.running.lock().unwrap().values().next().map(|job| job.status.subscribe());
        while let Some(mut status) = any() {
            let _ = status.wait_for(|status| status.state != JobState::Running).await;
        }
    }

    fn spawn<W: Future<Output = Result<Value>> + Send>(
        self: &Arc<Self>,
        job: Job,
        alive: File,
        ticket: Ticket,
        context: Context,
        work: impl FnOnce(String, Call) -> W + Send + 'static,
    ) -> Result<()> {
        let (files, job, jobs) = (self.files(&job.plugin, &job.id)?, Arc::new(job), self.clone());
        self.running.lock().unwrap().insert(job.id.clone(), job.clone());
        let _ = self.started.send(job.clone());
        tokio::spawn(async move {
            let status = run(&job, &files, ticket, context, work).await;
            let ended = status.clone();
            if let Err(error) = blocking(move || files.write(&ended, true)).await {
                tracing::warn!("{error}");
            }
            drop(alive);
            jobs.running.lock().unwrap().remove(&job.id);
            job.status.send_replace(status);
        });
        Ok(())
    }

    /// Where a job stands, after waiting up to `timeout` for it to end.
    pub(crate) async fn status(&self, plugin: &str, id: &str, timeout: Duration) -> Result<JobStatus> {
        let deadline = Instant::now() + timeout;
        if let Some(job) = self.local(plugin, id) {
            let mut status = job.status.subscribe();
            let _ = timeout_at(deadline, status.wait_for(|status| status.state != JobState::Running)).await;
            return Ok(status.borrow().clone());
        }
        let files = self.files(plugin, id)?;
        loop {
            let status = files.status()?;
            if status.state != JobState::Running || Instant::now() >= deadline {
                return Ok(status);
            }
            let _ = timeout_at(deadline, sleep(LOOK_EVERY)).await;
        }
    }

    pub(crate) fn cancel(&self, plugin: &str, id: &str) -> Result<()> {
        match self.local(plugin, id) {
            Some(job) => job.cancel.cancel(),
            None => self.files(plugin, id)?.ask_to_stop()?,
        }
        Ok(())
    }

    pub fn send(&self, plugin: &str, id: &str, message: &str) -> Result<()> {
        self.files(plugin, id)?.post(message)?;
        self.local(plugin, id).inspect(|job| job.mail.notify_one());
        Ok(())
    }

    /// Takes the next message of a job that this host runs, waiting up to `timeout` for one.
    pub(crate) async fn receive(&self, plugin: &str, id: &str, timeout: Duration) -> Result<Option<String>> {
        let (files, deadline) = (self.files(plugin, id)?, Instant::now() + timeout);
        let job = self.local(plugin, id).ok_or_else(|| Error::conflict("The job has ended."))?;
        loop {
            let message = files.take()?;
            if message.is_some() || Instant::now() >= deadline {
                return Ok(message);
            }
            let _ = timeout_at(deadline.min(Instant::now() + LOOK_EVERY), job.mail.notified()).await;
        }
    }
}

/// Runs a job in its turn, meanwhile showing other hosts its progress and heeding their wish to stop it.
async fn run<W: Future<Output = Result<Value>>>(
    job: &Job,
    files: &JobFiles,
    ticket: Ticket,
    context: Context,
    work: impl FnOnce(String, Call) -> W,
) -> JobStatus {
    let status = job.status.clone();
    let progress: ProgressSink =
        Arc::new(move |progress| status.send_modify(|status| status.progress = Some(progress)));
    let (mut seen, kind) = (job.status.subscribe(), job.status.borrow().kind.clone());
    let share = async {
        loop {
            let is_queued = job.status.borrow().queued;
            sleep(if is_queued { LOOK_WHILE_QUEUED } else { 2 * LOOK_EVERY }).await;
            if !job.is_detached && seen.has_changed().unwrap_or(false) {
                let status = seen.borrow_and_update().clone();
                let _ = files.write(&status, false);
            }
            if files.is_asked_to_stop() {
                job.cancel.cancel();
            }
        }
    };
    let call = Call { context, cancel: job.cancel.clone(), progress: Some(progress), person: None };
    let in_turn = async {
        // A job that had no need to wait runs even if it is cancelled at once, and so can put its things in order.
        let _turn = tokio::select! {
            biased;
            turn = ticket => turn,
            () = job.cancel.cancelled() => return Err(Error::cancelled("It was cancelled before its turn came.")),
        };
        job.status.send_if_modified(|status| std::mem::take(&mut status.queued));
        work(kind, call).await
    };
    let result = tokio::select! {
        result = in_turn => result,
        never = share => never,
    };
    let state = match &result {
        Ok(_) => JobState::Succeeded,
        Err(error) if error.kind == ErrorKind::CANCELLED => JobState::Cancelled,
        Err(_) => JobState::Failed,
    };
    JobStatus { state, queued: false, error: result.clone().err(), result: result.ok(), ..job.status.borrow().clone() }
}
