//! The files that a family's tabs download, held until its plugin saves them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;

use backlot_gate::Gate;
use backlot_shapes::browser::Download;
use backlot_shapes::{Error, OrError, Result};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::cdp::Fields;
use crate::process::chrome::Chrome;
use crate::safety::logins::without_login;

const MOST_DOWNLOADS: usize = 100;
const MOST_BYTES: f64 = (1u64 << 30) as f64;

#[derive(Clone)]
enum Stage {
    Running,
    Done(PathBuf),
    Failed(&'static str),
}

pub struct Downloads {
    chrome: Arc<Chrome>,
    /// The family's throw-away context.
    context: Option<String>,
    stages: watch::Sender<HashMap<String, Stage>>,
}

impl Downloads {
    pub fn new(chrome: Arc<Chrome>, context: Option<String>) -> Self {
        Self { chrome, context, stages: watch::Sender::default() }
    }

    pub fn has(&self, id: &str) -> bool {
        self.stages.borrow().contains_key(id)
    }

    fn set(&self, id: &str, stage: Stage) {
        self.stages.send_modify(|stages| drop(stages.insert(id.into(), stage)));
    }

    fn tell_browser(&self, method: &'static str, mut request: Value) {
        if let Some(context) = &self.context {
            request["browserContextId"] = context.as_str().into();
        }
        self.chrome.root.tell(method, request);
    }

    /// Has downloads reported and held. The browser forgets this when another host that asked for it leaves.
    ///
    /// Among a person's own tabs they go where they always do, since the setting holds for the whole context.
    pub fn hold(&self) {
        let request = match self.chrome.attached && self.context.is_none() {
            true => json!({ "behavior": "default", "eventsEnabled": true }),
            false => {
                json!({ "behavior": "allowAndName", "eventsEnabled": true, "downloadPath": self.chrome.transfers })
            }
        };
        self.tell_browser("Browser.setDownloadBehavior", request);
    }

    fn cancel(&self, id: &str) {
        self.tell_browser("Browser.cancelDownload", json!({ "guid": id }));
    }

    /// Takes in `Browser.downloadWillBegin`. One that is not allowed is cancelled.
    pub fn began(&self, gate: &Gate, params: &Value) -> Option<Download> {
        let (id, url) = (params.text("guid"), params.text("url"));
        let too_many = self.stages.borrow().len() >= MOST_DOWNLOADS;
        if too_many || url.starts_with("http") && gate.visit(url).is_err() {
            self.cancel(id);
            return None;
        }
        self.set(id, Stage::Running);
        let name = params.text("suggestedFilename").rsplit(['/', '\\']).next().unwrap_or_default().into();
        Some(Download { id: id.into(), url: format!("{:.2000}", without_login(url)), name })
    }

    /// Begins a download whose file the host makes, if there is room for one. Gives its id.
    pub fn begin_own(&self) -> Option<String> {
        let has_room = self.stages.borrow().len() < MOST_DOWNLOADS;
        has_room.then(|| backlot_base::random_hex(16)).inspect(|id| self.set(id, Stage::Running))
    }

    pub async fn finish_own(&self, id: &str, content: Result<Vec<u8>>) {
        let folder = self.chrome.transfers.clone();
        let path = folder.join(id);
        let write = move || {
            fs::create_dir_all(folder).ok()?;
            fs::write(&path, content.ok()?).ok().map(|()| path)
        };
        let written = backlot_store::blocking(write).await;
        self.set(id, written.map_or(Stage::Failed("the page could not be printed"), Stage::Done));
    }

    /// Takes in `Browser.downloadProgress`.
    pub fn progressed(&self, params: &Value) {
        let id = params.text("guid");
        if !matches!(self.stages.borrow().get(id), Some(Stage::Running)) {
            return;
        }
        let path = params["filePath"].as_str().map_or_else(|| self.chrome.transfers.join(id), PathBuf::from);
        match params.text("state") {
            "completed" => self.set(id, Stage::Done(path)),
            "canceled" => self.set(id, Stage::Failed("it was cancelled, or the server hung up")),
            _ if params["receivedBytes"].as_f64() > Some(MOST_BYTES) => {
                self.cancel(id);
                self.set(id, Stage::Failed("it is larger than 1 GiB"));
            }
            _ => {}
        }
    }

    /// Waits for a download, and opens its file.
    pub async fn open(&self, id: &str) -> Result<File> {
        let mut stages = self.stages.subscribe();
        let ended = stages.wait_for(|stages| !matches!(stages.get(id), Some(Stage::Running))).await;
        match ended.ok().and_then(|stages| stages.get(id).cloned()) {
            Some(Stage::Done(path)) => File::open(path).or_failed("The download is not on this machine"),
            Some(Stage::Failed(why)) => Err(Error::failed(format!("The download did not finish: {why}."))),
            _ => Err(Error::not_found("This tab has no such download.")),
        }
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
            let _ = fs::remove_file(self.chrome.transfers.join(id));
        }
    }
}
