//! A secret as servers and pages commonly repeat it.

use base64::prelude::*;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

/// The shortest run of bytes whose encoding is not met by chance.
const SHORTEST_ENCODED: usize = 6;

pub fn is_number(secret: &str) -> bool {
    secret.chars().all(|letter| matches!(letter, '0'..='9' | ' ' | '-'))
        && secret.contains(|letter: char| letter.is_ascii_digit())
}

/// Plain, percent-encoded, or escaped for JSON or HTML. A number may be grouped in any way.
pub fn spelled(secret: &str) -> String {
    if is_number(secret) {
        let digits: Vec<_> = secret.matches(|letter: char| letter.is_ascii_digit()).collect();
        return digits.join(r"(?:[ +\-\u{a0}]|%20|\n *)?");
    }
    // Encoders differ in which characters they escape, so each may stand in any of its forms.
    let forms = |letter: char| match regex::escape(&letter.to_string()) {
        plain if letter.is_ascii_alphanumeric() => plain,
        plain => {
            let percent = utf8_percent_encode(&letter.to_string(), NON_ALPHANUMERIC).to_string();
            let escaped = format!(r"(?i:{percent}|\\u{:04x})|&#?[0-9A-Za-z]+;", u32::from(letter));
            // A page is drawn with each run of white space as one blank.
            let blank = if letter.is_whitespace() { r"|\\[nrt]|[ +]?" } else { "" };
            format!(r"(?:{escaped}|\\?{plain}{blank})")
        }
    };
    secret.trim().chars().map(forms).collect()
}

/// In hex, and in base64.
pub fn encoded(secret: &str) -> Vec<String> {
    let mut patterns = Vec::from_iter((2 * secret.len() > SHORTEST_ENCODED).then(|| hex::encode(secret)));
    // Within longer base64 a secret may start at any of three offsets; its whole groups of three bytes show.
    for rest in (0..3).filter_map(|skip| secret.as_bytes().get(skip..)).filter(|rest| rest.len() >= SHORTEST_ENCODED) {
        let groups = &rest[..rest.len() / 3 * 3];
        patterns
            .extend([BASE64_STANDARD.encode(groups), BASE64_URL_SAFE.encode(groups)].map(|text| regex::escape(&text)));
    }
    patterns.dedup();
    patterns
}
