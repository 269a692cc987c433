//! What a plugin can do with one of its tabs. Each method hands over to the part that does it.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use backlot_driver::Masked;
use backlot_shapes::browser::{
    Act, ActOptions, PdfOptions, PictureOptions, Query, Read, RecordOptions, SnapshotOptions, Target, Wait,
    WatchWrites, failure,
};
use backlot_shapes::{Error, Result};
use futures::FutureExt;
use serde::Serialize;
use serde_json::{Value, json};

use crate::action;
use crate::family::Family;
use crate::observe::{data, read, scripts};
use crate::tab::Tab;

/// A tab, open or closed, with its family.
#[derive(Clone)]
pub struct PluginTab {
    pub family: Arc<Family>,
    pub tab: Arc<Tab>,
}

impl PluginTab {
    fn masked(&self, answer: Result<impl Serialize>) -> Masked {
        self.family.secrets.masked(answer)
    }
}

#[async_trait]
impl backlot_driver::Tab for PluginTab {
    async fn navigate(&self, url: &str, options: &ActOptions) -> Masked {
        self.masked(action::navigate(&self.family, &self.tab, url, options).await)
    }

    async fn act(&self, act: &Act) -> Masked {
        self.masked(action::act(&self.family, &self.tab, act).await)
    }

    async fn type_secret(&self, name: &str, target: &Target, options: &ActOptions) -> Masked {
        self.masked(action::type_secret(&self.family, &self.tab, name, target, options).await)
    }

    async fn upload(&self, files: Vec<(String, File)>, target: &Target, options: &ActOptions) -> Masked {
        self.masked(action::upload(&self.family, &self.tab, files, target, options).await)
    }

    fn approve(&self, keys: Vec<String>) {
        self.tab.update(|state| state.approvals = keys);
    }

    async fn open_download(&self, id: &str) -> Result<File> {
        self.family.downloads.open(id).await
    }

    async fn snapshot(&self, options: &SnapshotOptions) -> Masked {
        self.masked(read::snapshot(&self.tab, options).await)
    }

    async fn describe(&self, query: &Query) -> Masked {
        self.masked(read::describe(&self.tab, query).await)
    }

    async fn read(&self, request: &Read) -> Masked {
        self.masked(data::read(&self.tab, request).await)
    }

    async fn facts(&self) -> Masked {
        self.masked(read::facts(&self.tab, self.family.chrome.visible).await)
    }

    async fn text(&self) -> Masked {
        self.masked(read::text(&self.tab).await)
    }

    async fn wait(&self, wait: &Wait) -> Masked {
        self.masked(read::wait(&self.tab, wait).await)
    }

    async fn picture(&self, options: &PictureOptions) -> Masked {
        self.family.chrome.restore_window(&self.tab.target).await;
        self.masked(self.family.camera.picture(&self.tab, options).await)
    }

    async fn pdf(&self, options: &PdfOptions) -> Result<Vec<u8>> {
        self.family.camera.pdf(&self.tab, options).await
    }

    async fn start_recording(&self, options: RecordOptions) -> Result<()> {
        self.tab.check_open()?;
        self.family.recorder.start(&self.family.tabs, options).await
    }

    async fn recorded(&self, patience: Duration) -> Masked {
        self.masked(self.family.recorder.take(patience).await)
    }

    async fn stop_recording(&self) {
        self.family.recorder.stop(&self.family.tabs).await;
    }

    async fn watch_writes(&self, options: WatchWrites) -> Result<()> {
        self.tab.check_open()?;
        self.tab.patiently(self.family.watch_writes(options).map(Ok)).await
    }

    fn release_write(&self, id: u32) -> Result<()> {
        self.family.writes.release(id)
    }

    fn drop_write(&self, id: u32) -> Result<()> {
        self.family.writes.refuse(id)
    }

    async fn until_held(&self, patience: Duration) -> Error {
        self.family.writes.until_held(patience).await;
        Error::new(failure::HELD, "A write of the page is held. Release or drop it, and resume the call.")
            .with_detail(json!({ "pages": self.family.tabs.ids() }))
    }

    async fn evaluate(&self, expression: &str) -> Masked {
        self.masked(scripts::evaluate(&self.tab, expression).await)
    }

    async fn inject(&self, body: &str) -> Result<()> {
        self.family.scripts.inject(&self.tab, &self.family.tabs, body).await
    }

    fn send(&self, message: Value) -> Result<()> {
        scripts::send(&self.tab, message)
    }

    async fn receive(&self, patience: Duration) -> Masked {
        self.masked(self.family.scripts.receive(&self.tab, patience).await)
    }
}
