//! The writes of a demonstration, for its steps to learn.

use std::time::Duration;

use backlot_flow::writes::Watched;
use backlot_sdk::browser::{Page, Stage, Write};
use backlot_sdk::system;

/// How long the answer to a last write is waited for.
const ANSWER_TIME: Duration = Duration::from_secs(3);
/// A request that has been open for longer than this is one that the page keeps open.
const RECENT_MS: u64 = 5000;

/// All that a watched tab has sent, unless some of it is not known.
pub fn watched(page: &Page) -> Option<Watched> {
    let (ended, deadline) = (system::now(), system::elapsed() + ANSWER_TIME);
    loop {
        let log = page.writes(0, Duration::ZERO).ok().filter(|log| !log.lost)?;
        let is_open = |write: &Write| write.stage == Stage::Sent && write.own_site && write.time + RECENT_MS > ended;
        let left = deadline.saturating_sub(system::elapsed());
        if left.is_zero() || !log.writes.iter().any(is_open) || page.writes(log.revision, left).is_err() {
            return Some(Watched { writes: log.writes, ended });
        }
    }
}
