//! The Plugins page: what each asks for and has, what did not load, and what was denied.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use backlot_policy::words;
use backlot_runtime::Plugin;
use backlot_runtime::allowances::Denial;
use serde_json::json;

use super::denials;
use super::frame::shell;
use crate::app::App;
use crate::web::page::render;

const DENIALS_SHOWN: usize = 20;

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
    let row = |it: &Denial| {
        let lines = it.remedy.as_ref().zip(lineup.plugin(&it.plugin));
        json!({
            "plugin": it.plugin,
            "what": it.what,
            "last": it.last,
            "times": it.times,
            "id": it.id,
            "loaded": lineup.plugin(&it.plugin).is_some(),
            "policy": lines.and_then(|(remedy, plugin)| remedy.lines(plugin.gate().grants()).ok()),
        })
    };
    let denials: Vec<_> = denials::latest(&app, &lineup).await.iter().take(DENIALS_SHOWN).map(row).collect();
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
