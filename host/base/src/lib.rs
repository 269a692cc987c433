//! What every layer of the host may use: its settings, the operating system, the time, and hashes.

mod clock;
mod config;
mod hashes;
pub mod platform;
mod project;
mod system;

pub use clock::unix_milliseconds;
pub use config::Config;
pub use hashes::{digest, random_hex};
pub use project::Project;
pub use system::System;

/// The configuration of a property test that tries the same cases on every run.
#[macro_export]
macro_rules! seeded {
    () => {
        proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(7420),
            failure_persistence: None,
            ..Default::default()
        }
    };
}
