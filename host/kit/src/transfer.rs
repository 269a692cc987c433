//! The limits on whatever is fetched.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Result, ensure};
use backlot_policy::Size;
use bytes::Bytes;
use futures::{Stream, StreamExt};

/// How long another machine may stay silent.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub async fn collect<E: Into<anyhow::Error>>(
    chunks: impl Stream<Item = Result<Bytes, E>>,
    limit: Size,
) -> Result<Vec<u8>> {
    let (mut chunks, mut bytes) = (pin!(chunks), Vec::new());
    while let Some(chunk) = chunks.next().await {
        bytes.extend_from_slice(&chunk.map_err(Into::into)?);
        ensure!(bytes.len() as u64 <= limit.0, "it may have {limit} at most");
    }
    Ok(bytes)
}
