//! What the runtime and the commands need of a browser.
//!
//! They know it by these traits alone, and the binary hands them `backlot-browser`. So an edit to that crate or to its
//! page code rebuilds nothing in between.

mod approval;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use backlot_base::Config;
use backlot_gate::{Gate, Gatekeeper};
use backlot_shapes::browser::{
    Act, ActOptions, Open, PageInfo, PdfOptions, PictureOptions, Query, Read, RecordOptions, SnapshotOptions, Target,
    Wait, WatchWrites, WritesQuery,
};
use backlot_shapes::{Error, Result};
use serde_json::Value;

pub use self::approval::Approval;

#[async_trait]
pub trait Driver: Sync {
    /// The program that would be launched.
    fn find(&self, config: &Config) -> Result<PathBuf>;

    /// Starts that program with a scratch profile, and loads a page from loopback. Gives its name and version.
    async fn try_out(&self, config: &Config) -> Result<String>;

    /// The browsers of one host. This starts none.
    fn browsers(&self, config: &Config, keeper: &Arc<Gatekeeper>) -> Box<dyn Browsers>;

    /// The hidden command `keep-browser`, with which a host starts the process that owns a browser.
    async fn keep(&self, profile: PathBuf, launch: &str) -> Result<()>;
}

/// Which plugin has which tabs, in one host.
#[async_trait]
pub trait Browsers: Send + Sync {
    /// Opens a blank tab for an invocation.
    async fn open(&self, gate: Gate, invocation: u64, profile: Option<&str>, options: Open) -> Result<PageInfo>;

    /// A plugin's open tabs, oldest first.
    fn pages(&self, gate: &Gate) -> Vec<PageInfo>;

    /// One of a plugin's tabs, open or closed, which is under this gate from now on.
    fn tab(&self, gate: Gate, page: &str) -> Result<Box<dyn Tab>>;

    /// Reads the log of a watched tab, which outlasts it.
    async fn writes(&self, gate: Gate, page: &str, query: &WritesQuery) -> Masked;

    /// Closes a tab and those that it opened.
    fn close(&self, gate: &Gate, page: &str);

    /// Closes the tabs that an invocation opened without `keep`.
    fn release(&self, invocation: u64);

    /// Closes this host's tabs, and waits for the browsers that no other host uses to have closed.
    async fn shutdown(&self);
}

/// An answer as JSON. The tab's secrets are masked in it, and in its error.
pub type Masked = Result<String>;

/// A tab, open or closed. `wit/browser.wit` has the contract of each method.
#[async_trait]
pub trait Tab: Send + Sync {
    async fn navigate(&self, url: &str, options: &ActOptions) -> Masked;
    async fn act(&self, act: &Act) -> Masked;
    async fn type_secret(&self, name: &str, target: &Target, options: &ActOptions) -> Masked;
    /// Each file comes with its name.
    async fn upload(&self, files: Vec<(String, File)>, target: &Target, options: &ActOptions) -> Masked;
    /// Lets its next action do what a person has agreed to, by the keys of [`Approval`]s.
    fn approve(&self, keys: Vec<String>);
    async fn open_download(&self, id: &str) -> Result<File>;

    async fn snapshot(&self, options: &SnapshotOptions) -> Masked;
    async fn describe(&self, query: &Query) -> Masked;
    async fn read(&self, request: &Read) -> Masked;
    async fn facts(&self) -> Masked;
    async fn text(&self) -> Masked;
    async fn wait(&self, wait: &Wait) -> Masked;
    async fn picture(&self, options: &PictureOptions) -> Masked;
    async fn pdf(&self, options: &PdfOptions) -> Result<Vec<u8>>;

    async fn start_recording(&self, options: RecordOptions) -> Result<()>;
    async fn recorded(&self, patience: Duration) -> Masked;
    async fn stop_recording(&self);

    async fn watch_writes(&self, options: WatchWrites) -> Result<()>;
    fn release_write(&self, id: u32) -> Result<()>;
    fn drop_write(&self, id: u32) -> Result<()>;
    /// Waits until a write has been held for so long, and gives the error that says so.
    async fn until_held(&self, patience: Duration) -> Error;

    async fn evaluate(&self, expression: &str) -> Masked;
    async fn inject(&self, body: &str) -> Result<()>;
    fn send(&self, message: Value) -> Result<()>;
    async fn receive(&self, patience: Duration) -> Masked;
}
