//! A tab's requests, and which of them are worth waiting for.

use std::collections::HashMap;
use std::time::Duration;

use backlot_shapes::browser::Request;
use serde_json::Value;
use tokio::time::Instant;

use super::rhythm::{Likeness, Rhythm};
use crate::cdp::Fields;
use crate::safety::logins::without_login;

const READ_PATIENCE: Duration = Duration::from_secs(5);
const WRITE_PATIENCE: Duration = Duration::from_secs(12);
/// What a page asks for by itself as it loads may be a long poll, so an action waits no longer than this for it.
const LOADING_PATIENCE: Duration = Duration::from_secs(1);
/// A body that the page never reads never finishes, so an answered request is done once it falls silent.
const SILENCE: Duration = Duration::from_millis(150);

pub struct Pending {
    pub frame: String,
    /// Names the document that made it.
    pub loader: String,
    /// A document, a `fetch` or an XHR, rather than a script or a style sheet.
    pub own: bool,
    pub is_document: bool,
    pub report: Request,
    began: Instant,
    heard: Option<Instant>,
    series: u64,
    /// Its document has had input, which may have caused it.
    is_prompted: bool,
    /// The page sends it whatever is done, and so it is never waited for.
    is_background: bool,
}

impl Pending {
    fn patience(&self, is_brief: bool) -> Instant {
        let longest = match (self.is_prompted, self.report.method.as_str()) {
            (false, _) if is_brief && self.own => LOADING_PATIENCE,
            (false, _) | (_, "GET") => READ_PATIENCE,
            _ => WRITE_PATIENCE,
        };
        match self.heard {
            Some(heard) if self.own => (heard + SILENCE).min(self.began + WRITE_PATIENCE),
            _ => self.began + longest,
        }
    }

    /// Whether nothing is lost by never waiting for its like.
    fn may_linger(&self) -> bool {
        self.own && !self.is_document && self.heard.is_none() && (!self.is_prompted || self.report.method == "GET")
    }

    pub fn has_failed(&self) -> bool {
        self.report.error.is_some() || self.report.status.is_some_and(|status| status >= 400)
    }
}

#[derive(Default)]
pub struct Traffic {
    pending: HashMap<String, Pending>,
    rhythm: Rhythm,
    /// The top document has had input.
    has_input: bool,
    /// How many requests have begun, apart from those of the background.
    pub count: u64,
    last_began: Option<Instant>,
}

impl Traffic {
    /// Takes note that input is about to be given.
    pub fn input(&mut self) {
        self.learn();
        let is_own_accord = |it: &&Pending| it.heard.is_none() && (!it.is_prompted || it.is_background);
        self.rhythm.input(self.pending.values().filter(is_own_accord).map(|pending| pending.series));
        self.has_input = true;
    }

    pub fn set_typing(&mut self, is_typing: bool) {
        self.rhythm.is_typing = is_typing;
    }

    /// Takes note that the tab has another document.
    pub fn new_document(&mut self) {
        self.has_input = false;
    }

    /// Takes in `Network.requestWillBeSent`. Gives whether it is the page's own, and may be an action's doing.
    pub fn began(&mut self, params: &Value) -> bool {
        let (kind, request) = (params.text("type"), &params["request"]);
        let own = matches!(kind, "Document" | "XHR" | "Fetch");
        let url = request.text("url").split(['?', '#']).next().unwrap_or_default();
        // A worker's script has no loader, and ends in a session that we do not hear.
        if !(own || matches!(kind, "Script" | "Stylesheet"))
            || params.text("loaderId").is_empty()
            || !url.starts_with("http")
        {
            return false;
        }
        let body = request["postData"].as_str().or((request["hasPostData"] != true).then_some(""));
        let likeness = Likeness::of(request.text("method"), request.text("url"), body);
        let is_judged = own && kind != "Document" && params.get("redirectResponse").is_none();
        let is_background = match self.pending.get(params.text("requestId")) {
            Some(redirected) => redirected.is_background,
            None => is_judged && self.rhythm.began(likeness, params["timestamp"].as_f64().unwrap_or_default()),
        };
        let earlier = self.pending.values_mut().filter(|it| is_background && it.series == likeness.series);
        earlier.for_each(|pending| pending.is_background = true);
        let pending = Pending {
            series: likeness.series,
            is_prompted: self.has_input,
            is_background,
            frame: params.text("frameId").into(),
            loader: params.text("loaderId").into(),
            own,
            is_document: kind == "Document",
            report: Request { method: request.text("method").into(), url: without_login(url), ..Request::default() },
            began: Instant::now(),
            heard: None,
        };
        self.pending.insert(params.text("requestId").into(), pending);
        if !is_background {
            (self.count, self.last_began) = (self.count + 1, Some(Instant::now()));
        }
        own && !is_background
    }

    /// Takes in `Network.responseReceived`.
    pub fn answered(&mut self, params: &Value) -> Option<&Pending> {
        let pending = self.pending.get_mut(params.text("requestId"))?;
        pending.heard = Some(Instant::now());
        // A page that reads no body goes on from here.
        self.rhythm.ended(pending.series, params["timestamp"].as_f64().unwrap_or_default());
        pending.report.status = params["response"]["status"].as_u64().and_then(|status| status.try_into().ok());
        if params["response"].text("mimeType") == "text/event-stream" && pending.report.method == "GET" {
            self.rhythm.lingers(pending.series);
        }
        Some(pending)
    }

    /// Takes in `Network.dataReceived`.
    pub fn heard(&mut self, params: &Value) {
        if let Some(pending) = self.pending.get_mut(params.text("requestId")) {
            pending.heard = Some(Instant::now());
        }
    }

    /// Takes in `Network.loadingFinished` or `Network.loadingFailed`. Gives the request if it failed unanswered.
    pub fn ended(&mut self, params: &Value) -> Option<Pending> {
        let mut pending = self.pending.remove(params.text("requestId"))?;
        self.rhythm.ended(pending.series, params["timestamp"].as_f64().unwrap_or_default());
        let error = params["errorText"].as_str().filter(|_| params["canceled"] != true && pending.heard.is_none())?;
        pending.report.error = Some(error.into());
        Some(pending)
    }

    pub fn forget(&mut self, test: impl Fn(&Pending) -> bool) {
        self.pending.retain(|_, pending| !test(pending));
    }

    /// Learns from the requests that have outlasted our patience, so that they cost it only once.
    pub fn learn(&mut self) {
        let lingering = self.pending.values().filter(|it| it.may_linger() && it.began.elapsed() >= READ_PATIENCE);
        lingering.for_each(|pending| self.rhythm.lingers(pending.series));
    }

    /// Until when to wait for the requests that began at a time that passes a test. A frame knows its own document.
    pub fn busy_until(&self, began: impl Fn(Instant) -> bool, is_brief: bool) -> Option<Instant> {
        let awaited = |pending: &&Pending| began(pending.began) && !pending.is_document && !pending.is_background;
        self.pending.values().filter(awaited).map(|pending| pending.patience(is_brief)).max()
    }

    pub fn has_begun_since(&self, time: Instant) -> bool {
        self.last_began >= Some(time)
    }

    /// Whether a request that began after a time is still unanswered.
    pub fn is_unanswered_since(&self, time: Instant) -> bool {
        self.pending.values().any(|it| it.own && it.began >= time && it.heard.is_none() && !it.is_background)
    }
}
