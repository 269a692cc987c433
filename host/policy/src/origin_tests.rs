use backlot_base::seeded;
use proptest::prelude::*;

use super::*;

fn origins(patterns: &[&str]) -> Origins {
    patterns.iter().map(|pattern| pattern.parse::<OriginList>().unwrap()).collect::<OriginList>().into()
}

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

#[test]
fn scheme_host_and_port_must_all_match() {
    for (pattern, allowed, denied) in [
        ("https://api.example.com", "https://API.example.com.:443/x", "http://api.example.com"),
        ("https://api.example.com", "wss://api.example.com", "https://api.example.com:8443"),
        ("https://api.example.com", "https://other@api.example.com", "https://api.example.com@other.example"),
        ("HTTPS://Example.COM/", "https://example.com", "https://example.com.other.example"),
        ("https://*.example.com", "https://a.b.example.com", "https://example.com"),
        ("https://*.example.com", "https://a.example.com", "https://badexample.com"),
        ("https://bücher.example", "https://xn--bcher-kva.example", "https://bucher.example"),
        ("http://localhost:*", "http://localhost:5173", "http://127.0.0.1:5173"),
        ("http://[::1]", "http://[0::1]:80", "http://[::1]:81"),
        ("http://*:*", "http://example.com:81", "http://2130706433"),
        ("http://*:*", "http://1.1.1.1", "http://app.localhost"),
        ("any", "http://10.0.0.1", "file:///etc/passwd"),
    ] {
        assert!(origins(&[pattern]).allows(&url(allowed)), "{pattern} should allow {allowed}");
        assert!(!origins(&[pattern]).allows(&url(denied)), "{pattern} should deny {denied}");
    }
}

#[test]
fn what_is_no_origin_is_refused() {
    for text in
        ["example.com", "ftp://a", "https://a/v1", "https://u@a", "https://a*.com", "https://a:99999", "https://"]
    {
        assert!(text.parse::<Pattern>().is_err(), "{text}");
    }
}

#[test]
fn a_name_reaches_a_private_address_only_if_the_grant_names_the_address() {
    let (wiki, private) = (url("https://wiki.example.com"), "10.0.0.5".parse().unwrap());
    assert!(origins(&["https://wiki.example.com"]).allows_address(&wiki, "1.1.1.1".parse().unwrap()));
    assert!(!origins(&["https://wiki.example.com", "https://*"]).allows_address(&wiki, private));
    assert!(!origins(&["https://wiki.example.com"]).allows_address(&wiki, "127.0.0.1".parse().unwrap()));
    assert!(origins(&["https://wiki.example.com", "https://10.0.0.5"]).allows_address(&wiki, private));
}

#[test]
fn an_ask_cannot_name_a_private_address_for_the_grant() {
    let narrowed = origins(&["http://*:*"]).narrowed(&["http://127.0.0.1:*".into()]);
    assert!(!narrowed.allows(&url("http://127.0.0.1:81")));
    assert_eq!(narrowed.effective(), OriginList::default());
}

const PATTERN: &str = r"https?://(\*|(\*\.)?([ab]\.)?(a\.com|localhost)|10\.0\.0\.1)(:(\*|81|443))?";
const URL: &str = r"https?://(([ab]\.?){0,2}(a\.com|localhost)|10\.0\.0\.1|1\.1\.1\.1)(:(81|443))?";

proptest! {
    #![proptest_config(seeded!())]

    #[test]
    fn a_pattern_reads_back_as_it_is_written(text in PATTERN) {
        let pattern: Pattern = text.parse().unwrap();
        prop_assert_eq!(pattern.to_string().parse(), Ok(pattern));
    }

    #[test]
    fn an_ask_only_ever_narrows(grant in PATTERN, ask in PATTERN, target in URL) {
        let (granted, target) = (origins(&[&grant]), url(&target));
        let narrowed = granted.narrowed(&[ask]);
        prop_assert_eq!(narrowed.allows(&target), granted.allows(&target) && narrowed.is_asked(&target));
    }

    #[test]
    fn the_line_that_a_denial_suggests_allows_it(target in URL) {
        prop_assert!(origins(&[&origin_of(&url(&target))]).allows(&url(&target)));
    }
}
