//! What pages report, queued until their plugin takes it.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::sync::watch;

/// What one call takes, so that it fits in a plugin's memory.
const BATCH_BYTES: usize = 4 << 20;
/// What waits at most. Past it, more is dropped.
const QUEUED_BYTES: usize = 128 << 20;

struct Queue<T> {
    items: VecDeque<(T, usize)>,
    bytes: usize,
    ended: bool,
}

pub struct Inbox<T>(watch::Sender<Queue<T>>);

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        Self(watch::Sender::new(Queue { items: VecDeque::new(), bytes: 0, ended: false }))
    }
}

impl<T> Inbox<T> {
    /// Adds an item that holds about so many bytes of text.
    pub fn push(&self, item: T, bytes: usize) {
        let bytes = bytes + 1024;
        self.0.send_modify(|queue| {
            if !queue.ended && queue.bytes + bytes <= QUEUED_BYTES {
                queue.items.push_back((item, bytes));
                queue.bytes += bytes;
            }
        });
    }

    pub fn end(&self) {
        self.0.send_modify(|queue| queue.ended = true);
    }

    pub fn has_ended(&self) -> bool {
        self.0.borrow().ended
    }

    /// Takes the oldest items, waiting for the first. Also gives whether they are the last.
    pub async fn take(&self, patience: Duration) -> (Vec<T>, bool) {
        let filled = async { drop(self.0.subscribe().wait_for(|queue| queue.ended || !queue.items.is_empty()).await) };
        let _ = tokio::time::timeout(patience, filled).await;
        let (mut taken, mut last) = (Vec::new(), false);
        self.0.send_modify(|queue| {
            let before = queue.bytes;
            while before - queue.bytes < BATCH_BYTES
                && let Some((item, bytes)) = queue.items.pop_front()
            {
                taken.push(item);
                queue.bytes -= bytes;
            }
            last = queue.ended && queue.items.is_empty();
        });
        (taken, last)
    }
}
