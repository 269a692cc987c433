//! `BACKLOT_BROWSER_ENDPOINT`: where someone else's browser, or a pool of them, takes connections.

use std::fmt::Display;

use backlot_gate::http;
use backlot_policy::address::is_local_url;
use backlot_shapes::{Error, Result};
use serde_json::Value;
use url::Url;

pub struct Endpoint(Url);

impl Endpoint {
    pub fn parse(text: &str) -> Result<Self> {
        let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "ws" | "wss" | "http" | "https"));
        url.map(Self).ok_or_else(|| {
            Error::invalid(
                "BACKLOT_BROWSER_ENDPOINT must be a WebSocket address, like ws://127.0.0.1:9222/devtools/browser/ID, or \
                 an http one. A browser writes its port and path to DevToolsActivePort in its data folder.",
            )
        })
    }

    /// Whether it has one browser's own id in it, and so is no pool.
    pub fn names_one_browser(&self) -> bool {
        self.0.path().strip_prefix("/devtools/browser/").is_some_and(|id| id.len() == 36)
    }

    /// The address to connect to. A pool may give another each time.
    pub async fn socket(&self) -> Result<Url> {
        http::install_tls();
        if self.0.scheme().starts_with("ws") {
            return Ok(self.0.clone());
        }
        let mut version = self.0.clone();
        let folder = self.0.path().trim_end_matches('/').trim_end_matches("/json/version");
        version.set_path(&format!("{folder}/json/version"));
        let asking = async {
            // The socket goes through no proxy either.
            let client = http::client_builder().no_proxy().build()?;
            client.get(version).send().await?.error_for_status()?.bytes().await
        };
        // The address may hold a token.
        let answer = asking.await.map_err(|error| Error::unavailable(error.without_url().to_string()))?;
        let answer: Value = serde_json::from_slice(&answer).unwrap_or_default();
        let named = answer["webSocketDebuggerUrl"].as_str().and_then(|url| Url::parse(url).ok());
        let named = named.filter(|url| matches!(url.scheme(), "ws" | "wss"));
        named.map(|url| self.reached_at(url)).ok_or_else(|| Error::unavailable("its /json/version names no socket"))
    }

    /// A socket that the endpoint has named, as it is reached from here.
    fn reached_at(&self, mut socket: Url) -> Url {
        // One in a container, or behind a proxy, knows itself only by the address that it listens on.
        let is_any = matches!(socket.host_str(), Some("0.0.0.0" | "[::]"));
        if is_any || is_local_url(&socket) && !is_local_url(&self.0) {
            let mut own = self.0.clone();
            let _ = own.set_scheme(if self.0.scheme() == "https" { "wss" } else { "ws" });
            own.set_path(socket.path());
            own.set_query(socket.query());
            socket = own;
        }
        // A token is for the endpoint's own machine, and never travels less safely than it was given.
        let is_same = socket.host() == self.0.host() || is_local_url(&socket) && is_local_url(&self.0);
        if is_same && self.0.scheme() == "https" && socket.scheme() == "ws" {
            let _ = socket.set_scheme("wss").and_then(|()| socket.set_port(self.0.port()));
        }
        for (name, value) in self.0.query_pairs().filter(|_| is_same) {
            if socket.query_pairs().all(|(other, _)| other != name) {
                socket.query_pairs_mut().append_pair(&name, &value);
            }
        }
        socket
    }

    pub fn unreachable(&self, cause: impl Display) -> Error {
        let at = self.0.origin().ascii_serialization();
        Error::unavailable(format!(
            "No browser answers at {at}: {cause}. Start it, or correct or unset BACKLOT_BROWSER_ENDPOINT."
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_socket_is_reached_where_the_endpoint_is_and_only_there_gets_the_token() {
        let cases = [
            ("http://pool.test:3000?token=t", "ws://0.0.0.0:3000/", "ws://pool.test:3000/?token=t"),
            ("https://pool.test/?token=t", "ws://127.0.0.1:9222/b?id=1", "wss://pool.test/b?id=1&token=t"),
            ("https://pool.test/?token=t", "ws://pool.test/b", "wss://pool.test/b?token=t"),
            ("http://localhost:3000?token=t", "ws://127.0.0.1:9222/b?token=u", "ws://127.0.0.1:9222/b?token=u"),
            ("http://pool.test?token=t", "ws://other.test/b", "ws://other.test/b"),
        ];
        for (endpoint, named, wanted) in cases {
            assert_eq!(Endpoint::parse(endpoint).unwrap().reached_at(named.parse().unwrap()).as_str(), wanted);
        }
    }
}
