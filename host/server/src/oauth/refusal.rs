//! Why an OAuth request failed.

use axum::Json;
use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::response::{IntoResponse, Response};
use backlot_shapes::{Error, ErrorKind};
use http::StatusCode;
use serde_json::json;

/// An error as RFC 6749 writes it.
pub struct Refusal {
    pub status: StatusCode,
    pub code: &'static str,
    pub description: String,
}

impl Refusal {
    pub fn new(code: &'static str, description: impl Into<String>) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, description: description.into() }
    }

    pub fn too_many(description: impl Into<String>) -> Self {
        Self { status: StatusCode::TOO_MANY_REQUESTS, ..Self::new("temporarily_unavailable", description) }
    }

    fn unreadable(code: &'static str, status: StatusCode, why: String) -> Self {
        match status {
            StatusCode::PAYLOAD_TOO_LARGE => Self { status, ..Self::new(code, "The body is over 16 KiB.") },
            _ => Self::new(code, why),
        }
    }
}

impl From<FormRejection> for Refusal {
    fn from(rejection: FormRejection) -> Self {
        Self::unreadable("invalid_request", rejection.status(), rejection.body_text())
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Self {
        Self::unreadable("invalid_client_metadata", rejection.status(), rejection.body_text())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        if error.kind == ErrorKind::LIMIT {
            return Self::too_many(error.message);
        }
        // The message may name files, and the caller is a stranger.
        tracing::error!("{error}");
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, ..Self::new("server_error", "Backlot's log has the cause.") }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.code, "error_description": self.description }))).into_response()
    }
}
