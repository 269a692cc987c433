//! The job that records.

use std::time::Duration;

use backlot_flow::MAX_STEPS;
use backlot_replay::watched;
use backlot_sdk::browser::{Action, Page, RecordOptions, WatchWrites};
use backlot_sdk::media::{self, SpeechOptions};
use backlot_sdk::prelude::*;
use backlot_sdk::{Caller, ErrorKind};

use super::journal::Journal;
use super::page_reader::PageReader;
use super::{JOB, Recording, VERSION, marker};
use crate::config::{self, open_tab};
use crate::library::{Playbook, names};
use crate::run::account;
use crate::storage::{own_job, timestamp};

/// How soon a wish to stop is heeded.
const TICK: Duration = Duration::from_millis(100);
const LONGEST_PURPOSE: usize = 2000;
const UNSEEN: &str = "The browser has no window, so nobody can show it a task. Run Backlot where there is a display, \
                      without BACKLOT_HEADLESS, or point BACKLOT_BROWSER_ENDPOINT at a browser that has one.";

/// What to record.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    /// For the playbook.
    pub name: Option<String>,
    pub start_url: Option<String>,
    /// What the task achieves.
    pub purpose: Option<String>,
    /// Also keep a video.
    pub video: Option<bool>,
    /// Also keep requests and console lines.
    pub trace: Option<bool>,
    /// A granted browser profile.
    pub profile: Option<String>,
}

impl Plan {
    /// Checks the plan, starts its job, and gives the job's id.
    pub fn start(mut self) -> Result<String> {
        self.name = self.name.as_deref().map(names::checked).transpose()?;
        self.start_url = self.start_url.map(|url| config::address("start_url", &url)).transpose()?;
        if self.purpose.as_ref().is_some_and(|purpose| purpose.chars().count() > LONGEST_PURPOSE) {
            return Err(Error::limit(format!("purpose: it may have {LONGEST_PURPOSE} characters at most.")));
        }
        if self.video == Some(true)
            && let Some(reason) = media::abilities(&SpeechOptions::default())?.no_video
        {
            return Err(Error::unavailable(reason));
        }
        jobs::start(JOB, &self)
    }
}

pub fn record(plan: Plan) -> Result<String> {
    let (page, visible) = open_tab(plan.profile.as_deref())?;
    let (video, trace) = (plan.video == Some(true), plan.trace == Some(true));
    page.watch_writes(&WatchWrites::default())?;
    page.start_recording(&RecordOptions { keyframes: true, video, trace })?;
    if let Some(url) = &plan.start_url {
        page.goto(url)?;
    }
    page.perform(Action::Show)?;
    let recording = Recording {
        version: VERSION,
        id: own_job(),
        name: plan.name,
        purpose: plan.purpose.unwrap_or_default(),
        started_at: timestamp(),
        warning: (!visible).then(|| UNSEEN.into()),
        ..Recording::default()
    };
    let (mut journal, page_reader) = (Journal::new(recording.folder(), trace), PageReader::new(page.clone()));
    store::write(marker(&recording.id), "")?;
    recording.save()?;
    let ending =
        if backlot_sdk::context().caller == Caller::Command { "press Enter here" } else { "stop the recording" };
    let warning = recording.warning.as_deref().unwrap_or_default();
    log::progress(0, None, format!("Recording.\nDo the task, then close the tab or {ending}. {warning}").trim_end());

    let warning = match watch(&page, &mut journal, page_reader) {
        Err(error) if error.kind != ErrorKind::CANCELLED => Some(format!("The recording was cut short. {error}")),
        _ => journal.is_full().then(|| format!("The recording ended at its limit of {MAX_STEPS} actions.")),
    };
    let mut recording = Recording::finish(&recording.id, warning, watched(&page).as_ref())?;
    if let Some(key) = &recording.playbook {
        account::note_recorded(plan.profile.as_deref(), &Playbook::load(key)?.flow)?;
    }
    log::progress(journal.actions(), None, "The recording has ended.");
    // The tab has done its work, and a video takes time. A cancelled job's tab closes when the job ends.
    page.close().ok();
    if let Err(error) = journal.render_video() {
        recording.warning = Some(format!("The video could not be made. {error}"));
        recording.save()?;
    }
    closing_message(&recording)
}

/// Writes what happens until the tabs are closed or a message comes.
fn watch(page: &Page, journal: &mut Journal, mut page_reader: PageReader) -> Result<()> {
    let mut stopping = false;
    loop {
        let look = page_reader.look();
        if stopping {
            page.stop_recording()?;
        }
        let recorded = page.recorded(TICK)?;
        page_reader.note(look, &recorded.events);
        journal.write(recorded.events)?;
        if recorded.ended {
            page_reader.note(page_reader.look(), &[]);
            return journal.write(page_reader.report().into_iter().collect());
        }
        stopping |= journal.is_full() || jobs::receive::<Value>(Duration::ZERO)?.is_some();
    }
}

/// What `backlot record` prints.
fn closing_message(recording: &Recording) -> Result<String> {
    let Some(key) = &recording.playbook else { return Err(Error::failed(recording.error.clone().unwrap_or_default())) };
    let flow = Playbook::load(key)?.flow;
    let mut lines = vec![format!("Saved the playbook \"{}\":", flow.name)];
    lines.extend(flow.steps.iter().zip(1..).map(|(step, number)| format!("{number:>4}. {}", step.summary())));
    lines.extend(
        recording.files()?.iter().map(|(what, path)| format!("The {what}: {}", path.as_str().unwrap_or_default())),
    );
    lines.extend(recording.warning.clone());
    lines.extend(
        flow.repetition()
            .map(|it| format!("{} For that: backlot call update_playbook --playbook {key} --loop", it.summary())),
    );
    let values: String =
        flow.parameters.iter().filter(|it| it.default.is_none()).map(|it| format!(" {}=…", it.name)).collect();
    lines.push(format!("Replay it with: backlot run {}{values}", names::slug(&flow.name)));
    let login: Vec<_> = flow.login_parameters.iter().map(|it| format!("{}=…", it.name)).collect();
    lines.extend((!login.is_empty()).then(|| format!("To have it sign in too, add: {}", login.join(" "))));
    Ok(lines.join("\n"))
}
