//! The Connections page: who can call tools over HTTP, and how to add or revoke one.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect};
use serde_json::json;

use super::frame::shell;
use crate::access::Connection;
use crate::app::App;
use crate::web::Site;
use crate::web::page::{Page, render};

pub(super) async fn show(State(app): State<Arc<App>>, Extension(site): Extension<Site>) -> Page {
    let lineup = app.runtime.lineup().await;
    let row = |it: &Connection| {
        json!({
            "id": it.id,
            "name": it.name,
            "oauth": it.client.is_some(),
            "endpoint": it.endpoint,
            "created": it.created,
            "used": it.used,
            "expires": it.expires(),
        })
    };
    let rows: Vec<_> = app.access.connections.all()?.iter().rev().map(row).collect();
    let values = json!({ "shell": shell(&app, &lineup), "origin": app.origin_for_others(&site), "connections": rows });
    Ok(render("connections.html", values))
}

pub(super) async fn revoke(State(app): State<Arc<App>>, Path(id): Path<String>) -> Page {
    app.with_access(move |access| access.connections.revoke(&id)).await?;
    Ok(Redirect::to("/dashboard/connections").into_response())
}
