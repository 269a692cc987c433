//! Windows.

/// Waits for Ctrl-C, or for the console to close.
pub async fn asked_to_stop() {
    let mut close = tokio::signal::windows::ctrl_close().expect("the console's closing can be handled");
    tokio::select! {
        _ = tokio::signal::ctrl_c() => {}
        _ = close.recv() => {}
    }
}
