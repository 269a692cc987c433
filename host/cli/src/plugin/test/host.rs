//! The real host, for one test in Python or JavaScript.
//!
//! The test writes lines of JSON: a [`Setup`], and then [`Order`]s. Each is answered by a line, `{"Ok": value}` or
//! `{"Err": error}`. The host ends with its input.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use backlot_base::{Config, platform};
use backlot_runtime::{Call, Job, Parts, Plugin, Runtime, policy_file};
use backlot_server::{Role, serve_http};
use backlot_shapes::browser::{ActOptions, Open, Outcome};
use backlot_shapes::{Error, JobState, JobStatus};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, Lines, Stdin};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::TryRecvError;

use super::scratch::{Scratch, Setup};
use crate::output::outln;
use crate::plugin::files::replace_file;
use crate::sign_in::profile_for;

/// What is tested.
#[derive(Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    pub component: PathBuf,
    /// It is installed in the person's home. A test that wants no setup of its own runs there.
    pub own_home: bool,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Order {
    /// Gives the `Reply`.
    Call { tool: String, arguments: Map<String, Value> },
    /// Opens an address in one of the plugin's profiles, as `backlot sign-in` does, but with no person.
    SignIn { url: String, profile: Option<String> },
    /// Waits for the jobs that began since the last such order, and gives each one's `JobStatus`.
    FinishJobs,
}

pub async fn serve(own: Config, parts: Parts, subject: Subject) -> Result<()> {
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    let setup: Setup = serde_json::from_str(&lines.next_line().await?.context("The test sent no setup.")?)?;
    let scratch = (!subject.own_home || setup != Setup::default()).then(|| Scratch::new(&own)).transpose()?;
    if let Some(scratch) = &scratch {
        replace_file(&scratch.config.plugin_file(&subject.name), &fs::read(&subject.component)?)?;
    }
    let runtime = Runtime::new(scratch.as_ref().map_or(own, |scratch| scratch.config.clone()), parts)?;
    serve_http(&runtime, Role::Guest, None);
    let session = async {
        match load(&runtime, &subject.name, scratch.as_ref(), &setup).await {
            Ok(plugin) => obey_all(&runtime, &plugin, &mut lines).await,
            Err(error) => {
                answer(Err(Error::invalid(format!("{error:#}"))));
                Ok(())
            }
        }
    };
    let ended = tokio::select! {
        ended = session => ended,
        () = platform::asked_to_stop() => Ok(()),
    };
    runtime.shutdown().await;
    ended
}

fn answer(outcome: backlot_shapes::Result<Value>) {
    outln!("{}", json!(outcome));
}

async fn load(runtime: &Runtime, name: &str, scratch: Option<&Scratch>, setup: &Setup) -> Result<Arc<Plugin>> {
    let plugin = async || {
        let lineup = runtime.lineup().await;
        let why = lineup.skipped.iter().find(|skipped| skipped.name == name).map_or("", |skipped| &skipped.reason);
        lineup.plugin(name).cloned().with_context(|| format!("{name} is not in use. {why}"))
    };
    if let Some(scratch) = scratch {
        let policy = scratch.policy(&*plugin().await?, setup)?;
        policy_file::update(runtime, |_| Ok(policy))?;
    }
    plugin().await
}

async fn obey_all(runtime: &Runtime, plugin: &Plugin, lines: &mut Lines<BufReader<Stdin>>) -> Result<()> {
    let (gate, mut jobs) = (plugin.gate(), runtime.jobs().follow());
    let folders: BTreeMap<_, _> =
        gate.grants().folders.iter().filter_map(|(name, grant)| Some((name, gate.folder(grant).ok()?))).collect();
    answer(Ok(json!({ "store": runtime.config().store_folder(&plugin.name), "folders": folders })));
    while let Some(line) = lines.next_line().await? {
        answer(match serde_json::from_str(&line) {
            Ok(Order::Call { tool, arguments }) => call(runtime, plugin, &tool, arguments).await,
            Ok(Order::SignIn { url, profile }) => sign_in(runtime, plugin, &url, profile).await.map(|()| Value::Null),
            Ok(Order::FinishJobs) => finish(&mut jobs).await.map(|statuses| json!(statuses)),
            Err(error) => Err(error.into()),
        });
    }
    Ok(())
}

/// `tool` is the plugin's own name for it, whatever prefix the policy gives.
async fn call(
    runtime: &Runtime,
    plugin: &Plugin,
    tool: &str,
    arguments: Map<String, Value>,
) -> backlot_shapes::Result<Value> {
    let tool = runtime.lineup().await.tool(&format!("{}{tool}", plugin.gate().grants().prefix))?;
    Ok(json!(runtime.call_tool(&tool, arguments, Call::default()).await?))
}

async fn sign_in(runtime: &Runtime, plugin: &Plugin, url: &str, profile: Option<String>) -> backlot_shapes::Result<()> {
    let (gate, browsers) = (plugin.gate().for_signing_in(), runtime.browsers());
    let profile = profile_for(&gate, profile)?;
    gate.mask_granted().await?;
    let page = browsers.open(gate.clone(), 0, Some(&profile), Open { keep: true, ..Open::default() }).await?;
    let tab = browsers.tab(gate.clone(), &page.id)?;
    let arrived = tab.navigate(url, &ActOptions::default()).await;
    browsers.close(&gate, &page.id);
    match serde_json::from_str::<Outcome>(&arrived?)?.effects.status {
        Some(status @ 400..) => Err(Error::failed(format!("The site answered {status}."))),
        _ => Ok(()),
    }
}

async fn finish(started: &mut Receiver<Arc<Job>>) -> backlot_shapes::Result<Vec<JobStatus>> {
    let mut statuses = Vec::new();
    loop {
        let job = match started.try_recv() {
            Ok(job) => job,
            Err(TryRecvError::Lagged(count)) => {
                return Err(Error::limit(format!("{count} jobs too many have begun. Finish them more often.")));
            }
            Err(_) => return Ok(statuses),
        };
        job.status.subscribe().wait_for(|status| status.state != JobState::Running).await.ok();
        statuses.push(job.status.borrow().clone());
    }
}
