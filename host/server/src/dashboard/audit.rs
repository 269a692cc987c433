//! The Audit log page: what each plugin did and was denied, newest first.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::response::Response;
use backlot_store::blocking;
use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::json;

use super::frame::shell;
use crate::app::App;
use crate::web::page::render;

const ON_A_PAGE: usize = 100;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    plugin: Option<String>,
    denials: bool,
    /// Pages go by time, since the log grows while it is read.
    before: Option<DateTime<Utc>>,
}

pub(super) async fn show(State(app): State<Arc<App>>, Query(filter): Query<Filter>) -> Response {
    let (lineup, runtime) = (app.runtime.lineup().await, app.runtime.clone());
    let Filter { plugin, denials, before } = filter.clone();
    let mut records: Vec<_> = blocking(move || {
        let records = runtime.gatekeeper().audit().records(plugin.as_deref(), denials);
        records.filter(|it| before.is_none_or(|before| it.time < before)).take(ON_A_PAGE + 1).collect()
    })
    .await;
    let has_older = records.len() > ON_A_PAGE;
    records.truncate(ON_A_PAGE);
    let names = lineup.plugins.iter().map(|it| &it.name).chain(lineup.skipped.iter().map(|it| &it.name));
    let values = json!({
        "shell": shell(&app, &lineup),
        "plugins": names.collect::<Vec<_>>(),
        "plugin": filter.plugin,
        "denials": filter.denials,
        "is_first": filter.before.is_none(),
        "older": records.last().filter(|_| has_older).map(|last| last.time),
        "records": records,
    });
    render("audit.html", values)
}
