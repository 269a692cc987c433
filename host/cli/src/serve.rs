//! `backlot mcp` and `backlot up`.

use anyhow::Result;
use backlot_base::platform;
use backlot_runtime::Runtime;
use backlot_server::{Access, PublicUrl, Role, serve_http, serve_stdio, sign_in_link};

use crate::output::outln;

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

pub async fn mcp(runtime: &Runtime) -> Result<i32> {
    runtime.follow_home();
    tokio::select! {
        served = serve_stdio(runtime) => served.map(|()| 0),
        () = platform::asked_to_stop() => Ok(0),
    }
}

pub async fn up(runtime: &Runtime, up: Up) -> Result<i32> {
    runtime.follow_home();
    let public = up.public_url.as_ref().map(PublicUrl::origin);
    serve_http(runtime, Role::Up, up.public_url);
    let local = runtime.web_address().origin().await?;
    outln!("Backlot is up at {local}");
    // The plugins' routes work even from a home that cannot be written.
    if let Err(error) = invite(&Access::new(&runtime.config().home), &local, public.as_deref(), up.open) {
        tracing::warn!("There is no way into the dashboard: {error:#}");
    }
    let stdin_closes = async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await };
    tokio::select! {
        _ = stdin_closes, if up.until_stdin_closes => Ok(0),
        () = platform::asked_to_stop() => Ok(0),
    }
}

/// Prints a sign-in link for each address.
fn invite(access: &Access, local: &str, public: Option<&str>, open: bool) -> Result<()> {
    let link = sign_in_link(access, local)?;
    let mut lines = format!("\n  Dashboard  {link}\n  MCP        {local}/mcp\n");
    if let Some(public) = public {
        lines +=
            &format!("\n  From elsewhere\n  Dashboard  {}\n  MCP        {public}/mcp\n", sign_in_link(access, public)?);
    }
    outln!("{lines}\nA dashboard link signs one browser in, within the hour. Ctrl+C stops Backlot.");
    if open && let Err(error) = open::that_detached(&link) {
        tracing::warn!("No browser could be opened: {error}");
    }
    Ok(())
}
