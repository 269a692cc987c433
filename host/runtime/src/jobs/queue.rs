//! The turns that one plugin's jobs take in one host.

use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

pub const RUNNING_LIMIT: usize = 32;
pub const QUEUED_LIMIT: usize = 1000;

#[derive(Default)]
struct Line {
    running: usize,
    /// Oldest first.
    waiting: Vec<oneshot::Sender<Turn>>,
}

#[derive(Clone, Default)]
pub struct Queue(Arc<Mutex<Line>>);

/// Leave to run. When it is dropped, the job that has waited longest gets it.
pub struct Turn(Queue);

/// A job's place, which is fixed as it starts and not when its task first runs.
pub type Ticket = oneshot::Receiver<Turn>;

impl Queue {
    /// Gives a place, unless the queue is full. The ticket is empty for as long as its job has to wait.
    pub fn join(&self) -> Option<Ticket> {
        let (giver, ticket) = oneshot::channel();
        let mut line = self.0.lock().unwrap();
        line.waiting.retain(|giver| !giver.is_closed());
        if line.running < RUNNING_LIMIT {
            line.running += 1;
            drop(line);
            drop(giver.send(Turn(self.clone())));
        } else if line.waiting.len() < QUEUED_LIMIT {
            line.waiting.push(giver);
        } else {
            return None;
        }
        Some(ticket)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut line = self.0.0.lock().unwrap();
        line.waiting.retain(|giver| !giver.is_closed());
        if line.waiting.is_empty() {
            line.running -= 1;
            return;
        }
        let next = line.waiting.remove(0);
        drop(line);
        // If that job has just been cancelled, this turn is dropped too, and passes on.
        drop(next.send(Self(self.0.clone())));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_pass_in_order_over_those_who_have_left() {
        let queue = Queue::default();
        let mut running: Vec<_> = (0..RUNNING_LIMIT).map(|_| queue.join().unwrap().try_recv().unwrap()).collect();
        let mut waiting: Vec<_> = (0..QUEUED_LIMIT).map(|_| queue.join().unwrap()).collect();
        assert!(waiting.iter().all(Ticket::is_empty) && queue.join().is_none());
        waiting.remove(0);
        assert!(queue.join().is_some());
        running.pop();
        assert!(!waiting[0].is_empty() && waiting[1].is_empty());
    }
}
