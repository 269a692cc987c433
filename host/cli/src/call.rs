//! `backlot call`, and the commands that plugins declare.

use std::io::Write;

use anyhow::{Context, Result, anyhow};
use backlot_runtime::Runtime;
use backlot_runtime::tools::{self, Offer};
use backlot_shapes::{Content, JobState};
use base64::prelude::*;
use serde_json::{Map, Value};

use super::{ending, files, flags};
use crate::output::{errln, outln};
use crate::terminal::{call_in_terminal, next_job, wait_for};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// The tool, then its arguments as `--name value` or as one JSON object. With no tool, lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "TOOL [--arg value]")]
    words: Vec<String>,
}

pub async fn tool(runtime: &Runtime, Arguments { words }: Arguments) -> Result<i32> {
    let lineup = runtime.lineup().await;
    let Some(name) = words.first().filter(|word| !["--help", "-h"].contains(&word.as_str())) else {
        outln!(
            "Usage: backlot call TOOL [--arg value]…\n`backlot call TOOL --help` describes a tool's arguments.\n\nTools:"
        );
        for tool in lineup.all_tools() {
            outln!("  {:<28} {:.88}", tool.name, tool.info.description.replace(char::is_control, " "));
        }
        return Ok(0);
    };
    let tool = lineup.tool(name)?;
    let matches = flags::command(&tool.info, None).get_matches_from(words);
    run(runtime, &tool, false, flags::arguments(&tool.info, None, &matches)?).await
}

/// Runs a command that a plugin declares. `own` has Backlot's, which a slip may be for.
pub async fn declared(runtime: &Runtime, own: clap::Command, words: Vec<String>) -> Result<i32> {
    let (lineup, name) = (runtime.lineup().await, &words[0]);
    let commands =
        || lineup.plugins.iter().flat_map(|plugin| plugin.descriptor.commands.iter().map(move |info| (plugin, info)));
    let (plugin, info) = commands().find(|(_, info)| info.name == *name).ok_or_else(|| {
        let names =
            own.get_subcommands().map(|own| own.get_name()).chain(commands().map(|(_, info)| info.name.as_str()));
        let hint = tools::nearest(name, names)
            .map_or("`backlot --help` lists them.".into(), |near| format!("Did you mean {near}?"));
        anyhow!("There is no command {name:?}. {hint}")
    })?;
    let named = |tool: &str| lineup.tool(&format!("{}{tool}", plugin.gate().grants().prefix));
    let tool = named(&info.tool)?;
    let matches = flags::command(&tool.info, Some(info)).get_matches_from(words);
    let arguments = flags::arguments(&tool.info, Some(info), &matches)?;
    for (_, needed) in info.needs.iter().filter(|(argument, _)| arguments.contains_key(*argument)) {
        named(needed)?;
    }
    match &info.ending {
        Some(last) => ending::run(runtime, info, &tool, &*named(last)?, arguments).await,
        None => run(runtime, &tool, true, files::with_contents(info, arguments)?).await,
    }
}

async fn run(runtime: &Runtime, tool: &Offer, is_declared: bool, arguments: Map<String, Value>) -> Result<i32> {
    let mut jobs = runtime.jobs().follow();
    let reply = call_in_terminal(runtime, tool, arguments).await?;
    // What a declared command has to say is its job's result; the tool's reply only names the job.
    if !is_declared || jobs.is_empty() || reply.is_error {
        reply.content.iter().try_for_each(|block| print(block, reply.is_error))?;
    }
    let mut failed = reply.is_error;
    while let Some(job) = next_job(&mut jobs) {
        let status = wait_for(runtime, &job).await;
        match (status.result, status.error) {
            (_, Some(error)) => errln!("{error}"),
            (Some(Value::String(text)), _) if text.is_empty() => {}
            (Some(Value::String(text)), _) => outln!("{text}"),
            (result, _) => result.filter(|result| !result.is_null()).into_iter().for_each(|result| outln!("{result}")),
        }
        failed |= status.state != JobState::Succeeded;
    }
    Ok(failed.into())
}

/// Text goes out as it is. A picture or a sound is saved, and its path is printed.
fn print(block: &Content, is_error: bool) -> Result<()> {
    let text = match block {
        Content::Text { text } => text.clone(),
        Content::Resource { resource } => serde_json::to_string(resource)?,
        Content::Image { data, mime_type } | Content::Audio { data, mime_type } => {
            let extension = ["png", "jpeg", "wav"].into_iter().find(|end| mime_type.ends_with(end));
            let mut file = tempfile::Builder::new()
                .prefix("backlot-")
                .suffix(&format!(".{}", extension.unwrap_or("bin")))
                .tempfile()?;
            file.write_all(&BASE64_STANDARD.decode(data).context("The plugin returned broken base64")?)?;
            file.keep()?.1.display().to_string()
        }
    };
    match is_error {
        true => errln!("{text}"),
        false => outln!("{text}"),
    }
    Ok(())
}
