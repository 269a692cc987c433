//! Keeps other sites from using the server through a visitor's browser.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http::{HeaderMap, HeaderValue, StatusCode, header};
use url::Url;

use super::refusal;
use crate::host::Host;
use crate::policy::address;

/// The origin that a request was sent to, going by its Host header.
pub fn own_origin(headers: &HeaderMap) -> Option<Url> {
    Url::parse(&format!("http://{}", headers.get(header::HOST)?.to_str().ok()?)).ok()
}

/// Refuses a request that names another host than this machine, as one does after DNS rebinding.
pub async fn check_host(State(_): State<Arc<Host>>, request: Request, next: Next) -> Response {
    if !own_origin(request.headers()).is_some_and(|url| url.host().is_some_and(|host| address::is_local_host(&host))) {
        return refusal(StatusCode::FORBIDDEN, "Backlot answers only to localhost and 127.0.0.1.");
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
