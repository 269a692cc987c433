//! What a run has sent. `writes.json` is written before each write leaves, so it also tells of a run that was killed.

use backlot_flow::writes::{Effect, Report};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use crate::storage::line;

const FILE: &str = "writes.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    report: Report,
}

/// A task is not given up halfway for want of room for this. The run's end has it too.
pub(super) fn keep(folder: &Path, report: &Report) {
    let stored = Stored { version: VERSION, report: report.clone() };
    store::write_quickly(folder.join(FILE), line(&stored)).unwrap_or_else(log::warning);
}

pub(super) fn read(folder: &Path) -> Result<Report> {
    Ok(store::read_versioned::<Stored>(folder.join(FILE), VERSION)?.map(|stored| stored.report).unwrap_or_default())
}

/// What to mind before a run that did not succeed is repeated.
pub(super) fn caution(effect: Effect) -> Option<&'static str> {
    match effect {
        Effect::None => None,
        Effect::Done => {
            Some("The site accepted what it sent, so it may have taken effect. Check the site before you run it again.")
        }
        Effect::Partial => Some("Some of what it sent may have taken effect. Check the site before you run it again."),
        Effect::Unknown => Some("It may have taken effect. Check the site before you run it again."),
    }
}

/// The writes as lines for a terminal.
pub(super) fn lines(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for write in &report.writes {
        let fate = match (write.sent, write.status) {
            (false, _) => "Not sent".into(),
            (true, Some(status)) => format!("Sent (HTTP {status})"),
            (true, None) => "Sent, and not answered".into(),
        };
        lines.push(format!("{fate}: {} {}", write.method, write.url));
        let fields = write.fields.iter().filter(|_| !write.sent);
        lines.extend(fields.map(|(name, value)| format!("  {}: {value}", name.escape_debug())));
    }
    lines
}
