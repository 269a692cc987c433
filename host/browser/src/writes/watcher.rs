//! Follows each write from the moment that the browser pauses it to its end, and holds it meanwhile if asked to.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_shapes::browser::{Stage, WatchWrites, Write};
use backlot_shapes::{Error, Result};
use serde_json::Value;

use super::answer;
use super::log::WriteLog;
use super::pausing::{WRITING_TYPES, Worker, abort, pause, proceed, send};
use super::request::{self, Source};
use crate::cdp::{Fields, Session};
use crate::safety::methods::is_write;
use crate::safety::secrets::Secrets;

/// A request that outlives its document may still be answered. Of any other, the browser says no more.
const OUTLIVING_TIME: Duration = Duration::from_secs(3);

/// A write that has not ended, as the browser knows it.
#[derive(Clone)]
struct Flight {
    session: Session,
    /// In the `Fetch` domain, where each redirect gets another.
    request: String,
    /// In the `Network` domain, if that is on where it began.
    network: Option<String>,
    page: String,
    frame: String,
    is_readable: bool,
}

impl Flight {
    fn is(&self, session: &Session, request: &str) -> bool {
        self.session.id() == session.id() && self.request == request
    }
}

#[derive(Default)]
struct Watch {
    options: Option<WatchWrites>,
    has_dropped: bool,
    /// By the write's id.
    flights: BTreeMap<u32, Flight>,
    /// Navigations that began while a write was held. They would end that write before it has left.
    postponed: Vec<(Session, String)>,
    workers: Vec<Worker>,
}

pub struct Watcher {
    log: Arc<WriteLog>,
    secrets: Arc<Secrets>,
    watch: Mutex<Watch>,
}

impl Watcher {
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self { log: Arc::new(WriteLog::new(secrets.clone())), secrets, watch: Mutex::default() }
    }

    /// Its log, if it has been started.
    pub fn log(&self) -> Option<Arc<WriteLog>> {
        self.is_on().then(|| self.log.clone())
    }

    pub fn is_on(&self) -> bool {
        self.watch.lock().unwrap().options.is_some()
    }

    /// Waits until one write has been held for so long.
    pub async fn until_held(&self, patience: Duration) {
        self.log.until_held(patience).await;
    }

    /// Whether closing pages are to send nothing.
    pub fn is_silent(&self) -> bool {
        let watch = self.watch.lock().unwrap();
        watch.has_dropped || watch.options.as_ref().is_some_and(|options| options.silent_close)
    }

    /// Gives whether it was off. The sessions of frames are then to be told to [`Self::intercept`] again.
    pub fn start(&self, options: WatchWrites) -> bool {
        let mut watch = self.watch.lock().unwrap();
        if options.fresh {
            let flights = std::mem::take(&mut watch.flights).into_iter();
            let held = flights.filter(|(number, _)| self.log.stage(*number) == Some(Stage::Held));
            held.for_each(|(_, flight)| abort(&flight.session, &flight.request));
            self.log.clear();
            self.resume_navigations(&mut watch);
        }
        let was_off = watch.options.replace(options).is_none();
        if was_off {
            watch.workers.iter().for_each(Worker::equip);
        }
        was_off
    }

    /// Has a frame's session pause its documents, which are put to the gate, and all that may be a write if it is on or
    /// the browser is sealed.
    pub fn intercept(&self, session: &Session, is_sealed: bool) -> impl Future<Output = Result<Value>> + use<> {
        pause(session, if self.is_on() || is_sealed { &WRITING_TYPES } else { &["Document"] })
    }

    pub fn add_worker(&self, worker: Worker) {
        let mut watch = self.watch.lock().unwrap();
        if watch.options.is_some() {
            worker.equip();
        }
        watch.workers.push(worker);
    }

    pub fn worker(&self, session: &Session) -> Option<Worker> {
        self.watch.lock().unwrap().workers.iter().find(|worker| worker.session.id() == session.id()).cloned()
    }

    /// Takes in a paused request, and sends, holds or ends it. One that the grant does not allow is ended.
    pub fn request_paused(&self, source: &Source, params: &Value, is_allowed: bool) {
        let (session, id) = (source.session, params.text("requestId"));
        let pass = || if is_allowed { proceed(session, id) } else { abort(session, id) };
        let Some(options) = self.watch.lock().unwrap().options.clone() else { return pass() };
        if !is_write(params["request"].text("method")) {
            return if is_allowed { self.read_paused(session, params) } else { pass() };
        }
        let is_closing = source.tab.check_open().is_err();
        let may_leave = is_allowed && !(is_closing && self.is_silent());
        if self.follow(session, params, may_leave) {
            return;
        }
        let stage = match may_leave {
            false => Stage::Dropped,
            true if options.hold && !is_closing => Stage::Held,
            true => Stage::Sent,
        };
        let write = Write { stage, ..request::describe(source, params, &self.secrets) };
        let flight = Flight {
            session: session.clone(),
            request: id.into(),
            network: params["networkId"].as_str().map(Into::into),
            page: write.page.clone(),
            frame: params.text("frameId").into(),
            is_readable: source.is_readable,
        };
        // Locked first, so that whoever sees it held can release it.
        let mut watch = self.watch.lock().unwrap();
        match (self.log.add(write), stage) {
            (_, Stage::Dropped) | (None, Stage::Held) => abort(session, id),
            (None, _) => proceed(session, id),
            (Some(number), _) => {
                watch.flights.insert(number, flight);
                if stage == Stage::Sent {
                    drop(send(session, id));
                }
            }
        }
    }

    fn read_paused(&self, session: &Session, params: &Value) {
        let (id, kind) = (params.text("requestId"), params.text("resourceType"));
        if matches!(kind, "Document" | "XHR" | "Fetch") && params["request"].text("method") != "OPTIONS" {
            self.log.note(|log| log.read_at = Some(backlot_base::unix_milliseconds()));
        }
        let mut watch = self.watch.lock().unwrap();
        match kind == "Document" && self.log.holds_any() {
            true => watch.postponed.push((session.clone(), id.into())),
            false => proceed(session, id),
        }
    }

    /// Deals with a request that is a write which was let go already, and gives whether it is one. It is paused again
    /// after a redirect, and by each further tab that shares its service worker.
    fn follow(&self, session: &Session, params: &Value, may_leave: bool) -> bool {
        let (id, network) = (params.text("requestId"), params["networkId"].as_str());
        let mut watch = self.watch.lock().unwrap();
        let found = watch.flights.iter_mut().find(|(_, flight)| {
            flight.is(session, params.text("redirectedRequestId"))
                || flight.session.id() != session.id() && network.is_some() && flight.network.as_deref() == network
        });
        let Some((&number, flight)) = found.filter(|(number, _)| self.log.stage(**number) != Some(Stage::Held)) else {
            return false;
        };
        if !may_leave {
            abort(session, id);
            self.fail(&mut watch, number, "It was redirected, and stopped there.");
        } else if flight.session.id() == session.id() {
            flight.request = id.into();
            drop(send(session, id));
        } else {
            proceed(session, id);
        }
        true
    }

    /// Takes in a paused answer, or a failure. `pass_on` lets one go on that is not read.
    pub fn answer_paused(&self, session: &Session, params: &Value, pass_on: impl FnOnce()) {
        let id = params.text("requestId");
        let mut watch = self.watch.lock().unwrap();
        let found = watch.flights.iter().find(|(_, flight)| flight.is(session, id));
        let Some((number, is_readable)) = found.map(|(number, flight)| (*number, flight.is_readable)) else {
            return pass_on();
        };
        if let Some(reason) = params["responseErrorReason"].as_str() {
            self.fail(&mut watch, number, reason);
            return proceed(session, id);
        }
        let mut response = answer::describe(params);
        if answer::sends_again(&response, params["request"].text("method")) {
            return proceed(session, id);
        }
        watch.flights.remove(&number);
        let answered = move |log: &WriteLog, response| {
            log.change(number, |write| {
                (write.stage, write.response, write.error) = (Stage::Answered, Some(response), None)
            })
        };
        if !is_readable || !answer::is_worth_reading(&response, params) {
            answered(&self.log, response);
            return pass_on();
        }
        let (log, secrets, session, id) = (self.log.clone(), self.secrets.clone(), session.clone(), id.to_owned());
        tokio::spawn(async move {
            response.fields = answer::read(&session, &id, &response.media_type, &secrets).await.unwrap_or_default();
            answered(&log, response);
            proceed(&session, &id);
        });
    }

    /// Takes in an event of the `Network` domain.
    pub fn network_event(&self, event: &str, params: &Value) {
        match event {
            "webSocketFrameSent" if self.is_on() => {
                self.log.note(|log| log.socket_at = Some(backlot_base::unix_milliseconds()))
            }
            "loadingFailed" => self.end_each(
                |flight| flight.network.as_deref() == Some(params.text("requestId")),
                |watch, number| match self.log.stage(number) {
                    Some(Stage::Held) => self.end_unsent(watch, number),
                    _ => self.fail(watch, number, params.text("errorText")),
                },
            ),
            _ => {}
        }
    }

    /// Sends a held write.
    pub fn release(&self, number: u32) -> Result<()> {
        self.decide(number, |watch| {
            let Some(flight) = watch.flights.get(&number) else { return };
            self.log.change(number, |write| write.stage = Stage::Sent);
            let (log, sent) = (self.log.clone(), send(&flight.session, &flight.request));
            tokio::spawn(async move {
                // The browser has forgotten a request whose document has ended.
                if sent.await.is_err_and(|error| error.message.contains("InterceptionId")) {
                    log.change(number, |write| (write.stage, write.error) = (Stage::Dropped, None));
                }
            });
        })
    }

    /// Ends a held write unsent.
    pub fn refuse(&self, number: u32) -> Result<()> {
        self.decide(number, |watch| {
            watch.has_dropped = true;
            self.end_unsent(watch, number);
        })
    }

    /// Ends the held writes of a tab that is about to close, or of all. The browser would send them.
    pub fn refuse_held(&self, page: Option<&str>) {
        self.end_each(
            |flight| page.is_none_or(|page| flight.page == page),
            |watch, number| {
                if self.log.stage(number) == Some(Stage::Held) {
                    watch.has_dropped = true;
                    self.end_unsent(watch, number);
                }
            },
        );
    }

    /// Takes note that a tab is gone. If that was not our doing, what it held has been let go.
    pub fn tab_ended(&self, page: &str) {
        self.end_each(|flight| flight.page == page, |watch, number| self.fail(watch, number, "Its tab was closed."));
    }

    /// Takes note that a worker, or a frame in another process, is gone.
    pub fn session_ended(&self, session: &str) {
        self.watch.lock().unwrap().workers.retain(|worker| worker.session.id() != session);
        let why = "Its frame or worker ended.";
        self.end_each(|flight| flight.session.id() == session, |watch, number| self.fail(watch, number, why));
    }

    /// Takes note that a frame's document has ended, or with no frame, all of a tab's.
    pub fn document_ended(&self, page: &str, frame: Option<&str>) {
        let watch = self.watch.lock().unwrap();
        let is_its = |flight: &Flight| {
            let stands_alone = watch.workers.iter().any(|worker| worker.session.id() == flight.session.id());
            flight.page == page && !stands_alone && frame.is_none_or(|frame| flight.frame == frame)
        };
        for (&number, _) in watch.flights.iter().filter(|(_, flight)| is_its(flight)) {
            let log = self.log.clone();
            tokio::spawn(async move {
                tokio::time::sleep(OUTLIVING_TIME).await;
                log.fail_at(number, &[Stage::Sent], "Its page was left.");
            });
        }
    }

    fn decide(&self, number: u32, decision: impl FnOnce(&mut Watch)) -> Result<()> {
        let mut watch = self.watch.lock().unwrap();
        if !self.log.has_given(number) {
            return Err(Error::not_found(format!("The tab has made no write with the id {number}.")));
        }
        if self.log.stage(number) == Some(Stage::Held) {
            decision(&mut watch);
            self.resume_navigations(&mut watch);
        }
        Ok(())
    }

    fn end_each(&self, test: impl Fn(&Flight) -> bool, end: impl Fn(&mut Watch, u32)) {
        let mut watch = self.watch.lock().unwrap();
        let found: Vec<_> =
            watch.flights.iter().filter(|(_, flight)| test(flight)).map(|(number, _)| *number).collect();
        found.into_iter().for_each(|number| end(&mut watch, number));
        self.resume_navigations(&mut watch);
    }

    fn end_unsent(&self, watch: &mut Watch, number: u32) {
        if let Some(flight) = watch.flights.remove(&number) {
            abort(&flight.session, &flight.request);
            self.log.change(number, |write| write.stage = Stage::Dropped);
        }
    }

    fn fail(&self, watch: &mut Watch, number: u32, why: &str) {
        watch.flights.remove(&number);
        self.log.fail_at(number, &[Stage::Held, Stage::Sent], why);
    }

    fn resume_navigations(&self, watch: &mut Watch) {
        if !watch.postponed.is_empty() && !self.log.holds_any() {
            watch.postponed.drain(..).for_each(|(session, request)| proceed(&session, &request));
        }
    }
}
