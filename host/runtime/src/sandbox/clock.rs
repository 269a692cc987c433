//! The time that an instance has had, without what it spent waiting for a person.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

/// When it would have started had it never stood still. There is none while it does.
#[derive(Clone)]
pub struct Clock(watch::Sender<Option<Instant>>);

/// The clock runs again when this is dropped.
pub struct Pause(Clock, Duration);

impl Clock {
    pub fn start() -> Self {
        Self(watch::Sender::new(Some(Instant::now())))
    }

    /// Its instance can ask only while it runs.
    pub fn elapsed(&self) -> Duration {
        self.0.borrow().map(|start| start.elapsed()).unwrap_or_default()
    }

    pub fn pause(&self) -> Pause {
        let elapsed = self.elapsed();
        self.0.send_replace(None);
        Pause(self.clone(), elapsed)
    }

    /// Waits until it shows this much.
    pub async fn until(&self, elapsed: Duration) {
        let mut starts = self.0.subscribe();
        loop {
            let start = starts.wait_for(Option::is_some).await.ok().and_then(|start| *start).expect("we hold a sender");
            if timeout_at(start + elapsed, starts.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for Pause {
    fn drop(&mut self) {
        self.0.0.send_replace(Some(Instant::now() - self.1));
    }
}
