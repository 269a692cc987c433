//! Keeps a private store under its limit.

use std::io;
use std::sync::Mutex;

use backlot_policy::Size;
use cap_std::fs::Dir;

/// What each file and folder counts for besides its content, so that empty ones are not free.
pub const ENTRY_COST: u64 = 512;

/// An estimate of a store's size that errs high. It is measured again before anything is refused, and now and then
/// in between, because other hosts write there too.
#[derive(Default)]
pub struct Quota(Mutex<Option<Estimate>>);

struct Estimate {
    measured: u64,
    added: u64,
}

impl Quota {
    /// Makes room for `adding` bytes that take the place of `replacing`.
    pub(super) fn charge(&self, root: &Dir, limit: Size, adding: u64, replacing: u64) -> io::Result<()> {
        let mut estimate = self.0.lock().unwrap();
        let fits = |e: &&mut Estimate| e.measured + e.added + adding <= limit.0 && e.added < limit.0 / 8;
        if let Some(estimate) = estimate.as_mut().filter(fits) {
            estimate.added += adding;
            return Ok(());
        }
        let measured = measure(root).saturating_sub(replacing);
        if measured + adding > limit.0 && adding > replacing {
            let message = format!(
                "the plugin's store would pass its limit of {limit}. Delete something, or raise limits.store in policy.toml"
            );
            return Err(io::Error::new(io::ErrorKind::QuotaExceeded, message));
        }
        *estimate = Some(Estimate { measured, added: adding });
        Ok(())
    }
}

fn measure(folder: &Dir) -> u64 {
    let size = |entry: cap_std::fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some(ENTRY_COST + if metadata.is_dir() { measure(&entry.open_dir().ok()?) } else { metadata.len() })
    };
    folder.entries().into_iter().flatten().flatten().filter_map(size).sum()
}
