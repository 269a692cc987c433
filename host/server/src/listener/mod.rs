//! The loopback HTTP server.

mod guard;
mod port;

use std::sync::Arc;

use axum::routing::{any, get};
use axum::{Router, middleware};
use backlot_runtime::Runtime;
use http::StatusCode;

pub use self::port::Role;
use crate::access::Access;
use crate::app::App;
use crate::web::{PublicUrl, assets, refusal};
use crate::{dashboard, mcp, oauth, routes};

/// Serves the project's port, or stands by for the host that does, from when the runtime's web address is first asked
/// for until the process ends.
pub fn serve_http(runtime: &Runtime, role: Role, public_url: Option<PublicUrl>) {
    let app = Arc::new(App { runtime: runtime.clone(), access: Access::new(&runtime.config().home), public_url });
    tokio::spawn(async move {
        app.runtime.web_address().until_asked().await;
        port::keep_served(&app.runtime, role, router(&app, role)).await;
    });
}

/// The host's own routes, and the plugins' for every other path, all behind the check of the Host header.
fn router(app: &Arc<App>, role: Role) -> Router {
    let own = match role {
        Role::Up => dashboard::routes(app).merge(oauth::routes()).merge(mcp::http::routes(app)),
        Role::Guest => {
            let hint = "The dashboard and MCP over HTTP are not being served. Run `backlot up`.";
            let hint = any(async move || refusal(StatusCode::SERVICE_UNAVAILABLE, hint));
            let paths = ["/", "/dashboard", "/dashboard/{*page}", "/mcp", "/mcp/{*entry}"];
            paths.iter().fold(Router::new(), |router, path| router.route(path, hint.clone()))
        }
    };
    own.route_layer(middleware::from_fn(guard::check_origin))
        .route("/assets/{name}", get(assets::serve))
        .fallback(routes::serve)
        .layer(middleware::from_fn_with_state(app.clone(), guard::check_host))
        .with_state(app.clone())
}
