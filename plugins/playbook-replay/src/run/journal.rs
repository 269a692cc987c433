//! `batches/ID/rows.jsonl`: a line when a row's run begins, one when it is armed, and one when it ends.
//!
//! A run is armed, on the disk, before anything of it may reach the site. So one that died unarmed has done nothing.

use std::collections::BTreeMap;

use backlot_flow::writes::Effect;
use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;
use backlot_sdk::store::Path;

use super::record::{Run, Status};
use crate::storage::{line, read_lines};

pub const BATCHES: &str = "batches";

/// Where a row stands with one run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// From 1.
    pub row: usize,
    pub run_id: String,
    pub status: Status,
    /// While it runs, what a kill would leave: `unknown` once it is armed.
    pub effect: Effect,
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
}

impl Entry {
    pub fn begun(row: usize, run_id: &str) -> Self {
        Self { row, run_id: run_id.into(), ..Self::default() }
    }

    pub(super) fn armed(row: usize, run_id: &str) -> Self {
        Self { effect: Effect::Unknown, ..Self::begun(row, run_id) }
    }

    pub(super) fn ended(row: usize, run: &Run) -> Self {
        let error = run.error.as_ref().map(|error| format!("{error:.1000}"));
        Self { status: run.status, effect: run.sent.effect, error, ..Self::begun(row, &run.id) }
    }

    pub fn has_ended_well(&self) -> bool {
        matches!(self.status, Status::Succeeded | Status::Rehearsed)
    }

    /// Whether it is safe, and of use, to run its row again.
    pub fn may_be_repeated(&self) -> bool {
        self.status.has_ended() && !self.has_ended_well() && self.effect == Effect::None
    }

    fn stage(&self) -> (bool, bool) {
        (self.status.has_ended(), self.effect != Effect::None)
    }

    /// Takes in what is known of a run that has not written its last line.
    fn follow(&mut self, run: Option<&Run>) {
        match run {
            Some(run) if run.duration_ms.is_some() => *self = Self::ended(self.row, run),
            Some(run) if !run.status.has_ended() => (self.status, self.effect) = (run.status, run.sent.effect),
            _ => {
                self.status = run.map_or(Status::Interrupted, |run| run.status);
                if run.is_some_and(|run| run.sent.effect == Effect::Done) {
                    self.effect = Effect::Done;
                }
                let cause = run.filter(|run| run.status == Status::Failed).and_then(|run| run.error.clone());
                self.error = cause.or(Some(match self.effect {
                    Effect::None => "It was cut short before it had sent anything.".into(),
                    _ => "It was cut short, and may have taken effect. Check the site.".into(),
                }));
            }
        }
    }
}

pub fn folder(batch: &str) -> Path {
    Path::private(BATCHES).join(batch)
}

/// What a row's run has read.
pub fn data_file(batch: &str, run_id: &str) -> Path {
    folder(batch).join(format_args!("data/{run_id}.json"))
}

fn file(batch: &str) -> Path {
    folder(batch).join("rows.jsonl")
}

/// Only arming waits for the disk. To lose any other line errs on the safe side.
pub fn add(batch: &str, entry: &Entry) -> Result<()> {
    match entry.stage() {
        (false, true) => store::append(file(batch), line(entry)),
        _ => store::append_quickly(file(batch), line(entry)),
    }
}

/// The latest run of each row that has had one, by row, as it stands now.
pub fn read(batch: &str) -> Result<BTreeMap<usize, Entry>> {
    let mut runs = BTreeMap::new();
    let mut entries = latest(read_lines(&file(batch))?);
    for entry in entries.values().filter(|entry| !entry.status.has_ended()) {
        let run = match Run::read(&entry.run_id) {
            Err(error) if error.kind == ErrorKind::NOT_FOUND => None,
            run => Some(run?),
        };
        runs.insert(entry.run_id.clone(), run);
    }
    // A run that was found dead may have been armed since the first reading.
    if runs.values().any(|run| run.as_ref().is_none_or(|run| run.status.has_ended())) {
        entries = latest(read_lines(&file(batch))?);
    }
    for entry in entries.values_mut().filter(|entry| !entry.status.has_ended()) {
        runs.get(&entry.run_id).into_iter().for_each(|run| entry.follow(run.as_ref()));
    }
    Ok(entries)
}

/// Writes it anew, once nothing adds to it. That settles the rows that died, and takes away a line that was cut short.
pub fn rewrite(batch: &str, entries: &BTreeMap<usize, Entry>) -> Result<()> {
    store::write(file(batch), entries.values().map(line).collect::<String>())
}

fn latest(lines: Vec<Entry>) -> BTreeMap<usize, Entry> {
    let mut entries = BTreeMap::<usize, Entry>::new();
    for entry in lines {
        // The batch writes a run's first line, and the run may have overtaken it.
        if entries.get(&entry.row).is_none_or(|known| known.run_id != entry.run_id || known.stage() < entry.stage()) {
            entries.insert(entry.row, entry);
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_first_line_does_not_disarm_a_run_and_a_new_run_starts_unarmed() {
        let failed = Entry { status: Status::Failed, ..Entry::begun(2, "b") };
        let lines =
            vec![Entry::armed(1, "a"), Entry::begun(1, "a"), Entry::armed(2, "b"), failed, Entry::begun(2, "c")];
        let mut entries: Vec<_> = latest(lines).into_values().collect();
        entries.iter_mut().for_each(|entry| entry.follow(None));
        let seen: Vec<_> = entries.iter().map(|it| (it.run_id.as_str(), it.effect, it.may_be_repeated())).collect();
        assert_eq!(seen, [("a", Effect::Unknown, false), ("c", Effect::None, true)]);
    }
}
