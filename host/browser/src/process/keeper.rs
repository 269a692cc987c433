//! The small process that owns a launched browser, and closes it in good order when its last host has gone.
//!
//! No host can do that itself: it may be killed, or be outlived by another that shares the profile.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use backlot_base::platform;
use backlot_shapes::{Error, OrError, Result};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;
use tokio::sync::oneshot;
use tokio::time::timeout;
use url::Url;

use super::launch::{Launch, forget_pages};
use super::profile::{CLOSING_TIME, Profile, Running};
use super::{diagnosis, snap};
use crate::cdp::{Deaf, Session};

const STARTING_TIME: Duration = Duration::from_secs(22);

/// The hidden command `keep-browser`. It prints one line: the running browser, or why there is none.
pub async fn keep(profile: PathBuf, launch: &str) -> Result<()> {
    let profile = Profile::at(profile);
    let keeping = profile.folder.lock_file("keeper")?;
    keeping.lock()?;
    let launch: Launch = serde_json::from_str(launch)?;
    let trial = launch.trial;
    let mut browser = spawn(&profile, &launch).inspect_err(|error| {
        tidy(&profile, trial);
        report(Err(error));
    })?;
    let id = browser.id().expect("it has not been waited for");

    let running = announce(&profile, launch, &mut browser).await;
    let mut last_host = None;
    if let Ok(running) = &running {
        report(Ok(running));
        tokio::select! {
            _ = browser.wait() => {}
            hosts = last_host_gone(profile.folder.lock_file("hosts")?) => {
                last_host = Some(hosts);
                let _ = timeout(CLOSING_TIME, close(&mut browser, &running.endpoint)).await;
            }
        }
    }
    platform::kill_tree(id);
    let _ = browser.wait().await;
    tidy(&profile, trial);
    drop((keeping, last_host));
    // Only now, so that whoever hears of a failure finds nothing left of it.
    running.map(drop).inspect_err(|error| report(Err(error)))
}

/// Removes what is not to outlast the browser.
fn tidy(profile: &Profile, trial: bool) {
    let folder = &profile.folder;
    let _ = fs::remove_file(folder.running_file());
    let _ = fs::remove_dir_all(folder.transfers());
    forget_pages(&folder.data());
    if profile.is_nameless() {
        snap::remove_files(folder);
    }
    // The host would do it, unless it was interrupted.
    if trial {
        let _ = fs::remove_dir_all(folder.path());
    }
}

/// The host that asked may be gone already, which is no reason to stop.
fn report(result: Result<&Running, &Error>) {
    let _ = writeln!(std::io::stdout(), "{}", json!(result));
}

fn spawn(profile: &Profile, launch: &Launch) -> Result<Child> {
    let _ = fs::remove_file(profile.folder.running_file());
    snap::make_reachable(&profile.folder, &launch.program)
        .or_failed("The browser is a snap, and its profile cannot be put in ~/snap")?;
    // No browser has this folder, since we hold its lock. A mark left under another host name would still stop one.
    let _ = fs::remove_file(profile.folder.data().join("SingletonLock"));
    let mut command = launch.command(&profile.folder.data()).or_failed("The browser's profile cannot be written")?;
    platform::tie_to_this_process(&mut command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().or_failed(format_args!("{} cannot be started", launch.program.display()))
}

/// Waits for the browser to say where it listens, and tells the other hosts.
async fn announce(profile: &Profile, launch: Launch, browser: &mut Child) -> Result<Running> {
    let mut lines = BufReader::new(browser.stderr.take().expect("the output is piped")).split(b'\n');
    let mut said = Vec::new();
    let listening = async {
        while let Ok(Some(line)) = lines.next_segment().await {
            let line = String::from_utf8_lossy(&line).trim().to_owned();
            match line.strip_prefix("DevTools listening on ") {
                Some(endpoint) => return Url::parse(endpoint).map_err(|error| error.to_string()),
                None => said.push(line),
            }
        }
        Err(browser.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string()))
    };
    let listening = timeout(STARTING_TIME, listening).await.unwrap_or(Err(format!("no answer in {STARTING_TIME:?}")));
    let endpoint = listening.map_err(|ending| diagnosis::explain(&launch, &said, ending))?;
    tokio::spawn(async move { while let Ok(Some(_)) = lines.next_segment().await {} });
    let running = Running { endpoint, launch };
    fs::write(profile.folder.running_file(), serde_json::to_vec(&running)?)
        .or_failed("The browser's profile cannot be written")?;
    Ok(running)
}

/// Gives the lock, which keeps new hosts waiting while the browser closes.
async fn last_host_gone(hosts: fs::File) -> Option<fs::File> {
    let (locked, wait) = oneshot::channel();
    // Not one of the runtime's threads, which it would wait for at exit.
    std::thread::spawn(move || locked.send(hosts.lock().map(|()| hosts)));
    wait.await.ok()?.ok()
}

async fn close(browser: &mut Child, endpoint: &Url) {
    if let Ok(session) = Session::connect(endpoint, Arc::new(Deaf)).await {
        let _ = session.call("Browser.close", json!({})).await;
        let _ = browser.wait().await;
    }
}
