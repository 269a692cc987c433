//! Every decision of the policy about one plugin, and the wording of its denials.

use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use backlot_shapes::{Error, OrError, Result};
use secrecy::SecretString;
use serde_json::json;
use url::Url;

use super::ports::{self, Listener};
use crate::audit::{Audit, Event};
use crate::policy::{BrowserGrant, Grants, Origins, SecretGrant, address, origin_of};
use crate::secrets::Secrets;

/// One plugin under one version of the policy. It is cheap to clone.
#[derive(Clone)]
pub struct Gate {
    plugin: Arc<str>,
    grants: Arc<Grants>,
    audit: Arc<Audit>,
    secrets: Arc<Secrets>,
}

/// A URL that the `http` grant allows, with the addresses that were judged. Only the gate makes one.
pub(super) struct Destination {
    url: Url,
    addresses: Vec<SocketAddr>,
}

impl Destination {
    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }
}

/// One of a grant's lists, and how a denial speaks of it.
struct List<'a> {
    origins: &'a Origins,
    key: &'static str,
    verb: &'static str,
}

impl List<'_> {
    /// The key as it would stand with one more origin.
    fn line_with(&self, url: &Url) -> String {
        let entries = [self.origins.granted().entries(), vec![origin_of(url)]].concat();
        format!("{} = {}", self.key, toml::Value::from(entries))
    }
}

pub(super) fn parse_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).or_invalid(format_args!("{text:.200?} is not an address like https://example.com"))?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        other => Err(Error::invalid(format!("Only http and https addresses can be opened, not {other:.40}: ones."))),
    }
}

impl Gate {
    pub fn new(plugin: &str, grants: Grants, audit: Arc<Audit>, secrets: Arc<Secrets>) -> Self {
        Self { plugin: plugin.into(), grants: Arc::new(grants), audit, secrets }
    }

    pub fn plugin(&self) -> &str {
        &self.plugin
    }

    /// What the plugin both asks for and is granted.
    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// Audits a denial and words it. `what` follows "may not"; `policy_line` would allow it, and is empty if none would.
    pub fn deny(&self, what: impl Display, policy_line: impl Display) -> Error {
        let (plugin, what) = (&self.plugin, format!("{:.500}", what.to_string()));
        let policy = Some(format!("{:.2000}", policy_line.to_string())).filter(|line| !line.is_empty());
        let mut message = format!("Denied: {plugin} may not {what}.");
        if let Some(line) = &policy {
            message += &format!(
                " If the plugin asks for it, the user can allow it in policy.toml, under [plugins.{plugin}]: {line}"
            );
        }
        let error = Error::denied(message).with_detail(json!({ "policy": policy }));
        self.audit.record(plugin, Event::Denial { what, policy });
        error
    }

    pub fn browser(&self) -> Result<&BrowserGrant> {
        let line = r#"browser = { visit = ["https://example.com"], load = "any" }"#;
        self.grants.browser.as_ref().ok_or_else(|| self.deny("use the browser", line))
    }

    /// Judges a page that the plugin would open, read or act on.
    pub fn visit(&self, url: &str) -> Result<Url> {
        let origins = &self.browser()?.visit;
        let url = parse_url(url)?;
        self.check(&List { origins, key: "browser.visit", verb: "visit" }, &url)?;
        Ok(url)
    }

    /// Judges something that a page would load, and returns the addresses to fetch it from.
    pub async fn load(&self, url: &Url) -> Result<Vec<SocketAddr>> {
        self.resolve(&List { origins: &self.browser()?.load, key: "browser.load", verb: "load from" }, url).await
    }

    /// Judges one hop of a request.
    pub(super) async fn destination(&self, url: Url) -> Result<Destination> {
        let list = List { origins: &self.grants.http, key: "http", verb: "send requests to" };
        Ok(Destination { addresses: self.resolve(&list, &url).await?, url })
    }

    fn check(&self, list: &List, url: &Url) -> Result<()> {
        if url.host().is_some_and(|host| address::is_local_host(&host)) {
            self.check_local_port(url)?;
        }
        let what = || format!("{} {}", list.verb, origin_of(url));
        if list.origins.allows(url) {
            Ok(())
        } else if list.origins.is_asked(url) {
            Err(self.deny(what(), list.line_with(url)))
        } else {
            Err(self.deny(format_args!("{}, which its descriptor does not ask for", what()), list.line_with(url)))
        }
    }

    /// Keeps a plugin from the ports on this machine that no grant opens.
    pub fn check_local_port(&self, url: &Url) -> Result<()> {
        let path = crate::web::split_ticket(url.path()).1;
        let own_route = || self.grants.routes.mounts.iter().any(|mount| mount.strip(path).is_some());
        match url.port_or_known_default().and_then(ports::listener) {
            Some(Listener::Internal) => Err(self.deny("reach the browser's own ports, whatever the policy", "")),
            Some(Listener::Backlot) if !own_route() && !path.starts_with("/assets/") => {
                Err(self.deny("reach more of Backlot's own port than its own routes, whatever the policy", ""))
            }
            _ => Ok(()),
        }
    }

    async fn resolve(&self, list: &List<'_>, url: &Url) -> Result<Vec<SocketAddr>> {
        self.check(list, url)?;
        let addresses = look_up(url).await?;
        if addresses.iter().any(|address| address::is_local(address.ip())) {
            ports::survey();
            self.check_local_port(url)?;
        }
        match addresses.iter().find(|address| !list.origins.allows_address(url, address.ip())) {
            None => Ok(addresses),
            Some(private) => {
                let mut by_address = url.clone();
                let _ = by_address.set_ip_host(private.ip());
                let what = format!("{} {}, whose address {} is private", list.verb, origin_of(url), private.ip());
                Err(self.deny(what, list.line_with(&by_address)))
            }
        }
    }

    /// Whether a secret is granted and has a value.
    pub fn has_secret(&self, name: &str) -> bool {
        self.grants.secrets.get(name).is_some_and(|grant| matches!(self.secrets.value(grant), Ok(Some(_))))
    }

    /// The values that a server at this origin may have been given.
    pub(super) fn secrets_bound_to(&self, url: &Url) -> Vec<SecretString> {
        let bound = self.grants.secrets.values().filter(|grant| grant.origins.allows(url));
        bound.filter_map(|grant| self.secrets.value(grant).ok()?).collect()
    }

    /// Judges a secret's use at an origin.
    pub(super) fn secret(&self, name: &str, url: &Url) -> Result<(&SecretGrant, SecretString)> {
        let origin = origin_of(url);
        let Some(grant) = self.grants.secrets.get(name) else {
            let line = format!(
                "secrets.{name} = {{ origins = [{origin:?}] }}, with a `header` unless it is typed into a page"
            );
            return Err(self.deny(format_args!("use the secret {name:?}"), line));
        };
        if !grant.origins.allows(url) {
            let line = format!("secrets.{name}.origins = [{origin:?}]");
            return Err(self.deny(format_args!("use the secret {name:?} at {origin}"), line));
        }
        let value = self.secrets.value(grant)?.ok_or_else(|| {
            let variable = grant.env.first().map(|name| format!(", or set {name}")).unwrap_or_default();
            Error::unavailable(format!(
                "The secret {name:?} has no value. Run `backlot secret set {}`{variable}.",
                grant.stored
            ))
        })?;
        Ok((grant, value))
    }

    /// Judges the typing of a secret into a field of a frame at `url`.
    pub fn secret_for_field(&self, name: &str, url: &Url) -> Result<SecretString> {
        if self.browser()?.script {
            return Err(
                self.deny("type secrets while it may run script, which could read them", "browser.script = false")
            );
        }
        match self.secret(name, url)? {
            (SecretGrant { header: None, .. }, value) => Ok(value),
            _ => Err(self.deny(format_args!("type the secret {name:?}, which the policy binds to a header"), "")),
        }
    }
}

async fn look_up(url: &Url) -> Result<Vec<SocketAddr>> {
    let (host, port) =
        url.host().zip(url.port_or_known_default()).ok_or_else(|| Error::invalid("The URL has no host."))?;
    let at_port = |addresses: &[IpAddr]| addresses.iter().map(|address| SocketAddr::new(*address, port)).collect();
    if let Some(address) = address::literal(&host) {
        return Ok(at_port(&[address]));
    }
    if address::is_localhost_name(&host) {
        return Ok(at_port(&[Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]));
    }
    let found = tokio::net::lookup_host((host.to_string(), port)).await;
    Ok(found.map_err(|error| Error::unavailable(format!("{host} cannot be found: {error}")))?.collect())
}
