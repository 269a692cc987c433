//! OAuth 2.1 for the MCP endpoints. Backlot is both the resource server and the authorization server.
//!
//! Every client is public: PKCE and the owner's consent, which the dashboard asks for, stand in for a client secret.

mod authorize;
mod metadata;
mod refusal;
mod register;
mod resource;
mod token;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

pub use self::metadata::challenge;
use crate::app::App;

const BODY_LIMIT: usize = 16 << 10;

pub fn routes() -> Router<Arc<App>> {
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
