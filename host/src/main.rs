//! Backlot: an MCP server whose tools are sandboxed WebAssembly components.
//!
//! A call goes one way: transport (`mcp`, `web`, `cli`), `runtime`, the plugin, one of the `capabilities`, the
//! `policy`, and only then the outside (`net`, `store`, `browser`, `media`).

mod access;
mod audit;
mod browser;
mod capabilities;
mod cli;
mod config;
mod dashboard;
mod demo;
mod host;
mod jobs;
mod mcp;
mod media;
mod net;
mod oauth;
mod platform;
mod policy;
mod registry;
mod runtime;
mod secrets;
mod store;
mod toolchain;
mod tools;
mod web;

#[tokio::main]
async fn main() {
    let status = cli::run().await.unwrap_or_else(|error| {
        eprintln!("{error:#}");
        1
    });
    // Returning would wait for threads that are blocked on standard input or on a lock.
    std::process::exit(status);
}

/// So many bytes that nobody can guess, in hex.
fn random_hex(count: usize) -> String {
    let mut bytes = vec![0; count];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    hex::encode(bytes)
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7420);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
