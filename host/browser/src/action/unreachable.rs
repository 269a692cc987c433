//! What to do about each way in which the browser fails to load an address.

use backlot_gate::Gate;
use backlot_shapes::Error;
use url::Url;

/// `cause` is Chromium's name for it, as in `net::ERR_NAME_NOT_RESOLVED`.
pub fn explain(gate: &Gate, address: &str, cause: &str) -> Error {
    let mut message = format!("{address:.300} cannot be opened: {cause}. {}", advice(cause));
    if cause.starts_with("net::ERR_CERT_")
        && let Some(denial) = Url::parse(address).ok().and_then(|url| gate.check_untrusted_certificate(&url).err())
    {
        message += &format!(" {denial}");
        return Error { detail: denial.detail, ..Error::unavailable(message) };
    }
    Error::unavailable(message)
}

fn advice(cause: &str) -> &'static str {
    match cause.trim_start_matches("net::ERR_") {
        "NAME_NOT_RESOLVED" | "NAME_RESOLUTION_FAILED" => {
            "No server has that name. Check its spelling, and whether it needs a VPN."
        }
        "CONNECTION_REFUSED" => "Nothing listens on that port. Check the port, and that its server is running.",
        "CONNECTION_TIMED_OUT" | "TIMED_OUT" | "ADDRESS_UNREACHABLE" => {
            "The server is out of reach from here. Check for a firewall, and whether it needs a VPN."
        }
        "INTERNET_DISCONNECTED" | "NETWORK_CHANGED" => "This machine's network is down or has changed. Try again.",
        "EMPTY_RESPONSE" | "CONNECTION_RESET" | "CONNECTION_CLOSED" | "CONNECTION_ABORTED" => {
            "The server hung up without an answer. Look in its log, and check whether it wants https://."
        }
        "TOO_MANY_REDIRECTS" => "The site sends the browser round in a circle. A stale login often does: sign in anew.",
        "UNSAFE_PORT" => "Browsers refuse that port, which belongs to another protocol. Serve the site on another.",
        "SSL_PROTOCOL_ERROR" => "That port does not speak TLS. Try http:// in place of https://.",
        "SSL_VERSION_OR_CIPHER_MISMATCH" => "The server has no TLS that the browser takes. It needs TLS 1.2 or later.",
        "BAD_SSL_CLIENT_AUTH_CERT" | "SSL_CLIENT_AUTH_CERT_NEEDED" => {
            "The server wants a certificate from its client. Use a browser that has one, by BACKLOT_BROWSER_ENDPOINT."
        }
        "CERT_AUTHORITY_INVALID" => "Its certificate is self-signed, or from an authority that this machine lacks.",
        "CERT_COMMON_NAME_INVALID" => "Its certificate is for another name. Use the name that it was made for.",
        "CERT_DATE_INVALID" => "Its certificate has expired or is not valid yet. Check it, and this machine's clock.",
        other if other.starts_with("CERT_") => "The browser does not accept its certificate.",
        "INVALID_AUTH_CREDENTIALS" | "UNSUPPORTED_AUTH_SCHEME" | "MISSING_AUTH_CREDENTIALS" => {
            "It asks for a kind of login that Backlot cannot give. Use a browser that can, by BACKLOT_BROWSER_ENDPOINT."
        }
        other if other.contains("PROXY") || other.starts_with("TUNNEL_") => {
            "A proxy did not get through to it. Check the system's proxy, or the server if the policy has a `load` list."
        }
        other if other.starts_with("BLOCKED_BY_") => "The browser's own policy, or an extension, blocks that address.",
        other if other.contains("RESPONSE") || other.starts_with("HTTP2_") || other.starts_with("CONTENT_") => {
            "The server's answer is no valid HTTP. Check that the port is a web server's, and look in its log."
        }
        _ => "Check the address, and that its server is running.",
    }
}
