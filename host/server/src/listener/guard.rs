//! Keeps other sites from using the server through a visitor's browser.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http::{HeaderValue, StatusCode, header};
use url::Url;

use crate::app::App;
use crate::web::{Site, refusal};

/// Refuses a request that names a host that is not ours, as one does after DNS rebinding.
pub async fn check_host(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let Some(site) = Site::of(request.headers(), app.public_url.as_ref()) else {
        let message = "Backlot answers only to localhost, 127.0.0.1 and the host of BACKLOT_PUBLIC_URL.";
        return refusal(StatusCode::FORBIDDEN, message);
    };
    request.extensions_mut().insert(site);
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Refuses a request from a page that is not the host's own. A plugin's page has no origin, so it is refused too.
pub async fn check_origin(Extension(site): Extension<Site>, request: Request, next: Next) -> Response {
    let is_own =
        |origin: &HeaderValue| origin.to_str().is_ok_and(|text| Url::parse(text).is_ok_and(|url| site.holds(&url)));
    if !request.headers().get_all(header::ORIGIN).iter().all(is_own) {
        return refusal(StatusCode::FORBIDDEN, "Pages of other origins may not call this.");
    }
    let mut response = next.run(request).await;
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
