//! Blanks secrets in what a server sends back.

use std::borrow::Cow;

use base64::prelude::*;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::bytes::{Regex, RegexBuilder};
use secrecy::{ExposeSecret, SecretString};

/// Finds secrets as servers commonly echo them: plain, percent-encoded, in a JSON string, in hex or in base64.
pub struct Redactor(Option<Regex>, &'static str);

impl Redactor {
    pub fn new(secrets: &[SecretString]) -> Self {
        let forms: Vec<_> = secrets.iter().flat_map(|secret| patterns(secret.expose_secret())).collect();
        let build = || RegexBuilder::new(&forms.join("|")).case_insensitive(true).size_limit(usize::MAX).build();
        Self((!forms.is_empty()).then(|| build().expect("escaped text is a valid pattern")), "[redacted]")
    }

    /// Has it write this in a secret's place.
    pub fn writing(self, mask: &'static str) -> Self {
        Self(self.0, mask)
    }

    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    pub fn bytes<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        self.0.as_ref().map_or(bytes.into(), |secrets| secrets.replace_all(bytes, self.1.as_bytes()))
    }

    pub fn text(&self, bytes: &[u8]) -> String {
        String::from_utf8_lossy(&self.bytes(bytes)).into_owned()
    }
}

fn patterns(secret: &str) -> Vec<String> {
    // Encoders differ in which characters they escape, so each may stand in any of its forms.
    let escaped = secret.chars().map(|c| match regex::escape(&c.to_string()) {
        plain if c.is_ascii_alphanumeric() => plain,
        plain => {
            let percent = utf8_percent_encode(&c.to_string(), NON_ALPHANUMERIC).to_string();
            format!(r"(?:\\?{plain}|{percent}|\\u{:04x}|&#?\w+;|\+)", u32::from(c))
        }
    });
    let mut patterns = vec![escaped.collect(), hex::encode(secret)];
    // Within longer base64 a secret may start at any of three offsets; its whole groups of three bytes show.
    for rest in (0..3).filter_map(|skip| secret.as_bytes().get(skip..)).filter(|rest| rest.len() >= 6) {
        let groups = &rest[..rest.len() / 3 * 3];
        patterns
            .extend([BASE64_STANDARD.encode(groups), BASE64_URL_SAFE.encode(groups)].map(|text| regex::escape(&text)));
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_common_form_is_blanked() {
        let secret = "k3y/with+odd\"chars";
        let redactor = Redactor::new(&[secret.into()]);
        let plain = [secret, "K3Y%2Fwith%2Bodd%22chars", r#"k3y\/with\u002bodd\"chars"#, "k3y/with+odd&quot;chars"];
        for form in plain.into_iter().chain([hex::encode(secret).as_str()]) {
            assert_eq!(redactor.text(format!("<{form}>").as_bytes()), "<[redacted]>");
        }
        for before in ["", "a", "ab", "Bearer "] {
            assert!(
                redactor.text(BASE64_STANDARD.encode(format!("{before}{secret}")).as_bytes()).contains("[redacted]")
            );
        }
        assert_eq!(redactor.text(b"k3y and other text"), "k3y and other text");
    }
}
