//! Where a client's code may be sent.

use backlot_policy::address::is_local_url;
use serde::Serialize;
use url::Url;

/// Schemes that no app can call its own: the browser runs or shows them itself, or they lead to another computer.
const NOT_AN_APP: &str = "about blob content data devtools file filesystem jar javascript resource res vbscript view-source \
    afp dav davs feed ftp ftps git gopher imap intent irc ircs ldap ldaps mailto news nfs nntp rdp rtsp search search-ms sftp \
    shell sip smb sms ssh tel telnet tftp vnc webcal ws wss \
    brave edge firefox googlechrome googlechromes opera vivaldi";
/// Families of those: the browsers' own, those that a site can claim, and those of Windows.
const NOT_AN_APP_PREFIXES: [&str; 8] =
    ["chrome", "moz-", "safari-", "x-safari-", "microsoft-edge", "web+", "ext+", "ms-"];

/// Who gets what is sent to a redirect URI.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Receiver {
    /// A program that listens on the browser's computer.
    Loopback,
    /// Another computer, over HTTPS.
    Site,
    /// The app that has claimed the scheme on the browser's computer (RFC 8252). The URI's host says nothing.
    App,
}

impl Receiver {
    /// None if no code may be sent there.
    pub fn of(url: &Url) -> Option<Self> {
        // A URI with no slash after its scheme can wrap another, as `view-source:https://…` does.
        if url.cannot_be_a_base() || url.fragment().is_some() || url.authority().contains('@') {
            return None;
        }
        match url.scheme() {
            "http" | "https" if is_local_url(url) => Some(Self::Loopback),
            "https" => Some(Self::Site),
            "http" => None,
            scheme if NOT_AN_APP.split(' ').any(|known| known == scheme) => None,
            scheme if NOT_AN_APP_PREFIXES.iter().any(|prefix| scheme.starts_with(prefix)) => None,
            _ => Some(Self::App),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn receiver(uri: &str) -> Option<Receiver> {
        Receiver::of(&uri.parse().unwrap())
    }

    #[test]
    fn a_code_goes_to_loopback_a_secure_site_or_an_app() {
        assert_eq!(receiver("http://127.0.0.1:1/back"), Some(Receiver::Loopback));
        assert_eq!(receiver("https://app.example/back"), Some(Receiver::Site));
        for uri in ["cursor://anysphere.cursor-mcp/oauth/callback", "com.example.app:/back", "editor://localhost/back"]
        {
            assert_eq!(receiver(uri), Some(Receiver::App), "{uri}");
        }
    }

    #[test]
    fn it_goes_nowhere_else() {
        for uri in [
            "http://app.example/back",
            "javascript://x/%0aalert(1)",
            " Java\tScript://x/%0aalert(1)",
            "data:/,x",
            "file:///back",
            "blob:https://app.example/1",
            "other-browser:https://app.example/back",
            "wss://app.example/back",
            "smb://app.example/back",
            "web+mail://back",
            "chrome-extension://abc/back",
            "editor://trusted@app/back",
            "editor://app/back#x",
        ] {
            assert_eq!(receiver(uri), None, "{uri}");
        }
    }
}
