//! Which addresses a plugin, and its pages, may reach.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use backlot_policy::{Need, Origins, address, origin_of, split_ticket};
use backlot_shapes::{Error, OrError, Result};
use url::Url;

use super::gate::Gate;
use super::ports::Listener;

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
    verb: &'static str,
    need: fn(String) -> Need,
}

impl<'a> List<'a> {
    fn load(origins: &'a Origins) -> Self {
        Self { origins, verb: "load from", need: |origin| Need::Load { origin } }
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
    /// Judges a page that the plugin would open, read or act on.
    pub fn visit(&self, url: &str) -> Result<Url> {
        let origins = &self.browser()?.visit;
        let url = parse_url(url)?;
        self.check(&List { origins, verb: "visit", need: |origin| Need::Visit { origin } }, &url)?;
        Ok(url)
    }

    /// Judges something that a page would load, and returns the addresses to fetch it from.
    pub async fn load(&self, url: &Url) -> Result<Vec<SocketAddr>> {
        self.resolve(&List::load(&self.browser()?.load), url).await
    }

    /// As [`Self::load`], by the address alone. What is no web address, such as a `blob:`, never leaves the browser.
    pub fn check_load(&self, url: &str) -> Result<()> {
        let origins = &self.browser()?.load;
        match parse_url(url) {
            Ok(url) if !origins.is_any() => self.check(&List::load(origins), &url),
            _ => Ok(()),
        }
    }

    /// Judges a connection whose certificate the browser does not trust.
    pub fn check_untrusted_certificate(&self, url: &Url) -> Result<()> {
        if self.browser()?.untrusted_certificates.allows(url) {
            return Ok(());
        }
        let origin = origin_of(url);
        Err(self.deny_for(format!("take the untrusted certificate of {origin}"), Need::Certificate { origin }))
    }

    /// Audits and words a page's write that was kept in the browser.
    pub fn deny_write(&self, method: &str, url: &Url) -> Error {
        let unsent = format!("{method:.20} to {} was not sent", origin_of(url));
        match self.grants().asks.browser.as_ref().is_some_and(|ask| ask.read_only) {
            true => self.deny(format_args!("let its pages write, since it asks only to read: {unsent}")),
            false => self.deny_for(format_args!("let its pages write: {unsent}"), Need::Writes),
        }
    }

    /// Judges one hop of a request.
    pub(super) async fn destination(&self, url: Url) -> Result<Destination> {
        let list =
            List { origins: &self.grants().http, verb: "send requests to", need: |origin| Need::Http { origin } };
        Ok(Destination { addresses: self.resolve(&list, &url).await?, url })
    }

    fn check(&self, list: &List, url: &Url) -> Result<()> {
        if address::is_local_url(url) {
            self.check_local_port(url)?;
        }
        let what = || format!("{} {}", list.verb, origin_of(url));
        if list.origins.allows(url) {
            Ok(())
        } else if list.origins.is_asked(url) {
            Err(self.deny_for(what(), (list.need)(origin_of(url))))
        } else {
            Err(self.deny(format_args!("{}, which its descriptor does not ask for", what())))
        }
    }

    /// Keeps a plugin from the ports on this machine that no grant opens.
    pub fn check_local_port(&self, url: &Url) -> Result<()> {
        let path = split_ticket(url.path()).1;
        let own_route = || self.grants().routes.mounts.iter().any(|mount| mount.strip(path).is_some());
        match url.port_or_known_default().and_then(|port| self.keeper().ports().listener(port)) {
            Some(Listener::Internal) => Err(self.deny("reach the browser's own ports, whatever the policy")),
            Some(Listener::Backlot) if !own_route() && !path.starts_with("/assets/") => {
                Err(self.deny("reach more of Backlot's own port than its own routes, whatever the policy"))
            }
            _ => Ok(()),
        }
    }

    async fn resolve(&self, list: &List<'_>, url: &Url) -> Result<Vec<SocketAddr>> {
        self.check(list, url)?;
        let addresses = look_up(url).await?;
        if addresses.iter().any(|address| address::is_local(address.ip())) {
            self.keeper().ports().reserve_browsers();
            self.check_local_port(url)?;
        }
        match addresses.iter().find(|address| !list.origins.allows_address(url, address.ip())) {
            None => Ok(addresses),
            Some(private) => {
                let mut by_address = url.clone();
                let _ = by_address.set_ip_host(private.ip());
                let what = format!("{} {}, whose address {} is private", list.verb, origin_of(url), private.ip());
                Err(self.deny_for(what, (list.need)(origin_of(&by_address))))
            }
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
