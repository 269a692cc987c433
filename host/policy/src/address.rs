//! Which addresses are on the public internet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use ipnet::IpNet;
use url::{Host, Url};

/// IANA's special-purpose ranges that are not globally reachable, and multicast.
const SPECIAL: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 \
    192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
    ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 3fff::/20";

static SPECIAL_RANGES: LazyLock<Vec<IpNet>> =
    LazyLock::new(|| SPECIAL.split_whitespace().map(|range| range.parse().expect("a valid range")).collect());

/// Whether an address is outside every private, loopback, link-local and reserved range.
pub fn is_public(address: IpAddr) -> bool {
    let address = match address {
        IpAddr::V6(v6) => carried_v4(v6).map_or(address, IpAddr::V4),
        IpAddr::V4(_) => address,
    };
    !SPECIAL_RANGES.iter().any(|range| range.contains(&address))
}

/// The IPv4 address that a mapped, NAT64 or 6to4 address leads to.
fn carried_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    let join = |high: u16, low: u16| Some(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            join(high, low)
        }
        _ => None,
    }
}

/// Whether a connection to this address stays on this machine.
pub fn is_local(address: IpAddr) -> bool {
    let address = address.to_canonical();
    address.is_loopback() || address.is_unspecified()
}

/// The address, if the host is written as one.
pub fn literal<S>(host: &Host<S>) -> Option<IpAddr> {
    match host {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some((*address).into()),
        Host::Ipv6(address) => Some((*address).into()),
    }
}

/// Whether a name is `localhost` or under it. Such names are never looked up.
pub fn is_localhost_name<S: AsRef<str>>(host: &Host<S>) -> bool {
    matches!(host, Host::Domain(name) if name.as_ref().trim_end_matches('.').rsplit('.').next() == Some("localhost"))
}

/// Whether a host, as it is written, is this machine.
pub fn is_local_host<S: AsRef<str>>(host: &Host<S>) -> bool {
    is_localhost_name(host) || literal(host).is_some_and(is_local)
}

/// Whether a host, as it is written, is off the public internet.
pub fn is_private_host<S: AsRef<str>>(host: &Host<S>) -> bool {
    is_localhost_name(host) || literal(host).is_some_and(|address| !is_public(address))
}

/// Whether a URL names this machine.
pub fn is_local_url(url: &Url) -> bool {
    url.host().is_some_and(|host| is_local_host(&host))
}

#[cfg(test)]
mod tests {
    use backlot_base::seeded;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn special_ranges_are_not_public() {
        let special = "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.169.254 172.31.255.255 192.168.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 ::7f00:1 fe80::1 fd00:ec2::254 ff02::1 2001::1 64:ff9b:1::1";
        for address in special.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in ["1.1.1.1", "172.32.0.1", "100.128.0.1", "2606:4700::1111", "64:ff9b::101:101"] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn odd_spellings_of_this_machine_are_local() {
        let spellings = "2130706433 0x7f.1 0177.0.0.1 127.1 0 [::ffff:127.0.0.1] [0:0:0:0:0:0:0:1] LOCALHOST \
            localhost. app.localhost ①②⑦.0.0.1 %31%32%37.0.0.1";
        for host in spellings.split_whitespace() {
            assert!(is_local_host(&Host::parse(host).unwrap()), "{host}");
        }
        assert!(!is_local_host(&Host::parse("localhost.example.com").unwrap()));
        assert!(!is_local_host(&Host::parse("notlocalhost").unwrap()));
    }

    proptest! {
        #![proptest_config(seeded!())]

        #[test]
        fn an_ipv4_address_is_judged_alike_inside_ipv6(bits: u32) {
            let v4 = Ipv4Addr::from(bits);
            let (high, low) = ((bits >> 16) as u16, bits as u16);
            let nat64 = Ipv6Addr::new(0x64, 0xff9b, 0, 0, 0, 0, high, low);
            for v6 in [v4.to_ipv6_mapped(), nat64, Ipv6Addr::new(0x2002, high, low, 0, 0, 0, 0, 1)] {
                prop_assert_eq!(is_public(v6.into()), is_public(v4.into()));
            }
        }

        #[test]
        fn what_the_standard_library_calls_private_is_not_public(bits: u32) {
            let v4 = Ipv4Addr::from(bits);
            let special = v4.is_private() || v4.is_loopback() || v4.is_link_local() || v4.is_multicast();
            prop_assert!(!(special && is_public(v4.into())));
        }
    }
}
