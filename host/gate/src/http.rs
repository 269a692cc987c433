//! Sends a plugin's request, hop by hop, through its gate.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_policy::Need;
use backlot_policy::{Size, address, origin_of};
use backlot_shapes::{Error, HttpOptions, OrError, Result};
use bytes::Bytes;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::{Method, StatusCode};
use secrecy::ExposeSecret;

use super::gate::Gate;
use super::masking::{Mask, Vault};
use super::network::{Destination, parse_url};

pub const BODY_LIMIT: Size = Size::mebibytes(32);
/// What stands for a secret in an answer. It has to be valid in a header.
const REDACTED: &str = "[redacted]";
const REDIRECT_LIMIT: usize = 10;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
/// These would let a request reach another site than its URL names, or become a tunnel.
const HOST_HEADERS: [&str; 5] = ["host", "connection", "upgrade", "transfer-encoding", "content-length"];

pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Bytes,
    /// Names of secrets, for the host to add.
    pub secrets: Vec<String>,
}

pub struct Response {
    pub status: u16,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// Readies TLS for every client of this process.
pub fn install_tls() {
    #[expect(deprecated, reason = "ring builds with a C compiler alone, which `cargo install` can count on")]
    let _already = rustls::crypto::ring::default_provider().install_default();
}

/// A client builder with TLS ready.
pub fn client_builder() -> reqwest::ClientBuilder {
    install_tls();
    reqwest::Client::builder().user_agent(concat!("backlot/", env!("CARGO_PKG_VERSION")))
}

pub async fn send(gate: &Gate, request: Request, options: &HttpOptions) -> Result<Response> {
    let limit = options.timeout.map_or(DEFAULT_TIMEOUT, Duration::from_millis);
    let origin = origin_of(&parse_url(&request.url)?);
    let exchange = tokio::time::timeout(limit, follow(gate, request, options)).await;
    exchange.map_err(|_| Error::timeout(format!("{origin} did not answer within {limit:?}.")))?
}

async fn follow(gate: &Gate, request: Request, options: &HttpOptions) -> Result<Response> {
    let (mut url, mut method) = (parse_url(&request.url)?, parse_method(&request.method)?);
    let (mut headers, mut body) = (parse_headers(&request.headers)?, request.body);
    let (mut secrets, exposed, mut may_echo) = (request.secrets, Arc::new(Vault::default()), false);
    let mask = Mask::default().with(&exposed).with(&gate.vault());
    if body.len() as u64 > BODY_LIMIT.0 {
        return Err(Error::limit(format!("A request's body may have {BODY_LIMIT} at most.")));
    }
    for _ in 0..=REDIRECT_LIMIT {
        let destination = gate.destination(url.clone()).await?;
        may_echo |= gate.keep_secrets_bound_to(&url, &exposed).await;
        let mut sent = headers.clone();
        for name in &secrets {
            let (header, value) = secret_header(gate, name, &destination).await?;
            sent.insert(header, value);
        }
        if may_echo {
            // An echo that is compressed, or fetched in slices, would get past the mask.
            sent.remove(header::RANGE);
            sent.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        }
        let sending = client(&destination)?.request(method.clone(), url.clone()).headers(sent).body(body.clone());
        let response = sending.send().await.map_err(|error| unavailable(&url, error))?;
        let location = response.headers().get(header::LOCATION).and_then(|value| url.join(value.to_str().ok()?).ok());
        let next = location.filter(|_| response.status().is_redirection() && !options.keep_redirects);
        let Some(next) = next else { return read(response, &mask, may_echo).await };
        if next.origin() != url.origin() {
            secrets.retain(|name| gate.grants().secrets[name].origins.allows(&next));
            headers.remove(header::AUTHORIZATION);
            headers.remove(header::COOKIE);
        }
        let repeats = matches!(response.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
        if !repeats && method != Method::HEAD {
            (method, body) = (Method::GET, Bytes::new());
        }
        url = parse_url(&redacted(&mask, next.as_str().as_bytes()))?;
    }
    Err(Error::limit(format!("{} redirected more than {REDIRECT_LIMIT} times.", origin_of(&url))))
}

fn parse_method(text: &str) -> Result<Method> {
    match text.to_uppercase().parse().or_invalid("The method")? {
        refused @ (Method::CONNECT | Method::TRACE) => Err(Error::invalid(format!("{refused} cannot be sent."))),
        method => Ok(method),
    }
}

fn parse_headers(pairs: &[(String, String)]) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, value) in pairs {
        let name: HeaderName = name.parse().or_invalid(format_args!("The header {name:.100?}"))?;
        let value = value.parse().or_invalid(format_args!("The header {name}"))?;
        if !HOST_HEADERS.contains(&name.as_str()) {
            headers.try_append(name, value).or_invalid("Too many headers")?;
        }
    }
    Ok(headers)
}

async fn secret_header(gate: &Gate, name: &str, destination: &Destination) -> Result<(HeaderName, HeaderValue)> {
    let (grant, secret) = gate.secret(name, destination.url()).await?;
    let header = grant.header.clone().ok_or_else(|| {
        gate.deny_for(format_args!("send the secret {name:?} in a header"), Need::SecretHeader { name: name.into() })
    })?;
    let value = grant.format.replace("{}", secret.expose_secret()).parse::<HeaderValue>();
    let mut value = value.or_invalid(format_args!("The secret {name:?} cannot stand in a header"))?;
    value.set_sensitive(true);
    Ok((header, value))
}

/// A client that connects only to the addresses that were judged, so that a second lookup cannot give others.
fn client(destination: &Destination) -> Result<reqwest::Client> {
    static CLIENTS: Mutex<BTreeMap<(String, Vec<SocketAddr>), reqwest::Client>> = Mutex::new(BTreeMap::new());
    let (host, addresses) = (destination.url().host_str().unwrap_or_default(), destination.addresses());
    let key = (origin_of(destination.url()), addresses.to_vec());
    let mut clients = CLIENTS.lock().unwrap();
    if let Some(client) = clients.get(&key) {
        return Ok(client.clone());
    }
    let mut builder = client_builder().redirect(reqwest::redirect::Policy::none()).resolve_to_addrs(host, addresses);
    if !addresses.iter().all(|address| address::is_public(address.ip())) {
        builder = builder.no_proxy();
    }
    if clients.len() >= 32 {
        clients.clear();
    }
    Ok(clients.entry(key).or_insert(builder.build().or_failed("Setting up TLS")?).clone())
}

fn redacted(mask: &Mask, bytes: &[u8]) -> String {
    String::from_utf8_lossy(&mask.replace(bytes, REDACTED)).into_owned()
}

async fn read(mut response: reqwest::Response, mask: &Mask, may_echo: bool) -> Result<Response> {
    let url = response.url().clone();
    if may_echo && response.headers().get(header::CONTENT_ENCODING).is_some_and(|value| value != "identity") {
        return Err(Error::failed(format!("{} compressed an answer that may hold a secret.", origin_of(&url))));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| unavailable(&url, error))? {
        body.extend_from_slice(&chunk);
        if body.len() as u64 > BODY_LIMIT.0 {
            return Err(Error::limit(format!("The answer from {} is over {BODY_LIMIT}.", origin_of(&url))));
        }
    }
    let headers = response.headers().iter().map(|(name, value)| (name.as_str().as_bytes(), value.as_bytes()));
    Ok(Response {
        status: response.status().as_u16(),
        url: url.into(),
        headers: headers.map(|(name, value)| (redacted(mask, name), redacted(mask, value))).collect(),
        body: mask.replace(&body, REDACTED).into_owned(),
    })
}

fn unavailable(url: &url::Url, error: reqwest::Error) -> Error {
    Error::unavailable(format!("{} cannot be reached: {}", origin_of(url), anyhow::Error::from(error).root_cause()))
}
