//! A PDF that a tab would show in the browser's own viewer, which no plugin can read, becomes a download.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use crate::cdp::{Fields, Session};
use crate::tab::Tab;
use crate::tab::view::View;
use crate::writes;

const PDF: &str = "application/pdf";
const SAVING_TIME: Duration = Duration::from_secs(3);

/// The browser says that a load has stopped before it says that it became a download.
fn expect_download(tab: &Tab) {
    tab.update(|state| state.download_due = Some(Instant::now() + SAVING_TIME));
}

/// Lets a document's paused answer go on. That of a top frame, if it is a PDF, goes on as an attachment.
pub fn proceed(tab: &Tab, session: &Session, params: &Value) {
    let headers = params["responseHeaders"].as_array().map_or(&[][..], Vec::as_slice);
    let is_named = |header: &Value, name: &str| header.text("name").eq_ignore_ascii_case(name);
    let is_pdf = |it: &Value| is_named(it, "content-type") && it.text("value").to_lowercase().trim().starts_with(PDF);
    let is_top = params.text("resourceType") == "Document" && params.text("frameId") == tab.target;
    if !is_top || params["responseStatusCode"] != 200 || !headers.iter().any(is_pdf) {
        return writes::proceed(session, params.text("requestId"));
    }
    let (given, mut headers): (Vec<_>, Vec<_>) =
        headers.iter().cloned().partition(|header| is_named(header, "content-disposition"));
    let file_name = given.first().and_then(|it| it.text("value").split_once(';')).map_or("", |(_, rest)| rest);
    headers.push(json!({ "name": "Content-Disposition", "value": format!("attachment;{file_name}") }));
    let answer = json!({ "requestId": params["requestId"], "responseCode": 200, "responseHeaders": headers });
    expect_download(tab);
    session.tell("Fetch.continueResponse", answer);
}

/// Downloads the PDF that a tab's new `Page.Frame` shows all the same, as it does one that its page made by script.
pub fn save_if_shown(tab: &Arc<Tab>, frame: &Value) {
    if frame.text("mimeType") == PDF && frame.text("url").starts_with("blob:") {
        expect_download(tab);
        let tab = tab.clone();
        tokio::spawn(async move { View::top(&tab).await.map(|view| view.notify("saveDocument")) });
    }
}
