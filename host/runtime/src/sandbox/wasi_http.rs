//! `wasi:http`, through the same gate as the `http` import.

use std::sync::Arc;

use backlot_gate::http::{BODY_LIMIT, Request, send};
use backlot_shapes::{Error, ErrorKind, HttpOptions};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use wasmtime_wasi_http::{Error as WasiError, RequestOptions, WasiBody, WasiHttpHooks};

use crate::plugin::Plugin;

/// Names a secret for the host to add, since `wasi:http` has no other place for it. It is not sent on.
const SECRET_HEADER: &str = "backlot-secret";
/// Bodies are held in the host's memory, so one call has only so many requests under way.
const AT_ONCE: usize = 6;
/// And only so many bytes of answers that it has not read.
const UNREAD_LIMIT: usize = 2 * BODY_LIMIT.0 as usize;

/// An answer's body, which counts against [`UNREAD_LIMIT`] until it is dropped.
struct Unread {
    body: Vec<u8>,
    _counted: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Unread {
    fn as_ref(&self) -> &[u8] {
        &self.body
    }
}

type Done = Box<dyn Future<Output = Result<(), WasiError>> + Send>;

pub struct WasiHooks {
    plugin: Arc<Plugin>,
    turns: Arc<Semaphore>,
    room: Arc<Semaphore>,
}

impl WasiHooks {
    pub fn new(plugin: Arc<Plugin>) -> Self {
        Self { plugin, turns: Arc::new(Semaphore::new(AT_ONCE)), room: Arc::new(Semaphore::new(UNREAD_LIMIT)) }
    }
}

impl WasiHttpHooks for WasiHooks {
    fn send_request(
        &mut self,
        request: http::Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Done,
    ) -> Box<dyn Future<Output = Result<(http::Response<WasiBody>, Done), WasiError>> + Send> {
        let (gate, turns, room) = (self.plugin.gate(), self.turns.clone(), self.room.clone());
        Box::new(async move {
            let _turn = turns.acquire().await;
            let (head, body) = request.into_parts();
            let text = |value: &http::HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
            let headers = head.headers.iter().filter(|(name, _)| *name != SECRET_HEADER);
            let request = Request {
                method: head.method.to_string(),
                url: head.uri.to_string(),
                headers: headers.map(|(name, value)| (name.to_string(), text(value))).collect(),
                body: collect(body).await?.into(),
                secrets: head.headers.get_all(SECRET_HEADER).iter().map(text).collect(),
            };
            let options = HttpOptions { keep_redirects: true, ..HttpOptions::default() };
            let response = send(&gate, request, &options).await.map_err(|error| to_wasi(gate.plugin(), error))?;
            let mut reply = http::Response::builder().status(response.status);
            // Redaction may have changed the body's length.
            for (name, value) in response.headers.into_iter().filter(|(name, _)| name != "content-length") {
                reply = reply.header(name, value);
            }
            let counted = room.try_acquire_many_owned(response.body.len() as u32);
            let counted = counted.map_err(|_| WasiError::HttpResponseBodySize(Some(UNREAD_LIMIT as u64)))?;
            let body = Bytes::from_owner(Unread { body: response.body, _counted: counted });
            let body = Full::new(body).map_err(|never| match never {}).boxed_unsync();
            Ok((reply.body(body).map_err(|_| WasiError::HttpProtocolError)?, Box::new(async { Ok(()) }) as Done))
        })
    }
}

async fn collect(mut body: WasiBody) -> Result<Vec<u8>, WasiError> {
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        bytes.extend_from_slice(&frame?.into_data().unwrap_or_default());
        if bytes.len() as u64 > BODY_LIMIT.0 {
            return Err(WasiError::HttpRequestBodySize(Some(BODY_LIMIT.0)));
        }
    }
    Ok(bytes)
}

/// WASI's denial has no room for words, so they go to the log.
fn to_wasi(plugin: &str, error: Error) -> WasiError {
    if error.kind == ErrorKind::DENIED {
        tracing::warn!("{plugin}: {error}");
        return WasiError::HttpRequestDenied;
    }
    WasiError::InternalError(Some(error.message))
}
