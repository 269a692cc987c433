//! The recording that the caller is making, and its tab. Each call has a fresh instance, so each finds them anew.

use std::time::Duration;

use backlot_flow::{Step, StepAction};
use backlot_sdk::browser::{self, Open, Outcome, Page, PageInfo, WatchWrites};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Guard;
use backlot_sdk::{Caller, ErrorKind, context};

use crate::config::address;
use crate::pictures::{self, UnstoredView};
use crate::recording::{Entry, MAX_NOTE, MAX_STEPS, Recording, Scene, Status, checked_text};
use crate::{downloads, hiding};

pub const PROFILE: &str = "default";
pub const HOLD: &str = "hold";
/// A recording left for longer is taken up again only when it is asked for by its id.
const RESUMES_BY_ITSELF_MS: u64 = 12 * 60 * 60 * 1000;

/// Runs until it is cancelled or its host ends, which is how other hosts know that a recording is still someone's.
pub fn hold(_: Value) -> Result<()> {
    while system::sleep(Duration::from_secs(3600)).is_ok() {}
    Ok(())
}

pub struct Session {
    pub recording: Recording,
    /// What the caller should be told of how the recording was found.
    pub notice: Option<String>,
    /// The files that the last step has brought since it was reported.
    pub late_downloads: Vec<Value>,
    tabs: Vec<PageInfo>,
    /// When the call began, and so the step that it adds.
    began: u64,
    _guard: Guard,
}

/// Whether the host that records it still runs.
pub fn is_held(recording: &Recording) -> bool {
    let status = recording.recorder.hold_job.as_ref().and_then(|job| jobs::status(job).ok());
    status.is_some_and(|status| status.state == jobs::State::Running)
}

fn is_held_elsewhere(recording: &Recording) -> bool {
    is_held(recording) && recording.recorder.host != address("")
}

/// Whether another client of this host is making it.
fn is_anothers(recording: &Recording) -> bool {
    recording.recorder.client != context().client && is_held(recording)
}

/// Whether it is unfinished, and the caller could go on with it.
fn is_free(recording: &Recording) -> bool {
    recording.status == Status::Recording && !is_held_elsewhere(recording) && !is_anothers(recording)
}

/// How surely a recording is the caller's. One host may serve several, and some begin a new session for each call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    ByClient,
    BySession,
}

fn claim_to(recording: &Recording) -> Claim {
    let (recorder, caller) = (&recording.recorder, context());
    match (recorder.client == caller.client, recorder.session == caller.session) {
        (true, true) => Claim::BySession,
        (true, false) if !recorder.keeps_session => Claim::ByClient,
        _ => Claim::None,
    }
}

/// The recordings that have tabs here, oldest first, with the caller's claim to each.
fn open_recordings() -> Result<Vec<(String, Claim)>> {
    let mut open: Vec<(String, Claim)> = Vec::new();
    for tab in browser::pages()?.into_iter().filter(|tab| !tab.label.is_empty()) {
        if open.iter().all(|(id, _)| *id != tab.label) {
            // One that is gone leaves tabs for anyone to close.
            let known = (!context().client.is_empty()).then(|| Recording::find(&tab.label).ok()).flatten();
            open.push((tab.label, known.map_or(Claim::BySession, |recording| claim_to(&recording))));
        }
    }
    Ok(open)
}

/// Whether a step is needed to replay a task but not to understand it, and so begins hidden.
pub fn begins_hidden(action: &StepAction) -> bool {
    matches!(
        action,
        StepAction::Scroll { .. } | StepAction::Wait { .. } | StepAction::Read { .. } | StepAction::ReadTable { .. }
    )
}

/// Opens a tab with the user's logins, or without them where the policy grants no profile.
pub fn open_signed_in(options: &Open) -> Result<Page> {
    match Page::open_in(PROFILE, options) {
        Err(error) if error.kind == ErrorKind::DENIED => Page::open(options),
        opened => opened,
    }
}

impl Session {
    /// The caller's recording whose tab is open here, else its last one that a crash or a restart left unfinished.
    pub fn current() -> Result<Self> {
        Self::any()?.ok_or_else(|| {
            let left = Recording::all().unwrap_or_default().into_iter().find(is_free);
            let offer = left.map(|it| format!(", or give it resume: \"{}\" to go on with {:?}", it.id, it.name));
            let offer = offer.unwrap_or_default();
            Error::conflict(format!("No recording is in progress. Call clikta_start_recording{offer}."))
        })
    }

    /// As [`Session::current`], where there may be none.
    pub fn any() -> Result<Option<Self>> {
        let own = open_recordings()?.into_iter().filter(|(_, claim)| *claim > Claim::None);
        if let Some((id, _)) = own.max_by_key(|(_, claim)| *claim) {
            match Self::of(&id) {
                Ok(session) => return Ok(Some(session)),
                // Another host has finished or deleted it.
                Err(_) => close_tabs(&id)?,
            }
        }
        let mut left = Recording::all()?;
        left.retain(is_free);
        let is_recent = |it: &&Recording| system::now().saturating_sub(it.updated_at) < RESUMES_BY_ITSELF_MS;
        let is_own =
            |it: &&Recording| it.recorder.client == context().client && (!is_held(it) || claim_to(it) > Claim::None);
        let lost = left.iter().filter(is_recent).filter(is_own).filter(|it| !it.recorder.tabs.is_empty());
        lost.max_by_key(|it| it.updated_at).map(|recording| Self::of(&recording.id)).transpose()
    }

    pub fn of(id: &str) -> Result<Self> {
        let (mut recording, guard) = Recording::lock(id)?;
        if recording.status != Status::Recording {
            let advice = "clikta_edit_recording changes it, and clikta_reshoot takes new pictures";
            return Err(Error::conflict(format!("{:?} is finished. {advice}.", recording.name)));
        }
        if is_held_elsewhere(&recording) || is_anothers(&recording) {
            return Err(Error::conflict(format!("Another client is recording {:?}. Finish it there.", recording.name)));
        }
        let (recorder, caller) = (&mut recording.recorder, context());
        let keeps_session = !caller.session.is_empty() && recorder.session == caller.session;
        if (&recorder.client, &recorder.session, recorder.keeps_session)
            != (&caller.client, &caller.session, keeps_session)
        {
            (recorder.client, recorder.session) = (caller.client.clone(), caller.session.clone());
            recorder.keeps_session = keeps_session;
            recording.save()?;
        }
        let tabs = browser::pages()?;
        let late_downloads = downloads::save_late(&mut recording, &tabs)?;
        Ok(Self { recording, notice: None, late_downloads, tabs, began: system::now(), _guard: guard })
    }

    /// The current tab, else the newest of the recording's that is still open.
    pub fn open_tab(&mut self) -> Option<PageInfo> {
        let recorder = &mut self.recording.recorder;
        for tab in self.tabs.iter().filter(|tab| tab.label == self.recording.id) {
            if !recorder.tabs.contains(&tab.id) {
                recorder.tabs.push(tab.id.clone());
            }
        }
        let open =
            |index: usize| Some((index, self.tabs.iter().find(|tab| Some(&tab.id) == recorder.tabs.get(index))?));
        let (index, tab) = open(recorder.current).or_else(|| (0..recorder.tabs.len()).rev().find_map(open))?;
        (recorder.current, recorder.url) = (index, tab.url.clone());
        Some(tab.clone())
    }

    /// The recording's open tabs, each with its number from 1.
    pub fn numbered_tabs(&self) -> Vec<(usize, &PageInfo)> {
        let numbers = self.recording.recorder.tabs.iter().zip(1..);
        numbers.filter_map(|(id, number)| Some((number, self.tabs.iter().find(|tab| tab.id == *id)?))).collect()
    }

    pub fn is_aside(&self) -> bool {
        !self.recording.recorder.aside.is_empty()
    }

    /// The tab in which the caller looks around, if it does. Fails once if that is gone, since the caller believes that
    /// nothing is recorded.
    fn aside_page(&mut self) -> Result<Option<Page>> {
        let aside = &self.recording.recorder.aside;
        if let Some(id) = aside.iter().rfind(|id| self.tabs.iter().any(|tab| tab.id == **id)) {
            return Ok(Some(Page::from_id(id)));
        }
        if !self.is_aside() {
            return Ok(None);
        }
        self.recording.recorder.aside.clear();
        self.recording.save()?;
        Err(Error::conflict(
            "The tab for looking around is gone, so this was not done. What follows is recorded again.",
        ))
    }

    /// Opens another tab at the recording's address, in which nothing is recorded.
    pub fn step_aside(&mut self) -> Result<Page> {
        if let Some(page) = self.aside_page().unwrap_or_default() {
            return Ok(page);
        }
        self.page()?;
        let page = open_signed_in(&Open { keep: true, ..self.recording.screen.tab()? })?;
        self.recording.recorder.aside.push(page.id().into());
        self.tabs = browser::pages()?;
        self.recording.save().map(|()| page)
    }

    /// Closes the tabs of [`Session::step_aside`].
    pub fn come_back(&mut self) -> Result<()> {
        close_aside(&mut self.recording).and_then(|()| self.recording.save())
    }

    /// A tab to navigate in: a blank one if the recording has none.
    pub fn any_page(&mut self) -> Result<Page> {
        if let Some(page) = self.aside_page()? {
            return Ok(page);
        }
        if let Some(tab) = self.open_tab() {
            return Ok(Page::from_id(tab.id));
        }
        let page =
            open_signed_in(&Open { keep: true, label: self.recording.id.clone(), ..self.recording.screen.tab()? })?;
        // A command waits for its jobs, and ends with its call anyway.
        if !is_held(&self.recording) && context().caller != Caller::Command {
            self.recording.recorder.hold_job = Some(jobs::start(HOLD, &())?);
        }
        let Recording { recorder, steps, name, .. } = &mut self.recording;
        page.watch_writes(&WatchWrites::default())?;
        (recorder.host, recorder.watched) = (address(""), steps.is_empty().then(|| page.id().into()));
        match recorder.tabs.get_mut(recorder.current) {
            Some(gone) => {
                *gone = page.id().into();
                let kept = steps.len();
                self.notice = Some(format!(
                    "The browser was closed or crashed, and was reopened. {name:?} keeps its {kept} steps."
                ));
            }
            None => (recorder.tabs, recorder.current) = (vec![page.id().into()], 0),
        }
        self.recording.save()?;
        self.tabs = browser::pages()?;
        Ok(page)
    }

    /// The current tab. If it is gone, a new one goes to where it was.
    pub fn page(&mut self) -> Result<Page> {
        let gone = !self.is_aside() && self.open_tab().is_none();
        let page = self.any_page()?;
        if gone && self.recording.recorder.url.starts_with("http") {
            page.goto(&self.recording.recorder.url)?;
        }
        Ok(page)
    }

    /// As [`Session::page`], but refuses once if a form was emptied: the caller believes that it is still filled.
    pub fn page_to_act_on(&mut self) -> Result<Page> {
        let page = self.page()?;
        let on_this_page = self.recording.steps.iter().rev().take_while(|entry| entry.step.caused.url.is_none());
        let fills = |entry: &Entry| {
            matches!(entry.step.action, StepAction::Type { .. } | StepAction::Choose { .. } | StepAction::Check { .. })
        };
        match &self.notice {
            Some(notice) if on_this_page.into_iter().any(fills) => Err(Error::conflict(format!(
                "{notice} What was entered in the page is gone, so this was not done. Look with clikta_snapshot, and go on."
            ))),
            _ => Ok(page),
        }
    }

    /// Call it before acting, so that nothing is done that cannot be kept.
    pub fn check_room(&self) -> Result<()> {
        if self.recording.steps.len() < MAX_STEPS || self.is_aside() {
            return Ok(());
        }
        Err(Error::limit(format!("A recording has at most {MAX_STEPS} steps. Finish this one, and start another.")))
    }

    /// Has a note wait for the next step. It is stored with that step, so an action that fails leaves none behind.
    pub fn add_note(&mut self, text: &str) -> Result<()> {
        let waiting = format!("{}\n{}", self.recording.ending.note, checked_text("The note", text, MAX_NOTE)?);
        self.recording.ending.note =
            checked_text("With the notes before it, the next step's note", &waiting, MAX_NOTE)?;
        Ok(())
    }

    /// Stores a step that was just done, with the note that waited for it, and returns its number. What is done while
    /// looking around has none.
    pub fn add(&mut self, page: &Page, mut step: Step, outcome: &Outcome) -> Result<Option<usize>> {
        if self.is_aside() {
            return self.follow(outcome).map(|()| None);
        }
        step.tab = self.recording.recorder.current;
        step.page = Some(self.recording.recorder.url.clone()).filter(|url| url.starts_with("http")).unwrap_or_default();
        let hidden = begins_hidden(&step.action);
        let unsaved = |error: Error| error.during("It was done in the page, but could not be stored as a step");
        let has_left = outcome.effects.navigated && outcome.element.is_some();
        let title = if has_left { &self.recording.recorder.title } else { &outcome.title };
        let view = UnstoredView::of_step(page, &step, outcome).titled(title).store(&self.recording).map_err(unsaved)?;
        let note = if hidden { String::new() } else { std::mem::take(&mut self.recording.ending.note) };
        self.recording.steps.push(Entry { step, scene: Scene { view, note, hidden, ..Scene::default() } });
        self.recording.recorder.began.push(self.began);
        self.recording.recorder.undone.iter_mut().for_each(|(_, until)| *until = self.began.min(*until));
        (self.recording.recorder.reversal, self.recording.edition) = (None, self.recording.edition + 1);
        let number = self.recording.steps.len();
        hiding::apply(&mut self.recording, number).and_then(|()| self.follow(outcome)).map_err(unsaved)?;
        if !self.recording.hiding.is_empty() {
            pictures::sweep(&self.recording)?;
        }
        Ok(Some(number))
    }

    /// Takes the last step out of the recording, and returns it.
    pub fn take_back(&mut self) -> Option<Entry> {
        let Recording { recorder, steps, order, edition, .. } = &mut self.recording;
        let entry = steps.pop()?;
        order.retain(|number| *number <= steps.len());
        recorder.undone.extend(recorder.began.pop().map(|began| (began, u64::MAX)));
        *edition += 1;
        Some(entry)
    }

    /// Has the steps learn what they made the page send. Where that was not all seen, a playbook's first run does.
    pub fn learn_writes(&mut self) {
        let Recording { recorder, steps: entries, .. } = &mut self.recording;
        let (tab, began) = (recorder.watched.take(), std::mem::take(&mut recorder.began));
        let tab = tab.filter(|_| began.len() == entries.len());
        let undone = std::mem::take(&mut recorder.undone);
        if let Some(mut watched) = tab.and_then(|tab| backlot_replay::watched(&Page::from_id(tab))) {
            watched.writes.retain(|write| undone.iter().all(|(from, until)| !(*from..*until).contains(&write.time)));
            let mut steps: Vec<_> = entries.iter().map(|entry| entry.step.clone()).collect();
            watched.teach_by_time(&mut steps, &began);
            entries.iter_mut().zip(steps).for_each(|(entry, step)| entry.step = step);
        }
    }

    /// Goes along with an action to the address or the tab that it led to, and saves.
    pub fn follow(&mut self, outcome: &Outcome) -> Result<()> {
        let recorder = &mut self.recording.recorder;
        if !recorder.aside.is_empty() {
            recorder.aside.extend(outcome.effects.opened.iter().cloned());
            self.tabs = browser::pages()?;
            return self.recording.save();
        }
        (recorder.url, recorder.title) = (outcome.url.clone(), outcome.title.clone());
        if !outcome.effects.opened.is_empty() || outcome.effects.closed {
            recorder.tabs.extend(outcome.effects.opened.iter().cloned());
            recorder.current = recorder.tabs.len() - 1;
            self.tabs = browser::pages()?;
            self.open_tab();
        }
        self.recording.save()
    }
}

fn close_tabs(id: &str) -> Result<()> {
    browser::pages()?.into_iter().filter(|tab| tab.label == id).try_for_each(|tab| Page::from_id(tab.id).close())
}

fn close_aside(recording: &mut Recording) -> Result<()> {
    std::mem::take(&mut recording.recorder.aside).into_iter().try_for_each(|tab| Page::from_id(tab).close())
}

/// Closes a recording's tabs and ends this host's hold on it, so that it goes on only when it is asked for.
pub fn release(recording: &mut Recording) -> Result<()> {
    close_aside(recording)?;
    recording.recorder.tabs.clear();
    recording.recorder.reversal = None;
    if let Some(job) = recording.recorder.hold_job.take() {
        // It may have ended with its host, or been forgotten.
        jobs::cancel(&job).ok();
    }
    close_tabs(&recording.id)
}

/// Sets aside the caller's recordings that have tabs here, other than `keep`, and says so.
pub fn set_aside_others(keep: &str) -> Result<Option<String>> {
    let mut said = None;
    for (id, _) in open_recordings()?.into_iter().filter(|(id, claim)| id != keep && *claim == Claim::BySession) {
        let Ok((mut recording, _guard)) = Recording::lock(&id) else {
            close_tabs(&id)?;
            continue;
        };
        release(&mut recording)?;
        recording.save()?;
        said = Some(format!("{:?} was left unfinished; resume: \"{}\" goes on with it.", recording.name, recording.id));
    }
    Ok(said)
}
