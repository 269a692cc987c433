//! Time and randomness. The standard library has neither on this target.

use std::time::Duration;

use crate::imports::system as raw;
use crate::{Result, context};

/// Returns the milliseconds since 1970.
pub fn now() -> u64 {
    raw::now()
}

/// Returns the time since this call or job began.
pub fn elapsed() -> Duration {
    Duration::from_millis(raw::elapsed())
}

/// Returns the time until the host ends this call or job. Shorten a wait to fit it.
pub fn remaining() -> Duration {
    Duration::from_millis(context().time_limit).saturating_sub(elapsed())
}

/// Waits. It fails only when the call or job is cancelled.
pub fn sleep(duration: Duration) -> Result<()> {
    Ok(raw::sleep(milliseconds(duration))?)
}

/// Returns 128 bits that nobody can guess.
pub fn random() -> u128 {
    let (high, low) = raw::random();
    u128::from(high) << 64 | u128::from(low)
}

/// Returns a random UUID (version 4).
pub fn uuid() -> String {
    uuid::Builder::from_random_bytes(random().to_be_bytes()).into_uuid().to_string()
}

pub(crate) fn milliseconds(duration: Duration) -> u32 {
    duration.as_millis().try_into().unwrap_or(u32::MAX)
}
