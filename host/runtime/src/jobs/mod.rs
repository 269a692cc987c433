//! Work that outlasts a call. The host that starts a job runs it; every host of the home can follow it.

mod files;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_shapes::{Context, Error, ErrorKind, JobState, JobStatus, Result};
use backlot_store::blocking;
use serde_json::Value;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

use self::files::JobFiles;
use crate::call::{Call, ProgressSink};

/// For each plugin, in one host.
const RUNNING_LIMIT: usize = 32;
const STARTS_A_MINUTE: u32 = 2000;
/// How soon what another host does to a job is seen.
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// A job that this host runs.
pub struct Job {
    pub plugin: String,
    pub id: String,
    pub status: watch::Sender<JobStatus>,
    pub cancel: CancellationToken,
    mail: Notify,
}

/// The jobs of one home.
pub struct Jobs {
    folder: PathBuf,
    running: Mutex<HashMap<String, Arc<Job>>>,
    /// For each plugin, when its current minute began and the jobs started in it.
    starts: Mutex<HashMap<String, (Instant, u32)>>,
    started: tokio::sync::broadcast::Sender<Arc<Job>>,
}

impl Jobs {
    pub(crate) fn new(home: &Path) -> Self {
        let started = tokio::sync::broadcast::Sender::new(256);
        Self { folder: home.join("jobs"), running: Mutex::default(), starts: Mutex::default(), started }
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

    /// Counts a job in, or refuses it.
    fn admit(&self, job: &Arc<Job>) -> Result<()> {
        let (plugin, mut running, mut starts) =
            (&job.plugin, self.running.lock().unwrap(), self.starts.lock().unwrap());
        if running.values().filter(|other| other.plugin == *plugin).count() >= RUNNING_LIMIT {
            return Err(Error::limit(format!(
                "{plugin} has {RUNNING_LIMIT} jobs running. Wait for one to end, or cancel one."
            )));
        }
        if !starts.contains_key(plugin) {
            let folder = self.folder.join(plugin);
            tokio::task::spawn_blocking(move || files::prune(&folder));
        }
        let minute = starts.entry(plugin.clone()).or_insert((Instant::now(), 0));
        *minute = if minute.0.elapsed().as_secs() < 60 { (minute.0, minute.1 + 1) } else { (Instant::now(), 1) };
        if minute.1 > STARTS_A_MINUTE {
            return Err(Error::limit(format!(
                "{plugin} may start {STARTS_A_MINUTE} jobs a minute. Try again shortly."
            )));
        }
        running.insert(job.id.clone(), job.clone());
        Ok(())
    }

    /// Starts a job on behalf of a call with this context, and returns its id. `work` is given the job's kind.
    pub(crate) fn start<W: Future<Output = Result<Value>> + Send>(
        self: &Arc<Self>,
        plugin: &str,
        kind: &str,
        from: &Context,
        work: impl FnOnce(String, Call) -> W + Send + 'static,
    ) -> Result<String> {
        let status = JobStatus { kind: format!("{kind:.100}"), ..JobStatus::default() };
        let job = Arc::new(Job {
            plugin: plugin.into(),
            id: backlot_base::random_hex(8),
            status: watch::Sender::new(status.clone()),
            cancel: CancellationToken::new(),
            mail: Notify::new(),
        });
        let files = self.files(&job.plugin, &job.id)?;
        self.admit(&job)?;
        let alive = files.create(&status).inspect_err(|_| drop(self.running.lock().unwrap().remove(&job.id)))?;
        let context = Context {
            caller: from.caller,
            interactive: from.interactive,
            job: Some(job.id.clone()),
            ..Context::default()
        };
        let _ = self.started.send(job.clone());
        let (jobs, id) = (self.clone(), job.id.clone());
        tokio::spawn(async move {
            let status = run(&job, &files, context, work).await;
            let ended = status.clone();
            if let Err(error) = blocking(move || files.write(&ended, true)).await {
                tracing::warn!("{error}");
            }
            drop(alive);
            jobs.running.lock().unwrap().remove(&job.id);
            job.status.send_replace(status);
        });
        Ok(id)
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

/// Runs a job to its end, meanwhile showing other hosts its progress and heeding their wish to stop it.
async fn run<W: Future<Output = Result<Value>>>(
    job: &Job,
    files: &JobFiles,
    context: Context,
    work: impl FnOnce(String, Call) -> W,
) -> JobStatus {
    let status = job.status.clone();
    let progress: ProgressSink =
        Arc::new(move |progress| status.send_modify(|status| status.progress = Some(progress)));
    let (mut seen, kind) = (job.status.subscribe(), job.status.borrow().kind.clone());
    let share = async {
        loop {
            sleep(2 * LOOK_EVERY).await;
            if seen.has_changed().unwrap_or(false) {
                let status = seen.borrow_and_update().clone();
                let _ = files.write(&status, false);
            }
            if files.is_asked_to_stop() {
                job.cancel.cancel();
            }
        }
    };
    let call = Call { context, cancel: job.cancel.clone(), progress: Some(progress) };
    let result = tokio::select! {
        result = work(kind, call) => result,
        never = share => never,
    };
    let state = match &result {
        Ok(_) => JobState::Succeeded,
        Err(error) if error.kind == ErrorKind::CANCELLED => JobState::Cancelled,
        Err(_) => JobState::Failed,
    };
    JobStatus { state, error: result.clone().err(), result: result.ok(), ..job.status.borrow().clone() }
}
