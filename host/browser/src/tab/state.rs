//! What the host knows of a tab without asking its page.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use backlot_policy::Origins;
use backlot_shapes::Error;
use backlot_shapes::browser::{Answer, Dialog, Download, Effects};
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::asks::Asks;
use super::history::History;
use super::traffic::Traffic;
use crate::cdp::world::Context;
use crate::cdp::{Fields, Session};
use crate::safety::logins::without_login;

/// How long something that a page asked for may take to begin: a navigation, or a new tab.
const BEGINNING: Duration = Duration::from_millis(1500);
/// A page that fails without end must not fill an outcome.
const MOST_REPORTED: usize = 20;

/// Adds to a list of an action's effects, unless that is long already.
pub fn push_some<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_REPORTED {
        list.push(item);
    }
}

/// How far a frame is with its document.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    /// The page asked for another, which may yet come to nothing.
    Requested,
    /// The server has not answered.
    Started,
    Committed,
    /// Only pictures and the like are missing.
    Parsed,
    Done,
}

pub struct Frame {
    pub id: String,
    pub parent: Option<String>,
    pub url: String,
    /// The origin of its scripts, which a blank frame inherits.
    pub origin: String,
    /// Goes into the refs of its elements.
    pub number: u32,
    pub next_ref: u64,
    /// Our isolated world.
    pub world: Option<Context>,
    /// The page's own.
    pub main_world: Option<Context>,
    /// The world of its parent that has been told which element holds it.
    pub introduced_to: Option<String>,
    load: Load,
    load_since: Instant,
}

impl Frame {
    pub fn load(&self) -> Load {
        self.load
    }

    pub fn set_load(&mut self, load: Load) {
        (self.load, self.load_since) = (load, Instant::now());
    }

    /// Until when its loading is worth waiting for.
    fn loading_until(&self) -> Option<Instant> {
        let patience = match self.load {
            Load::Done => return None,
            Load::Requested | Load::Parsed => BEGINNING,
            _ if self.parent.is_some() => Duration::from_secs(3),
            Load::Started => Duration::from_secs(120),
            Load::Committed => Duration::from_secs(6),
        };
        Some(self.load_since + patience)
    }
}

/// The action under way.
#[derive(Default)]
pub struct Acting {
    pub effects: Effects,
    pub answers: VecDeque<Answer>,
    /// A destructive dialog may be accepted.
    pub confirmed: bool,
    /// The last `Page.fileChooserOpened`, and the session that it came from.
    pub chooser: Option<(Session, Value)>,
    /// The data of an HTML drag that began.
    pub drag: Option<Value>,
    /// It has offered a text as if from the clipboard.
    pub has_pasted: bool,
    /// Why the form that it sent did not leave the browser.
    pub denied_form: Option<Error>,
    /// The last address whose certificate was refused, and why.
    pub refused_certificate: Option<(String, String)>,
}

/// A document that is kept back by HTTP authentication.
#[derive(Clone)]
pub enum Challenge {
    /// The browser asks the person.
    Asked,
    /// There is nobody to ask.
    Unmet(Error),
}

/// A new tab that the page asked for, and that has not come yet.
#[derive(Clone, Copy)]
pub struct ExpectedTab {
    pub since: Instant,
    pub blank: bool,
    /// It will name its opener.
    pub related: bool,
}

#[derive(Default)]
pub struct State {
    /// Why the tab is gone.
    pub closed: Option<String>,
    /// The top frame comes first.
    pub frames: Vec<Frame>,
    /// The tab's session, and those of its frames in other processes.
    pub sessions: Vec<Session>,
    /// The last target that was set off, in a person's words.
    pub last_set_off: Option<String>,
    /// The open dialog is the question of a click that was confirmed.
    pub dialog_follows_yes: bool,
    /// What a person has agreed to, for its next action alone.
    pub approvals: Vec<String>,
    pub title: String,
    pub status: Option<u16>,
    /// The status of a document that has been answered and has not taken the tab yet.
    pub next_status: Option<u16>,
    /// When its document came, in Unix milliseconds.
    pub loaded: u64,
    /// Its document is the answer to a form's POST, which a reload sends again.
    pub posted: bool,
    /// So is the document that has been asked for.
    pub next_posted: bool,
    /// What stands before its document, and before the one that has been asked for.
    pub challenge: Option<Challenge>,
    pub next_challenge: Option<Challenge>,
    /// The requests that have been challenged since its document came.
    pub challenged: HashSet<String>,
    pub asks: Asks,
    /// Until when a download that is known to be coming is waited for.
    pub download_due: Option<Instant>,
    /// Those of its family that have begun since its last action ended.
    pub late_downloads: Vec<Download>,
    /// The dialog that is open, with no answer on its way.
    pub dialog: Option<Dialog>,
    /// What the last prompt offered as its answer.
    pub prompt_default: String,
    /// Rises whenever an address, a document or the set of frames changes.
    pub epoch: u64,
    pub traffic: Traffic,
    /// When the list that was read last was begun.
    pub list_began: Option<Instant>,
    /// When the last reading of a list ended, if that was by scrolling for more.
    pub scrolled: Option<Instant>,
    pub acting: Option<Acting>,
    pub expected_tab: Option<ExpectedTab>,
    /// What began the top frame's next navigation, as the recorder reports it.
    pub cause: Option<&'static str>,
    pub history: History,
    /// A person is using it, and what they do is being recorded.
    pub recorded: bool,
    frames_seen: u32,
}

impl State {
    pub fn new(top: &str) -> Self {
        let mut state = Self { loaded: backlot_base::unix_milliseconds(), ..Self::default() };
        state.frame_mut(top).url = "about:blank".into();
        state
    }

    pub fn top(&self) -> &Frame {
        &self.frames[0]
    }

    pub fn frame(&self, id: &str) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.id == id)
    }

    /// A frame, which is added if it is new: events from different processes come in no fixed order.
    pub fn frame_mut(&mut self, id: &str) -> &mut Frame {
        let index = self.frames.iter().position(|frame| frame.id == id).unwrap_or(self.frames.len());
        if index == self.frames.len() {
            self.frames.push(Frame {
                id: id.into(),
                parent: None,
                url: String::new(),
                origin: String::new(),
                number: self.frames_seen,
                next_ref: 1,
                world: None,
                main_world: None,
                introduced_to: None,
                load: Load::Done,
                load_since: Instant::now(),
            });
            self.frames_seen += 1;
        }
        &mut self.frames[index]
    }

    /// Takes in a `Page.Frame`.
    pub fn place_frame(&mut self, description: &Value) -> &mut Frame {
        self.epoch += 1;
        let frame = self.frame_mut(description.text("id"));
        frame.parent = description["parentId"].as_str().map(Into::into).or(frame.parent.take());
        let url = description["unreachableUrl"].as_str().unwrap_or(description.text("url"));
        if !matches!(url, "" | ":") {
            frame.url = format!("{}{}", without_login(url), description.text("urlFragment"));
        }
        frame
    }

    pub fn remove_children(&mut self, id: &str) {
        let children: Vec<_> = self.frames.extract_if(1.., |frame| frame.parent.as_deref() == Some(id)).collect();
        children.iter().for_each(|child| self.remove_children(&child.id));
    }

    pub fn remove_frame(&mut self, id: &str) {
        self.epoch += 1;
        self.remove_children(id);
        self.frames.extract_if(1.., |frame| frame.id == id).for_each(drop);
        self.traffic.forget(|request| request.frame == id);
    }

    pub fn forget_contexts(&mut self, test: impl Fn(&Context) -> bool) {
        for frame in &mut self.frames {
            frame.world.take_if(|context| test(context));
            frame.main_world.take_if(|context| test(context));
        }
        self.asks.requests.retain(|request| !test(&request.page));
    }

    pub fn forget_session(&mut self, id: &str) {
        self.sessions.retain(|session| session.id() != id);
        self.forget_contexts(|context| context.session.id() == id);
    }

    /// The frame that a world belongs to, and whether that world is ours.
    pub fn frame_of_context(&self, session: &Session, id: i64) -> Option<(&Frame, bool)> {
        let is = |context: &Option<Context>| {
            context.as_ref().is_some_and(|one| one.id == id && one.session.id() == session.id())
        };
        self.frames
            .iter()
            .find(|frame| is(&frame.world) || is(&frame.main_world))
            .map(|frame| (frame, is(&frame.world)))
    }

    /// Whether a `visit` list lets a plugin into a frame, and into every frame around it.
    pub fn is_allowed(&self, frame: &Frame, visit: &Origins) -> bool {
        let is_listed = |address: &str| match Url::parse(address) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => visit.allows(&url),
            Ok(url) => matches!(url.scheme(), "about" | "blob" | "data"),
            Err(_) => true,
        };
        let around = match &frame.parent {
            Some(parent) => self.frame(parent).is_some_and(|parent| self.is_allowed(parent, visit)),
            None => frame.id == self.top().id,
        };
        around && is_listed(&frame.url) && is_listed(&frame.origin)
    }

    /// Whether the browser itself asks the person for a name and a password.
    pub fn asks_for_login(&self) -> bool {
        matches!(self.challenge, Some(Challenge::Asked))
    }

    pub fn is_leaving_blank(&self) -> bool {
        self.top().url == "about:blank" && matches!(self.top().load, Load::Requested | Load::Started)
    }

    pub fn expects_unrelated_tab(&self) -> bool {
        self.expected_tab.is_some_and(|tab| !tab.related && tab.since.elapsed() < BEGINNING)
    }

    /// Until when it is worth waiting for the tab's document, and for what began in a span of time.
    pub fn busy_until(&self, from: Option<Instant>, to: Instant) -> Option<Instant> {
        let within = |began: Instant| from.is_none_or(|from| began >= from) && began <= to;
        let frames = self.frames.iter().filter(|frame| from.is_none_or(|from| frame.load_since >= from));
        let tab = self.expected_tab.map(|tab| tab.since + BEGINNING);
        let others = [self.traffic.busy_until(within, from.is_some()), self.asks.busy_until(), self.download_due, tab];
        let waits = frames.filter_map(Frame::loading_until).chain(others.into_iter().flatten());
        waits.max().filter(|until| *until > Instant::now() && self.closed.is_none())
    }

    pub fn is_busy(&self) -> bool {
        self.busy_until(None, Instant::now()).is_some()
    }

    /// Adds to the effects of the action under way, if there is one.
    pub fn note(&mut self, change: impl FnOnce(&mut Effects)) {
        if let Some(acting) = &mut self.acting {
            change(&mut acting.effects);
        }
    }
}
