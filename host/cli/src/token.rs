//! `backlot token`.

use anyhow::{Result, ensure};
use backlot_base::Config;
use backlot_runtime::{Parts, Runtime};
use backlot_server::{Access, Endpoint};
use chrono::TimeDelta;

use crate::output::outln;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a new bearer token for one MCP endpoint. It is not shown again
    Create {
        /// What it is for, to know it by later
        name: String,
        /// The path that it opens: /mcp for every tool, or one that a plugin declares
        #[arg(long, default_value = "/mcp", value_name = "PATH")]
        endpoint: Endpoint,
        /// How long it lasts
        #[arg(long, default_value_t = 90, value_parser = clap::value_parser!(i64).range(1..=3650))]
        days: i64,
    },
    /// List the tokens and the OAuth clients that can connect
    List,
    /// End one of them at once
    Revoke {
        /// As `list` shows it
        id: String,
    },
}

pub async fn run(config: Config, parts: Parts, command: Command) -> Result<i32> {
    let runtime = Runtime::new(config, parts)?;
    let connections = Access::new(&runtime.config().home).connections;
    match command {
        Command::Create { name, endpoint, days } => {
            endpoint.check(&runtime).await?;
            outln!("{}", connections.open_for_script(&name, endpoint, TimeDelta::days(days))?);
        }
        Command::List => {
            for it in connections.all()? {
                let kind = if it.client.is_some() { "oauth" } else { "token" };
                outln!("{}\t{kind}\t{}\tuntil {}\t{}", it.id, it.endpoint, it.expires().date_naive(), it.name);
            }
        }
        Command::Revoke { id } => {
            ensure!(connections.revoke(&id)?, "Nothing has that id. `backlot token list` shows the ids.");
            outln!("{id} is revoked.");
        }
    }
    Ok(0)
}
