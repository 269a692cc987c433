//! Linux and macOS.

use tokio::signal::unix::{SignalKind, signal};

/// Waits for Ctrl-C, or for the request to end that a client or a service manager sends.
pub async fn asked_to_stop() {
    let mut terminate = signal(SignalKind::terminate()).expect("SIGTERM can be handled");
    tokio::select! {
        _ = tokio::signal::ctrl_c() => {}
        _ = terminate.recv() => {}
    }
}
