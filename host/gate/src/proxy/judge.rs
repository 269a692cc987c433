//! Where the proxy connects, and which of its refusals are a plugin's denials.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backlot_policy::origin_of;
use backlot_shapes::{Error, OrError, Result};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::current::CurrentGate;
use crate::gate::Gate;

/// A page's request is heard of within this time of the proxy's refusing it.
const HEARING_TIME: Duration = Duration::from_secs(2);
const MOST_REFUSED: usize = 1000;

/// The proxy of a whole browser also gets the browser's own calls to its maker, which are not the plugin's to be allowed.
/// So there the tabs report what their pages ask for.
#[derive(Default)]
struct Refusals {
    has_pages: bool,
    /// The hosts and ports that are in the audit log.
    logged: HashSet<String>,
}

impl Refusals {
    fn is_new(&mut self, url: &Url) -> bool {
        let place =
            format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
        self.logged.len() < MOST_REFUSED && self.logged.insert(place)
    }
}

/// What a proxy's connections share.
#[derive(Clone)]
pub struct Judge {
    pub gate: CurrentGate,
    pub cut: CancellationToken,
    /// Only for a whole browser.
    refusals: Option<Arc<Mutex<Refusals>>>,
}

impl Judge {
    pub fn new(gate: Gate, is_whole: bool) -> Self {
        Self { gate: CurrentGate::new(gate), cut: CancellationToken::new(), refusals: is_whole.then(Arc::default) }
    }

    pub fn page_asks(&self, address: &str) {
        let Some(mut refusals) = self.refusals.as_ref().map(|it| it.lock().unwrap()) else { return };
        refusals.has_pages = true;
        // A WebSocket counts as the origin that serves it.
        let address = address.strip_prefix("ws").map_or(address.into(), |rest| format!("http{rest}"));
        if self.gate.get().check_load(&address).is_err() {
            Url::parse(&address).iter().for_each(|url| _ = refusals.is_new(url));
        }
    }

    pub async fn connect(&self, url: &Url) -> Result<TcpStream> {
        let gate = self.gate.get();
        let is_listed = gate.grants().browser.as_ref().is_some_and(|grant| grant.load.allows(url));
        if let Some(refusals) = self.refusals.clone().filter(|_| !is_listed) {
            let (url, origin) = (url.clone(), origin_of(url));
            let refusal = Error::denied(format!("Denied: {} may not load from {origin}.", gate.plugin()));
            tokio::spawn(async move {
                tokio::time::sleep(HEARING_TIME).await;
                let mut refusals = refusals.lock().unwrap();
                if refusals.has_pages && refusals.is_new(&url) {
                    gate.deny(format_args!("load from {origin}, which a worker or the browser itself asked for"));
                }
            });
            return Err(refusal);
        }
        let addresses = gate.load(url).await?;
        let stream =
            TcpStream::connect(&*addresses).await.or_failed(format_args!("{} cannot be reached", url.authority()))?;
        stream.set_nodelay(true)?;
        Ok(stream)
    }
}
