//! `backlot demo`: records a small built-in app through the clikta plugin's tools, as an agent would.

use std::io::IsTerminal;
use std::net::Ipv4Addr;

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::response::Html;
use axum::routing::get;
use backlot_base::platform;
use backlot_runtime::Runtime;
use backlot_shapes::Content;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::net::TcpListener;

use crate::output::{errln, outln};
use crate::terminal::{call_in_terminal, wait_for};

/// One call of `script.json`, with what the person is told of it.
#[derive(Deserialize)]
struct Cue {
    say: Option<String>,
    tool: String,
    #[serde(default)]
    arguments: Map<String, Value>,
}

pub async fn run(runtime: &Runtime) -> Result<i32> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("The demo's app cannot be served")?;
    let script = include_str!("script.json").replace("APP_URL", &format!("http://{}/", listener.local_addr()?));
    tokio::spawn(axum::serve(listener, Router::new().route("/", get(Html(include_str!("app.html"))))).into_future());

    let (mut jobs, mut result) = (runtime.jobs().follow(), Value::Null);
    for cue in serde_json::from_str::<Vec<Cue>>(&script)? {
        cue.say.iter().for_each(|words| errln!("{words}"));
        result = call(runtime, &cue.tool, cue.arguments).await?;
    }
    while let Ok(job) = jobs.try_recv() {
        let status = wait_for(runtime, &job).await;
        status.error.iter().for_each(|error| errln!("{error}"));
        result = status.result.unwrap_or(result);
    }

    let files = &result["files"];
    for (label, name) in [("Guide", "guide"), ("Clickable demo", "demo"), ("Video", "video")] {
        match files[name].as_str() {
            Some(path) => outln!("{label:<16}{path}"),
            None => outln!("{label:<16}not made. {}", result[name]["reason"].as_str().unwrap_or_default()),
        }
    }
    let is_watched =
        std::io::stdout().is_terminal() && platform::has_display() && runtime.config().headless != Some(true);
    if let Some(demo) = files["demo"].as_str().filter(|_| is_watched) {
        open::that_detached(demo).unwrap_or_else(|error| errln!("It cannot be opened from here: {error}"));
    }
    Ok(files["demo"].is_null().into())
}

async fn call(runtime: &Runtime, name: &str, arguments: Map<String, Value>) -> Result<Value> {
    let tool = runtime.lineup().await.tool(name);
    let tool = tool.context("The demo needs the clikta plugin, switched on and with no prefix")?;
    let reply = call_in_terminal(runtime, &tool, arguments).await?;
    match reply.content.first() {
        Some(Content::Text { text }) if reply.is_error => bail!("{text}"),
        Some(Content::Text { text }) => Ok(serde_json::from_str(text)?),
        _ => bail!("{name} gave no text."),
    }
}
