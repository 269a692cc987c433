//! An authorization's way from the client's request, past the owner, to a code.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Redirect, Response};
use backlot_policy::address::is_local_url;
use serde::Deserialize;
use url::Url;

use super::register::registered_redirect;
use super::{Refusal, endpoint_of};
use crate::access::{Client, Endpoint, Hashed};
use crate::dashboard;
use crate::host::Host;
use crate::web::Site;

const CONSENT_WITHIN: Duration = Duration::from_secs(15 * 60);
const CODE_LIFE: Duration = Duration::from_secs(5 * 60);
/// How many requests of one client wait for the owner. A new one then ends the oldest.
const WAITING_PER_CLIENT: usize = 10;
const STATE_LIMIT: usize = 2048;

#[derive(Deserialize)]
pub(super) struct Parameters {
    client_id: String,
    redirect_uri: Option<String>,
    response_type: Option<String>,
    code_challenge: Option<String>,
    code_challenge_method: Option<String>,
    resource: Option<String>,
    state: Option<String>,
}

/// Where the client hears the outcome.
#[derive(Clone)]
pub struct Callback {
    pub url: Url,
    state: Option<String>,
    issuer: String,
}

impl Callback {
    fn with(&self, outcome: &[(&str, &str)]) -> Redirect {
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
    pub(super) challenge: String,
    since: Instant,
}

impl Authorization {
    pub fn deny(&self) -> Redirect {
        self.callback.with(&[("error", "access_denied"), ("error_description", "The owner said no.")])
    }
}

pub(super) enum Code {
    Fresh(Box<Authorization>),
    /// It was presented once, and perhaps opened the connection with this id.
    Spent(Option<String>),
}

/// Those under way. They are short-lived, so a restart may forget them.
#[derive(Default)]
pub struct Authorizations {
    waiting: Mutex<VecDeque<(String, Authorization)>>,
    codes: Mutex<HashMap<Hashed, (Instant, Code)>>,
}

impl Authorizations {
    /// Returns the id by which the consent page knows it.
    fn add(&self, new: Authorization) -> String {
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

    /// Hands a request over to be decided, once.
    pub fn take(&self, id: &str) -> Option<Authorization> {
        let mut waiting = self.waiting.lock().unwrap();
        let at = waiting.iter().position(|(known, it)| known == id && it.since.elapsed() < CONSENT_WITHIN)?;
        waiting.remove(at).map(|(_, it)| it)
    }

    pub fn allow(&self, authorization: Authorization) -> Redirect {
        let (code, hash) = Hashed::new_secret("");
        let redirect = authorization.callback.with(&[("code", &code)]);
        self.codes.lock().unwrap().insert(hash, (Instant::now(), Code::Fresh(authorization.into())));
        redirect
    }

    /// Works on a code that has not expired, while nobody else can.
    pub(super) fn with_code<R>(&self, code: &str, work: impl FnOnce(&mut Code) -> R) -> Option<R> {
        let mut codes = self.codes.lock().unwrap();
        codes.retain(|_, (issued, _)| issued.elapsed() < CODE_LIFE);
        codes.get_mut(&Hashed::of(code)).map(|(_, code)| work(code))
    }
}

pub(super) async fn authorize(
    State(host): State<Arc<Host>>,
    Extension(site): Extension<Site>,
    query: Result<Query<Parameters>, QueryRejection>,
) -> Response {
    let shown =
        |refusal: Refusal| dashboard::notice(refusal.status, "This request cannot be allowed", &refusal.description);
    let parameters = match query {
        Ok(Query(parameters)) => parameters,
        Err(rejection) => return shown(Refusal::new("invalid_request", rejection.body_text())),
    };
    let (client, callback) = match identify(&host, &site, &parameters) {
        Ok(found) => found,
        Err(refusal) => return shown(refusal),
    };
    match check(&host, &site, parameters).await {
        Ok((endpoint, challenge)) => {
            let id = host.web.authorizations.add(Authorization {
                client,
                endpoint,
                callback,
                challenge,
                since: Instant::now(),
            });
            Redirect::to(&format!("{}/dashboard/consent/{id}", site.sign_in_origin())).into_response()
        }
        // Anyone can register, so to send the browser on to any client would make this an open redirector.
        Err(refusal) if client.approved || is_local_url(&callback.url) => {
            callback.with(&[("error", refusal.code), ("error_description", &refusal.description)]).into_response()
        }
        Err(refusal) => shown(refusal),
    }
}

fn identify(host: &Host, site: &Site, parameters: &Parameters) -> Result<(Client, Callback), Refusal> {
    let invalid = |description: &str| Refusal::new("invalid_request", description);
    let unknown = "This client is not registered. Remove the server from the client, and add it again.";
    let client = host.access.clients.find(&parameters.client_id)?.ok_or_else(|| invalid(unknown))?;
    let only = client.redirect_uris.first().filter(|_| client.redirect_uris.len() == 1);
    let url = parameters.redirect_uri.as_ref().or(only).and_then(|uri| registered_redirect(&client, uri));
    let url = url.ok_or_else(|| invalid("The redirect_uri is not one that this client registered."))?;
    if parameters.state.as_ref().is_some_and(|state| state.len() > STATE_LIMIT) {
        return Err(invalid(&format!("The state is over {STATE_LIMIT} bytes.")));
    }
    Ok((client, Callback { url, state: parameters.state.clone(), issuer: site.origin() }))
}

/// Returns the endpoint and the PKCE challenge.
async fn check(host: &Arc<Host>, site: &Site, parameters: Parameters) -> Result<(Endpoint, String), Refusal> {
    if parameters.response_type.as_deref() != Some("code") {
        return Err(Refusal::new("unsupported_response_type", "The response_type must be code."));
    }
    let is_s256 = parameters.code_challenge_method.as_deref() == Some("S256");
    let challenge = parameters.code_challenge.filter(|challenge| is_s256 && challenge.len() == 43);
    let challenge = challenge.ok_or_else(|| Refusal::new("invalid_request", "PKCE with S256 is required."))?;
    // Clients of revisions before 2025-06-18 name no resource.
    let endpoint = parameters.resource.map(|resource| endpoint_of(&resource, site)).transpose()?.unwrap_or_default();
    endpoint.check(host).await.map_err(|error| Refusal::new("invalid_target", error.message))?;
    Ok((endpoint, challenge))
}
