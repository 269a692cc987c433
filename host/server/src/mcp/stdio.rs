//! MCP on standard input and output.
//!
//! rmcp passes over a line that `serde_json` cannot read. Some of those are requests by JSON's grammar, such as one with
//! half an emoji in a string, and their client would wait for ever. This transport answers them with the cause.

use std::time::Duration;

use backlot_runtime::Runtime;
use futures::FutureExt;
use futures::future::BoxFuture;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use rmcp::{ErrorData, RoleServer, ServiceExt};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::io::InspectReader;

use super::handler::Server;
use super::roots::Roots;
use crate::access::Endpoint;

/// How long the port, which goes by the project, waits to learn of that.
const PORT_PATIENCE: Duration = Duration::from_secs(3);

/// Serves every tool until the client closes standard input.
pub fn serve_stdio(runtime: &Runtime) -> BoxFuture<'_, anyhow::Result<()>> {
    serve(runtime).boxed()
}

async fn serve(runtime: &Runtime) -> anyhow::Result<()> {
    let roots = Roots::new(&runtime.config().project);
    // A project's pages expect their port to be open whenever its client is.
    let (background, known) = (runtime.clone(), roots.clone());
    tokio::spawn(async move {
        known.until_known(PORT_PATIENCE).await;
        background.web_address().origin().await.inspect_err(|error| tracing::warn!("{error}"))
    });
    match Server::new(runtime.clone(), Endpoint::default(), String::new()).with_roots(roots).serve(transport()).await {
        Ok(service) => Ok(service.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

fn transport() -> impl Transport<RoleServer> {
    let (refuse, refusals) = mpsc::unbounded_channel();
    let mut line = Vec::new();
    let input = InspectReader::new(tokio::io::stdin(), move |bytes: &[u8]| {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            // rmcp answers a longer line itself.
            if line.len() <= DEFAULT_MAX_LINE_LENGTH {
                line.extend_from_slice(part);
            }
            if part.ends_with(b"\n")
                && let Some(refusal) = refusal_of(&std::mem::take(&mut line))
            {
                let _ = refuse.send(refusal);
            }
        }
    });
    Answering { lines: AsyncRwTransport::new_server(input, tokio::io::stdout()), refusals }
}

/// The other fields are skipped, which checks less than reading them does.
#[derive(Deserialize)]
struct Envelope {
    id: RequestId,
    method: String,
}

fn refusal_of(line: &[u8]) -> Option<ServerJsonRpcMessage> {
    let cause = serde_json::from_slice::<Value>(line).err()?;
    let Envelope { id, method } = serde_json::from_slice(line).ok()?;
    let message = format!(
        "This {method:.100} request cannot be read: {cause}. Send whole Unicode characters, numbers that fit 64 bits, \
         and fewer than 128 levels of nesting."
    );
    Some(ServerJsonRpcMessage::error(ErrorData::parse_error(message, None), Some(id)))
}

struct Answering<T> {
    lines: T,
    refusals: mpsc::UnboundedReceiver<ServerJsonRpcMessage>,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Answering<T> {
    type Error = T::Error;

    fn send(&mut self, item: ServerJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.lines.send(item)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            tokio::select! {
                message = self.lines.receive() => return message,
                Some(refusal) = self.refusals.recv() => drop(tokio::spawn(self.lines.send(refusal))),
            }
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.lines.close().await
    }
}
