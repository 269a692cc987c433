//! The loopback HTTP server.

mod assets;
mod attempts;
mod files;
mod guard;
mod port;
mod routes;
mod site;
mod tickets;

use std::sync::{Arc, OnceLock};

use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, Router, middleware};
use backlot_shapes::{Error, Result};
use http::StatusCode;
use serde_json::json;
use tokio::sync::watch;

pub(crate) use self::assets::embed;
pub use self::attempts::Attempts;
pub use self::port::Role;
pub use self::site::{PublicUrl, Site};
use self::tickets::Tickets;
use crate::access::Access;
use crate::host::Host;
use crate::oauth::{self, Authorizations};
use crate::{dashboard, mcp};

/// One host's part in serving its project's port.
#[derive(Default)]
pub struct Web {
    port: OnceLock<watch::Receiver<Option<Result<u16>>>>,
    pub public_url: OnceLock<PublicUrl>,
    pub tickets: Tickets,
    pub attempts: Attempts,
    pub authorizations: Authorizations,
}

impl Web {
    /// Begins to serve the port, or to stand by for the host that does. Only the first call counts.
    pub fn start(&self, host: &Arc<Host>, role: Role) -> watch::Receiver<Option<Result<u16>>> {
        self.port
            .get_or_init(|| port::keep_served(host.config.clone(), host.keeper.clone(), role, router(host, role)))
            .clone()
    }

    /// Where the project is served, such as `http://127.0.0.1:7420`. A command starts to serve only if this is asked.
    pub async fn origin(&self, host: &Arc<Host>) -> Result<String> {
        let mut port = self.start(host, Role::Guest);
        let port = port.wait_for(Option::is_some).await.ok().and_then(|port| port.clone());
        Ok(format!("http://127.0.0.1:{}", port.ok_or_else(|| Error::unavailable("The HTTP server has ended."))??))
    }

    /// The origin to put in an address that is handed to others.
    pub fn origin_for_others(&self, site: &Site) -> String {
        self.public_url.get().map_or_else(|| site.origin(), PublicUrl::origin)
    }
}

/// The host's own routes, and the plugins' for every other path, all behind the check of the Host header.
fn router(host: &Arc<Host>, role: Role) -> Router {
    let own = match role {
        Role::Up => dashboard::routes(host).merge(oauth::routes()).merge(mcp::http::routes(host)),
        Role::Guest => {
            let hint = "The dashboard and MCP over HTTP are not being served. Run `backlot up`.";
            let hint = any(async move || refusal(StatusCode::SERVICE_UNAVAILABLE, hint));
            let paths = ["/", "/dashboard", "/dashboard/{*page}", "/mcp", "/mcp/{*entry}"];
            paths.iter().fold(Router::new(), |router, path| router.route(path, hint.clone()))
        }
    };
    own.route_layer(middleware::from_fn(guard::check_origin))
        .route("/assets/{name}", get(assets::serve))
        .fallback(routes::serve)
        .layer(middleware::from_fn_with_state(host.clone(), guard::check_host))
        .with_state(host.clone())
}

/// Works on the files of [`Access`], which may wait for a lock or the disk, off the async threads.
pub async fn with_access<T: Send + 'static>(host: &Arc<Host>, work: impl FnOnce(&Access) -> T + Send + 'static) -> T {
    let host = host.clone();
    backlot_store::blocking(move || work(&host.access)).await
}

/// An answer of `{"error": message}`.
fn refusal(status: StatusCode, message: impl Into<String>) -> Response {
    (status, Json(json!({ "error": message.into() }))).into_response()
}

/// The answer to a request that failed.
pub fn failure(error: Error) -> Response {
    refusal(status_of(&error), error.message)
}

/// The status that suits an error's kind.
pub fn status_of(error: &Error) -> StatusCode {
    match error.kind.as_str() {
        "invalid" => StatusCode::BAD_REQUEST,
        "denied" => StatusCode::FORBIDDEN,
        "not-found" => StatusCode::NOT_FOUND,
        "conflict" => StatusCode::CONFLICT,
        "limit" => StatusCode::PAYLOAD_TOO_LARGE,
        "unavailable" => StatusCode::SERVICE_UNAVAILABLE,
        "timeout" => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
