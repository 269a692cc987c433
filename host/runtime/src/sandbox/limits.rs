//! The limits on an instance's memory and time.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use backlot_policy::Size;
use wasmtime::ResourceLimiter;

/// How long a guest computes before it lets other work run, and its limits are checked.
const SLICE: Duration = Duration::from_millis(10);

/// Advances the engine's epoch while any instance runs, and sleeps otherwise.
pub struct Ticker {
    running: Arc<()>,
    thread: Thread,
}

impl Ticker {
    pub fn new(engine: wasmtime::Engine) -> Self {
        let running = Arc::new(());
        let watched = Arc::downgrade(&running);
        let ticking = thread::spawn(move || {
            while watched.strong_count() > 0 {
                if watched.strong_count() == 1 {
                    thread::park();
                }
                thread::sleep(SLICE);
                engine.increment_epoch();
            }
        });
        Self { running, thread: ticking.thread().clone() }
    }

    /// Ticks until the result is dropped.
    pub fn keep_ticking(&self) -> impl Send + use<> {
        let running = self.running.clone();
        self.thread.unpark();
        running
    }
}

/// Runs `work`, or gives up on it once it has been busy for `limit`. Time spent waiting does not count.
pub async fn within_cpu<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let (mut work, mut used) = (pin!(work), Duration::ZERO);
    poll_fn(|context| {
        let started = Instant::now();
        let poll = work.as_mut().poll(context);
        used += started.elapsed();
        if poll.is_pending() && used > limit { Poll::Ready(None) } else { poll.map(Some) }
    })
    .await
}

/// One budget for all of an instance's memories and tables.
pub struct Memory {
    limit: Size,
    used: usize,
    /// Growth was refused. A trap after that is most likely for want of memory.
    pub exhausted: bool,
}

impl Memory {
    pub fn new(limit: Size) -> Self {
        Self { limit, used: 0, exhausted: false }
    }

    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        let total = self.used.saturating_add(bytes);
        if total as u64 > self.limit.0 {
            self.exhausted = true;
            return Ok(false);
        }
        self.used = total;
        Ok(true)
    }
}

impl ResourceLimiter for Memory {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired - current)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow((desired - current).saturating_mul(size_of::<usize>()))
    }

    fn instances(&self) -> usize {
        200
    }

    /// Each memory reserves gigabytes of address space, however little of it is used.
    fn memories(&self) -> usize {
        8
    }
}
