//! The proxy that holds a browser to a plugin's `load` list. It connects only to addresses that the gate has judged.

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
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::current::CurrentGate;
use super::gate::Gate;
use super::network::parse_url;

/// How often a host looks whether the one that served a shared port has gone.
const TAKEOVER_INTERVAL: Duration = Duration::from_millis(200);

/// One plugin's proxy on loopback. It stops listening when it is dropped, and lets its connections end by themselves.
pub struct Proxy {
    port: u16,
    gate: CurrentGate,
    cut: CancellationToken,
    _listening: AbortOnDropHandle<()>,
}

impl Proxy {
    /// Listens on a free port.
    pub async fn start(gate: Gate) -> Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.or_failed("The browser's proxy cannot listen")?;
        Ok(Self::serve(gate, listener.local_addr()?.port(), async { listener }))
    }

    /// Stands by for the port of a browser that another host started, and serves it once that host has gone.
    pub fn stand_by(gate: Gate, port: u16) -> Self {
        Self::serve(gate, port, async move {
            loop {
                match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                    Ok(listener) => return listener,
                    Err(_) => tokio::time::sleep(TAKEOVER_INTERVAL).await,
                }
            }
        })
    }

    fn serve(gate: Gate, port: u16, listener: impl Future<Output = TcpListener> + Send + 'static) -> Self {
        gate.keeper().ports().reserve(port);
        let gate = CurrentGate::new(gate);
        let cut = CancellationToken::new();
        let (shared, until) = (gate.clone(), cut.clone());
        let listening = tokio::spawn(async move {
            let mut listener = listener.await;
            loop {
                let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
                let _ = stream.set_nodelay(true);
                let (shared, cut) = (shared.clone(), until.clone());
                let service = service_fn(move |request| answer(shared.get(), cut.clone(), request));
                let connection =
                    hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service);
                tokio::spawn(until.clone().run_until_cancelled_owned(connection.with_upgrades()));
            }
        });
        Self { port, gate, cut, _listening: AbortOnDropHandle::new(listening) }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Ends its connections, and any that come.
    pub fn cut_off(&self) {
        self.cut.cancel();
    }

    /// Judges later requests by a newer policy.
    pub fn set_gate(&self, gate: Gate) {
        self.gate.set(gate);
    }
}

async fn answer(gate: Gate, cut: CancellationToken, request: Request<Incoming>) -> Result<Response, Infallible> {
    let result = match *request.method() {
        Method::CONNECT => tunnel(&gate, cut, request).await,
        _ => forward(&gate, request).await,
    };
    Ok(result.unwrap_or_else(|error| {
        let status = if error.kind == ErrorKind::DENIED { StatusCode::FORBIDDEN } else { StatusCode::BAD_GATEWAY };
        (status, error.message).into_response()
    }))
}

async fn connect(gate: &Gate, url: &Url) -> Result<TcpStream> {
    let addresses = gate.load(url).await?;
    let stream =
        TcpStream::connect(&*addresses).await.or_failed(format_args!("{} cannot be reached", url.authority()))?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// TLS and WebSockets, plain ones too, come as tunnels. A tunnel names no scheme, so either may allow it.
async fn tunnel(gate: &Gate, cut: CancellationToken, request: Request<Incoming>) -> Result<Response> {
    let at = |scheme| Url::parse(&format!("{scheme}://{}", request.uri())).or_invalid("Not a host and a port");
    let (secure, plain) = (at("https")?, at("http")?);
    let mut server = connect(gate, if gate.browser()?.load.allows(&plain) { &plain } else { &secure }).await?;
    tokio::spawn(cut.run_until_cancelled_owned(async move {
        if let Ok(browser) = hyper::upgrade::on(request).await {
            let _ = tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut server).await;
        }
    }));
    Ok(StatusCode::OK.into_response())
}

async fn forward(gate: &Gate, mut request: Request<Incoming>) -> Result<Response> {
    let url = parse_url(&request.uri().to_string())?;
    let server = TokioIo::new(connect(gate, &url).await?);
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(server).await.or_failed("The server hung up")?;
    tokio::spawn(connection);
    *request.uri_mut() = request.uri().path_and_query().cloned().map(Into::into).unwrap_or_default();
    request.headers_mut().remove("proxy-connection");
    Ok(sender.send_request(request).await.or_failed("The server gave no answer")?.map(Body::new))
}
