//! The proxy that holds a browser to a plugin's `load` list. It connects only to addresses that the gate has judged.

mod judge;

use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use backlot_shapes::{ErrorKind, OrError, Result};
use http::{Method, Request, StatusCode};
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use self::judge::Judge;
use super::gate::Gate;
use super::network::parse_url;

/// How often a host looks whether the one that served a shared port has gone.
const TAKEOVER_INTERVAL: Duration = Duration::from_millis(200);

/// One plugin's proxy on loopback. It stops listening when it is dropped, and lets its connections end by themselves.
pub struct Proxy {
    port: u16,
    judge: Judge,
    _listening: AbortOnDropHandle<()>,
}

impl Proxy {
    /// Listens on a free port, for contexts or for a whole browser.
    pub async fn start(gate: Gate, is_whole: bool) -> Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.or_failed("The browser's proxy cannot listen")?;
        Ok(Self::serve(gate, is_whole, listener.local_addr()?.port(), async { listener }))
    }

    /// Stands by for the port of a browser that another host started, and serves it once that host has gone.
    pub fn stand_by(gate: Gate, port: u16) -> Self {
        Self::serve(gate, true, port, async move {
            loop {
                match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                    Ok(listener) => return listener,
                    Err(_) => tokio::time::sleep(TAKEOVER_INTERVAL).await,
                }
            }
        })
    }

    fn serve(
        gate: Gate,
        is_whole: bool,
        port: u16,
        listener: impl Future<Output = TcpListener> + Send + 'static,
    ) -> Self {
        gate.keeper().ports().reserve(port);
        let judge = Judge::new(gate, is_whole);
        let shared = judge.clone();
        let listening = tokio::spawn(async move {
            let mut listener = listener.await;
            loop {
                let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
                let _ = stream.set_nodelay(true);
                let (judge, cut) = (shared.clone(), shared.cut.clone());
                let service = service_fn(move |request| answer(judge.clone(), request));
                let connection =
                    hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service);
                tokio::spawn(cut.run_until_cancelled_owned(connection.with_upgrades()));
            }
        });
        Self { port, judge, _listening: AbortOnDropHandle::new(listening) }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Ends its connections, and any that come.
    pub fn cut_off(&self) {
        self.judge.cut.cancel();
    }

    /// Judges later requests by a newer policy.
    pub fn set_gate(&self, gate: Gate) {
        self.judge.gate.set(gate);
    }

    /// For a whole browser: hears that a page asks for an address, and audits that if it will be refused.
    pub fn page_asks(&self, address: &str) {
        self.judge.page_asks(address);
    }
}

async fn answer(judge: Judge, request: Request<Incoming>) -> Result<Response, Infallible> {
    let result = match *request.method() {
        Method::CONNECT => tunnel(&judge, request).await,
        _ => forward(&judge, request).await,
    };
    Ok(result.unwrap_or_else(|error| {
        let status = if error.kind == ErrorKind::DENIED { StatusCode::FORBIDDEN } else { StatusCode::BAD_GATEWAY };
        (status, error.message).into_response()
    }))
}

/// TLS and WebSockets, plain ones too, come as tunnels. A tunnel names no scheme, so either may allow it.
async fn tunnel(judge: &Judge, request: Request<Incoming>) -> Result<Response> {
    let at = |scheme| Url::parse(&format!("{scheme}://{}", request.uri())).or_invalid("Not a host and a port");
    let (secure, plain) = (at("https")?, at("http")?);
    let is_plain = judge.gate.get().browser()?.load.allows(&plain);
    let mut server = judge.connect(if is_plain { &plain } else { &secure }).await?;
    tokio::spawn(judge.cut.clone().run_until_cancelled_owned(async move {
        if let Ok(browser) = hyper::upgrade::on(request).await {
            let _ = tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut server).await;
        }
    }));
    Ok(StatusCode::OK.into_response())
}

async fn forward(judge: &Judge, mut request: Request<Incoming>) -> Result<Response> {
    let url = parse_url(&request.uri().to_string())?;
    let server = TokioIo::new(judge.connect(&url).await?);
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(server).await.or_failed("The server hung up")?;
    tokio::spawn(connection);
    *request.uri_mut() = request.uri().path_and_query().cloned().map(Into::into).unwrap_or_default();
    request.headers_mut().remove("proxy-connection");
    Ok(sender.send_request(request).await.or_failed("The server gave no answer")?.map(Body::new))
}
