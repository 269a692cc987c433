//! A paused request, described as a write.

use backlot_shapes::browser::{Field, Sender, Write};
use base64::prelude::*;
use serde_json::Value;
use url::{Host, Url};

use super::fields::FieldList;
use super::{body, graphql};
use crate::cdp::{Fields, Session};
use crate::safety::secrets::Secrets;
use crate::tab::Tab;

/// Where a paused request comes from.
pub struct Source<'a> {
    pub tab: &'a Tab,
    /// The session that has paused it.
    pub session: &'a Session,
    /// The plugin may visit the frame or the worker that sends it.
    pub is_readable: bool,
}

/// Takes in `Fetch.requestPaused`. The log gives it its id and its stage.
pub fn describe(source: &Source, params: &Value, secrets: &Secrets) -> Write {
    let request = &params["request"];
    let url = Url::parse(request.text("url")).ok();
    let mut list = FieldList::new(secrets);
    if source.is_readable {
        body::read_pairs(&mut list, "?", url.as_ref().and_then(Url::query).unwrap_or_default());
        match body_of(request) {
            Ok(bytes) => body::read(&mut list, header(request, "content-type"), &bytes),
            Err(why) => list.leave_unread(why),
        }
    } else {
        list.leave_unread("It comes from a frame that the plugin may not visit.");
    }
    let state = source.tab.state();
    // A blank tab has its opener's origin, or else the site of the first address that it is sent to.
    let tab_url = [&state.top().url, &state.top().origin].into_iter().find(|address| address.starts_with("http"));
    let tab_url = tab_url.map_or(header(request, "origin"), String::as_str);
    Write {
        page: source.tab.id.clone(),
        time: backlot_base::unix_milliseconds(),
        loaded: state.loaded,
        sender: match params.text("resourceType") {
            "Document" => Sender::Form,
            "Ping" => Sender::Beacon,
            _ => Sender::Script,
        },
        method: method_of(request, &list.fields),
        own_site: url.as_ref().zip(Url::parse(tab_url).ok()).is_some_and(|(url, tab)| is_same_site(url, &tab)),
        url: url.map(without_query).unwrap_or_default(),
        operation: graphql::operation(&list.fields, &body::media_type(header(request, "content-type"))),
        fields: list.fields,
        unread: list.unread,
        ..Write::default()
    }
}

/// Also without a user's name and password.
pub fn without_query(mut url: Url) -> String {
    url.set_query(None);
    url.set_fragment(None);
    let _ = (url.set_username(""), url.set_password(None));
    url.into()
}

fn header<'a>(request: &'a Value, name: &str) -> &'a str {
    let mut headers = request["headers"].as_object().into_iter().flatten();
    headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).and_then(|(_, value)| value.as_str()).unwrap_or_default()
}

fn method_of(request: &Value, fields: &[Field]) -> String {
    let named = fields.iter().rev().filter(|field| matches!(field.name.as_str(), "_method" | "?_method"));
    let mut overrides = named.map(|field| field.value.as_str()).chain([header(request, "x-http-method-override")]);
    let is_method = |word: &&str| ["GET", "POST", "PUT", "PATCH", "DELETE", "MERGE"].contains(&&*word.to_uppercase());
    overrides.find(is_method).unwrap_or(request.text("method")).to_uppercase()
}

/// The body, less the content of a form's files. The browser gives each of those as a piece of its own.
fn body_of(request: &Value) -> Result<Vec<u8>, String> {
    let withheld = || "Its body is a file or a stream, which the browser does not show.".to_owned();
    let pieces = request["postDataEntries"].as_array().map_or(&[][..], Vec::as_slice);
    if pieces.is_empty() && request["hasPostData"] == true {
        return Err(withheld());
    }
    let is_multipart = body::media_type(header(request, "content-type")).starts_with("multipart/");
    let (mut bytes, mut file_is_next) = (Vec::new(), false);
    for piece in pieces {
        if std::mem::take(&mut file_is_next) && !begins_with_boundary(piece, &bytes) {
            continue;
        }
        let encoded = piece["bytes"].as_str().ok_or_else(withheld)?;
        if bytes.len() + encoded.len() / 4 * 3 > body::LARGEST_BODY + 2 {
            return Err(body::too_large());
        }
        BASE64_STANDARD.decode_vec(encoded, &mut bytes).map_err(|_| withheld())?;
        file_is_next = is_multipart && ends_with_file_headers(&bytes);
    }
    Ok(bytes)
}

fn ends_with_file_headers(bytes: &[u8]) -> bool {
    let tail = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(4096)..]);
    let headers = tail.strip_suffix("\r\n\r\n").and_then(|before| before.rsplit("\r\n\r\n").next());
    headers.is_some_and(|headers| headers.contains("; filename=\""))
}

/// An empty file may have no piece, and then the form goes on at once.
fn begins_with_boundary(piece: &Value, body: &[u8]) -> bool {
    let boundary = body.split(|byte| *byte == b'\r').next().unwrap_or_default();
    let opening = BASE64_STANDARD.encode([b"\r\n", boundary].concat());
    piece.text("bytes").starts_with(&opening[..opening.len() - 4])
}

fn is_same_site(one: &Url, other: &Url) -> bool {
    match (one.host(), other.host()) {
        (Some(Host::Domain(one)), Some(Host::Domain(other))) => site_of(one) == site_of(other),
        (one, other) => one.is_some() && one == other,
    }
}

fn site_of(host: &str) -> &str {
    let host = host.trim_end_matches('.');
    psl::domain_str(host).unwrap_or(host)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_site_ends_at_the_public_suffix() {
        let pairs = [
            ("https://app.shop.co.uk", "https://api.shop.co.uk:8443", true),
            ("https://shop.co.uk", "https://other.co.uk", false),
            ("https://ann.github.io", "https://bob.github.io", false),
            ("http://localhost:1", "http://localhost:2", true),
            ("http://127.0.0.1", "http://127.0.0.1:2", true),
            ("http://127.0.0.1", "http://127.1.0.1", false),
        ];
        for (one, other, same) in pairs {
            assert_eq!(is_same_site(&one.parse().unwrap(), &other.parse().unwrap()), same, "{one} and {other}");
        }
    }

    #[test]
    fn only_the_files_of_a_form_may_be_missing() {
        let piece = |text: &str| json!({ "bytes": BASE64_STANDARD.encode(text) });
        let form = |pieces: Value| {
            let headers = json!({ "Content-Type": "multipart/form-data; boundary=edge" });
            body_of(&json!({ "hasPostData": true, "headers": headers, "postDataEntries": pieces }))
        };
        let (text, end) = ("--edge\r\nContent-Disposition: form-data; name=\"a\"", "\r\n--edge--\r\n");
        let file = format!("{text}; filename=\"a.txt\"\r\n\r\n");
        let whole = Ok(format!("{file}{end}").into_bytes());
        assert_eq!(form(json!([piece(&file), {}, piece(end)])), whole);
        assert_eq!(form(json!([piece(&file), piece("content"), piece(end)])), whole);
        assert_eq!(form(json!([piece(&file), piece(end)])), whole);
        assert!(form(json!([piece(&format!("{text}\r\n\r\n")), {}, piece(end)])).is_err());
        assert!(form(json!([])).is_err());
    }
}
