//! Requests to the plugin's routes, and its answers.
//!
//! Every page is sandboxed: it has no origin, cookies or local storage, and loads only from the host's port.
//! Start the paths in its links, forms and `fetch` calls with [`Context::base`](crate::Context::base).

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::exports::backlot::plugin::routes as raw;
use crate::http::find_header;
use crate::store::Path;
use crate::{Error, OrError, Result, context, json};

/// A request whose Host and Origin the host has checked.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In upper case. HEAD arrives as GET.
    pub method: String,
    /// The part after the mount, still percent-encoded. It starts with `/`.
    pub path: String,
    /// The query, without its `?`.
    pub query: String,
    /// Names, in lower case, and values.
    pub headers: Vec<(String, String)>,
    /// At most 10 MiB.
    pub body: Vec<u8>,
}

impl From<raw::Request> for Request {
    fn from(raw::Request { method, path, query, headers, body }: raw::Request) -> Self {
        Self { method, path, query, headers, body }
    }
}

impl Request {
    /// Returns the path's parts, decoded. A part may hold anything, `..` and `/` too: check it before it names a file.
    pub fn segments(&self) -> Vec<String> {
        let parts = self.path.split('/').filter(|part| !part.is_empty());
        parts.map(|part| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned()).collect()
    }

    /// Returns a value of the query, decoded.
    pub fn parameter(&self, name: &str) -> Option<String> {
        form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    /// Returns a header's first value.
    pub fn header(&self, name: &str) -> Option<&str> {
        find_header(&self.headers, name)
    }

    /// Reads the body as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let text = str::from_utf8(&self.body).or_invalid("The body is not UTF-8")?;
        json::from_value(json::decode(text).map_err(|error| error.during("The body is not JSON"))?)
    }

    /// Fails unless the request came from the signed-in owner, through the dashboard.
    pub fn require_owner(&self) -> Result<()> {
        if context().owner {
            return Ok(());
        }
        Err(Error::denied("This page is part of the dashboard. Run `backlot up`, and open the link that it prints."))
    }
}

/// An answer. An [`Error`] becomes `{"error": message}`, with the status that suits its kind.
#[must_use]
pub struct Response(pub(crate) raw::Response);

impl Response {
    fn new(body: raw::Body) -> Self {
        Self(raw::Response { status: 200, headers: vec![], body })
    }

    /// Bytes of a media type.
    pub fn bytes(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::new(raw::Body::Bytes(body.into())).header("content-type", content_type)
    }

    /// A page.
    pub fn html(page: impl Into<String>) -> Self {
        Self::bytes("text/html; charset=utf-8", page.into())
    }

    /// A JSON document.
    pub fn json(value: &(impl Serialize + ?Sized)) -> Self {
        Self::bytes("application/json", json::encode(value))
    }

    /// A stored file, which the host streams, with ranges, and types by its extension. A missing one is a 404.
    pub fn file(path: impl Into<Path>) -> Self {
        Self::new(raw::Body::File(path.into().raw()))
    }

    /// No content, with a status.
    pub fn empty(status: u16) -> Self {
        Self::new(raw::Body::Bytes(vec![])).status(status)
    }

    /// Sends the browser to another path on this host.
    pub fn redirect(path: &str) -> Self {
        Self::empty(303).header("location", path)
    }

    /// Sets the status.
    pub fn status(mut self, status: u16) -> Self {
        self.0.status = status;
        self
    }

    /// Adds a header. The host passes on `content-type`, `content-disposition`, `content-language`, `cache-control`,
    /// `etag`, `last-modified`, `retry-after`, `allow`, and a `location` on this host.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.0.headers.push((name.to_ascii_lowercase(), value.into()));
        self
    }
}
