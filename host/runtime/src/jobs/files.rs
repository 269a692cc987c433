//! A job's folder, through which hosts share it: `status.json`, an inbox, a wish to stop, and a lock that its
//! host holds for as long as it runs the job. The process of a detached job holds another.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use backlot_shapes::{Error, JobState, JobStatus, OrError, Result};
use backlot_store::{Document, replace_privately};

/// How soon what another host does to a job is seen.
pub const LOOK_EVERY: Duration = Duration::from_millis(50);
const KEEP_ENDED: Duration = Duration::from_secs(7 * 24 * 3600);
const HOST_LOCK: &str = "alive";
const DETACHED_LOCK: &str = "detached";
const INBOX_LIMIT: usize = 100;
const MESSAGE_LIMIT: usize = 1 << 20;

pub struct JobFiles(PathBuf);

fn unknown(id: &str) -> Error {
    Error::not_found(format!("There is no job {id:.80?}. A job is forgotten a week after it ends."))
}

impl JobFiles {
    pub fn new(plugin_folder: &Path, id: &str) -> Result<Self> {
        let is_id = id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self(plugin_folder.join(id))).ok_or_else(|| unknown(id))
    }

    fn document(&self) -> Document<JobStatus> {
        Document::new(self.0.join("status.json"), 1)
    }

    /// Makes the folder. The job counts as running for as long as the returned file is open.
    pub fn create(&self, status: &JobStatus) -> Result<File> {
        let alive = self.hold(HOST_LOCK)?;
        self.write(status, false).map(|()| alive)
    }

    /// For the process of a detached job, which also counts as running for as long as the returned file is open.
    pub fn take_over(&self) -> Result<File> {
        self.hold(DETACHED_LOCK)
    }

    fn hold(&self, lock: &str) -> Result<File> {
        let file = fs::create_dir_all(&self.0).and_then(|()| File::create(self.0.join(lock)));
        file.and_then(|file| file.lock().map(|()| file))
            .or_failed(format_args!("{} cannot be written", self.0.display()))
    }

    pub fn write(&self, status: &JobStatus, durable: bool) -> Result<()> {
        if durable { self.document().write(status) } else { self.document().write_quickly(status) }
    }

    fn is_alive(&self) -> bool {
        let is_held = |lock| File::open(self.0.join(lock)).is_ok_and(|file| file.try_lock_shared().is_err());
        is_held(HOST_LOCK) || is_held(DETACHED_LOCK)
    }

    pub fn status(&self) -> Result<JobStatus> {
        // The lock is looked at first: its host writes the last status before letting it go.
        let alive = self.is_alive();
        let id = self.0.file_name().unwrap_or_default().to_string_lossy();
        let mut status = self.document().find()?.ok_or_else(|| unknown(&id))?;
        if status.state == JobState::Running && !alive {
            status.state = JobState::Interrupted;
            status.error = Some(Error::failed("Its host ended before it did."));
        }
        Ok(status)
    }

    pub fn ask_to_stop(&self) -> Result<()> {
        if self.status()?.state == JobState::Running {
            File::create(self.0.join("stop")).or_failed("Asking the job to stop")?;
        }
        Ok(())
    }

    pub fn is_asked_to_stop(&self) -> bool {
        self.0.join("stop").exists()
    }

    /// The waiting messages, oldest first.
    fn inbox(&self) -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(&self.0)?.flatten().map(|entry| entry.path());
        let mut messages: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "message")).collect();
        messages.sort();
        Ok(messages)
    }

    pub fn post(&self, message: &str) -> Result<()> {
        if self.status()?.state != JobState::Running {
            return Err(Error::conflict("The job has ended."));
        }
        if message.len() > MESSAGE_LIMIT || self.inbox()?.len() >= INBOX_LIMIT {
            return Err(Error::limit(format!("A job's inbox holds {INBOX_LIMIT} messages of up to 1 MiB each.")));
        }
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let name = format!("{now:024}-{}.message", backlot_base::random_hex(4));
        replace_privately(&self.0.join(name), message.as_bytes(), false).or_failed("Leaving a message")
    }

    pub fn take(&self) -> Result<Option<String>> {
        let take =
            |path: &PathBuf| fs::read_to_string(path).and_then(|message| fs::remove_file(path).map(|()| message));
        Ok(self.inbox()?.first().map(take).transpose()?)
    }
}

/// Removes the folders of one plugin's jobs that ended over a week ago.
pub fn prune(plugin_folder: &Path) {
    for entry in fs::read_dir(plugin_folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(KEEP_ENDED) && !JobFiles(entry.path()).is_alive() {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
