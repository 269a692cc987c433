//! Writes the host's pages. Every value is escaped, and no page runs inline script.

use std::sync::LazyLock;

use axum::response::{Html, IntoResponse, Response};
use backlot_shapes::Error;
use http::{StatusCode, header};
use minijinja::Environment;
use serde_json::{Value, json};

use super::answers::{failure, status_of};
use super::embed::embed;

const FILES: &[(&str, &str)] = embed!("templates": "allow.html", "audit.html", "base.html", "confirmations.html", "connections.html", "consent.html",
    "frame.html", "notice.html", "plugins.html", "shell.html");

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    FILES
        .iter()
        .for_each(|(name, source)| templates.add_template(name, source).expect("the templates are well-formed"));
    templates
});

pub fn render(template: &str, values: Value) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
        // With no referrer at all, a browser would send its forms with no origin either.
        (header::REFERRER_POLICY, "same-origin"),
    ];
    match TEMPLATES.get_template(template).and_then(|template| template.render(values)) {
        Ok(page) => (headers, Html(page)).into_response(),
        Err(error) => failure(Error::failed(format!("{error:#}"))),
    }
}

/// A page that says one thing. Text between backticks is shown as code.
pub fn notice(status: StatusCode, title: &str, text: &str) -> Response {
    let parts: Vec<_> = text.split('`').collect();
    let signed_out = status == StatusCode::UNAUTHORIZED;
    (status, render("notice.html", json!({ "title": title, "parts": parts, "signed_out": signed_out }))).into_response()
}

/// An error, as a page.
pub struct Trouble(Error);

pub type Page = Result<Response, Trouble>;

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Trouble {
    fn into_response(self) -> Response {
        notice(status_of(&self.0), "That did not work", &self.0.message)
    }
}
