//! Origin patterns, and the lists that grants are made of.

use std::fmt::{self, Display};
use std::net::IpAddr;
use std::str::FromStr;

use url::{Host, Url};

use super::address;

/// A URL's scheme, host and port, written as the policy would name them.
pub fn origin_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

#[derive(Clone, Debug, PartialEq)]
enum HostPattern {
    Any,
    /// Every name under this one, and not the name itself.
    Under(String),
    Exact(Host),
}

/// A scheme, a host and a port, such as `https://*.example.com` or `http://localhost:*`.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    secure: bool,
    host: HostPattern,
    /// None is any port.
    port: Option<u16>,
}

fn default_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

fn without_final_dot(host: Host<impl AsRef<str>>) -> Host {
    match host {
        Host::Domain(name) => Host::Domain(name.as_ref().trim_end_matches('.').into()),
        Host::Ipv4(address) => Host::Ipv4(address),
        Host::Ipv6(address) => Host::Ipv6(address),
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = |why: &str| format!("{text:?} is not an origin like \"https://api.example.com\": {why}");
        let lower = text.trim().to_lowercase();
        let (secure, rest) = match lower.split_once("://") {
            Some(("http", rest)) => (false, rest),
            Some(("https", rest)) => (true, rest),
            _ => return Err(wrong("it must start with http:// or https://")),
        };
        let authority = rest.strip_suffix('/').unwrap_or(rest);
        if authority.contains(['/', '?', '#', '@']) {
            return Err(wrong("a grant covers a whole origin, so it has no path, query or user"));
        }
        let (host, port) = match authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')) {
            Some((host, "*")) => (host, None),
            Some((host, port)) => (host, Some(port.parse().map_err(|_| wrong("the port is no number up to 65535"))?)),
            None => (authority, Some(default_port(secure))),
        };
        let parse = |host: &str| match Host::parse(host) {
            Ok(_) if host.contains('*') => {
                Err(wrong("* stands only for a whole host, or at its start as in *.example.com"))
            }
            parsed => parsed.map(without_final_dot).map_err(|error| wrong(&error.to_string())),
        };
        let host = match host.strip_prefix("*.") {
            Some(parent) => match parse(parent)? {
                Host::Domain(parent) => HostPattern::Under(parent),
                _ => return Err(wrong("*. stands only before a name")),
            },
            None if host == "*" => HostPattern::Any,
            None => HostPattern::Exact(parse(host)?),
        };
        Ok(Self { secure, host, port })
    }
}

impl Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.secure { "https://" } else { "http://" })?;
        match &self.host {
            HostPattern::Any => formatter.write_str("*"),
            HostPattern::Under(parent) => write!(formatter, "*.{parent}"),
            HostPattern::Exact(host) => write!(formatter, "{host}"),
        }?;
        match self.port {
            None => formatter.write_str(":*"),
            Some(port) if port == default_port(self.secure) => Ok(()),
            Some(port) => write!(formatter, ":{port}"),
        }
    }
}

impl HostPattern {
    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Any, _) => true,
            (Self::Under(parent), Self::Under(name) | Self::Exact(Host::Domain(name))) => {
                self == other || name.strip_suffix(parent).is_some_and(|rest| rest.ends_with('.'))
            }
            _ => self == other,
        }
    }
}

impl Pattern {
    /// The pattern of exactly this URL's origin. A WebSocket counts as the HTTP origin that serves it.
    fn of(url: &Url) -> Option<Self> {
        let secure = match url.scheme() {
            "http" | "ws" => false,
            "https" | "wss" => true,
            _ => return None,
        };
        let host = HostPattern::Exact(without_final_dot(url.host()?));
        Some(Self { secure, host, port: url.port_or_known_default() })
    }

    /// The origins that both match.
    fn common(&self, other: &Self) -> Option<Self> {
        let host = [(&self.host, &other.host), (&other.host, &self.host)].into_iter().find(|(a, b)| a.covers(b))?.1;
        let ports_meet = self.port.zip(other.port).is_none_or(|(a, b)| a == b);
        (self.secure == other.secure && ports_meet).then(|| Self {
            secure: self.secure,
            host: host.clone(),
            port: self.port.or(other.port),
        })
    }

    fn matches(&self, origin: &Self) -> bool {
        self.common(origin).is_some()
    }

    /// As [`Self::matches`], but a bare `*` does not reach private hosts.
    fn grants(&self, origin: &Self) -> bool {
        let private = matches!(&origin.host, HostPattern::Exact(host) if address::is_private_host(host));
        self.matches(origin) && !(private && self.host == HostPattern::Any)
    }
}

/// A list of patterns, or `"any"`.
#[derive(Clone, Debug, PartialEq)]
pub enum OriginList {
    Any,
    Only(Vec<Pattern>),
}

impl Default for OriginList {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl FromStr for OriginList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(if text.trim().eq_ignore_ascii_case("any") { Self::Any } else { Self::Only(vec![text.parse()?]) })
    }
}

impl FromIterator<Self> for OriginList {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        lists.into_iter().fold(Self::default(), |all, list| match (all, list) {
            (Self::Only(all), Self::Only(more)) => Self::Only([all, more].concat()),
            _ => Self::Any,
        })
    }
}

impl OriginList {
    /// Reads what a descriptor asks for.
    pub fn parse(texts: &[String]) -> Result<Self, String> {
        texts.iter().map(|text| text.parse::<Self>()).collect()
    }

    fn has(&self, origin: &Pattern, test: fn(&Pattern, &Pattern) -> bool) -> bool {
        match self {
            Self::Any => true,
            Self::Only(patterns) => patterns.iter().any(|pattern| test(pattern, origin)),
        }
    }

    /// The entries, as the policy would write them.
    pub fn entries(&self) -> Vec<String> {
        match self {
            Self::Any => vec!["any".into()],
            Self::Only(patterns) => patterns.iter().map(Pattern::to_string).collect(),
        }
    }
}

/// The origins that a plugin is granted and also asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Origins {
    granted: OriginList,
    asked: OriginList,
}

impl Default for Origins {
    fn default() -> Self {
        OriginList::default().into()
    }
}

impl From<OriginList> for Origins {
    fn from(granted: OriginList) -> Self {
        Self { granted, asked: OriginList::Any }
    }
}

impl Origins {
    /// Keeps only what the plugin asks for. An ask that does not parse gets nothing.
    pub fn narrowed(&self, asks: &[String]) -> Self {
        Self { granted: self.granted.clone(), asked: OriginList::parse(asks).unwrap_or_default() }
    }

    /// Whether there is no restriction.
    pub fn is_any(&self) -> bool {
        self.granted == OriginList::Any && self.asked == OriginList::Any
    }

    /// Whether the URL's origin is allowed, as it is written.
    pub fn allows(&self, url: &Url) -> bool {
        self.is_asked(url) && self.is_granted(url)
    }

    /// Whether the policy grants the URL's origin, asked for or not.
    pub fn is_granted(&self, url: &Url) -> bool {
        Pattern::of(url).is_some_and(|origin| self.granted.has(&origin, Pattern::grants))
    }

    /// Whether the plugin asks for the URL's origin, so that a grant would help.
    pub fn is_asked(&self, url: &Url) -> bool {
        Pattern::of(url).is_some_and(|origin| self.asked.has(&origin, Pattern::matches))
    }

    /// Whether an allowed URL may be served from this address. The grant must name a private one.
    pub fn allows_address(&self, url: &Url, address: IpAddr) -> bool {
        let host = match address {
            IpAddr::V4(address) => Host::Ipv4(address),
            IpAddr::V6(address) => Host::Ipv6(address),
        };
        let named = |origin| self.granted.has(&Pattern { host: HostPattern::Exact(host), ..origin }, Pattern::grants);
        address::is_public(address)
            || (address.is_loopback() && url.host().is_some_and(|host| address::is_localhost_name(&host)))
            || Pattern::of(url).is_some_and(named)
    }

    /// What the policy grants, asked for or not.
    pub fn granted(&self) -> &OriginList {
        &self.granted
    }

    /// What is both granted and asked for.
    pub fn effective(&self) -> OriginList {
        match (&self.granted, &self.asked) {
            (list, OriginList::Any) | (OriginList::Any, list) => list.clone(),
            (OriginList::Only(granted), OriginList::Only(asked)) => {
                let pairs = granted.iter().flat_map(|grant| asked.iter().map(move |ask| (grant, ask)));
                OriginList::Only(
                    pairs.filter_map(|(grant, ask)| grant.common(ask).filter(|c| grant.grants(c))).collect(),
                )
            }
        }
    }
}

#[cfg(test)]
#[path = "origin_tests.rs"]
mod tests;
