//! The list of runs, and the page of one, where a paused run is answered.

use backlot_flow::data::as_text;
use backlot_sdk::ErrorKind;
use backlot_sdk::prelude::*;
use backlot_sdk::web::Response;
use serde_json::Map;

use super::{PAGE_SIZE, address_of, page, paging, playbooks};
use crate::library::Playbook;
use crate::run::{self, Answer, Order, Run};

pub fn list(offset: usize) -> Result<Response> {
    let ids = run::newest_first()?;
    let row = |id: &String| Run::read(id).map_or_else(|error| json!({ "unreadable": error.message }), |run| json!(run));
    let mut runs: Vec<_> = ids.iter().skip(offset).take(PAGE_SIZE).map(row).collect();
    // A row must not move each time that its run takes a step.
    runs.sort_by(|one, other| other["started_at"].as_str().cmp(&one["started_at"].as_str()));
    page("runs.html", json!({ "runs": runs, "paging": paging(offset, ids.len()) }))
}

/// What a run has read, with the first rows of each table.
fn data_view(data: Map<String, Value>) -> Value {
    const SHOWN: usize = 20;
    let (tables, values): (Vec<_>, Vec<_>) = data.into_iter().partition(|(_, value)| value.is_array());
    let table = |(name, rows): (String, Value)| {
        let rows: Vec<_> = rows.as_array().into_iter().flatten().filter_map(Value::as_object).collect();
        let shown: Vec<Vec<_>> = rows.iter().take(SHOWN).map(|row| row.values().map(as_text).collect()).collect();
        json!({ "name": name, "total": rows.len(), "columns": rows.first().map(|row| Vec::from_iter(row.keys())), "rows": shown })
    };
    json!({ "values": values, "tables": tables.into_iter().map(table).collect::<Vec<_>>() })
}

pub fn show(id: &str) -> Result<Response> {
    let run = Run::read(id).map_err(|error| match error.kind == ErrorKind::NOT_FOUND {
        true => Error::not_found("There is no such run. Only the newest are kept."),
        false => error,
    })?;
    let download =
        |path: &String| json!({ "name": path.rsplit('/').next(), "address": address_of(&run.folder().join(path)) });
    let values = json!({
        "run": run,
        "caution": run.caution(),
        "has_ended": run.status.has_ended(),
        "steps": run.steps()?,
        "data": run::data::read(&run.folder())?.map(data_view),
        "folder": address_of(&run.folder()),
        "downloads": run.outputs.downloads.iter().map(download).collect::<Vec<_>>(),
    });
    page("run.html", values)
}

#[derive(Deserialize)]
pub struct Start {
    #[serde(default)]
    parameters: Map<String, Value>,
    #[serde(default)]
    confirm: bool,
    #[serde(default)]
    dry_run: bool,
    base_url: Option<String>,
}

pub fn start(key: &str, Start { parameters, confirm, dry_run, base_url }: Start) -> Result<String> {
    playbooks::listing(key)?;
    let order = Order { confirm, dry_run, base_url, pictures: true, ..Order::new(Playbook::load(key)?, parameters) };
    Ok(format!("/runs/{}", order.start()?))
}

#[derive(Deserialize)]
pub struct Answering {
    /// The number of the pause that the page showed.
    pause: u32,
    answer: Answer,
}

pub fn answer(id: &str, Answering { pause, answer }: Answering) -> Result<()> {
    let run = Run::read(id)?;
    if run.pause.as_ref().is_none_or(|now| now.number != pause) {
        return Err(Error::conflict("That question has been answered already."));
    }
    run::resume(&run, answer).map(drop)
}
