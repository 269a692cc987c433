//! Waiting for a place to change.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use backlot_shapes::Result;
use tokio::time::{Instant, timeout_at};

use super::{Place, changes};

/// This process's writes wake a waiter at once; those of others are seen within this time.
const LOOK_EVERY: Duration = Duration::from_millis(50);

impl Place {
    /// A token that changes when the file, or the folder's list of entries, does.
    async fn version(&self) -> Result<String> {
        self.run("read", |place| {
            let Some(metadata) = place.metadata()? else { return Ok("none".into()) };
            let mut hasher = DefaultHasher::new();
            // The clock of file times is coarse. A replaced file is a new one, with its own time of birth.
            (metadata.len(), metadata.modified()?, metadata.created().ok()).hash(&mut hasher);
            if metadata.is_dir() {
                place.listing()?.iter().for_each(|(name, _)| name.hash(&mut hasher));
            }
            Ok(format!("{:x}", hasher.finish()))
        })
        .await
    }

    /// Returns the version, after waiting up to `timeout` for it to differ from `seen`.
    pub async fn watch(&self, seen: Option<&str>, timeout: Duration) -> Result<String> {
        let deadline = Instant::now() + timeout;
        loop {
            let changed = changes::next();
            let version = self.version().await?;
            if seen != Some(&version) || Instant::now() >= deadline {
                return Ok(version);
            }
            let _ = timeout_at(deadline.min(Instant::now() + LOOK_EVERY), changed).await;
        }
    }
}
