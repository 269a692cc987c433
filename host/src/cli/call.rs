//! `backlot call`, and the commands that plugins declare.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use backlot_base::platform;
use backlot_shapes::{Caller, CommandInfo, Content, Context, JobState, JobStatus, Progress};
use base64::prelude::*;
use clap::CommandFactory;
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::flags;
use crate::host::Host;
use crate::jobs::Job;
use crate::runtime::Call;
use crate::tools::{self, Offer};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// The tool, then its arguments as `--name value` or as one JSON object. With no tool, lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "TOOL [--arg value]")]
    words: Vec<String>,
}

pub async fn tool(host: &Arc<Host>, Arguments { words }: Arguments) -> Result<i32> {
    let (lineup, catalog) = (host.registry.lineup(host).await, &host.registry.catalog);
    let Some(name) = words.first().filter(|word| !["--help", "-h"].contains(&word.as_str())) else {
        println!(
            "Usage: backlot call TOOL [--arg value]…\n`backlot call TOOL --help` describes a tool's arguments.\n\nTools:"
        );
        for tool in lineup.all_tools(catalog) {
            println!("  {:<28} {:.88}", tool.name, tool.info.description.replace(char::is_control, " "));
        }
        return Ok(0);
    };
    run(host, &*lineup.tool(catalog, name)?, None, words).await
}

pub async fn declared(host: &Arc<Host>, words: Vec<String>) -> Result<i32> {
    let (lineup, name) = (host.registry.lineup(host).await, &words[0]);
    let commands =
        || lineup.plugins.iter().flat_map(|plugin| plugin.descriptor.commands.iter().map(move |info| (plugin, info)));
    let (plugin, info) = commands().find(|(_, info)| info.name == *name).ok_or_else(|| {
        let own = super::Cli::command();
        let names =
            own.get_subcommands().map(|own| own.get_name()).chain(commands().map(|(_, info)| info.name.as_str()));
        let hint = tools::nearest(name, names)
            .map_or("`backlot --help` lists them.".into(), |near| format!("Did you mean {near}?"));
        anyhow!("There is no command {name:?}. {hint}")
    })?;
    let tool = lineup.tool(&host.registry.catalog, &format!("{}{}", plugin.gate().grants().prefix, info.tool))?;
    run(host, &tool, Some(info), words).await
}

async fn run(host: &Arc<Host>, tool: &Offer, declared: Option<&CommandInfo>, words: Vec<String>) -> Result<i32> {
    let matches = flags::command(&tool.info, declared).get_matches_from(words);
    let (arguments, mut jobs) = (flags::arguments(&tool.info, declared, &matches)?, host.jobs.follow());
    let reply = call_in_terminal(host, tool, arguments).await?;
    // What a declared command has to say is its job's result; the tool's reply only names the job.
    if declared.is_none() || jobs.is_empty() || reply.is_error {
        reply.content.iter().try_for_each(|block| print(block, reply.is_error))?;
    }
    let mut failed = reply.is_error;
    while let Ok(job) = jobs.try_recv() {
        let status = wait_for(host, &job).await;
        match (status.result, status.error) {
            (_, Some(error)) => eprintln!("{error}"),
            (Some(Value::String(text)), _) => println!("{text}"),
            (result, _) => {
                result.filter(|result| !result.is_null()).into_iter().for_each(|result| println!("{result}"))
            }
        }
        failed |= status.state != JobState::Succeeded;
    }
    Ok(failed.into())
}

/// Calls a tool as a command, showing its progress. Ctrl-C cancels it.
pub async fn call_in_terminal(
    host: &Arc<Host>,
    tool: &Offer,
    arguments: Map<String, Value>,
) -> Result<backlot_shapes::Reply> {
    let context =
        Context { caller: Caller::Command, interactive: std::io::stdin().is_terminal(), ..Context::default() };
    let display = ProgressDisplay::new();
    let call = Call { context, progress: Some(Arc::new(move |progress| display.show(&progress))), ..Call::default() };
    let cancel = call.cancel.clone();
    let interrupt = async {
        platform::asked_to_stop().await;
        cancel.cancel();
        std::future::pending().await
    };
    tokio::select! {
        reply = tool.call(host, arguments, call) => Ok(reply?),
        never = interrupt => never,
    }
}

/// Shows a job's progress until it ends, and hands it the lines that are typed meanwhile. Ctrl-C cancels it.
pub async fn wait_for(host: &Host, job: &Job) -> JobStatus {
    let (mut statuses, display) = (job.status.subscribe(), ProgressDisplay::new());
    let (mut lines, mut reading) = (BufReader::new(tokio::io::stdin()).lines(), true);
    let mut shown = None;
    loop {
        let status = statuses.borrow_and_update().clone();
        if status.progress != shown {
            shown = status.progress.clone().inspect(|progress| display.show(progress));
        }
        if status.state != JobState::Running {
            return status;
        }
        tokio::select! {
            _ = statuses.changed() => {}
            () = platform::asked_to_stop() => job.cancel.cancel(),
            line = lines.next_line(), if reading => match line {
                Ok(Some(line)) => drop(host.jobs.send(&job.plugin, &job.id, &json!({ "line": line }).to_string())),
                _ => reading = false,
            },
        }
    }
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
    Ok(if is_error { writeln!(std::io::stderr(), "{text}") } else { writeln!(std::io::stdout(), "{text}") }?)
}

/// A spinner on a terminal; elsewhere, a line for each new message.
struct ProgressDisplay(Mutex<ProgressBar>);

impl ProgressDisplay {
    fn new() -> Self {
        Self(Mutex::new(ProgressBar::new_spinner()))
    }

    fn show(&self, Progress { done, total, message }: &Progress) {
        let mut spinner = self.0.lock().unwrap();
        if spinner.is_hidden() {
            if spinner.message() != *message {
                eprintln!("{message}");
                spinner.set_message(message.clone());
            }
        } else if message.contains('\n') {
            // It may be a question, and a spinner would draw over the answer as it is typed.
            std::mem::replace(&mut *spinner, ProgressBar::new_spinner()).finish_and_clear();
            eprintln!("{message}");
        } else {
            spinner.enable_steady_tick(Duration::from_millis(100));
            spinner.set_message(total.map_or(message.clone(), |total| format!("[{done:.0}/{total:.0}] {message}")));
        }
    }
}
