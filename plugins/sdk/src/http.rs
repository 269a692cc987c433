//! Requests to the origins that the policy grants.

use std::borrow::Cow;
use std::time::Duration;

use backlot_shapes::HttpOptions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::backlot::plugin::http as raw;
use crate::system::milliseconds;
use crate::{Error, Result, json};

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
