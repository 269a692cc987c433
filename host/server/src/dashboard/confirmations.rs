//! The Confirmations page: destructive actions that wait for the owner, in any host of the home.

use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde_json::json;

use super::frame::shell;
use crate::app::App;
use crate::web::page::{Page, render};

pub(super) async fn show(State(app): State<Arc<App>>) -> Response {
    let shell = shell(&app, &*app.runtime.lineup().await);
    render("confirmations.html", json!({ "shell": shell, "waiting": app.runtime.asking().board.waiting() }))
}

#[derive(Deserialize)]
pub(super) struct Decision {
    agreed: bool,
}

pub(super) async fn decide(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Form(decision): Form<Decision>,
) -> Page {
    app.runtime.asking().board.answer(&id, decision.agreed)?;
    Ok(Redirect::to("/dashboard/confirmations").into_response())
}
