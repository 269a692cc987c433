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
use tokio::process::{Child, ChildStderr};
use tokio::sync::oneshot;
use tokio::time::timeout;
use url::Url;

use super::launch::{Launch, forget_pages};
use super::profile::{CLOSING_TIME, Profile, Running};
use crate::cdp::{Event, Listener, Session};

const STARTING_TIME: Duration = Duration::from_secs(22);

/// The hidden command `keep-browser`. It prints one line: the running browser, or why there is none.
pub async fn keep(profile: PathBuf, launch: &str) -> Result<()> {
    let profile = Profile::at(profile);
    let keeping = profile.folder.lock_file("keeper")?;
    keeping.lock()?;
    let launch: Launch = serde_json::from_str(launch)?;
    let mut browser = spawn(&profile, &launch).inspect_err(|error| report(Err(error)))?;
    let id = browser.id().expect("it has not been waited for");
    let output = browser.stderr.take().expect("the output is piped");

    let running = announce(&profile, launch, output).await;
    report(running.as_ref());
    let mut last_host = None;
    if let Ok(running) = running {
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
    let _ = fs::remove_file(profile.folder.running_file());
    let _ = fs::remove_dir_all(profile.folder.downloads());
    forget_pages(&profile.folder.data());
    drop((keeping, last_host));
    Ok(())
}

/// The host that asked may be gone already, which is no reason to stop.
fn report(result: Result<&Running, &Error>) {
    let _ = writeln!(std::io::stdout(), "{}", json!(result));
}

fn spawn(profile: &Profile, launch: &Launch) -> Result<Child> {
    let _ = fs::remove_file(profile.folder.running_file());
    // No browser has this folder, since we hold its lock. A mark left under another host name would still stop one.
    let _ = fs::remove_file(profile.folder.data().join("SingletonLock"));
    let mut command = launch.command(&profile.folder.data()).or_failed("The browser's profile cannot be written")?;
    platform::tie_to_this_process(&mut command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().or_failed(format_args!("{} cannot be started", launch.program.display()))
}

/// Waits for the browser to say where it listens, and tells the other hosts.
async fn announce(profile: &Profile, launch: Launch, output: ChildStderr) -> Result<Running> {
    let mut lines = BufReader::new(output).split(b'\n');
    let mut said = Vec::new();
    let listening = async {
        while let Ok(Some(line)) = lines.next_segment().await {
            let line = String::from_utf8_lossy(&line).trim().to_owned();
            match line.strip_prefix("DevTools listening on ") {
                Some(endpoint) => return Url::parse(endpoint).ok(),
                None => said.push(line),
            }
        }
        None
    };
    let Ok(Some(endpoint)) = timeout(STARTING_TIME, listening).await else {
        let hint = if launch.headless {
            "Run `backlot doctor`."
        } else {
            "Where there is no screen, set BACKLOT_HEADLESS=true."
        };
        let last = said[said.len().saturating_sub(4)..].join("\n");
        return Err(Error::unavailable(format!(
            "{} did not start. {hint} It said:\n{last:.1000}",
            launch.program.display()
        )));
    };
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

struct Deaf;

impl Listener for Deaf {
    fn event(&self, _: &Session, _: Event) {}
    fn disconnected(&self) {}
}

async fn close(browser: &mut Child, endpoint: &Url) {
    if let Ok(session) = Session::connect(endpoint, Arc::new(Deaf)).await {
        let _ = session.call("Browser.close", json!({})).await;
        let _ = browser.wait().await;
    }
}
