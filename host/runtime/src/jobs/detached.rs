//! A job in a process of its own. The host that started it follows it through its folder, as any other host would.

use std::process::Stdio;

use backlot_base::{Config, platform};
use backlot_shapes::{Context, Error, JobState, OrError, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::time::timeout;

use super::files::{JobFiles, LOOK_EVERY};
use crate::call::Call;

/// What the process reads on its standard input, as one line. That input ends when the host does.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    pub plugin: String,
    pub kind: String,
    pub input: String,
    /// It names the job.
    pub context: Context,
    /// Where the host serves the plugin's routes.
    pub port: Result<u16>,
}

/// Starts the process, and until it ends passes its progress to `call`, and the wish to stop to it.
pub async fn run(config: &Config, files: JobFiles, handover: &Handover, call: Call) -> Result<Value> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("run-job").envs(config.variables()).current_dir(&config.home);
    // A client waits for the ends of the host's outputs.
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    platform::detach(&mut command);
    let mut process = command.spawn().or_failed("Backlot cannot start itself to run a job. Restart it")?;
    let mut lifeline = process.stdin.take().expect("the input is piped");
    lifeline.write_all(format!("{}\n", serde_json::to_string(handover)?).as_bytes()).await?;
    while timeout(LOOK_EVERY, process.wait()).await.is_err() {
        if call.cancel.is_cancelled() {
            files.ask_to_stop()?;
        }
        files.status()?.progress.zip(call.progress.as_ref()).into_iter().for_each(|(progress, sink)| sink(progress));
    }
    let status = files.status()?;
    match (status.state, status.error) {
        (_, Some(error)) => Err(error),
        (JobState::Running, None) => Err(Error::failed("Its process ended before it did.")),
        (_, None) => Ok(status.result.unwrap_or_default()),
    }
}
