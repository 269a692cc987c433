//! A tab's requests, and which of them are worth waiting for.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use backlot_shapes::browser::Request;
use serde_json::Value;
use tokio::time::Instant;

use crate::cdp::Fields;

const READ_PATIENCE: Duration = Duration::from_secs(5);
const WRITE_PATIENCE: Duration = Duration::from_secs(12);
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
}

impl Pending {
    fn patience(&self) -> Instant {
        match self.heard {
            Some(heard) if self.own => (heard + SILENCE).min(self.began + WRITE_PATIENCE),
            _ if self.report.method == "GET" => self.began + READ_PATIENCE,
            _ => self.began + WRITE_PATIENCE,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.report.error.is_some() || self.report.status.is_some_and(|status| status >= 400)
    }
}

#[derive(Default)]
pub struct Traffic {
    pending: HashMap<String, Pending>,
    /// Addresses that have been seen to keep a reader waiting, as long polling does.
    lingering: HashSet<String>,
    /// How many requests have begun.
    pub count: u64,
    last_began: Option<Instant>,
}

impl Traffic {
    /// Takes in `Network.requestWillBeSent`. Gives whether it is the page's own.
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
        let pending = Pending {
            frame: params.text("frameId").into(),
            loader: params.text("loaderId").into(),
            own,
            is_document: kind == "Document",
            report: Request { method: request.text("method").into(), url: url.into(), ..Request::default() },
            began: Instant::now(),
            heard: None,
        };
        self.pending.insert(params.text("requestId").into(), pending);
        (self.count, self.last_began) = (self.count + 1, Some(Instant::now()));
        own
    }

    /// Takes in `Network.responseReceived`.
    pub fn answered(&mut self, params: &Value) -> Option<&Pending> {
        let pending = self.pending.get_mut(params.text("requestId"))?;
        pending.heard = Some(Instant::now());
        pending.report.status = params["response"]["status"].as_u64().and_then(|status| status.try_into().ok());
        if params["response"].text("mimeType") == "text/event-stream" {
            self.lingering.insert(pending.report.url.clone());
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
        let error = params["errorText"].as_str().filter(|_| params["canceled"] != true && pending.heard.is_none())?;
        pending.report.error = Some(error.into());
        Some(pending)
    }

    pub fn forget(&mut self, test: impl Fn(&Pending) -> bool) {
        self.pending.retain(|_, pending| !test(pending));
    }

    /// Learns from the reads that have outlasted our patience, so that they cost it only once.
    pub fn learn(&mut self) {
        let unanswered =
            self.pending.values().filter(|pending| pending.heard.is_none() && pending.report.method == "GET");
        let lingering = unanswered.filter(|pending| pending.began.elapsed() >= READ_PATIENCE);
        self.lingering.extend(lingering.map(|pending| pending.report.url.clone()));
    }

    /// Until when to wait for the requests that began at a time that passes a test. A frame knows its own document.
    pub fn busy_until(&self, began: impl Fn(Instant) -> bool) -> Option<Instant> {
        let awaited = |pending: &&Pending| {
            began(pending.began)
                && !pending.is_document
                && !(pending.report.method == "GET" && self.lingering.contains(&pending.report.url))
        };
        self.pending.values().filter(awaited).map(Pending::patience).max()
    }

    pub fn has_begun_since(&self, time: Instant) -> bool {
        self.last_began >= Some(time)
    }

    /// Whether a request that began after a time is still unanswered.
    pub fn is_unanswered_since(&self, time: Instant) -> bool {
        self.pending.values().any(|pending| pending.own && pending.began >= time && pending.heard.is_none())
    }
}
