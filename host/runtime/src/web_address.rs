//! Where the plugins' routes are served.

use backlot_shapes::Result;
use tokio::sync::{Notify, watch};

/// The meeting point of those who need the address and the server that has it. The server starts only once somebody
/// asks, so a command that hands out no link opens no port.
#[derive(Default)]
pub struct WebAddress {
    asked: Notify,
    port: watch::Sender<Option<Result<u16>>>,
}

impl WebAddress {
    /// Such as `http://127.0.0.1:7420`. This waits for a server to announce its port.
    pub async fn origin(&self) -> Result<String> {
        Ok(format!("http://127.0.0.1:{}", self.port().await?))
    }

    pub(crate) async fn port(&self) -> Result<u16> {
        self.asked.notify_one();
        let port = self.port.subscribe().wait_for(Option::is_some).await.ok().and_then(|port| port.clone());
        port.expect("the sender is ours, and a port was announced")
    }

    /// For the server: waits until the address has been asked for.
    pub async fn until_asked(&self) {
        self.asked.notified().await;
    }

    /// For the server: says which port is being served, or why none is.
    pub fn announce(&self, port: Result<u16>) {
        self.port.send_replace(Some(port));
    }
}
