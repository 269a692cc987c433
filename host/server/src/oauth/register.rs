//! Dynamic client registration (RFC 7591), and the rules for redirect URIs.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::refusal::Refusal;
use super::resource::SCOPE;
use crate::access::{Client, Receiver};
use crate::app::App;

const REDIRECT_LIMIT: usize = 10;

#[derive(Deserialize)]
pub(super) struct Metadata {
    client_name: Option<String>,
    #[serde(default)]
    redirect_uris: Vec<String>,
}

fn safe_redirect(uri: &str) -> Option<Url> {
    Url::parse(uri).ok().filter(|url| Receiver::of(url).is_some())
}

/// Returns `uri` if the client has registered it. On loopback the port is free, since programs are lent one (RFC 8252).
pub(super) fn registered_redirect(client: &Client, uri: &str) -> Option<Url> {
    let url = safe_redirect(uri)?;
    let but_for_port = |known: &str| {
        let mut known = safe_redirect(known).filter(|known| known.scheme() == "http")?;
        known.set_port(url.port()).ok().map(|()| String::from(known))
    };
    client.redirect_uris.iter().any(|known| known == uri || but_for_port(known).as_deref() == Some(uri)).then_some(url)
}

pub(super) async fn register(
    State(app): State<Arc<App>>,
    metadata: Result<Json<Metadata>, JsonRejection>,
) -> Result<(StatusCode, Json<Value>), Refusal> {
    let Json(Metadata { client_name, mut redirect_uris }) = metadata?;
    // One that is not safe does not cost a client its others. The answer says which were kept.
    redirect_uris.retain(|uri| safe_redirect(uri).is_some());
    if !(1..=REDIRECT_LIMIT).contains(&redirect_uris.len()) {
        let rule = format!(
            "Give 1 to {REDIRECT_LIMIT} redirect_uris: https, http on loopback or an app's own scheme, with no fragment."
        );
        return Err(Refusal::new("invalid_redirect_uri", rule));
    }
    let name = client_name.filter(|name| !name.trim().is_empty()).unwrap_or("Unnamed client".into());
    crate::access::checked_name(&name).map_err(|error| Refusal::new("invalid_client_metadata", error.message))?;
    let client = app.with_access(move |access| access.clients.register(&name, redirect_uris)).await?;
    let registered = json!({
        "client_id": client.id,
        "client_id_issued_at": client.registered.timestamp(),
        "client_name": client.name,
        "redirect_uris": client.redirect_uris,
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
        "scope": SCOPE,
    });
    Ok((StatusCode::CREATED, Json(registered)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_matches_exactly_but_for_a_loopback_port() {
        let redirect_uris =
            ["https://app.example/back", "http://127.0.0.1:1000/back", "editor://app/back"].map(String::from).into();
        let (id, name, registered) = Default::default();
        let client = Client { id, name, redirect_uris, registered, approved: false };
        for uri in
            ["https://app.example/back", "http://127.0.0.1:2000/back", "http://127.0.0.1/back", "editor://app/back"]
        {
            assert!(registered_redirect(&client, uri).is_some(), "{uri}");
        }
        for uri in [
            "https://app.example:8443/back",
            "https://app.example/back/",
            "https://app.example/back?next=1",
            "https://app.example/x/../back",
            "https://app.example.evil.example/back",
            "http://app.example/back",
            "editor://app:1/back",
            "editor://app/back/more",
            "editor://other/back",
            "other://app/back",
            "http://localhost:1000/back",
            "http://127.0.0.1:1000/back#x",
            "http://127.0.0.1:1000@evil.example/back",
        ] {
            assert!(registered_redirect(&client, uri).is_none(), "{uri}");
        }
    }
}
