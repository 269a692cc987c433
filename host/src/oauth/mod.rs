//! OAuth 2.1 for the MCP endpoints. Backlot is both the resource server and the authorization server.
//!
//! Every client is public: PKCE and the owner's consent, which the dashboard asks for, stand in for a client secret.

mod authorize;
mod metadata;
mod register;
mod token;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use backlot_shapes::{Error, ErrorKind};
use http::StatusCode;
use serde_json::json;
use url::Url;

pub use self::authorize::{Authorization, Authorizations};
pub use self::metadata::challenge;
use crate::access::Endpoint;
use crate::host::Host;
use crate::web::Site;

/// The only scope. What a token can do is decided by its endpoint.
const SCOPE: &str = "mcp";
const BODY_LIMIT: usize = 16 << 10;

pub fn routes() -> Router<Arc<Host>> {
    Router::new()
        .route("/.well-known/oauth-authorization-server", get(metadata::authorization_server))
        .route("/.well-known/oauth-protected-resource", get(metadata::protected_resource))
        .route("/.well-known/oauth-protected-resource/{*path}", get(metadata::protected_resource))
        .route("/oauth/register", post(register::register))
        .route("/oauth/authorize", get(authorize::authorize))
        .route("/oauth/token", post(token::token))
        .route("/oauth/revoke", post(token::revoke))
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
}

/// Reads a `resource` parameter (RFC 8707).
fn endpoint_of(resource: &str, site: &Site) -> Result<Endpoint, Refusal> {
    let url = Url::parse(resource).ok().filter(|url| site.holds(url) && url.query().or(url.fragment()).is_none());
    url.and_then(|url| url.path().parse().ok()).ok_or_else(|| {
        Refusal::new(
            "invalid_target",
            format!("The resource must be an MCP endpoint here, such as {}/mcp.", site.origin()),
        )
    })
}

/// An error as RFC 6749 writes it.
struct Refusal {
    status: StatusCode,
    code: &'static str,
    description: String,
}

impl Refusal {
    fn new(code: &'static str, description: impl Into<String>) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, description: description.into() }
    }

    fn too_many(description: impl Into<String>) -> Self {
        Self { status: StatusCode::TOO_MANY_REQUESTS, ..Self::new("temporarily_unavailable", description) }
    }

    fn unreadable(code: &'static str, status: StatusCode, why: String) -> Self {
        match status {
            StatusCode::PAYLOAD_TOO_LARGE => Self { status, ..Self::new(code, "The body is over 16 KiB.") },
            _ => Self::new(code, why),
        }
    }
}

impl From<FormRejection> for Refusal {
    fn from(rejection: FormRejection) -> Self {
        Self::unreadable("invalid_request", rejection.status(), rejection.body_text())
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Self {
        Self::unreadable("invalid_client_metadata", rejection.status(), rejection.body_text())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        if error.kind == ErrorKind::LIMIT {
            return Self::too_many(error.message);
        }
        // The message may name files, and the caller is a stranger.
        tracing::error!("{error}");
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, ..Self::new("server_error", "Backlot's log has the cause.") }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.code, "error_description": self.description }))).into_response()
    }
}
