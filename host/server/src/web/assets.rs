//! `/assets`: the style and the scripts that the dashboard shares with plugins' pages.

use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use http::{HeaderMap, StatusCode, header};

use super::answers::refusal;
use super::embed::embed;

const ASSETS: &[(&str, &str)] = embed!("assets": "backlot.css", "backlot.js", "connect.js", "copy.js", "dashboard.css",
    "dashboard.js", "framed.js", "live.js", "logo.svg", "time.js");

pub async fn serve(Path(name): Path<String>, request: HeaderMap) -> Response {
    let Some((_, text)) = ASSETS.iter().find(|(known, _)| *known == name) else {
        return refusal(StatusCode::NOT_FOUND, "There is no such asset.");
    };
    let etag = format!("\"{:08x}\"", crc32fast::hash(text.as_bytes()));
    let is_cached = request.get(header::IF_NONE_MATCH).is_some_and(|cached| *cached == etag);
    let headers = [
        (header::CONTENT_TYPE, format!("{}; charset=utf-8", mime_guess::from_path(&name).first_or_text_plain())),
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::ETAG, etag),
        // A page with no origin can import a module only with this.
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*".into()),
    ];
    if is_cached { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, *text).into_response() }
}
