//! The audit log: a line of JSON for every call, denial and confirmation. It holds no argument, result or secret.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use backlot_policy::Need;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

const ROTATE_AT: u64 = 5 << 20;
const OLD_FILES: u32 = 3;
/// Past this a plugin's denials are dropped, so that it cannot push other lines out of the log.
const DENIALS_A_MINUTE: u32 = 300;
const DROPPED: &str = "do much else: further denials in this minute are not logged";

/// One line of the log.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub time: DateTime<Utc>,
    pub plugin: String,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// `kind` is `tool`, `job`, `route`, `prompt` or `resource`; `outcome` is `ok` or an error's kind.
    Call { kind: String, name: String, outcome: String, milliseconds: u64 },
    /// `policy` has the keys that would allow it, and `need` its cause, where an edit would.
    Denial {
        what: String,
        policy: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        need: Option<Need>,
    },
    /// A person was asked about something destructive.
    Confirmation { what: String, agreed: bool },
}

/// The name by which a denial is allowed. It is the same each time that one plugin lacks one thing.
pub fn denial_id(plugin: &str, need: &Need) -> String {
    format!("{:.12}", backlot_base::digest(serde_json::json!([plugin, need]).to_string().as_bytes()))
}

/// The log of one home, which all its hosts append to.
pub struct Audit {
    path: PathBuf,
    /// For each plugin, a minute and the denials in it.
    denials: Mutex<HashMap<String, (i64, u32)>>,
    warned: Once,
}

impl Audit {
    pub fn new(home: &Path) -> Self {
        Self { path: home.join("audit").join("audit.jsonl"), denials: Mutex::default(), warned: Once::new() }
    }

    /// Adds a line. A log that cannot be written is reported once, and stops nothing.
    pub fn record(&self, plugin: &str, event: Event) {
        let mut record = Record { version: 1, time: Utc::now(), plugin: plugin.into(), event };
        if matches!(record.event, Event::Denial { .. }) {
            match self.count_denial(&record).checked_sub(DENIALS_A_MINUTE + 1) {
                None => {}
                Some(0) => record.event = Event::Denial { what: DROPPED.into(), policy: None, need: None },
                Some(_) => return,
            }
        }
        if let Err(error) = self.append(&record) {
            self.warned
                .call_once(|| tracing::warn!("The audit log {} cannot be written: {error}", self.path.display()));
        }
    }

    fn count_denial(&self, record: &Record) -> u32 {
        let minute = record.time.timestamp() / 60;
        let mut denials = self.denials.lock().unwrap();
        let counted = denials.entry(record.plugin.clone()).or_default();
        *counted = (minute, if counted.0 == minute { counted.1 + 1 } else { 1 });
        counted.1
    }

    fn append(&self, record: &Record) -> io::Result<()> {
        let open = || File::options().append(true).create(true).open(&self.path);
        let mut file = open().or_else(|_| fs::create_dir_all(self.path.with_file_name("")).and_then(|()| open()))?;
        file.write_all((serde_json::to_string(record)? + "\n").as_bytes())?;
        if file.metadata()?.len() <= ROTATE_AT {
            return Ok(());
        }
        // The lock and the second look keep two hosts from both rotating. On Windows, a locked log could not be added to.
        let lock = File::create(self.path.with_file_name("").with_extension("lock"))?;
        if lock.try_lock().is_ok() && fs::metadata(&self.path)?.len() > ROTATE_AT {
            let old = |age| self.file(age);
            for age in (1..OLD_FILES).rev().filter(|age| old(*age).exists()) {
                fs::rename(old(age), old(age + 1))?;
            }
            fs::rename(&self.path, old(1))?;
        }
        Ok(())
    }

    /// The current file is of age 0.
    fn file(&self, age: u32) -> PathBuf {
        if age == 0 { self.path.clone() } else { self.path.with_extension(format!("{age}.jsonl")) }
    }

    /// The records of one plugin or of all, newest first. An old file is read only once it is reached.
    pub fn records(&self, plugin: Option<&str>, denials_only: bool) -> impl Iterator<Item = Record> {
        // Looking at a line costs a hundredth of parsing it, and a quote within a value is escaped.
        let plugin = plugin.map(|name| format!(r#""plugin":{}"#, serde_json::Value::from(name)));
        let marks: Vec<_> = plugin.into_iter().chain(denials_only.then(|| r#""event":"denial""#.into())).collect();
        let lines = (0..=OLD_FILES).flat_map(move |age| {
            let text = fs::read_to_string(self.file(age)).unwrap_or_default();
            let wanted = text.lines().rev().filter(|line| marks.iter().all(|mark| line.contains(mark)));
            wanted.map(str::to_owned).collect::<Vec<_>>()
        });
        lines.filter_map(|line| serde_json::from_str(&line).ok())
    }
}
