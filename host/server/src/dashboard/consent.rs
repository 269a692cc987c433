//! The page on which the owner lets an OAuth client in, or does not.

use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use backlot_shapes::Error;
use http::StatusCode;
use serde::Deserialize;
use serde_json::json;

use crate::access::{Authorization, Decided};
use crate::app::App;
use crate::web::page::{Page, notice, render};

fn gone() -> Error {
    Error::not_found("This request has been answered, or has expired. Connect again from the client.")
}

pub(super) async fn ask(State(app): State<Arc<App>>, Path(id): Path<String>) -> Page {
    let Some(Authorization { client, endpoint, callback, .. }) = app.access.authorizations.waiting(&id) else {
        return answered(&app, &id, false);
    };
    let values = json!({
        "client": client.name,
        "endpoint": endpoint,
        "everything": endpoint.is_whole(),
        "tools": endpoint.tools(&app.runtime).await.iter().map(|tool| &tool.name).collect::<Vec<_>>(),
        "receiver": callback.receiver(),
        "redirect": { "whole": callback.url.as_str(), "scheme": callback.url.scheme(), "host": callback.url.authority() },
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
    let (authorizations, allow) = (&app.access.authorizations, matches!(decision, Decision::Allow));
    if let Some(Authorization { client, .. }) = authorizations.waiting(&id).filter(|_| allow) {
        app.with_access(move |access| access.clients.approve(&client)).await?;
    }
    match authorizations.decide(&id, allow) {
        Some(redirect) => Ok(redirect.into_response()),
        None => answered(&app, &id, allow),
    }
}

/// A second click ends the browser's way to the client, which may or may not have been reached by then.
fn answered(app: &App, id: &str, allows_again: bool) -> Page {
    Ok(match app.access.authorizations.decided(id).ok_or_else(gone)? {
        Decided::Unheard(redirect) if allows_again => redirect.into_response(),
        Decided::Unheard(_) | Decided::Allowed => notice(
            StatusCode::OK,
            "The client was allowed",
            "You can close this page. Connections is where you revoke it.",
        ),
        Decided::Denied => notice(StatusCode::OK, "The client was denied", "You can close this page."),
    })
}
