//! Requests to the origins that the policy grants.

use std::borrow::Cow;
use std::time::Duration;

use backlot_shapes::HttpOptions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::imports::http as raw;
use crate::system::{self, milliseconds};
use crate::{Error, ErrorKind, Result, json};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

/// Begins a GET request.
pub fn get(url: impl Into<String>) -> Request {
    request("GET", url)
}

/// Begins a POST request.
pub fn post(url: impl Into<String>) -> Request {
    request("POST", url)
}

/// Begins a request with any method.
pub fn request(method: &str, url: impl Into<String>) -> Request {
    let raw = raw::Request { method: method.into(), url: url.into(), headers: vec![], body: vec![], secrets: vec![] };
    Request { raw, options: HttpOptions::default() }
}

/// A request that has not been sent.
#[derive(Clone)]
#[must_use]
pub struct Request {
    raw: raw::Request,
    options: HttpOptions,
}

impl Request {
    /// Adds a pair to the query, encoded.
    pub fn query(mut self, name: &str, value: &str) -> Self {
        self.raw.url.push(if self.raw.url.contains('?') { '&' } else { '?' });
        self.raw.url += &form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish();
        self
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.raw.headers.push((name.to_ascii_lowercase(), value.into()));
        self
    }

    /// Has the host add a granted secret, in the header that the policy names.
    pub fn secret(mut self, name: &str) -> Self {
        self.raw.secrets.push(name.into());
        self
    }

    /// Sets the body.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.raw.body = body.into();
        self
    }

    /// Sets a JSON body and its content type.
    pub fn json(self, body: &(impl Serialize + ?Sized)) -> Self {
        self.header("content-type", "application/json").body(json::encode(body))
    }

    /// Limits the whole exchange, which may otherwise take two minutes.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.options.timeout = Some(milliseconds(timeout).into());
        self
    }

    /// Returns a redirect instead of following it.
    pub fn keep_redirects(mut self) -> Self {
        self.options.keep_redirects = true;
        self
    }

    /// Sends the request. Any status is a response; a network fault is an `UNAVAILABLE` or `TIMEOUT` error.
    pub fn send(&self) -> Result<Response> {
        let raw::Response { status, url, headers, body } = raw::send(&self.raw, &json::encode(&self.options))?;
        Ok(Response { status, url, headers, body })
    }

    /// As [`Request::send`], up to `attempts` times while the server is busy or out of reach. Between two it waits for
    /// the [`Response::retry_delay`], or else longer each time. It gives up rather than wait for over two minutes, or
    /// past the call's time.
    pub fn send_with_retries(&self, attempts: u32) -> Result<Response> {
        let mut pause = FIRST_PAUSE;
        for _ in 1..attempts {
            let sent = self.send();
            let may_pass = match &sent {
                Ok(response) => matches!(response.status, 408 | 409 | 429 | 500..),
                Err(error) => error.kind == ErrorKind::UNAVAILABLE || error.kind == ErrorKind::TIMEOUT,
            };
            let jittered = || pause.mul_f64(1.0 + f64::from(system::random() as u8) / 1024.0);
            let wait = sent.as_ref().ok().and_then(Response::retry_delay).unwrap_or_else(jittered);
            if !may_pass || wait > LONGEST_PAUSE.min(system::remaining()) {
                return sent;
            }
            system::sleep(wait)?;
            pause *= 2;
        }
        self.send()
    }
}

/// What came back.
#[derive(Clone, Debug)]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The address that answered, after redirects.
    pub url: String,
    /// Names, in lower case, and values.
    pub headers: Vec<(String, String)>,
    /// The content.
    pub body: Vec<u8>,
}

impl Response {
    /// Returns a header's first value.
    pub fn header(&self, name: &str) -> Option<&str> {
        find_header(&self.headers, name)
    }

    /// How long the server asks to be left alone: by a header that gives seconds, or as Google's APIs do in the body.
    pub fn retry_delay(&self) -> Option<Duration> {
        let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().trim_end_matches('s').parse().ok()?).ok();
        let in_body = || {
            let body: serde_json::Value = serde_json::from_slice(&self.body).ok()?;
            let details = body.get(0).unwrap_or(&body)["error"]["details"].as_array()?;
            details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?))
        };
        let header = |name: &str| seconds(self.header(name)?);
        header("retry-after-ms").map(|time| time / 1000).or_else(|| header("retry-after")).or_else(in_body)
    }

    /// Returns the body as UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    /// Reads the body as JSON. A status other than 2xx is an error that quotes the body's start.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        if !(200..300).contains(&self.status) {
            return Err(Error::failed(format!("{} answered {}: {:.300}", self.url, self.status, self.text())));
        }
        json::decode(&self.text()).map_err(|error| error.during(format_args!("The answer from {}", self.url)))
    }
}

pub(crate) fn find_header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}
