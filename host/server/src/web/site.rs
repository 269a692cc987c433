//! The addresses by which the server is known.

use std::str::FromStr;

use backlot_policy::address::is_local_url;
use http::{HeaderMap, header};
use url::Url;

/// The origin of a TLS proxy or a tunnel in front of the server.
#[derive(Clone)]
pub struct PublicUrl(Url);

impl PublicUrl {
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).map_err(|_| "give an address like https://backlot.example.com")?;
        if url.scheme() != "https" && !(url.scheme() == "http" && is_local_url(&url)) {
            return Err("it must start with https://, since tokens travel to it");
        }
        if url.as_str() != format!("{}/", url.origin().ascii_serialization()) {
            return Err("give only the scheme, the host and the port, with no path");
        }
        Ok(Self(url))
    }
}

/// The address that one request was sent to. The guard puts it into every request's extensions.
#[derive(Clone)]
pub struct Site {
    url: Url,
    /// The request came through the public URL, so perhaps from anyone.
    pub is_public: bool,
}

impl Site {
    /// None if the request names a host that is neither this machine nor the public URL's.
    pub fn of(headers: &HeaderMap, public: Option<&PublicUrl>) -> Option<Self> {
        let named = |header: &str, scheme: &str| {
            let authority =
                headers.get(header)?.to_str().ok().filter(|text| !text.contains(['/', '\\', '@', '?', '#']))?;
            Url::parse(&format!("{scheme}://{authority}")).ok()
        };
        let local = named(header::HOST.as_str(), "http").filter(is_local_url);
        if let Some(PublicUrl(url)) = public {
            let names_it = |header: &str| named(header, url.scheme()).as_ref() == Some(url);
            if names_it(header::HOST.as_str()) || (local.is_some() && names_it("x-forwarded-host")) {
                return Some(Self { url: url.clone(), is_public: true });
            }
        }
        local.map(|url| Self { url, is_public: false })
    }

    /// Such as `http://localhost:7420`.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The origin that sign-in links name. A browser keeps the cookies of `localhost` and `127.0.0.1` apart.
    pub fn sign_in_origin(&self) -> String {
        match self.url.port_or_known_default() {
            Some(port) if !self.is_public => format!("http://127.0.0.1:{port}"),
            _ => self.origin(),
        }
    }

    pub fn is_secure(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// Whether an address is on this site, under any of its names.
    pub fn holds(&self, url: &Url) -> bool {
        url.origin() == self.url.origin() || url.origin().ascii_serialization() == self.sign_in_origin()
    }
}
