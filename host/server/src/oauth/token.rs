//! Handing out tokens, and taking them back (RFC 7009).

use std::sync::Arc;

use axum::extract::State;
use axum::extract::rejection::FormRejection;
use axum::{Extension, Form, Json};
use backlot_store::blocking;
use base64::prelude::*;
use http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::refusal::Refusal;
use super::resource::{SCOPE, endpoint_of};
use crate::access::{ACCESS_LIFE, Attempts, Code, Endpoint, Tokens};
use crate::app::App;
use crate::web::Site;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Exchange {
    grant_type: String,
    client_id: String,
    code: String,
    code_verifier: String,
    redirect_uri: Option<String>,
    refresh_token: String,
    resource: Option<String>,
}

fn invalid_grant(description: &str) -> Refusal {
    Refusal::new("invalid_grant", description)
}

pub(super) async fn token(
    State(app): State<Arc<App>>,
    Extension(site): Extension<Site>,
    form: Result<Form<Exchange>, FormRejection>,
) -> Result<Json<Value>, Refusal> {
    let Form(exchange) = form?;
    let Tokens { access, refresh } = blocking(move || exchange.carry_out(&app, &site)).await?;
    Ok(Json(json!({
        "access_token": access,
        "token_type": "Bearer",
        "expires_in": ACCESS_LIFE.num_seconds(),
        "refresh_token": refresh,
        "scope": SCOPE,
    })))
}

impl Exchange {
    fn carry_out(&self, app: &App, site: &Site) -> Result<Tokens, Refusal> {
        let grant = match self.grant_type.as_str() {
            "authorization_code" => Self::redeem,
            "refresh_token" => Self::refresh,
            _ => return Err(Refusal::new("unsupported_grant_type", "Use authorization_code or refresh_token.")),
        };
        if app.access.clients.find(&self.client_id)?.is_none() {
            return Err(Refusal {
                status: StatusCode::UNAUTHORIZED,
                ..Refusal::new("invalid_client", "Register first.")
            });
        }
        if app.access.attempts.are_used_up(&self.client_id) {
            return Err(Refusal::too_many(Attempts::REFUSAL));
        }
        let endpoint = self.resource.as_ref().map(|resource| endpoint_of(resource, site)).transpose()?;
        grant(self, app, endpoint.as_ref()).inspect_err(|_| app.access.attempts.fail(&self.client_id))
    }

    fn refresh(&self, app: &App, endpoint: Option<&Endpoint>) -> Result<Tokens, Refusal> {
        let tokens = app.access.connections.refresh(&self.refresh_token, &self.client_id, endpoint)?;
        tokens.ok_or_else(|| {
            invalid_grant("The refresh token is unknown, used, expired, revoked or for another endpoint.")
        })
    }

    /// A code gets one try, right or wrong.
    fn redeem(&self, app: &App, endpoint: Option<&Endpoint>) -> Result<Tokens, Refusal> {
        let redeem = |code: &mut Code| {
            let asked = match std::mem::replace(code, Code::Spent(None)) {
                Code::Fresh(asked) => asked,
                Code::Spent(opened) => {
                    // Someone else has the code, and may have been the first.
                    opened.map(|id| app.access.connections.revoke(&id)).transpose()?;
                    return Err(invalid_grant("The code was used before. Any token that it gave is revoked."));
                }
            };
            let is_elsewhere = |uri: &String| Url::parse(uri).ok().as_ref() != Some(&asked.callback.url);
            if asked.client.id != self.client_id || self.redirect_uri.as_ref().is_some_and(is_elsewhere) {
                return Err(invalid_grant("The code is for another client or redirect_uri."));
            }
            let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&self.code_verifier));
            if challenge != asked.challenge || !(43..=128).contains(&self.code_verifier.len()) {
                return Err(invalid_grant("The code_verifier is wrong."));
            }
            if endpoint.is_some_and(|endpoint| *endpoint != asked.endpoint) {
                return Err(Refusal::new("invalid_target", "The code is for another resource."));
            }
            let (id, tokens) = app.access.connections.open_for_client(&asked.client, asked.endpoint)?;
            *code = Code::Spent(Some(id));
            Ok(tokens)
        };
        app.access
            .authorizations
            .with_code(&self.code, redeem)
            .ok_or_else(|| invalid_grant("The code is unknown or expired."))?
    }
}

#[derive(Deserialize)]
pub(super) struct Revocation {
    token: String,
}

/// Whoever holds a token may end it. The answer does not tell whether it was one.
pub(super) async fn revoke(
    State(app): State<Arc<App>>,
    form: Result<Form<Revocation>, FormRejection>,
) -> Result<(), Refusal> {
    let Form(Revocation { token }) = form?;
    Ok(app.with_access(move |access| access.connections.revoke_token(&token)).await?)
}
