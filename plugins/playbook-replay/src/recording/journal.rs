//! Writes the recorder's events as they come, so that a crash keeps what was done.

use std::time::Duration;

use backlot_flow::MAX_STEPS;
use backlot_flow::analysis::Observed;
use backlot_sdk::browser::{Event, Happening};
use backlot_sdk::media;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use crate::storage::line;

pub const EVENTS: &str = "events.jsonl";
pub const KEYFRAMES: &str = "keyframes";
pub const TRACE: &str = "trace.jsonl";
pub const VIDEO: &str = "video.mp4";
pub const FRAMES: &str = "frames";
/// What one action may set off. A page that reports without end must not fill the journal.
const MOST_EFFECTS: usize = 200;
/// The longest that the video dwells on a page where nothing moves.
const LONGEST_FRAME: u64 = 3000;

pub struct Journal {
    folder: Path,
    traced: bool,
    actions: usize,
    effects: usize,
    /// When each frame of video was taken.
    frames: Vec<u64>,
}

/// Whether an event is something that the person did.
pub fn is_action(event: &Event) -> bool {
    event.element.is_some() || matches!(&event.what, Happening::Navigate { cause, .. } if cause != "page")
}

impl Journal {
    pub fn new(folder: Path, traced: bool) -> Self {
        Self { folder, traced, actions: 0, effects: 0, frames: Vec::new() }
    }

    pub fn actions(&self) -> usize {
        self.actions
    }

    /// No action makes more than one step, so what is in the journal always fits in a playbook.
    pub fn is_full(&self) -> bool {
        self.actions >= MAX_STEPS
    }

    pub fn write(&mut self, events: Vec<Event>) -> Result<()> {
        let (mut kept, mut trace) = (String::new(), String::new());
        for mut event in events {
            let (picture, acts) = (event.picture.take(), is_action(&event));
            if let (Happening::Frame, Some(picture)) = (&event.what, &picture) {
                store::write_quickly(self.frame(self.frames.len()), picture.bytes()?)?;
                self.frames.push(event.time);
                continue;
            }
            if acts && self.is_full() {
                break;
            }
            let mut observed = Observed::new(event);
            (self.actions, self.effects) = if acts { (self.actions + 1, 0) } else { (self.actions, self.effects) };
            if let Some(picture) = picture {
                let file = self.folder.join(KEYFRAMES).join(format_args!("{:04}.jpg", self.actions));
                store::write_quickly(&file, picture.bytes()?)?;
                observed.keyframe = file.to_string();
            }
            let only_traces = match &observed.event.what {
                Happening::Request(request) => request.status.is_some_and(|status| status < 400),
                what => matches!(what, Happening::Console { .. }),
            };
            if self.traced {
                trace += &line(&observed.event);
            }
            if !only_traces && self.effects < MOST_EFFECTS {
                self.effects += 1;
                kept += &line(&observed);
            }
        }
        let mut logs = [(EVENTS, kept), (TRACE, trace)].into_iter().filter(|(_, lines)| !lines.is_empty());
        logs.try_for_each(|(name, lines)| store::append(self.folder.join(name), lines))
    }

    fn frame(&self, index: usize) -> Path {
        self.folder.join(FRAMES).join(format_args!("{index:06}.jpg"))
    }

    /// Joins the frames, if there are any, into the video.
    pub fn render_video(&self) -> Result<()> {
        if self.frames.is_empty() {
            return Ok(());
        }
        let shown = |(index, time): (usize, &u64)| {
            let until_next = self.frames.get(index + 1).map_or(1000, |next| next.saturating_sub(*time));
            (self.frame(index), Duration::from_millis(until_next.clamp(1, LONGEST_FRAME)))
        };
        media::join_frames(&self.frames.iter().enumerate().map(shown).collect::<Vec<_>>(), &self.folder.join(VIDEO))?;
        store::remove(self.folder.join(FRAMES))
    }
}
