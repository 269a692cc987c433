//! The loopback HTTP server.

mod files;
mod guard;
mod port;
mod routes;
mod tickets;

use std::sync::{Arc, OnceLock};

use axum::response::{IntoResponse, Response};
use axum::{Json, Router, middleware};
use backlot_shapes::{Error, Result};
use http::StatusCode;
use serde_json::json;
use tokio::sync::watch;

pub use self::port::Role;
pub use self::tickets::split_ticket;
use self::tickets::Tickets;
use crate::host::Host;

/// One host's part in serving its project's port.
#[derive(Default)]
pub struct Web {
    port: OnceLock<watch::Receiver<Option<Result<u16>>>>,
    tickets: Tickets,
}

impl Web {
    /// Begins to serve the port, or to stand by for the host that does. Only the first call counts.
    pub fn start(&self, host: &Arc<Host>, role: Role, router: impl FnOnce() -> Router) -> watch::Receiver<Option<Result<u16>>> {
        self.port.get_or_init(|| port::keep_served(host.config.clone(), role, router())).clone()
    }

    /// Where the project is served, such as `http://127.0.0.1:7420`. A command starts to serve only if this is asked.
    pub async fn origin(&self, host: &Arc<Host>) -> Result<String> {
        let mut port = self.start(host, Role::Guest, || router(host, Router::new()));
        let port = port.wait_for(Option::is_some).await.ok().and_then(|port| port.clone());
        Ok(format!("http://127.0.0.1:{}", port.ok_or_else(|| Error::unavailable("The HTTP server has ended."))??))
    }
}

/// The host's `own` routes, and the plugins' for every other path, all behind the check of the Host header.
pub fn router(host: &Arc<Host>, own: Router<Arc<Host>>) -> Router {
    let checked = middleware::from_fn_with_state(host.clone(), guard::check_host);
    own.fallback(routes::serve).layer(checked).with_state(host.clone())
}

/// An answer of `{"error": message}`.
fn refusal(status: StatusCode, message: impl Into<String>) -> Response {
    (status, Json(json!({ "error": message.into() }))).into_response()
}

/// The answer to a request that failed, with the status that suits the error's kind.
fn failure(error: Error) -> Response {
    let status = match error.kind.as_str() {
        "invalid" => StatusCode::BAD_REQUEST,
        "denied" => StatusCode::FORBIDDEN,
        "not-found" => StatusCode::NOT_FOUND,
        "conflict" => StatusCode::CONFLICT,
        "limit" => StatusCode::PAYLOAD_TOO_LARGE,
        "unavailable" => StatusCode::SERVICE_UNAVAILABLE,
        "timeout" => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    refusal(status, error.message)
}
