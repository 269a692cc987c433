//! `backlot run-job`: the process of a detached job. Only Backlot itself starts it.

use std::time::Duration;

use anyhow::{Context, Result};
use backlot_base::platform;
use backlot_runtime::Runtime;
use tokio::io::{AsyncBufReadExt, BufReader};

/// How long a job may go on once its host has ended. Nobody is left to see or to cancel it.
const TIME_ALONE: Duration = Duration::from_secs(3 * 3600);

pub async fn run(runtime: &Runtime) -> Result<i32> {
    runtime.follow_home();
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    let handover = serde_json::from_str(&lines.next_line().await?.context("No job was handed over.")?)?;
    let left_alone = async {
        let _ = lines.next_line().await;
        tokio::time::sleep(TIME_ALONE).await;
    };
    tokio::select! {
        done = runtime.take_over(handover) => Ok(done.map(|()| 0)?),
        () = left_alone => Ok(1),
        () = platform::asked_to_stop() => Ok(1),
    }
}
