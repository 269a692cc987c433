//! MCP over Streamable HTTP, for those who hold a token.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Extension, Router};
use backlot_shapes::Result;
use http::header;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use super::handler::Server;
use crate::access::{Connection, Endpoint};
use crate::app::App;
use crate::oauth;
use crate::web::{self, Site};

const BODY_LIMIT: usize = 4 << 20;
/// A session with no open stream is forgotten after this.
const SESSION_IDLE: Duration = Duration::from_secs(24 * 60 * 60);
const SWEEP_EVERY: Duration = Duration::from_secs(1);

type Service = StreamableHttpService<Server, LocalSessionManager>;

/// One service a connection, so that a session is known only to the connection that opened it, and ends with it.
#[derive(Default)]
struct Services(Mutex<HashMap<String, Service>>);

impl Services {
    fn of(&self, app: &Arc<App>, connection: Connection) -> Service {
        let start = || {
            let (endpoint, client) = (connection.endpoint.clone(), connection.id.clone());
            let server = Server::new(app.runtime.clone(), endpoint, client);
            let mut sessions = LocalSessionManager::default();
            sessions.session_config.keep_alive = Some(SESSION_IDLE);
            // The guard has checked Host and Origin, before the token.
            let config = StreamableHttpServerConfig::default().disable_allowed_hosts();
            Service::new(move || Ok(server.clone()), Arc::new(sessions), config.with_max_request_body_bytes(BODY_LIMIT))
        };
        self.0.lock().unwrap().entry(connection.id.clone()).or_insert_with(start).clone()
    }

    /// Closes the streams of connections that have ended, whichever process ended them.
    async fn sweep(services: Weak<Self>, app: Arc<App>) {
        while let Some(services) = services.upgrade() {
            tokio::time::sleep(SWEEP_EVERY).await;
            let mut services = services.0.lock().unwrap();
            if !services.is_empty()
                && let Ok(open) = app.access.connections.all()
            {
                let ended = services.extract_if(|id, _| !open.iter().any(|connection| connection.id == *id));
                ended.for_each(|(_, service)| service.config.cancellation_token.cancel());
            }
        }
    }
}

pub fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    let services = Arc::new(Services::default());
    tokio::spawn(Services::sweep(Arc::downgrade(&services), app.clone()));
    let serve = any(|State(app), Extension(site), request| async move {
        serve(&app, &services, &site, request).await.unwrap_or_else(web::failure)
    });
    Router::new().route("/mcp", serve.clone()).route("/mcp/", serve.clone()).route("/mcp/{*entry}", serve)
}

fn bearer(request: &Request) -> Option<String> {
    let (scheme, token) = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().into())
}

async fn serve(app: &Arc<App>, services: &Services, site: &Site, mut request: Request) -> Result<Response> {
    let endpoint: Endpoint = request.uri().path().parse()?;
    let Some(token) = bearer(&request) else { return Ok(oauth::challenge(site, &endpoint, false)) };
    let asked = endpoint.clone();
    let Some(connection) = app.with_access(move |access| access.connections.admit(&token, &asked)).await? else {
        return Ok(oauth::challenge(site, &endpoint, true));
    };
    endpoint.check(&app.runtime).await?;
    request.headers_mut().remove(header::AUTHORIZATION);
    Ok(services.of(app, connection).handle(request).await.into_response())
}
