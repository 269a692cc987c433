//! A profile's folder, through which several hosts share one browser.
//!
//! All of it rests on file locks, which the system lets go of however a process ends. Each host holds
//! `hosts.lock` shared, and the keeper closes the browser as soon as it can have that lock alone.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use backlot_base::platform;
use backlot_shapes::{Error, OrError, Result};
use backlot_store::ProfileFolder;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use url::Url;

use super::launch::Launch;

/// What a browser gets for writing its cookies before it is killed.
pub const CLOSING_TIME: Duration = Duration::from_secs(4);
const LOCK_INTERVAL: Duration = Duration::from_millis(10);
/// Longer than a browser takes to start, or is given to close.
const LOCK_PATIENCE: Duration = Duration::from_secs(25);

/// A browser that a keeper has started.
#[derive(Serialize, Deserialize)]
pub struct Running {
    pub endpoint: Url,
    pub launch: Launch,
}

#[derive(Clone)]
pub struct Profile {
    pub folder: ProfileFolder,
}

impl Profile {
    pub fn at(path: PathBuf) -> Self {
        Self { folder: ProfileFolder::at(path) }
    }

    /// Whether it only serves throw-away contexts, and so holds no login.
    pub fn is_nameless(&self) -> bool {
        self.folder.path().file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
    }

    /// The browser, if a keeper has one.
    pub fn running(&self) -> Option<Running> {
        self.folder.running()
    }

    async fn lock(&self, name: &str, attempt: fn(&File) -> Result<(), fs::TryLockError>) -> Result<File> {
        let file = self.folder.lock_file(name)?;
        let waiting = async {
            while attempt(&file).is_err() {
                tokio::time::sleep(LOCK_INTERVAL).await;
            }
        };
        tokio::time::timeout(LOCK_PATIENCE, waiting).await.map_err(|_| {
            Error::timeout(format!(
                "The browser of {} does not answer. End it, and try again.",
                self.folder.path().display()
            ))
        })?;
        Ok(file)
    }

    /// Takes a share in the profile, and the turn to start its browser, which lasts until the file is dropped.
    pub async fn join(&self) -> Result<(Share, File)> {
        platform::create_private_folder(&self.folder.tab_lists())
            .or_failed(format_args!("The browser's profile cannot be kept in {}", self.folder.path().display()))?;
        let turn = self.lock("start", File::try_lock).await?;
        let hosts = self.lock("hosts", File::try_lock_shared).await?;
        let tabs = NamedTempFile::new_in(self.folder.tab_lists())?;
        tabs.as_file().lock()?;
        Ok((Share { profile: self.clone(), hosts, tabs }, turn))
    }

    /// Starts a keeper, once the last one has gone.
    pub async fn start(&self, launch: &Launch) -> Result<Running> {
        drop(self.lock("keeper", File::try_lock).await?);
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("keep-browser").arg(self.folder.path()).arg(serde_json::to_string(launch)?);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        platform::detach(&mut command);
        let mut keeper = command.spawn().or_failed("Backlot cannot start itself to keep the browser. Restart it")?;
        let mut line = String::new();
        BufReader::new(keeper.stdout.take().expect("the output is piped")).read_line(&mut line).await?;
        tokio::spawn(async move { keeper.wait().await });
        serde_json::from_str::<Result<Running>>(&line).or_failed("The browser's keeper ended without an answer")?
    }
}

/// One host's hold on a profile's browser.
pub struct Share {
    profile: Profile,
    hosts: File,
    tabs: NamedTempFile,
}

impl Share {
    /// Writes down this host's tabs, for another host to close should this one be killed.
    pub fn note_tabs(&self, targets: &[&str]) -> io::Result<()> {
        let (mut file, text) = (self.tabs.as_file(), targets.join("\n"));
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)
    }

    /// Takes the tabs that killed hosts left.
    pub fn take_orphans(&self) -> Vec<String> {
        let take = |path: PathBuf| {
            let file = File::open(&path).ok()?;
            file.try_lock().ok()?;
            let text = io::read_to_string(file).ok().filter(|text| !text.is_empty())?;
            fs::remove_file(path).ok().map(|()| text)
        };
        let lists = fs::read_dir(self.profile.folder.tab_lists())
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| take(entry.path()));
        lists.flat_map(|text| text.lines().map(str::to_owned).collect::<Vec<_>>()).collect()
    }

    /// Lets go, and if no other host is left, waits for the browser to have closed.
    pub async fn leave(self) {
        let Self { profile, hosts, tabs } = self;
        drop(tabs);
        let _ = hosts.unlock();
        let others_remain = hosts.try_lock().is_err() && hosts.try_lock_shared().is_ok();
        drop(hosts);
        if !others_remain {
            let _ = tokio::time::timeout(CLOSING_TIME, profile.lock("keeper", File::try_lock_shared)).await;
        }
    }
}
