//! `backlot mcp` and `backlot up`.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::host::Host;
use crate::mcp::{Scope, Server};
use crate::web::{self, Role};
use crate::{platform, registry};

#[derive(clap::Args)]
pub struct Up {
    /// End when standard input closes, as it does when the program that started this one ends
    #[arg(long)]
    until_stdin_closes: bool,
}

pub async fn mcp(host: &Arc<Host>) -> Result<i32> {
    registry::watch(host);
    let background = host.clone();
    tokio::spawn(async move { background.web.origin(&background).await.inspect_err(|error| tracing::warn!("{error}")) });
    let serving = async {
        match (Server { host: host.clone(), scope: Scope::Everything }).serve(rmcp::transport::stdio()).await {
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
    host.web.start(host, Role::Up, || web::router(host, Router::new()));
    println!("Backlot is up at {}", host.web.origin(host).await?);
    let stdin_closes = async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await };
    tokio::select! {
        _ = stdin_closes, if up.until_stdin_closes => Ok(0),
        () = platform::asked_to_stop() => Ok(0),
    }
}
