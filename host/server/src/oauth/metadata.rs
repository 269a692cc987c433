//! How a client that has only an endpoint's URL finds out the rest.

use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use http::{StatusCode, header};
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::resource::SCOPE;
use crate::access::Endpoint;
use crate::web::{self, Site};

/// The 401 of an endpoint (RFC 6750).
pub fn challenge(site: &Site, endpoint: &Endpoint, had_token: bool) -> Response {
    let (error, description) = match had_token {
        true => ("error=\"invalid_token\", ", "The token is unknown, expired, revoked or for another endpoint."),
        false => ("", "Send a bearer token: get one through OAuth, or with `backlot token create`."),
    };
    let metadata = format!("{}/.well-known/oauth-protected-resource{endpoint}", site.origin());
    let challenge = format!("Bearer {error}resource_metadata=\"{metadata}\", scope=\"{SCOPE}\"");
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, challenge)], Refusal::new("invalid_token", description))
        .into_response()
}

/// RFC 9728. It does not tell which endpoints exist.
pub async fn protected_resource(Extension(site): Extension<Site>, path: Option<Path<String>>) -> Response {
    let origin = site.origin();
    let describe = |endpoint: Endpoint| {
        Json(json!({
            "resource": format!("{origin}{endpoint}"),
            "resource_name": "Backlot",
            "authorization_servers": [origin],
            "scopes_supported": [SCOPE],
            "bearer_methods_supported": ["header"],
        }))
    };
    let endpoint = path.map_or(Ok(Endpoint::default()), |Path(path)| format!("/{path}").parse());
    endpoint.map(describe).map_err(web::failure).into_response()
}

/// RFC 8414.
pub async fn authorization_server(Extension(site): Extension<Site>) -> Json<Value> {
    let origin = site.origin();
    Json(json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/oauth/authorize"),
        "token_endpoint": format!("{origin}/oauth/token"),
        "registration_endpoint": format!("{origin}/oauth/register"),
        "revocation_endpoint": format!("{origin}/oauth/revoke"),
        "scopes_supported": [SCOPE],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    }))
}
