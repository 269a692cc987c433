//! A declared command whose plugin says how it ends: what is printed, what is written, and the exit status.

use std::io;

use anyhow::{Context, Result, ensure};
use backlot_runtime::Runtime;
use backlot_runtime::tools::Offer;
use backlot_shapes::{CommandInfo, Content, Ending};
use serde_json::{Map, Value};

use crate::files;
use crate::output::{self, errln, outln};
use crate::terminal::{call_in_terminal, next_job, wait_for};

/// Calls `first`, waits for its jobs, and does as `last` then says.
pub async fn run(
    runtime: &Runtime,
    info: &CommandInfo,
    first: &Offer,
    last: &Offer,
    arguments: Map<String, Value>,
) -> Result<i32> {
    let mut jobs = runtime.jobs().follow();
    let mut ended = Map::from_iter([("arguments".into(), arguments.clone().into())]);
    match async { ask(runtime, first, files::with_contents(info, arguments.clone())?).await }.await {
        Ok(note) => note.lines().for_each(|line| errln!("{line}")),
        Err(error) => drop(ended.insert("error".into(), format!("{error:#}").into())),
    }
    while let Some(job) = next_job(&mut jobs) {
        ended.entry("job").or_insert(job.id.as_str().into());
        wait_for(runtime, &job).await;
    }
    // If the arguments were what was wrong, they are so again, and the first complaint names the right tool.
    let complaint = ended.get("error").and_then(Value::as_str).map(String::from);
    let answer = ask(runtime, last, ended).await.map_err(|error| complaint.map_or(error, anyhow::Error::msg))?;
    let ending: Ending = serde_json::from_str(&answer).context("The plugin's ending is wrong")?;

    let gate = first.plugin.gate();
    ending.stderr.lines().for_each(|line| errln!("{line}"));
    ending.stdout.lines().for_each(|line| outln!("{line}"));
    if let Some(path) = &ending.stdout_file {
        let mut file = gate.readable(None, path)?.open().await?;
        output::note(io::copy(&mut file, &mut io::stdout()).map(drop));
    }
    for (argument, path) in &ending.files {
        files::write(info, &arguments, argument, gate.readable(None, path)?.open().await?)?;
    }
    Ok(ending.status.into())
}

/// The text of a tool's reply.
async fn ask(runtime: &Runtime, tool: &Offer, arguments: Map<String, Value>) -> Result<String> {
    let reply = call_in_terminal(runtime, tool, arguments).await?;
    let text_of = |block| if let Content::Text { text } = block { Some(text) } else { None };
    let text = reply.content.into_iter().filter_map(text_of).collect::<Vec<_>>().join("\n");
    ensure!(!reply.is_error, text);
    Ok(text)
}
