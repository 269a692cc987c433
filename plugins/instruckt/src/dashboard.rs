//! The dashboard's Annotations page. The page is static, and draws what `overview` gives it.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_sdk::context;
use backlot_sdk::prelude::*;
use backlot_sdk::web::{Request, Response};
use serde_json::value::RawValue;

use crate::note::Status;
use crate::{api, notebook, routes, scripts};

/// How many notes the overview holds, unless it is asked for another number.
const USUALLY_SHOWN: usize = 500;

pub fn handle(request: &Request, path: &[&str]) -> Result<Response> {
    let response = match path {
        [] => {
            request.require_owner()?;
            Response::html(include_str!("../dashboard/index.html").replace("{base}", &context().base))
        }
        ["dashboard.css"] => Response::bytes("text/css; charset=utf-8", include_str!("../dashboard/dashboard.css")),
        ["dashboard.js"] => Response::bytes("text/javascript; charset=utf-8", scripts::dashboard()),
        ["overview"] => {
            request.require_owner()?;
            Response::json(&overview(request)?)
        }
        _ => return Err(Error::not_found(format!("There is no such route. Annotations are at {}.", routes::route()?))),
    };
    Ok(response.header("cache-control", "no-store"))
}

#[derive(Default, Serialize)]
struct Counts {
    pending: usize,
    resolved: usize,
}

/// `Overview` in `dashboard.js`.
#[derive(Serialize)]
struct Overview {
    version: String,
    script: String,
    pages: BTreeMap<String, Counts>,
    matching: usize,
    notes: Vec<Box<RawValue>>,
}

/// Counts by page, and the newest notes that fit the query. With `seen`, it first waits for a change.
fn overview(request: &Request) -> Result<Overview> {
    let (filter, status) = api::query(request)?;
    let limit = request.parameter("limit").and_then(|limit| limit.parse().ok()).unwrap_or(USUALLY_SHOWN);
    let version = match request.parameter("seen") {
        Some(seen) => notebook::wait(&seen, Duration::from_secs(20).min(system::remaining() / 2))?,
        None => notebook::version()?,
    };
    let script = url::Url::parse(&settings::base_url()?).and_then(|base| base.join("/")).or_failed("The address")?;
    let script = format!("{}{}/widget.js", script.as_str().trim_end_matches('/'), routes::route()?);

    let wanted = filter.test(status);
    notebook::read(|document| {
        let mut pages = BTreeMap::<String, Counts>::new();
        let mut notes = Vec::new();
        let mut matching = 0;
        for entry in document.entries().iter().rev() {
            let outline = entry.outline()?;
            let page = outline.page();
            if wanted(&outline) {
                matching += 1;
                if notes.len() < limit {
                    // A note stays text, since thousands may be asked for.
                    let mut note = format!(r#"{{"page":{},"note":"#, json!(page));
                    entry.write_with_status(&outline, &mut note)?;
                    notes.push(RawValue::from_string(note + "}")?);
                }
            }
            let counts = pages.entry(page).or_default();
            match outline.status() {
                Status::Pending => counts.pending += 1,
                Status::Resolved => counts.resolved += 1,
            }
        }
        Ok(Overview { version, script, pages, matching, notes })
    })
}
