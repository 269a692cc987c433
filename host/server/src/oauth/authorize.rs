//! An authorization's way from the client's request to the owner.

use std::sync::Arc;

use axum::Extension;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::refusal::Refusal;
use super::register::registered_redirect;
use super::resource::endpoint_of;
use crate::access::{Authorization, Callback, Client, Endpoint, Receiver};
use crate::app::App;
use crate::web::Site;
use crate::web::page::notice;

const STATE_LIMIT: usize = 2048;

#[derive(Deserialize)]
pub(super) struct Parameters {
    client_id: String,
    redirect_uri: Option<String>,
    response_type: Option<String>,
    code_challenge: Option<String>,
    code_challenge_method: Option<String>,
    resource: Option<String>,
    state: Option<String>,
}

pub(super) async fn authorize(
    State(app): State<Arc<App>>,
    Extension(site): Extension<Site>,
    query: Result<Query<Parameters>, QueryRejection>,
) -> Response {
    let shown = |refusal: Refusal| notice(refusal.status, "This request cannot be allowed", &refusal.description);
    let parameters = match query {
        Ok(Query(parameters)) => parameters,
        Err(rejection) => return shown(Refusal::new("invalid_request", rejection.body_text())),
    };
    let (client, callback) = match identify(&app, &site, &parameters) {
        Ok(found) => found,
        Err(refusal) => return shown(refusal),
    };
    match check(&app, &site, parameters).await {
        Ok((endpoint, challenge)) => {
            let id = app.access.authorizations.add(Authorization::new(client, endpoint, callback, challenge));
            Redirect::to(&format!("{}/dashboard/consent/{id}", site.sign_in_origin())).into_response()
        }
        // Anyone can register, so to send the browser on to any client would make this an open redirector.
        Err(refusal) if client.approved || callback.receiver() == Some(Receiver::Loopback) => {
            callback.with(&[("error", refusal.code), ("error_description", &refusal.description)]).into_response()
        }
        Err(refusal) => shown(refusal),
    }
}

fn identify(app: &App, site: &Site, parameters: &Parameters) -> Result<(Client, Callback), Refusal> {
    let invalid = |description: &str| Refusal::new("invalid_request", description);
    let unknown = "This client is not registered. Remove the server from the client, and add it again.";
    let client = app.access.clients.find(&parameters.client_id)?.ok_or_else(|| invalid(unknown))?;
    let only = client.redirect_uris.first().filter(|_| client.redirect_uris.len() == 1);
    let url = parameters.redirect_uri.as_ref().or(only).and_then(|uri| registered_redirect(&client, uri));
    let url = url.ok_or_else(|| invalid("The redirect_uri is not one that this client registered."))?;
    if parameters.state.as_ref().is_some_and(|state| state.len() > STATE_LIMIT) {
        return Err(invalid(&format!("The state is over {STATE_LIMIT} bytes.")));
    }
    Ok((client, Callback { url, state: parameters.state.clone(), issuer: site.origin() }))
}

/// Returns the endpoint and the PKCE challenge.
async fn check(app: &Arc<App>, site: &Site, parameters: Parameters) -> Result<(Endpoint, String), Refusal> {
    if parameters.response_type.as_deref() != Some("code") {
        return Err(Refusal::new("unsupported_response_type", "The response_type must be code."));
    }
    let is_s256 = parameters.code_challenge_method.as_deref() == Some("S256");
    let challenge = parameters.code_challenge.filter(|challenge| is_s256 && challenge.len() == 43);
    let challenge = challenge.ok_or_else(|| Refusal::new("invalid_request", "PKCE with S256 is required."))?;
    // Clients of revisions before 2025-06-18 name no resource.
    let endpoint = parameters.resource.map(|resource| endpoint_of(&resource, site)).transpose()?.unwrap_or_default();
    endpoint.check(&app.runtime).await.map_err(|error| Refusal::new("invalid_target", error.message))?;
    Ok((endpoint, challenge))
}
