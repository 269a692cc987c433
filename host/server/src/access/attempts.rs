//! A limit on wrong guesses.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_secs(60);
const FAILURE_LIMIT: u32 = 20;

/// Failures by whatever is guessed at. A minute starts with its first failure.
#[derive(Default)]
pub struct Attempts(Mutex<HashMap<String, (Instant, u32)>>);

impl Attempts {
    pub const REFUSAL: &str = "There were 20 failed attempts within a minute. Wait a minute, and try again.";

    pub fn are_used_up(&self, key: &str) -> bool {
        let mut failures = self.0.lock().unwrap();
        failures.retain(|_, (since, _)| since.elapsed() < WINDOW);
        failures.get(key).is_some_and(|(_, count)| *count >= FAILURE_LIMIT)
    }

    pub fn fail(&self, key: &str) {
        self.0.lock().unwrap().entry(key.into()).or_insert((Instant::now(), 0)).1 += 1;
    }
}
