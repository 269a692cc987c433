//! The command line. Each command returns the process's exit status.

// These panic when the reader has gone. `output` has what to use instead.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod call;
mod demo;
mod doctor;
mod ending;
mod files;
mod flags;
mod output;
mod plugin;
mod policy;
mod questions;
mod run_job;
mod secret;
mod serve;
mod settings;
mod setup;
mod sign_in;
mod terminal;
mod token;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;
use backlot_base::Config;
use backlot_runtime::Runtime;
pub use backlot_runtime::{Bundle, Bundled, Code, Parts};
use backlot_server::{Role, serve_http};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use self::output::errln;
use self::settings::Flags;

/// An MCP server whose tools are sandboxed WebAssembly components.
#[derive(Parser)]
#[command(name = "backlot", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Serve MCP over standard input and output
    Mcp,
    /// Serve the dashboard, the plugins' routes and MCP over HTTP
    Up(serve::Up),
    /// Record a small built-in app, and show the guide, the clickable demo and the video
    Demo,
    /// Call one tool, and wait for the jobs that it starts
    Call(call::Arguments),
    /// Sign in to a site in a window, for the runs that have none
    SignIn(sign_in::Arguments),
    /// Say what is installed, what is missing, and how to get it
    Doctor,
    /// Add Backlot to an MCP client's configuration, with the settings given here, or take it out again
    Setup(setup::Arguments),
    /// Write, build, install and remove plugins
    #[command(subcommand)]
    Plugin(plugin::Command),
    /// Show or check what plugins may do
    #[command(subcommand)]
    Policy(policy::Command),
    /// Keep the secrets that the policy refers to
    #[command(subcommand)]
    Secret(secret::Command),
    /// Make, list and revoke tokens for MCP over HTTP
    #[command(subcommand)]
    Token(token::Command),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    KeepBrowser { profile: PathBuf, launch: String },
    #[command(hide = true)]
    RunJob,
    #[command(external_subcommand)]
    Declared(Vec<String>),
}

/// The command line as the help and completions show it, with the commands that the bundled plugins declare.
fn documented(bundle: Bundle) -> clap::Command {
    let declared = bundle.0.iter().flat_map(|plugin| {
        let descriptor = backlot_runtime::tools::conform(plugin.descriptor()).unwrap_or_default();
        let tool = |name: &str| descriptor.tools.iter().find(|tool| tool.name == name);
        let commands =
            descriptor.commands.iter().filter_map(|info| Some(flags::command(tool(&info.tool)?, Some(info))));
        commands.collect::<Vec<_>>()
    });
    let own = Cli::command();
    own.clone().subcommands(declared.filter(|command| own.find_subcommand(command.get_name()).is_none()))
}

/// The words after a tool's name are the tool's. Moves to the front those settings that no tool would take.
fn hoist_settings(words: Vec<OsString>) -> Vec<OsString> {
    let is_call = words.iter().any(|word| word == "call");
    let settings =
        ["--home", "--headless", "--browser", "--browser-endpoint", "--cache", "--project", "--port", "--log"];
    let settings = &settings[..if is_call { 5 } else { 8 }];
    let mut words = words.into_iter().peekable();
    let (mut front, mut rest): (Vec<_>, Vec<_>) = (words.next().into_iter().collect(), Vec::new());
    while let Some(mut word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        if text == "--" {
            rest.push(word);
            rest.extend(words.by_ref());
        } else if text.split('=').next().is_some_and(|flag| settings.contains(&flag)) {
            let is_value = |next: &OsString| {
                text != "--headless" || ["true", "false"].iter().any(|value| next.eq_ignore_ascii_case(value))
            };
            if !text.contains('=') {
                word.push("=");
                word.push(words.next_if(is_value).unwrap_or(if text == "--headless" { "true" } else { "" }.into()));
            }
            front.push(word);
        } else {
            rest.push(word);
        }
    }
    [front, rest].concat()
}

fn parse(parts: Parts) -> Cli {
    let words = hoist_settings(std::env::args_os().collect());
    match Cli::command().try_get_matches_from(&words).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => documented(parts.bundle).try_get_matches_from(words).err().unwrap_or(error).exit(),
    }
}

/// Runs the command that the process was given, and ends the process.
#[tokio::main]
pub async fn run_and_exit(parts: Parts) -> ! {
    let status = run(parts).await.unwrap_or_else(|error| {
        errln!("{error:#}");
        1
    });
    // Returning would wait for threads that are blocked on standard input or on a lock.
    std::process::exit(output::finish(status));
}

async fn run(parts: Parts) -> Result<i32> {
    let Cli { command, flags } = parse(parts);
    let targets = Targets::new().with_target("backlot", flags.log.unwrap_or(Level::INFO)).with_default(Level::ERROR);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).without_time();
    tracing_subscriber::registry().with(lines.log_internal_errors(false)).with(targets).init();
    let (variables, config) = (flags.to_pass_on()?, flags.into_config()?);
    match command {
        None if std::io::stdin().is_terminal() => {
            output::note(documented(parts.bundle).print_help());
            Ok(0)
        }
        None | Some(Command::Mcp) => as_guest(config, parts, serve::mcp).await,
        Some(Command::Up(up)) => with_runtime(config, parts, async |runtime| serve::up(runtime, up).await).await,
        Some(Command::Call(arguments)) => {
            as_guest(config, parts, async |runtime| call::tool(runtime, arguments).await).await
        }
        Some(Command::Declared(words)) => {
            as_guest(config, parts, async |runtime| call::declared(runtime, Cli::command(), words).await).await
        }
        Some(Command::SignIn(arguments)) => {
            as_guest(config, parts, async |runtime| sign_in::run(runtime, Cli::command(), arguments).await).await
        }
        Some(Command::KeepBrowser { profile, launch }) => Ok(parts.browser.keep(profile, &launch).await.map(|()| 0)?),
        Some(Command::RunJob) => with_runtime(config, parts, run_job::run).await,
        Some(Command::Demo) => as_guest(config, parts, demo::run).await,
        Some(Command::Setup(arguments)) => setup::run(&config, parts.bundle, arguments, variables),
        Some(Command::Doctor) => doctor::run(config, parts).await,
        Some(Command::Plugin(command)) => plugin::run(config, parts, command).await,
        Some(Command::Policy(command)) => policy::run(config, parts, command).await,
        Some(Command::Secret(command)) => secret::run(&config, command),
        Some(Command::Token(command)) => token::run(config, parts, command).await,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut documented(parts.bundle), "backlot", &mut script);
            output::to_stdout(format_args!("{}", String::from_utf8_lossy(&script)));
            Ok(0)
        }
    }
}

/// Runs a command that calls plugins, and closes the browser properly afterwards, so that logins are kept.
async fn with_runtime(config: Config, parts: Parts, command: impl AsyncFnOnce(&Runtime) -> Result<i32>) -> Result<i32> {
    let runtime = Runtime::new(config, parts)?;
    let status = command(&runtime).await;
    runtime.shutdown().await;
    status
}

/// As [`with_runtime`], and serves the plugins' routes if one of them asks for its address.
async fn as_guest(config: Config, parts: Parts, command: impl AsyncFnOnce(&Runtime) -> Result<i32>) -> Result<i32> {
    let with_routes = async |runtime: &Runtime| {
        serve_http(runtime, Role::Guest, None);
        command(runtime).await
    };
    with_runtime(config, parts, with_routes).await
}
