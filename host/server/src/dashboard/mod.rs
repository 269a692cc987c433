//! The dashboard: the frame around the plugins' pages, and the host's own pages. All of it is under `/dashboard`.

mod audit;
mod confirmations;
mod connections;
mod consent;
mod denials;
mod frame;
mod plugins;
mod sign_in;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::response::Redirect;
use axum::routing::{get, post};
use axum::{Router, middleware};

pub use self::sign_in::sign_in_link;
use crate::app::App;

const BODY_LIMIT: usize = 16 << 10;

pub fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/dashboard", get(frame::first))
        .route("/dashboard/", get(frame::first))
        .route("/dashboard/plugins", get(plugins::show))
        .route("/dashboard/plugins/{name}/", get(frame::show))
        .route("/dashboard/plugins/{name}/{*path}", get(frame::show))
        .route("/dashboard/denials/{id}", get(denials::ask).post(denials::allow))
        .route("/dashboard/audit", get(audit::show))
        .route("/dashboard/confirmations", get(confirmations::show))
        .route("/dashboard/confirmations/{id}", post(confirmations::decide))
        .route("/dashboard/connections", get(connections::show))
        .route("/dashboard/connections/{id}/revoke", post(connections::revoke))
        .route("/dashboard/consent/{id}", get(consent::ask).post(consent::decide))
        .route("/dashboard/sign-out", post(sign_in::sign_out))
        .route_layer(middleware::from_fn_with_state(app.clone(), sign_in::require))
        .route("/dashboard/sign-in", get(sign_in::sign_in).head(async || ()))
        .route("/", get(async || Redirect::to("/dashboard")))
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
}
