//! Reading a body or a query into fields.

use std::convert::Infallible;

use futures::{FutureExt, stream};
use mime::Mime;
use multer::Multipart;
use url::form_urlencoded;

use super::fields::{FieldList, as_structure};

/// Without the files of a form.
pub const LARGEST_BODY: usize = 4 << 20;

pub fn too_large() -> String {
    format!("Its body is over {} MiB.", LARGEST_BODY >> 20)
}

/// In lower case and without parameters.
pub fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_lowercase()
}

pub fn is_json(media_type: &str) -> bool {
    media_type.ends_with("/json") || media_type.ends_with("+json")
}

pub fn read(list: &mut FieldList, content_type: &str, body: &[u8]) {
    let kind = media_type(content_type);
    if body.is_empty() {
        return;
    } else if body.len() > LARGEST_BODY {
        return list.leave_unread(too_large());
    } else if kind.starts_with("multipart/") {
        if read_multipart(list, content_type, body).now_or_never().flatten().is_none() {
            list.leave_unread("Its parts cannot be told apart.");
        }
        return;
    }
    let Some(text) = as_text(body) else { return list.leave_unread("Its body is not text in UTF-8.") };
    let text = text.trim_start_matches('\u{feff}');
    // Pages send JSON under any type, which spares them a preflight.
    let document = if is_json(&kind) { serde_json::from_str(text).ok() } else { as_structure(text) };
    match document {
        Some(_) if list.secrets.is_secret(text) => list.add("body", text.into()),
        Some(document) => list.add_json(&document),
        None if is_json(&kind) => list.leave_unread("Its body cannot be read as JSON."),
        None if kind == "application/x-www-form-urlencoded" => read_pairs(list, "", text),
        None => list.add("body", text.into()),
    }
}

/// Reads a form or a query, and puts `prefix` before each name.
pub fn read_pairs(list: &mut FieldList, prefix: &str, encoded: &str) {
    // A page that forgets to encode a secret would have it cut up at each `&`.
    let encoded = list.secrets.redact_distinctive(encoded);
    for (name, value) in form_urlencoded::parse(encoded.as_bytes()) {
        match value.contains(char::REPLACEMENT_CHARACTER) {
            true => list.leave_unread("A field is not text in UTF-8."),
            false => list.add_text(&format!("{prefix}{name}"), &value),
        }
    }
}

fn as_text(bytes: &[u8]) -> Option<&str> {
    let is_binary = |byte: &u8| *byte < b' ' && !byte.is_ascii_whitespace();
    str::from_utf8(bytes).ok().filter(|_| !bytes.iter().any(is_binary))
}

/// It never waits, since the whole body is there.
async fn read_multipart(list: &mut FieldList<'_>, content_type: &str, body: &[u8]) -> Option<()> {
    let boundary = content_type.parse::<Mime>().ok()?.get_param(mime::BOUNDARY)?.to_string();
    let mut parts = Multipart::new(stream::iter([Ok::<_, Infallible>(body.to_vec())]), boundary);
    while let Some(part) = parts.next_field().await.ok()? {
        let name = unescaped(part.name().unwrap_or("body"));
        match part.file_name() {
            Some(file) => list.add(&name, unescaped(file)),
            None => match str::from_utf8(&part.bytes().await.ok()?) {
                Ok(text) => list.add_text(&name, text),
                Err(_) => list.leave_unread("A field is not text in UTF-8."),
            },
        }
    }
    Some(())
}

/// Browsers escape only these in the names of a part.
fn unescaped(name: &str) -> String {
    name.replace("%22", "\"").replace("%0D", "\r").replace("%0A", "\n")
}
