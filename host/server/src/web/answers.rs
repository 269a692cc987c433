//! How a request is told that it failed.

use axum::Json;
use axum::response::{IntoResponse, Response};
use backlot_shapes::Error;
use http::{StatusCode, header};
use serde_json::json;

/// An answer of `{"error": message}`.
pub fn refusal(status: StatusCode, message: impl Into<String>) -> Response {
    // The rest of a body that is too large is never read, so its connection ends. A client must not count on it.
    let closing = (status == StatusCode::PAYLOAD_TOO_LARGE).then_some([(header::CONNECTION, "close")]);
    (status, closing, Json(json!({ "error": message.into() }))).into_response()
}

/// The answer to a request that failed.
pub fn failure(error: Error) -> Response {
    refusal(status_of(&error), error.message)
}

/// The status that suits an error's kind.
pub fn status_of(error: &Error) -> StatusCode {
    match error.kind.as_str() {
        "invalid" => StatusCode::BAD_REQUEST,
        "denied" => StatusCode::FORBIDDEN,
        "not-found" => StatusCode::NOT_FOUND,
        "conflict" => StatusCode::CONFLICT,
        "limit" => StatusCode::PAYLOAD_TOO_LARGE,
        "unavailable" => StatusCode::SERVICE_UNAVAILABLE,
        "timeout" => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
