//! A real browser, under the plugin's `browser` grant.
//!
//! ```no_run
//! use backlot_sdk::browser::{Open, Page, Target};
//!
//! # fn search() -> backlot_sdk::Result<String> {
//! let page = Page::open(&Open::default())?;
//! page.goto("https://example.com")?;
//! page.fill(Target::role("searchbox", "Search"), "maple")?;
//! page.press("Enter")?;
//! Ok(page.snapshot()?.outline)
//! # }
//! ```

mod judges;

use std::time::Duration;

pub use backlot_shapes::browser::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::judges::Verdict;
use crate::imports::browser as host;
use crate::json::{decode, encode};
use crate::store::Path;
use crate::system::milliseconds;
use crate::{Error, Result};

/// A tab. It closes when the call or job that opened it ends, unless it was opened with
/// [`Open::keep`]; then store it, or its id, and use it in later calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Page(String);

/// The plugin's open tabs in this host, oldest first.
pub fn pages() -> Result<Vec<PageInfo>> {
    decode(&host::pages()?)
}

impl Page {
    /// Opens a blank tab in a context of its own, which is thrown away with it.
    pub fn open(options: &Open) -> Result<Self> {
        Self::opened(&host::open(None, &encode(options))?)
    }

    /// Opens a blank tab in a lasting profile that the grant names.
    pub fn open_in(profile: &str, options: &Open) -> Result<Self> {
        Self::opened(&host::open(Some(profile), &encode(options))?)
    }

    fn opened(info: &str) -> Result<Self> {
        Ok(Self(decode::<PageInfo>(info)?.id))
    }

    /// The tab with this id. If it is gone, its methods fail with [`failure::CLOSED`].
    pub fn from_id(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    /// The id, which no other tab of any host ever has.
    pub fn id(&self) -> &str {
        &self.0
    }

    /// What is known of the tab without asking the page, or nothing if it is gone.
    pub fn info(&self) -> Result<Option<PageInfo>> {
        Ok(pages()?.into_iter().find(|info| info.id == self.0))
    }

    /// Closes the tab and those that it opened.
    pub fn close(&self) -> Result<()> {
        judges::dismiss(&self.0);
        Ok(host::close(&self.0)?)
    }

    /// Goes to a URL and waits for the page.
    pub fn goto(&self, url: &str) -> Result<Outcome> {
        self.navigate(url, &ActOptions::default())
    }

    /// As [`Page::goto`], with options.
    pub fn navigate(&self, url: &str, options: &ActOptions) -> Result<Outcome> {
        self.answer(host::navigate(&self.0, url, &encode(options)))
    }

    /// Does any action: waits for the target, sends real input, and waits for what that set off.
    pub fn act(&self, action: Action, target: impl Into<Target>, options: &ActOptions) -> Result<Outcome> {
        let request = Act { action, target: target.into(), options: options.clone() };
        self.answer(host::act(&self.0, &encode(&request)))
    }

    /// Does an action that needs no target, such as [`Action::Back`] or [`Action::Answer`].
    pub fn perform(&self, action: Action) -> Result<Outcome> {
        self.act(action, Target::focused(), &ActOptions::default())
    }

    /// Clicks an element that is not destructive.
    pub fn click(&self, target: impl Into<Target>) -> Result<Outcome> {
        self.act(Action::CLICK, target, &ActOptions::default())
    }

    /// Replaces a field's content.
    pub fn fill(&self, target: impl Into<Target>, text: &str) -> Result<Outcome> {
        self.act(Action::fill(text), target, &ActOptions::default())
    }

    /// Presses a key or a chord on whatever has the keyboard.
    pub fn press(&self, keys: &str) -> Result<Outcome> {
        self.perform(Action::Press { keys: keys.into() })
    }

    /// Types a host secret, which the plugin never sees, into a field.
    pub fn type_secret(&self, secret: &str, target: impl Into<Target>, options: &ActOptions) -> Result<Outcome> {
        self.answer(host::type_secret(&self.0, secret, &encode(&target.into()), &encode(options)))
    }

    /// Gives files to a file input, or to the chooser that a click on the target opens.
    pub fn upload(&self, files: &[Path], target: impl Into<Target>, options: &ActOptions) -> Result<Outcome> {
        let files: Vec<_> = files.iter().map(|file| file.raw().to_owned()).collect();
        self.answer(host::upload(&self.0, &files, &encode(&target.into()), &encode(options)))
    }

    /// Waits for a download to end and writes it to a file. Gives its size in bytes.
    pub fn save_download(&self, download: &Download, to: &Path) -> Result<u64> {
        Ok(host::save_download(&self.0, &download.id, &to.raw())?)
    }

    /// The whole page as an outline with refs.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.snapshot_with(&SnapshotOptions::default())
    }

    /// As [`Page::snapshot`], with options.
    pub fn snapshot_with(&self, options: &SnapshotOptions) -> Result<Snapshot> {
        self.answer(host::snapshot(&self.0, &encode(options)))
    }

    /// Describes elements as they are now, without waiting.
    pub fn describe(&self, query: &Query) -> Result<Elements> {
        self.answer(host::describe(&self.0, &encode(query)))
    }

    /// Reads a value, or some rows of a table. A [`Query`] with [`Query::sought`] finds those.
    pub fn read(&self, request: &Read) -> Result<Reading> {
        self.answer(host::read(&self.0, &encode(request)))
    }

    /// What the page is and says now.
    pub fn facts(&self) -> Result<Facts> {
        self.answer(host::facts(&self.0))
    }

    /// All the text that the page and its frames show, a block to a line. It fails past 4 million characters.
    pub fn text(&self) -> Result<String> {
        self.answer(host::text(&self.0))
    }

    /// Waits for a condition. Running out of time is no error.
    pub fn wait(&self, condition: &Wait) -> Result<Waited> {
        self.answer(host::wait(&self.0, &encode(condition)))
    }

    /// Waits until the page differs from what it was at a revision.
    pub fn wait_for_change(&self, revision: &str, timeout: Duration) -> Result<Waited> {
        let changed_since = Some(revision.into());
        self.wait(&Wait { changed_since, timeout_ms: Some(milliseconds(timeout)), ..Wait::default() })
    }

    /// Takes a picture, with secret fields masked.
    pub fn picture(&self, options: &PictureOptions) -> Result<Picture> {
        self.answer(host::picture(&self.0, &encode(options)))
    }

    /// Prints the page.
    pub fn pdf(&self, options: &PdfOptions) -> Result<Vec<u8>> {
        self.finished(host::pdf(&self.0, &encode(options)), Ok)
    }

    /// Starts to record what a person does here and in the tabs that open from here.
    pub fn start_recording(&self, options: &RecordOptions) -> Result<()> {
        self.finished(host::start_recording(&self.0, &encode(options)), from_json)
    }

    /// Takes the events recorded since the last call, waiting for the first.
    pub fn recorded(&self, timeout: Duration) -> Result<Recorded> {
        self.answer(host::recorded(&self.0, milliseconds(timeout)))
    }

    /// Ends the recording. Go on calling [`Page::recorded`] until it says `ended`.
    pub fn stop_recording(&self) -> Result<()> {
        Ok(host::stop_recording(&self.0)?)
    }

    /// Starts to log the writes of this tab and of those that it opens. Called again, it takes the new options, and
    /// keeps the log unless they say `fresh`. To hold writes, [`Page::hold_writes`] is the easier way.
    pub fn watch_writes(&self, options: &WatchWrites) -> Result<()> {
        Ok(host::watch_writes(&self.0, &encode(options))?)
    }

    /// As [`Page::watch_writes`], and no write leaves before `judge` has seen it, whatever `options.hold` says.
    ///
    /// The judge is asked during this instance's calls on these tabs, which then go on. Between calls a write waits.
    /// The judge may use the store, but not the browser.
    pub fn hold_writes(&self, options: &WatchWrites, judge: impl FnMut(&Write) -> Verdict + 'static) -> Result<()> {
        self.watch_writes(&WatchWrites { hold: true, ..options.clone() })?;
        judges::appoint(&self.0, Box::new(judge));
        Ok(())
    }

    /// The writes that began or changed after a [`Writes::revision`], waiting for the first. Held ones are judged
    /// first. It works after the tab has closed, and with no timeout in a cancelled job.
    pub fn writes(&self, since: u64, timeout: Duration) -> Result<Writes> {
        let mut query = WritesQuery { since, timeout_ms: milliseconds(timeout), held: false };
        judges::ask()?;
        loop {
            let log: Writes = decode(&host::writes(&self.0, &encode(&query))?)?;
            if !log.writes.iter().any(|write| write.stage == Stage::Held) || !judges::ask()? {
                return Ok(log);
            }
            query.timeout_ms = 0;
        }
    }

    /// Sends a held write. One that is no longer held stays as it is.
    pub fn release_write(&self, id: u32) -> Result<()> {
        Ok(host::release_write(&self.0, id)?)
    }

    /// Ends a held write unsent. A script sees its request fail, and a form's page stays.
    pub fn drop_write(&self, id: u32) -> Result<()> {
        Ok(host::drop_write(&self.0, id)?)
    }

    /// Where there is no judge: goes on with the call that failed as [`failure::HELD`], and gives its answer.
    pub fn resume<T: DeserializeOwned>(&self) -> Result<T> {
        from_json(host::resume(&self.0)?)
    }

    /// Evaluates a JavaScript expression in the top frame and awaits it. Needs `script`.
    pub fn evaluate<T: DeserializeOwned>(&self, expression: &str) -> Result<T> {
        self.answer(host::evaluate(&self.0, expression))
    }

    /// Runs a script now and at the start of every later document, in each allowed frame. It is
    /// the body of a function whose parameter `backlot` has `send(value)` and `onmessage`. Needs `script`.
    pub fn inject(&self, script: &str) -> Result<()> {
        self.finished(host::inject(&self.0, script), from_json)
    }

    /// Hands a value to `backlot.onmessage` of the scripts injected in this tab. Needs `script`.
    pub fn send(&self, message: &impl Serialize) -> Result<()> {
        Ok(host::send(&self.0, &encode(message))?)
    }

    /// Takes what injected scripts sent since the last call, waiting for the first. Needs `script`.
    pub fn receive(&self, timeout: Duration) -> Result<Received> {
        self.answer(host::receive(&self.0, milliseconds(timeout)))
    }

    fn answer<T: DeserializeOwned>(&self, first: Result<String, impl Into<Error>>) -> Result<T> {
        from_json(self.finished(first.map(String::into_bytes), Ok)?)
    }

    /// Sees a call to its end, past the writes that hold it up. `read` makes its answer of what `resume` gives.
    fn finished<T>(&self, first: Result<T, impl Into<Error>>, read: fn(Vec<u8>) -> Result<T>) -> Result<T> {
        let mut result = first.map_err(Into::into);
        while result.as_ref().is_err_and(judges::can_lift) {
            judges::ask()?;
            result = host::resume(&self.0).map_err(Error::from).and_then(read);
        }
        result
    }
}

fn from_json<T: DeserializeOwned>(bytes: Vec<u8>) -> Result<T> {
    decode(&String::from_utf8_lossy(&bytes))
}
