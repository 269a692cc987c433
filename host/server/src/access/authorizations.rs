//! OAuth requests that wait for the owner, and the codes of those that were allowed.

use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::response::Redirect;
use url::Url;

use super::clients::Client;
use super::endpoint::Endpoint;
use super::hashed::Hashed;
use super::redirect::Receiver;

const CONSENT_WITHIN: Duration = Duration::from_secs(15 * 60);
const CODE_LIFE: Duration = Duration::from_secs(5 * 60);
/// How many requests of one client wait for the owner. A new one then ends the oldest.
const WAITING_PER_CLIENT: usize = 10;

/// Where the client hears the outcome.
#[derive(Clone)]
pub struct Callback {
    pub url: Url,
    pub state: Option<String>,
    pub issuer: String,
}

impl Callback {
    pub fn receiver(&self) -> Option<Receiver> {
        Receiver::of(&self.url)
    }

    pub fn with(&self, outcome: &[(&str, &str)]) -> Redirect {
        let (mut url, state) = (self.url.clone(), self.state.iter().map(|state| ("state", state)));
        url.query_pairs_mut().extend_pairs(outcome).extend_pairs(state).append_pair("iss", &self.issuer);
        Redirect::to(url.as_str())
    }
}

/// A well-formed request of a registered client.
#[derive(Clone)]
pub struct Authorization {
    pub client: Client,
    pub endpoint: Endpoint,
    pub callback: Callback,
    pub challenge: String,
    since: Instant,
}

impl Authorization {
    pub fn new(client: Client, endpoint: Endpoint, callback: Callback, challenge: String) -> Self {
        Self { client, endpoint, callback, challenge, since: Instant::now() }
    }

    fn deny(&self) -> Redirect {
        self.callback.with(&[("error", "access_denied"), ("error_description", "The owner said no.")])
    }
}

pub enum Code {
    Fresh(Box<Authorization>),
    /// It was presented once, and perhaps opened the connection with this id.
    Spent(Option<String>),
}

/// What a request that was decided came to.
pub enum Decided {
    /// The client has not used its code, and may not have got it.
    Unheard(Redirect),
    Allowed,
    Denied,
}

/// A decision, for a form that is sent twice.
struct Decision {
    at: Instant,
    /// The code, and the way to the client with it.
    allowed: Option<(String, Redirect)>,
}

/// Those under way. They are short-lived, so a restart may forget them.
#[derive(Default)]
pub struct Authorizations {
    waiting: Mutex<VecDeque<(String, Authorization)>>,
    decided: Mutex<HashMap<String, Decision>>,
    codes: Mutex<HashMap<Hashed, (Instant, Code)>>,
}

impl Authorizations {
    /// Returns the id by which the consent page knows it.
    pub fn add(&self, new: Authorization) -> String {
        let (id, mut waiting) = (backlot_base::random_hex(16), self.waiting.lock().unwrap());
        waiting.retain(|(_, old)| old.since.elapsed() < CONSENT_WITHIN);
        let same: Vec<_> = (0..waiting.len()).filter(|at| waiting[*at].1.client.id == new.client.id).collect();
        if same.len() >= WAITING_PER_CLIENT {
            waiting.remove(same[0]);
        }
        waiting.push_back((id.clone(), new));
        id
    }

    pub fn waiting(&self, id: &str) -> Option<Authorization> {
        let waiting = self.waiting.lock().unwrap();
        waiting.iter().find(|(known, it)| known == id && it.since.elapsed() < CONSENT_WITHIN).map(|(_, it)| it.clone())
    }

    /// Decides a request that waits, and gives the way back to its client.
    pub fn decide(&self, id: &str, allow: bool) -> Option<Redirect> {
        let mut waiting = self.waiting.lock().unwrap();
        let at = waiting.iter().position(|(known, it)| known == id && it.since.elapsed() < CONSENT_WITHIN)?;
        let (id, authorization) = waiting.remove(at)?;
        let refusal = authorization.deny();
        let allowed = allow.then(|| {
            let (code, hash) = Hashed::new_secret("");
            let redirect = authorization.callback.with(&[("code", &code)]);
            self.codes.lock().unwrap().insert(hash, (Instant::now(), Code::Fresh(authorization.into())));
            (code, redirect)
        });
        let redirect = allowed.as_ref().map_or(refusal, |(_, redirect)| redirect.clone());
        let mut decided = self.decided.lock().unwrap();
        decided.retain(|_, old| old.at.elapsed() < CODE_LIFE);
        decided.insert(id, Decision { at: Instant::now(), allowed });
        Some(redirect)
    }

    /// What came of a request that was decided a short while ago.
    pub fn decided(&self, id: &str) -> Option<Decided> {
        let allowed = self.decided.lock().unwrap().get(id).filter(|it| it.at.elapsed() < CODE_LIFE)?.allowed.clone();
        let Some((code, redirect)) = allowed else { return Some(Decided::Denied) };
        let is_fresh = self.with_code(&code, |code| matches!(code, Code::Fresh(_)))?;
        Some(if is_fresh { Decided::Unheard(redirect) } else { Decided::Allowed })
    }

    /// Works on a code that has not expired, while nobody else can.
    pub fn with_code<R>(&self, code: &str, work: impl FnOnce(&mut Code) -> R) -> Option<R> {
        let mut codes = self.codes.lock().unwrap();
        codes.retain(|_, (issued, _)| issued.elapsed() < CODE_LIFE);
        codes.get_mut(&Hashed::of(code)).map(|(_, code)| work(code))
    }
}
