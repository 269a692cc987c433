//! What a plugin can do with one of its tabs. Each method hands over to the part that does it.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::Result;
use backlot_shapes::browser::{
    Act, ActOptions, Elements, Facts, Outcome, PdfOptions, Picture, PictureOptions, Query, Received, RecordOptions,
    Recorded, Snapshot, SnapshotOptions, Target, Wait, Waited,
};
use serde::Serialize;
use serde_json::Value;

use crate::action;
use crate::family::Family;
use crate::observe::{read, scripts};
use crate::tab::Tab;

/// A tab, open or closed, with its family. `wit/browser.wit` has the contract of each method.
#[derive(Clone)]
pub struct PluginTab {
    pub(crate) family: Arc<Family>,
    pub(crate) tab: Arc<Tab>,
}

impl PluginTab {
    pub const MOST_UPLOADS: usize = 100;

    /// Writes an answer of this tab as JSON. Its secrets are masked in that, and in an error.
    pub fn masked(&self, answer: Result<impl Serialize>) -> Result<String> {
        self.family.secrets.masked(answer)
    }

    pub async fn navigate(&self, url: &str, options: &ActOptions) -> Result<Outcome> {
        action::navigate(&self.family, &self.tab, url, options).await
    }

    pub async fn act(&self, act: &Act) -> Result<Outcome> {
        action::act(&self.family, &self.tab, act).await
    }

    pub async fn type_secret(&self, name: &str, target: &Target, options: &ActOptions) -> Result<Outcome> {
        action::type_secret(&self.family, &self.tab, name, target, options).await
    }

    pub async fn upload(&self, files: Vec<(String, File)>, target: &Target, options: &ActOptions) -> Result<Outcome> {
        action::upload(&self.family, &self.tab, files, target, options).await
    }

    pub async fn open_download(&self, id: &str) -> Result<File> {
        self.family.downloads.open(id).await
    }

    pub async fn snapshot(&self, options: &SnapshotOptions) -> Result<Snapshot> {
        read::snapshot(&self.tab, options).await
    }

    pub async fn describe(&self, query: &Query) -> Result<Elements> {
        read::describe(&self.tab, query).await
    }

    pub async fn facts(&self) -> Result<Facts> {
        read::facts(&self.tab, self.family.chrome.visible).await
    }

    pub async fn wait(&self, wait: &Wait) -> Result<Waited> {
        read::wait(&self.tab, wait).await
    }

    pub async fn picture(&self, options: &PictureOptions) -> Result<Picture> {
        self.family.camera.picture(&self.tab, options).await
    }

    pub async fn pdf(&self, options: &PdfOptions) -> Result<Vec<u8>> {
        self.family.camera.pdf(&self.tab, options).await
    }

    pub async fn start_recording(&self, options: RecordOptions) -> Result<()> {
        self.tab.check_open()?;
        self.family.recorder.start(&self.family.tabs, options).await
    }

    pub async fn recorded(&self, patience: Duration) -> Result<Recorded> {
        self.family.recorder.take(patience).await
    }

    pub async fn stop_recording(&self) {
        self.family.recorder.stop(&self.family.tabs).await;
    }

    pub async fn evaluate(&self, expression: &str) -> Result<Value> {
        scripts::evaluate(&self.tab, expression).await
    }

    pub async fn inject(&self, body: &str) -> Result<()> {
        self.family.scripts.inject(&self.tab, &self.family.tabs, body).await
    }

    pub fn send(&self, message: Value) -> Result<()> {
        scripts::send(&self.tab, message)
    }

    pub async fn receive(&self, patience: Duration) -> Result<Received> {
        self.family.scripts.receive(&self.tab, patience).await
    }
}
