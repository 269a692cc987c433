//! The page on which the owner lets an OAuth client in, or does not.

use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use backlot_policy::address::is_local_url;
use backlot_shapes::Error;
use serde::Deserialize;
use serde_json::json;

use crate::access::Authorization;
use crate::app::App;
use crate::web::page::{Page, render};

fn gone() -> Error {
    Error::not_found("This request has been answered, or has expired. Connect again from the client.")
}

pub(super) async fn ask(State(app): State<Arc<App>>, Path(id): Path<String>) -> Page {
    let Authorization { client, endpoint, callback, .. } = app.access.authorizations.waiting(&id).ok_or_else(gone)?;
    let values = json!({
        "client": client.name,
        "endpoint": endpoint,
        "everything": endpoint.is_whole(),
        "tools": endpoint.tools(&app.runtime).await.iter().map(|tool| &tool.name).collect::<Vec<_>>(),
        "returns_to": callback.url.authority(),
        "is_local": is_local_url(&callback.url),
    });
    Ok(render("consent.html", values))
}

#[derive(Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub(super) enum Decision {
    Allow,
    Deny,
}

pub(super) async fn decide(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Form(decision): Form<Decision>,
) -> Page {
    let authorization = app.access.authorizations.take(&id).ok_or_else(gone)?;
    if let Decision::Deny = decision {
        return Ok(authorization.deny().into_response());
    }
    let client = authorization.client.clone();
    app.with_access(move |access| access.clients.approve(&client)).await?;
    Ok(app.access.authorizations.allow(authorization).into_response())
}
