//! The files that a family's tabs download, held until its plugin saves them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;

use backlot_shapes::browser::{Download, Happening};
use backlot_shapes::{Error, OrError, Result};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::cdp::Fields;
use super::family::Family;
use super::tab::Tab;

const MOST_DOWNLOADS: usize = 100;
const MOST_BYTES: f64 = (1u64 << 30) as f64;

#[derive(Clone)]
enum Stage {
    Running,
    Done(PathBuf),
    Failed(&'static str),
}

pub struct Downloads {
    folder: PathBuf,
    stages: watch::Sender<HashMap<String, Stage>>,
}

impl Downloads {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, stages: watch::Sender::default() }
    }

    pub fn has(&self, id: &str) -> bool {
        self.stages.borrow().contains_key(id)
    }

    fn set(&self, id: &str, stage: Stage) {
        self.stages.send_modify(|stages| drop(stages.insert(id.into(), stage)));
    }

    /// Ends the wait for those that are under way.
    pub fn abandon(&self) {
        self.stages.send_modify(|stages| {
            let running = stages.values_mut().filter(|stage| matches!(stage, Stage::Running));
            running.for_each(|stage| *stage = Stage::Failed("its tab was closed"));
        });
    }
}

impl Drop for Downloads {
    fn drop(&mut self) {
        for id in self.stages.borrow().keys() {
            let _ = fs::remove_file(self.folder.join(id));
        }
    }
}

impl Family {
    /// Has downloads reported and held. The browser forgets this when another host that asked for it leaves.
    ///
    /// Among a person's own tabs they go where they always do, since the setting holds for the whole context.
    pub(super) fn hold_downloads(&self) {
        let mut request = match self.is_guest() {
            true => json!({ "behavior": "default", "eventsEnabled": true }),
            false => {
                json!({ "behavior": "allowAndName", "eventsEnabled": true, "downloadPath": self.downloads.folder })
            }
        };
        if let Some(context) = &self.context {
            request["browserContextId"] = context.as_str().into();
        }
        self.chrome.root.tell("Browser.setDownloadBehavior", request);
    }

    fn cancel_download(&self, id: &str) {
        let mut request = json!({ "guid": id });
        if let Some(context) = &self.context {
            request["browserContextId"] = context.as_str().into();
        }
        self.chrome.root.tell("Browser.cancelDownload", request);
    }

    pub(super) fn download_progressed(&self, params: &Value) {
        let (downloads, id) = (&self.downloads, params.text("guid"));
        if !matches!(downloads.stages.borrow().get(id), Some(Stage::Running)) {
            return;
        }
        let path = params["filePath"].as_str().map_or_else(|| downloads.folder.join(id), PathBuf::from);
        match params.text("state") {
            "completed" => downloads.set(id, Stage::Done(path)),
            "canceled" => downloads.set(id, Stage::Failed("it was cancelled, or the server hung up")),
            _ if params["receivedBytes"].as_f64() > Some(MOST_BYTES) => {
                self.cancel_download(id);
                downloads.set(id, Stage::Failed("it is larger than 1 GiB"));
            }
            _ => {}
        }
    }
}

impl Tab {
    /// Waits for a download, and opens its file.
    pub async fn open_download(&self, id: &str) -> Result<File> {
        let mut stages = self.family.downloads.stages.subscribe();
        let ended = stages.wait_for(|stages| !matches!(stages.get(id), Some(Stage::Running))).await;
        match ended.ok().and_then(|stages| stages.get(id).cloned()) {
            Some(Stage::Done(path)) => File::open(path).or_failed("The download is not on this machine"),
            Some(Stage::Failed(why)) => Err(Error::failed(format!("The download did not finish: {why}."))),
            _ => Err(Error::not_found("This tab has no such download.")),
        }
    }

    pub(super) fn download_began(&self, params: &Value) {
        let (family, id, url) = (&self.family, params.text("guid"), params.text("url"));
        let too_many = family.downloads.stages.borrow().len() >= MOST_DOWNLOADS;
        if too_many || url.starts_with("http") && family.gate().visit(url).is_err() {
            family.cancel_download(id);
            return self.note_blocked(url);
        }
        family.downloads.set(id, Stage::Running);
        let name = params.text("suggestedFilename").rsplit(['/', '\\']).next().unwrap_or_default().into();
        let download = Download { id: id.into(), url: format!("{url:.2000}"), name };
        // A link may open a tab only to download in it.
        for tab in family.open_tabs() {
            tab.update(|state| state.note(|effects| effects.downloads.push(download.clone())));
        }
        self.record(Happening::Download(download));
    }
}
