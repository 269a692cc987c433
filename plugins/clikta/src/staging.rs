//! The warning about recording on a site that may be a live one.

use url::{Host, Url};

const LOCAL_SUFFIXES: [&str; 5] = ["localhost", "local", "internal", "lan", "test"];
const WORDS: [&str; 12] =
    ["staging", "stage", "stg", "sandbox", "preview", "dev", "develop", "development", "test", "testing", "qa", "uat"];

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        Some(Host::Domain(name)) => name.rsplit('.').next() == Some("localhost"),
        None => false,
    }
}

/// A warning, unless the address looks local or like a site for trying things.
pub fn warning(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let safe = match url.host()? {
        Host::Ipv4(ip) => ip.is_loopback() || ip.is_private() || ip.is_unspecified(),
        Host::Ipv6(ip) => ip.is_loopback() || ip.is_unique_local(),
        Host::Domain(name) => match name.trim_end_matches('.').rsplit_once('.') {
            // The last label is left out: any product may live under .dev.
            Some((rest, suffix)) => {
                let mut words = rest.split(|c: char| !c.is_ascii_alphabetic());
                LOCAL_SUFFIXES.contains(&suffix) || words.any(|word| WORDS.contains(&word))
            }
            None => true,
        },
    };
    let host = url.host_str()?;
    (!safe).then(|| format!("{host} does not look like a local or staging site. Every step will really happen there."))
}

#[cfg(test)]
mod tests {
    use super::warning;

    #[test]
    fn only_sites_that_may_be_live_are_warned_of() {
        let quiet =
            ["localhost:3000", "127.0.0.1", "[::1]", "192.168.1.4", "shop.test", "app-STAGING2.example.com", "web"];
        for host in quiet {
            assert_eq!(warning(&format!("http://{host}/")), None, "{host}");
        }
        for host in ["example.com", "web.dev", "latest.example.com", "devices.example.com", "localhost.example.com"] {
            assert!(warning(&format!("https://{host}/staging")).is_some_and(|text| text.contains(host)), "{host}");
        }
    }
}
