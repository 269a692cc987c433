//! Sole use of a place, among all processes. The system releases a dead process's locks.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use backlot_shapes::Result;
use cap_std::fs::OpenOptions;
use tokio::sync::{Mutex as Queue, OwnedMutexGuard};

use super::{Place, name};

/// Within a process, callers queue here in order, so that at most one thread waits for each file.
static QUEUES: Mutex<BTreeMap<PathBuf, Weak<Queue<()>>>> = Mutex::new(BTreeMap::new());

/// A lock, held until it is dropped.
pub struct Guard {
    _file: File,
    _turn: OwnedMutexGuard<()>,
}

fn queue(path: PathBuf) -> Arc<Queue<()>> {
    let mut queues = QUEUES.lock().unwrap();
    queues.retain(|_, queue| queue.strong_count() > 0);
    let queue = queues.get(&path).and_then(Weak::upgrade).unwrap_or_default();
    queues.insert(path, Arc::downgrade(&queue));
    queue
}

impl Place {
    /// Waits for the lock. It is a file beside this place, since writing replaces the place's own file.
    pub async fn lock(&self) -> Result<Guard> {
        let turn = queue(self.absolute()).lock_owned().await;
        self.run("locked", move |place| {
            let (folder, name) = place.prepare(0, false)?;
            let name = format!("{}{}.lock", name::RESERVED, name.display());
            let file = folder.open_with(name, OpenOptions::new().write(true).create(true))?.into_std();
            file.lock()?;
            Ok(Guard { _file: file, _turn: turn })
        })
        .await
    }
}
