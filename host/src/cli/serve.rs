//! `backlot mcp` and `backlot up`.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use backlot_base::platform;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::host::Host;
use crate::mcp::{Scope, Server, stdio};
use crate::web::{PublicUrl, Role};
use crate::{dashboard, registry};

#[derive(clap::Args)]
pub struct Up {
    /// The address of a TLS proxy or a tunnel that passes requests on to this port
    #[arg(long, env = "BACKLOT_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// Open the dashboard in your browser
    #[arg(long)]
    open: bool,
    /// End when standard input closes, as it does when the program that started this one ends
    #[arg(long)]
    until_stdin_closes: bool,
}

pub async fn mcp(host: &Arc<Host>) -> Result<i32> {
    registry::watch(host);
    let background = host.clone();
    tokio::spawn(
        async move { background.web.origin(&background).await.inspect_err(|error| tracing::warn!("{error}")) },
    );
    let serving = async {
        match (Server { host: host.clone(), scope: Scope::Everything }).serve(stdio::transport()).await {
            Ok(service) => Ok(service.waiting().await.map(|_| 0)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(0),
            Err(error) => Err(error.into()),
        }
    };
    tokio::select! {
        status = serving => status,
        () = platform::asked_to_stop() => Ok(0),
    }
}

pub async fn up(host: &Arc<Host>, up: Up) -> Result<i32> {
    registry::watch(host);
    let public = up.public_url.map(|url| host.web.public_url.get_or_init(|| url).origin());
    host.web.start(host, Role::Up);
    let local = host.web.origin(host).await?;
    println!("Backlot is up at {local}");
    // The plugins' routes work even from a home that cannot be written.
    if let Err(error) = invite(host, &local, public.as_deref(), up.open) {
        tracing::warn!("There is no way into the dashboard: {error:#}");
    }
    let stdin_closes = async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await };
    tokio::select! {
        _ = stdin_closes, if up.until_stdin_closes => Ok(0),
        () = platform::asked_to_stop() => Ok(0),
    }
}

/// Prints a sign-in link for each address.
fn invite(host: &Host, local: &str, public: Option<&str>, open: bool) -> Result<()> {
    let link = dashboard::link(host, local)?;
    let mut lines = format!("\n  Dashboard  {link}\n  MCP        {local}/mcp\n");
    if let Some(public) = public {
        lines += &format!(
            "\n  From elsewhere\n  Dashboard  {}\n  MCP        {public}/mcp\n",
            dashboard::link(host, public)?
        );
    }
    writeln!(
        std::io::stdout(),
        "{lines}\nA dashboard link signs one browser in, within the hour. Ctrl+C stops Backlot."
    )?;
    if open && let Err(error) = open::that_detached(&link) {
        tracing::warn!("No browser could be opened: {error}");
    }
    Ok(())
}
