//! The paused answer to a write.

use backlot_shapes::browser::{Field, Response};
use base64::prelude::*;
use serde_json::{Value, json};
use url::Url;

use super::body;
use super::fields::FieldList;
use super::request::without_query;
use crate::cdp::{Fields, Session};
use crate::safety::secrets::Secrets;

const LARGEST_ANSWER: usize = 256 << 10;

/// Takes in a `Fetch.requestPaused` that has a status.
pub fn describe(params: &Value) -> Response {
    let status = params["responseStatusCode"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or_default();
    let location = header(params, "location").filter(|_| matches!(status, 301..=303 | 307 | 308));
    let location = location.and_then(|to| Url::parse(params["request"].text("url")).ok()?.join(to).ok());
    Response {
        status,
        time: backlot_base::unix_milliseconds(),
        media_type: body::media_type(header(params, "content-type").unwrap_or_default()),
        location: location.map(without_query).unwrap_or_default(),
        fields: Vec::new(),
    }
}

/// Whether the browser follows it with the same method and body.
pub fn sends_again(response: &Response, method: &str) -> bool {
    let keeps_method = matches!(response.status, 307 | 308) || response.status != 303 && method != "POST";
    !response.location.is_empty() && keeps_method
}

pub fn is_worth_reading(response: &Response, params: &Value) -> bool {
    let length = header(params, "content-length").and_then(|length| length.parse::<usize>().ok());
    (body::is_json(&response.media_type) || response.media_type == "text/plain")
        && response.location.is_empty()
        && length.is_none_or(|length| (1..=LARGEST_ANSWER).contains(&length))
}

/// Reads it before its page can, which may leave at once. The page gets it when it is whole.
pub async fn read(session: &Session, id: &str, media_type: &str, secrets: &Secrets) -> Option<Vec<Field>> {
    let reply = session.call("Fetch.getResponseBody", json!({ "requestId": id })).await.ok()?;
    let text = Some(reply.text("body")).filter(|text| text.len() <= 2 * LARGEST_ANSWER)?;
    let bytes = if reply["base64Encoded"] == true { BASE64_STANDARD.decode(text).ok()? } else { text.into() };
    let mut list = FieldList::new(secrets);
    body::read(&mut list, media_type, Some(&bytes).filter(|bytes| bytes.len() <= LARGEST_ANSWER)?);
    Some(list.fields)
}

fn header<'a>(params: &'a Value, name: &str) -> Option<&'a str> {
    let mut headers = params["responseHeaders"].as_array().into_iter().flatten();
    headers.find(|header| header.text("name").eq_ignore_ascii_case(name)).map(|header| header.text("value"))
}
