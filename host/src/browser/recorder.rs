//! The host's half of the recorder: it puts what `reporter.js` reports, and what the browser does, in one order.

use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{Element, Event, Frame, Happening, Picture, PictureOptions, RecordOptions, Recorded};
use backlot_shapes::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cdp::{Fields, Session};
use super::frames::{View, across_documents};
use super::inbox::Inbox;
use super::tab::Tab;
use super::{guard, world};

/// Exists only in our isolated world, so that no page can forge a step.
const BINDING: &str = "backlotReport";
const FILM_INTERVAL: Duration = Duration::from_millis(150);
const REMEMBERED_ADDRESSES: usize = 100;

pub struct Recording {
    options: RecordOptions,
    events: Inbox<Event>,
}

impl Recording {
    pub fn is_live(&self) -> bool {
        !self.events.has_ended()
    }

    pub fn end(&self) {
        self.events.end();
    }
}

/// How a recorded tab stood a moment ago. When an action is reported, the page has already reacted to it.
#[derive(Default)]
pub struct Film {
    picture: Option<Picture>,
    views: Vec<View>,
    /// The tab's addresses, and the index of the present one.
    history: (Vec<String>, usize),
    /// Where the navigation under way set out for.
    asked: Option<String>,
}

/// What `report` in `reporter.js` sends.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Report {
    #[serde(flatten)]
    event: Event,
    /// What a secret field holds. It goes no further than the family's list of what to mask.
    secret: Option<String>,
    /// A script is about to move through the history.
    steered: bool,
}

impl Tab {
    pub async fn start_recording(self: &Arc<Self>, options: RecordOptions) -> Result<()> {
        self.check_open()?;
        if self.family.live_recording().is_some() {
            return Err(Error::invalid("The tab is being recorded already."));
        }
        *self.family.recording.lock().unwrap() = Some(Arc::new(Recording { options, events: Inbox::default() }));
        for tab in self.family.open_tabs() {
            tab.state().sessions.clone().iter().for_each(|session| tab.equip_for_recording(session));
            tab.tell_frames("startRecording").await?;
        }
        Ok(())
    }

    pub async fn stop_recording(&self) {
        let Some(recording) = self.family.live_recording() else { return };
        for tab in self.family.open_tabs() {
            // Typing that has not been reported yet comes before the answer.
            let _ = tokio::time::timeout(Duration::from_secs(2), tab.tell_frames("stopRecording")).await;
            tab.state()
                .sessions
                .iter()
                .for_each(|session| session.tell("Runtime.removeBinding", json!({ "name": BINDING })));
        }
        recording.end();
    }

    pub async fn recorded(&self, patience: Duration) -> Result<Recorded> {
        let recording = self.family.recording.lock().unwrap().clone();
        let (events, ended) =
            recording.ok_or_else(|| Error::invalid("The tab is not recorded."))?.events.take(patience).await;
        Ok(Recorded { events, ended })
    }

    async fn tell_frames(&self, method: &str) -> Result<()> {
        across_documents(|| async {
            self.ask_all::<Value>(&self.views().await?, method, |_| Value::Null).await.map(drop)
        })
        .await
    }

    /// A document that finds the binding starts to record by itself.
    pub(super) fn equip_for_recording(self: &Arc<Self>, session: &Session) {
        let Some(recording) = self.family.live_recording() else { return };
        session.tell("Runtime.addBinding", json!({ "name": BINDING, "executionContextName": world::NAME }));
        if session.id() == self.session.id() {
            tokio::spawn(self.clone().keep_filming(recording));
        }
    }

    async fn keep_filming(self: Arc<Self>, recording: Arc<Recording>) {
        let RecordOptions { keyframes, video, .. } = recording.options;
        while recording.is_live() && self.check_open().is_ok() {
            tokio::time::sleep(FILM_INTERVAL).await;
            let Ok(views) = self.views().await else { continue };
            let top = views[0].clone();
            self.film.lock().unwrap().views = views;
            let options = PictureOptions { quality: Some(70), ..PictureOptions::default() };
            if (keyframes || video)
                && let Ok(picture) = self.capture(&options, None).await
            {
                let before = self.film.lock().unwrap().picture.replace(picture.clone());
                if video && before.as_ref() != Some(&picture) {
                    self.push(Event { what: Happening::Frame, picture: Some(picture), ..Event::default() }, 0);
                }
            }
            let _ = self.ask::<Value>(&top, "nextStir", Value::Null).await;
        }
    }

    fn push(&self, event: Event, bytes: usize) {
        let Some(recording) = self.family.live_recording() else { return };
        let bytes = bytes + event.picture.as_ref().map_or(0, |picture| picture.data.len());
        let time = chrono::Utc::now().timestamp_millis().unsigned_abs();
        let title = self.state().title.clone();
        recording.events.push(Event { time, page: self.id.clone(), url: self.url(), title, ..event }, bytes);
    }

    pub(super) fn record(&self, what: Happening) {
        self.push(Event { what, ..Event::default() }, 0);
    }

    pub(super) fn is_traced(&self) -> bool {
        self.family.live_recording().is_some_and(|recording| recording.options.trace)
    }

    pub(super) fn record_report(&self, frame: &str, payload: &str) {
        let Some(recording) = self.family.live_recording() else { return };
        let Ok(Report { mut event, secret, steered }) = serde_json::from_str(payload) else { return };
        if steered {
            return self.update(|state| state.cause = Some("page"));
        }
        secret.inspect(|secret| self.family.secrets.typed(secret));
        if frame == self.target {
            self.update(|state| state.title = std::mem::take(&mut event.title));
        }
        let film = self.film.lock().unwrap();
        let complete = |element: &mut Element| match film.views.iter().find(|view| view.frame == frame) {
            Some(view) => view.complete(element),
            None => {
                let url = self.state().frame(frame).filter(|_| frame != self.target).map(|frame| frame.url.clone());
                element.frames.extend(url.map(|url| Frame { url, ..Frame::default() }));
                element.destructive = guard::is_destructive(element);
            }
        };
        let destination = if let Happening::Drag { to, .. } = &mut event.what { Some(&mut **to) } else { None };
        event.element.iter_mut().chain(destination).chain(&mut event.around).for_each(complete);
        event.viewport = event.viewport.filter(|_| frame == self.target);
        event.picture = film.picture.clone().filter(|_| recording.options.keyframes && event.element.is_some());
        drop(film);
        self.push(event, payload.len());
    }

    pub(super) fn record_departure(&self, params: &Value) {
        if params.text("frameId") == self.target {
            self.film.lock().unwrap().asked = Some(params.text("url").into());
        }
    }

    /// Reports that the tab has another address. `usual` is the cause if no event named one.
    pub(super) fn record_navigation(&self, usual: &'static str, status: Option<u16>) {
        let (mut cause, url) = (self.update(|state| state.cause.take()).unwrap_or(usual), self.url());
        let asked = self.film.lock().unwrap().asked.take().filter(|asked| *asked != url && asked.starts_with("http"));
        {
            let (addresses, at) = &mut self.film.lock().unwrap().history;
            let back = addresses[..*at].iter().rposition(|address| *address == url).map(|index| (index, "back"));
            let forward = addresses.iter().skip(*at + 1).position(|address| *address == url);
            match (cause, back.or(forward.map(|index| (*at + 1 + index, "forward")))) {
                ("history", Some((index, way))) => (*at, cause) = (index, way),
                ("reload", _) => {}
                _ => {
                    addresses.truncate(*at + 1);
                    addresses.drain(..addresses.len().saturating_sub(REMEMBERED_ADDRESSES));
                    addresses.push(url);
                    (*at, cause) = (addresses.len() - 1, if cause == "history" { "address" } else { cause });
                }
            }
        }
        self.record(Happening::Navigate { cause: cause.into(), status, asked });
    }

    /// An input that is in no document sends its events to no one, so the recorder is shown it.
    pub(super) fn record_chooser(&self, params: &Value) {
        let world = self.state().frame(params.text("frameId")).and_then(|frame| frame.world.clone());
        let Some(world) = world.filter(|_| self.family.live_recording().is_some()) else { return };
        let node = params["backendNodeId"].clone();
        tokio::spawn(async move {
            let input = world.node(&node).await?;
            world.call("(input) => globalThis.backlot.watchChooser(input)", json!([input]), true).await
        });
    }

    pub(super) fn record_console(&self, params: &Value) {
        if self.is_traced() {
            let shown = |part: &Value| match &part["value"] {
                Value::String(text) => text.clone(),
                Value::Null => part.text("description").into(),
                value => value.to_string(),
            };
            let text = params["args"].as_array().into_iter().flatten().map(shown).collect::<Vec<_>>().join(" ");
            self.record(Happening::Console { level: params.text("type").into(), text: format!("{text:.2000}") });
        }
    }
}
