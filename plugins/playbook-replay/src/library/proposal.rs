//! What runs have learned of a playbook: heals, and writes. It is kept beside the playbook, whose file no run changes.

use backlot_flow::{Flow, Step};
use backlot_sdk::json::encode;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Proposal {
    version: u32,
    /// The checksum of the steps that it was learned from. It says nothing of any others.
    base: u32,
    /// In one list, each with its depth.
    steps: Vec<Step>,
}

pub fn file(key: &str) -> Path {
    Path::private(format!("learned/{key}.json"))
}

fn checksum(flow: &Flow) -> u32 {
    crc32fast::hash(encode(&flow.steps).as_bytes())
}

/// The steps that are proposed for a playbook whose file holds `flow`. What cannot be read is learned again.
pub fn read(key: &str, flow: &Flow) -> Option<Vec<Step>> {
    let proposal =
        store::read_versioned::<Proposal>(file(key), VERSION).inspect_err(|error| log::warning(error)).ok()??;
    let proposed = Flow { steps: proposal.steps, ..flow.clone() };
    (proposal.base == checksum(flow) && proposed.validate().is_ok()).then_some(proposed.steps)
}

pub fn write(key: &str, flow: &Flow, steps: Vec<Step>) -> Result<()> {
    store::write(file(key), encode(&Proposal { version: VERSION, base: checksum(flow), steps }))
}

pub fn remove(key: &str) -> Result<()> {
    store::remove(file(key))
}
