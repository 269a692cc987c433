//! The log of a family's writes, which outlasts its tabs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{Stage, Write, Writes, WritesQuery};
use tokio::sync::watch;
use tokio::time::timeout;

use super::masking::masked;
use crate::safety::secrets::Secrets;

const MOST_WRITES: usize = 2000;
/// So that all of it fits in a plugin's memory.
const MOST_BYTES: usize = 16 << 20;

struct Entry {
    write: Write,
    revision: u64,
    bytes: usize,
}

#[derive(Default)]
struct Entries {
    by_id: BTreeMap<u32, Entry>,
    last_id: u32,
    bytes: usize,
    /// All but the writes.
    summary: Writes,
}

impl Entries {
    fn first_held(&self) -> Option<u32> {
        self.by_id.values().find(|entry| entry.write.stage == Stage::Held).map(|entry| entry.write.id)
    }

    fn matching<'a>(&'a self, query: &'a WritesQuery) -> impl Iterator<Item = &'a Write> {
        let changed = self.by_id.values().filter(|entry| entry.revision > query.since).map(|entry| &entry.write);
        changed.filter(|write| !query.held || write.stage == Stage::Held)
    }

    fn put(&mut self, write: Write) {
        let fields = write.fields.iter().chain(write.response.iter().flat_map(|response| &response.fields));
        let bytes = write.url.len() + fields.map(|field| field.name.len() + field.value.len() + 64).sum::<usize>();
        self.summary.revision += 1;
        self.bytes += bytes;
        self.by_id.insert(write.id, Entry { write, revision: self.summary.revision, bytes });
    }

    fn take(&mut self, id: u32) -> Option<Write> {
        let entry = self.by_id.remove(&id)?;
        self.bytes -= entry.bytes;
        Some(entry.write)
    }

    /// Forgets the oldest writes that have ended, until there is room. Gives whether there is.
    fn make_room(&mut self) -> bool {
        while self.by_id.len() > MOST_WRITES || self.bytes > MOST_BYTES {
            self.summary.lost = true;
            let has_ended = |entry: &&Entry| !matches!(entry.write.stage, Stage::Held | Stage::Sent);
            let Some(oldest) = self.by_id.values().find(has_ended).map(|entry| entry.write.id) else { return false };
            self.take(oldest);
        }
        true
    }
}

pub struct WriteLog {
    entries: watch::Sender<Entries>,
    secrets: Arc<Secrets>,
}

impl WriteLog {
    pub(super) fn new(secrets: Arc<Secrets>) -> Self {
        Self { entries: watch::Sender::default(), secrets }
    }

    /// Gives the write's id, or nothing if the log is full of writes that have not ended.
    pub(super) fn add(&self, write: Write) -> Option<u32> {
        let mut added = None;
        self.entries.send_modify(|entries| {
            entries.last_id += 1;
            let id = entries.last_id;
            entries.put(Write { id, ..write });
            match entries.make_room() {
                true => added = Some(id),
                false => drop(entries.take(id)),
            }
        });
        added
    }

    pub(super) fn change(&self, id: u32, change: impl FnOnce(&mut Write)) {
        self.entries.send_modify(|entries| {
            let Some(mut write) = entries.take(id) else { return };
            change(&mut write);
            entries.put(write);
            entries.make_room();
        });
    }

    /// Forgets everything. Ids and revisions go on counting, so that none means two things.
    pub(super) fn clear(&self) {
        self.entries.send_modify(|entries| {
            let summary = Writes { revision: entries.summary.revision, ..Writes::default() };
            *entries = Entries { last_id: entries.last_id, summary, ..Entries::default() };
        });
    }

    /// Ends a write without an answer, if it is at one of these stages.
    pub(super) fn fail_at(&self, id: u32, stages: &[Stage], why: &str) {
        if self.stage(id).is_some_and(|stage| stages.contains(&stage)) {
            self.change(id, |write| {
                if write.response.is_none() {
                    (write.stage, write.error) = (Stage::Failed, Some(why.into()));
                }
            });
        }
    }

    /// Notes something that is no write, and wakes no one.
    pub(super) fn note(&self, change: impl FnOnce(&mut Writes)) {
        self.entries.send_if_modified(|entries| {
            change(&mut entries.summary);
            false
        });
    }

    pub(super) fn stage(&self, id: u32) -> Option<Stage> {
        self.entries.borrow().by_id.get(&id).map(|entry| entry.write.stage)
    }

    pub(super) fn has_given(&self, id: u32) -> bool {
        (1..=self.entries.borrow().last_id).contains(&id)
    }

    pub(super) fn holds_any(&self) -> bool {
        self.entries.borrow().first_held().is_some()
    }

    /// Waits until one write has been held for so long.
    pub(super) async fn until_held(&self, patience: Duration) {
        let mut entries = self.entries.subscribe();
        loop {
            let held = entries.wait_for(|all| all.first_held().is_some()).await.ok().and_then(|all| all.first_held());
            if patience.is_zero() || timeout(patience, entries.wait_for(|all| all.first_held() != held)).await.is_err()
            {
                return;
            }
        }
    }

    /// The writes that a query asks for, masked, after waiting for the first.
    pub async fn report(&self, query: &WritesQuery) -> Writes {
        if query.timeout_ms > 0 {
            let mut entries = self.entries.subscribe();
            let any = entries.wait_for(|entries| entries.matching(query).next().is_some());
            let _ = timeout(Duration::from_millis(query.timeout_ms.into()), any).await;
        }
        let (writes, summary): (Vec<_>, _) = {
            let entries = self.entries.borrow();
            (entries.matching(query).cloned().collect(), entries.summary.clone())
        };
        Writes { writes: writes.into_iter().map(|write| masked(write, &self.secrets)).collect(), ..summary }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(stage: Stage) -> Write {
        Write { stage, ..Write::default() }
    }

    #[tokio::test]
    async fn a_full_log_forgets_only_writes_that_have_ended() {
        let log = WriteLog::new(Arc::default());
        (0..MOST_WRITES).for_each(|_| assert!(log.add(at(Stage::Sent)).is_some()));
        assert!(!log.report(&WritesQuery::default()).await.lost);
        assert_eq!(log.add(at(Stage::Held)), None);
        log.change(7, |write| write.stage = Stage::Answered);
        let held = log.add(at(Stage::Held)).unwrap();
        assert_eq!((log.stage(1), log.stage(7), log.stage(held)), (Some(Stage::Sent), None, Some(Stage::Held)));
        assert!(log.report(&WritesQuery::default()).await.lost);
    }
}
