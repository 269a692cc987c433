//! The Plugins page: what each asks for and has, what did not load, and what was denied.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use backlot_gate::audit::{Event, Record};
use backlot_policy::words;
use backlot_runtime::Plugin;
use backlot_store::blocking;
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::json;

use super::frame::shell;
use crate::app::App;
use crate::web::page::render;

const DENIALS_READ: usize = 500;
const DENIALS_SHOWN: usize = 20;

#[derive(Serialize)]
struct Denial {
    plugin: String,
    what: String,
    policy: Option<String>,
    last: DateTime<Utc>,
    times: usize,
}

/// Counts repeats as one, newest first.
fn denials(records: Vec<Record>) -> Vec<Denial> {
    let mut denials = Vec::<Denial>::new();
    for Record { plugin, time, event, .. } in records {
        let Event::Denial { what, policy } = event else { continue };
        match denials.iter_mut().find(|known| known.plugin == plugin && known.what == what) {
            Some(known) => known.times += 1,
            None => denials.push(Denial { plugin, what, policy, last: time, times: 1 }),
        }
    }
    denials.truncate(DENIALS_SHOWN);
    denials
}

pub(super) async fn show(State(app): State<Arc<App>>) -> Response {
    let lineup = app.runtime.lineup().await;
    let tools = lineup.all_tools();
    let describe = |plugin: &Arc<Plugin>| {
        let own = tools.iter().filter(|tool| tool.plugin.name == plugin.name && !tool.info.hidden);
        json!({
            "name": plugin.name,
            "version": format!("{:.40}", plugin.descriptor.version),
            "description": format!("{:.400}", plugin.descriptor.description),
            "bundled": plugin.is_bundled(),
            "sha256": plugin.binary.sha256,
            "asks": words::asked(&plugin.descriptor.asks),
            "has": words::granted(plugin.gate().grants()),
            "tools": own.map(|tool| &tool.name).collect::<Vec<_>>(),
        })
    };
    let skipped =
        lineup.skipped.iter().map(|it| json!({ "name": it.name, "reason": it.reason, "by_choice": it.by_choice }));
    let runtime = app.runtime.clone();
    let denials = denials(blocking(move || runtime.gatekeeper().audit().recent_denials(DENIALS_READ)).await);
    let values = json!({
        "shell": shell(&app, &lineup),
        "policy_file": app.runtime.config().policy_file().to_string_lossy(),
        "policy_error": lineup.policy_error,
        "plugins": lineup.plugins.iter().map(describe).collect::<Vec<_>>(),
        "skipped": skipped.collect::<Vec<_>>(),
        "denials": denials,
    });
    render("plugins.html", values)
}
