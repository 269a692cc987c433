//! The Connections page: who can call tools over HTTP, and how to add or revoke one.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect};
use serde_json::json;

use super::frame::shell;
use super::page::{Page, render};
use crate::access::Connection;
use crate::host::Host;
use crate::web::{self, Site};

pub(super) async fn show(State(host): State<Arc<Host>>, Extension(site): Extension<Site>) -> Page {
    let lineup = host.registry.lineup(&host).await;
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
    let rows: Vec<_> = host.access.connections.all()?.iter().rev().map(row).collect();
    let values =
        json!({ "shell": shell(&host, &lineup), "origin": host.web.origin_for_others(&site), "connections": rows });
    Ok(render("connections.html", values))
}

pub(super) async fn revoke(State(host): State<Arc<Host>>, Path(id): Path<String>) -> Page {
    web::with_access(&host, move |access| access.connections.revoke(&id)).await?;
    Ok(Redirect::to("/dashboard/connections").into_response())
}
