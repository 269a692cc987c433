//! The confirmations that wait in a home, for the dashboard or a terminal. Each is a file, since those are other
//! processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use backlot_shapes::{Error, Result};
use backlot_store::Document;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::PATIENCE;

const VERSION: u32 = 1;
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// For each plugin.
const MOST_WAITING: usize = 50;

/// Something destructive that waits for a person.
#[derive(Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub id: String,
    pub plugin: String,
    /// What would be set off, and where.
    pub what: String,
    pub since: DateTime<Utc>,
    /// A job stands still for it. Otherwise a call has failed, and is to be repeated.
    pub holds_job: bool,
    /// The answer, until it is taken.
    agreed: Option<bool>,
}

impl Waiting {
    pub(super) fn new(plugin: &str, key: &str, what: &str, holds_job: bool) -> Self {
        let id = format!("{:.32}", backlot_base::digest(format!("{plugin}\n{key}").as_bytes()));
        Self { id, plugin: plugin.into(), what: what.into(), since: Utc::now(), holds_job, agreed: None }
    }

    pub fn question(&self) -> String {
        format!("Backlot: let {} go ahead with {}? It looks destructive.", self.plugin, self.what)
    }

    fn has_lapsed(&self) -> bool {
        (Utc::now() - self.since).to_std().is_ok_and(|age| age > PATIENCE)
    }
}

pub struct Board(PathBuf);

pub(super) struct Posted {
    pub is_new: bool,
    path: PathBuf,
}

impl Posted {
    /// Takes it down when the result is dropped.
    pub fn while_held(self) -> impl Send {
        struct Held(PathBuf);

        impl Drop for Held {
            fn drop(&mut self) {
                let _ = fs::remove_file(&self.0);
            }
        }

        Held(self.path)
    }
}

impl Board {
    pub(super) fn new(home: &Path) -> Self {
        Self(home.join("confirmations"))
    }

    fn document(&self, id: &str) -> Document<Waiting> {
        Document::new(self.0.join(id).with_extension("json"), VERSION)
    }

    /// All that are on it, answered or not. Those that have lapsed are taken down.
    fn all(&self) -> Vec<Waiting> {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let files = files.filter(|path| path.extension().is_some_and(|it| it == "json"));
        let read = |path: PathBuf| {
            let waiting = Document::<Waiting>::new(path.clone(), VERSION).find().ok()??;
            if waiting.has_lapsed() { fs::remove_file(path).ok().and(None) } else { Some(waiting) }
        };
        files.filter_map(read).collect()
    }

    /// Those that have no answer, oldest first.
    pub fn waiting(&self) -> Vec<Waiting> {
        let mut all = self.all();
        all.retain(|it| it.agreed.is_none());
        all.sort_by_key(|it| it.since);
        all
    }

    /// Fails if it no longer waits.
    pub fn answer(&self, id: &str, agreed: bool) -> Result<()> {
        let waiting = self.waiting().into_iter().find(|it| it.id == id);
        let waiting = waiting.ok_or_else(|| Error::not_found("That has been answered, or no longer waits."))?;
        self.document(id).write_quickly(&Waiting { agreed: Some(agreed), ..waiting })
    }

    pub(super) fn post(&self, waiting: &Waiting) -> Result<Posted> {
        let (all, document) = (self.all(), self.document(&waiting.id));
        let is_new = !all.iter().any(|it| it.id == waiting.id);
        if is_new && all.iter().filter(|it| it.plugin == waiting.plugin).count() >= MOST_WAITING {
            return Err(Error::limit(format!("{MOST_WAITING} actions of this plugin wait for the user already.")));
        }
        if is_new {
            document.write_quickly(waiting)?;
        }
        Ok(Posted { is_new, path: document.path().into() })
    }

    /// Waits for the answer. Of those who wait for the same one, only the first has it.
    pub(super) async fn answer_to(&self, waiting: &Waiting) -> Result<bool> {
        let document = self.document(&waiting.id);
        loop {
            if let Some(Waiting { agreed: Some(agreed), .. }) = document.find()?
                && fs::remove_file(document.path()).is_ok()
            {
                return Ok(agreed);
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}
