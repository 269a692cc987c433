//! The host's half of the recorder: it puts what `reporter.js` reports, and what the browser does, in one order.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_shapes::browser::{Element, Event, Frame, Happening, Picture, PictureOptions, RecordOptions, Recorded};
use backlot_shapes::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::camera::Camera;
use super::inbox::Inbox;
use crate::cdp::{Fields, Session, world};
use crate::safety::destructive::is_destructive;
use crate::safety::secrets::Secrets;
use crate::tab::view::{View, across_documents, ask_all};
use crate::tab::{Tab, Tabs};

/// Exists only in our isolated world, so that no page can forge a step.
const BINDING: &str = "backlotReport";
const FILM_INTERVAL: Duration = Duration::from_millis(150);
const LAST_FRAME_TIME: Duration = Duration::from_secs(8);
/// For so long after a key in a secret field, the console may be repeating that key.
const HUSH: Duration = Duration::from_secs(1);
const HUSHED: &str = "(left out, since a secret was being typed)";

struct Recording {
    options: RecordOptions,
    events: Inbox<Event>,
    /// By tab.
    films: Mutex<HashMap<String, Film>>,
    /// When a secret field last had input.
    secret_typed: Mutex<Option<Instant>>,
}

/// How a recorded tab stood a moment ago. When an action is reported, the page has already reacted to it.
#[derive(Default)]
struct Film {
    picture: Option<Picture>,
    views: Vec<View>,
}

impl Recording {
    fn is_live(&self) -> bool {
        !self.events.has_ended()
    }

    fn with_film<T>(&self, tab: &Tab, work: impl FnOnce(&mut Film) -> T) -> T {
        work(self.films.lock().unwrap().entry(tab.id.clone()).or_default())
    }

    fn push(&self, tab: &Tab, event: Event, bytes: usize) {
        let bytes = bytes + event.picture.as_ref().map_or(0, |picture| picture.data.len());
        let time = backlot_base::unix_milliseconds();
        let title = tab.state().title.clone();
        self.events.push(Event { time, page: tab.id.clone(), url: tab.url(), title, ..event }, bytes);
    }

    async fn take_frame(&self, tab: &Arc<Tab>, camera: &Camera) {
        let options = PictureOptions { quality: Some(70), ..PictureOptions::default() };
        let Ok(picture) = camera.capture(tab, &options, None).await else { return };
        let before = self.with_film(tab, |film| film.picture.replace(picture.clone()));
        if self.options.video && before.as_ref() != Some(&picture) {
            self.push(tab, Event { what: Happening::Frame, picture: Some(picture), ..Event::default() }, 0);
        }
    }

    async fn keep_filming(self: Arc<Self>, tab: Arc<Tab>, camera: Arc<Camera>) {
        while self.is_live() && tab.check_open().is_ok() {
            tokio::time::sleep(FILM_INTERVAL).await;
            let Ok(views) = View::all(&tab).await else { continue };
            let top = views[0].clone();
            self.with_film(&tab, |film| film.views = views);
            if self.options.keyframes || self.options.video {
                self.take_frame(&tab, &camera).await;
            }
            let _ = top.ask::<Value>("nextStir", Value::Null).await;
        }
        self.films.lock().unwrap().remove(&tab.id);
    }
}

/// What `report` in `reporter.js` sends.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Report {
    #[serde(flatten)]
    event: Event,
    /// What a secret field holds at each key, and once the person has gone on. These go no further than the vaults.
    draft: Option<String>,
    secret: Option<String>,
    /// A script is about to move through the history.
    steered: bool,
}

/// Records a family's tabs. It keeps the last recording, so that its plugin can read it after it has ended.
pub struct Recorder {
    camera: Arc<Camera>,
    secrets: Arc<Secrets>,
    recording: Mutex<Option<Arc<Recording>>>,
}

impl Recorder {
    pub fn new(camera: Arc<Camera>, secrets: Arc<Secrets>) -> Self {
        Self { camera, secrets, recording: Mutex::default() }
    }

    fn live(&self) -> Option<Arc<Recording>> {
        self.recording.lock().unwrap().clone().filter(|recording| recording.is_live())
    }

    pub fn is_live(&self) -> bool {
        self.live().is_some()
    }

    /// Whether every request and console line is wanted.
    pub fn is_tracing(&self) -> bool {
        self.live().is_some_and(|recording| recording.options.trace)
    }

    pub async fn start(&self, tabs: &Tabs, options: RecordOptions) -> Result<()> {
        if self.is_live() {
            return Err(Error::invalid("The tab is being recorded already."));
        }
        self.secrets.check_room()?;
        let recording =
            Recording { options, events: Inbox::default(), films: Mutex::default(), secret_typed: Mutex::default() };
        *self.recording.lock().unwrap() = Some(Arc::new(recording));
        for tab in tabs.open() {
            let sessions = tab.state().sessions.clone();
            sessions.iter().for_each(|session| self.equip(&tab, session));
            tell_frames(&tab, "startRecording").await?;
        }
        Ok(())
    }

    pub async fn stop(&self, tabs: &Tabs) {
        let Some(recording) = self.live() else { return };
        for tab in tabs.open() {
            // A short recording may end before a slow browser has drawn anything.
            if recording.options.video && recording.with_film(&tab, |film| film.picture.is_none()) {
                let _ = tokio::time::timeout(LAST_FRAME_TIME, recording.take_frame(&tab, &self.camera)).await;
            }
            // Typing that has not been reported yet comes before the answer.
            let _ = tokio::time::timeout(Duration::from_secs(2), tell_frames(&tab, "stopRecording")).await;
            let unbind = |session: &Session| session.tell("Runtime.removeBinding", json!({ "name": BINDING }));
            tab.state().sessions.iter().for_each(unbind);
        }
        recording.events.end();
        tabs.open().iter().for_each(|tab| tab.update(|state| state.recorded = false));
    }

    /// Ends a recording whose tabs have all closed.
    pub fn end(&self) {
        self.live().inspect(|recording| recording.events.end());
    }

    pub async fn take(&self, patience: Duration) -> Result<Recorded> {
        let recording = self.recording.lock().unwrap().clone();
        let recording = recording.ok_or_else(|| Error::invalid("The tab is not recorded."))?;
        let (events, ended) = recording.events.take(patience).await;
        Ok(Recorded { events, ended })
    }

    /// A document that finds the binding starts to record by itself.
    pub fn equip(&self, tab: &Arc<Tab>, session: &Session) {
        let Some(recording) = self.live() else { return };
        session.tell("Runtime.addBinding", json!({ "name": BINDING, "executionContextName": world::NAME }));
        if tab.is_own(session) {
            tab.update(|state| state.recorded = true);
            tokio::spawn(recording.keep_filming(tab.clone(), self.camera.clone()));
        }
    }

    pub fn record(&self, tab: &Tab, what: Happening) {
        if let Some(recording) = self.live() {
            recording.push(tab, Event { what, ..Event::default() }, 0);
        }
    }

    /// Takes in what `reporter.js` sent from a frame.
    pub fn record_report(&self, tab: &Tab, frame: &str, payload: &str) {
        let Some(recording) = self.live() else { return };
        let Ok(Report { mut event, draft, secret, steered }) = serde_json::from_str(payload) else { return };
        if steered {
            return tab.update(|state| state.cause = Some("page"));
        }
        let drafted = draft.map(|draft| {
            *recording.secret_typed.lock().unwrap() = Some(Instant::now());
            self.secrets.seen_in_part(&draft)
        });
        if let Some(kept) = drafted.or_else(|| secret.map(|secret| self.secrets.seen(&secret))) {
            // The next secret could not be masked.
            return kept.unwrap_or_else(|_| recording.events.end());
        }
        if frame == tab.target {
            tab.update(|state| state.title = std::mem::take(&mut event.title));
        }
        recording.with_film(tab, |film| {
            let complete = |element: &mut Element| match film.views.iter().find(|view| view.frame == frame) {
                Some(view) => view.complete(element),
                None => {
                    let url = tab.state().frame(frame).filter(|_| frame != tab.target).map(|frame| frame.url.clone());
                    element.frames.extend(url.map(|url| Frame { url, ..Frame::default() }));
                    element.destructive = is_destructive(element);
                }
            };
            let other = match &mut event.what {
                Happening::Drag { to, .. } => Some(&mut **to),
                Happening::Read(wish) => wish.next.as_mut(),
                _ => None,
            };
            let listed = event.listed.iter_mut().flat_map(|it| [&mut it.list].into_iter().chain(&mut it.next));
            event.element.iter_mut().chain(other).chain(listed).chain(&mut event.around).for_each(complete);
            event.picture = film.picture.clone().filter(|_| recording.options.keyframes && event.element.is_some());
        });
        event.viewport = event.viewport.filter(|_| frame == tab.target);
        recording.push(tab, event, payload.len());
    }

    /// Reports that the tab has another address. `usual` is the cause if no event named one.
    pub fn record_navigation(&self, tab: &Tab, usual: &'static str, status: Option<u16>) {
        let url = tab.url();
        let (cause, asked) = tab.update(|state| state.history.arrive(url, state.cause.take().unwrap_or(usual)));
        self.record(tab, Happening::Navigate { cause: cause.into(), status, asked });
    }

    /// An input that is in no document sends its events to no one, so the recorder is shown it.
    pub fn record_chooser(&self, tab: &Tab, params: &Value) {
        let world = tab.state().frame(params.text("frameId")).and_then(|frame| frame.world.clone());
        let Some(world) = world.filter(|_| self.is_live()) else { return };
        let node = params["backendNodeId"].clone();
        tokio::spawn(async move {
            let input = world.node(&node).await?;
            world.call("(input) => globalThis.backlot.watchChooser(input)", json!([input]), true).await
        });
    }

    pub fn record_console(&self, tab: &Tab, params: &Value) {
        if let Some(recording) = self.live().filter(|recording| recording.options.trace) {
            let shown = |part: &Value| match &part["value"] {
                Value::String(text) => text.clone(),
                Value::Null => part.text("description").into(),
                value => value.to_string(),
            };
            let text = params["args"].as_array().into_iter().flatten().map(shown).collect::<Vec<_>>().join(" ");
            let is_hushed = recording.secret_typed.lock().unwrap().is_some_and(|time| time.elapsed() < HUSH);
            let text = if is_hushed { HUSHED.into() } else { self.secrets.redact_console(&text) };
            self.record(tab, Happening::Console { level: params.text("type").into(), text: format!("{text:.2000}") });
        }
    }
}

async fn tell_frames(tab: &Arc<Tab>, method: &str) -> Result<()> {
    across_documents(|| async { ask_all::<Value>(&View::all(tab).await?, method, |_| Value::Null).await.map(drop) })
        .await
}
