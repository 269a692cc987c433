//! The browser of `writes = "deny"`, from which no write leaves.
//!
//! A tab's session misses what shared workers send, and what a page sends as it closes. So such tabs have a browser of
//! their own, whose every request is paused at its root. All its contexts go through a proxy of the host's, so that
//! nothing gets out once the host has gone.

use backlot_shapes::Result;
use serde_json::{Value, json};

use crate::cdp::{Fields, Session};
use crate::safety::methods::is_write;

/// Servers take a GET with one of these for a request of another method.
const OVERRIDES: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];

/// Switches off what sends from outside any page or worker, where no request is paused, beside the features that are
/// off in any case.
pub fn flags(disabled: &str) -> [String; 2] {
    [
        format!("--disable-features={disabled},Reporting,NetworkErrorLogging"),
        "--disable-blink-features=BackgroundFetch,FedCm".into(),
    ]
}

/// A context's proxy rules. WebSockets take the SOCKS proxy where there is one, and ours speaks no SOCKS.
pub fn proxy_rules(port: u16) -> String {
    format!("http=127.0.0.1:{port};https=127.0.0.1:{port};socks=socks5://127.0.0.1:{port}")
}

/// Has the browser pause every request.
pub async fn pause_all(root: &Session) -> Result<()> {
    root.call("Fetch.enable", json!({ "patterns": [{ "urlPattern": "*" }] })).await.map(drop)
}

/// The method by which a paused request may change something, if it may.
pub fn writing_method(request: &Value) -> Option<&str> {
    let headers = request["headers"].as_object().into_iter().flatten();
    let overrides = headers.filter(|(name, _)| OVERRIDES.contains(&name.to_lowercase().as_str()));
    let mut methods = overrides.filter_map(|(_, method)| method.as_str()).chain([request.text("method")]);
    methods.find(|method| is_write(method))
}
