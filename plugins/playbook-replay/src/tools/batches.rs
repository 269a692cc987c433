//! Starting, following and cancelling batches.

use std::time::Duration;

use backlot_replay::upload_path;
use backlot_sdk::json::fitting;
use backlot_sdk::prelude::*;
use serde_json::Map;

use super::{longest_wait, next_offset, reply};
use crate::batch::report::Report;
use crate::batch::{self, Again, Batch, Format, Plan, Source};
use crate::library::Playbook;
use crate::run::{Order, Status};

pub const START: &str = "Runs a playbook once for each row, after checking them all. Returns a batch_id at once.";
pub const RESULT: &str = "A batch's status, and each row's status, effect and data.";
/// How much of a reply the rows may take. The host pages one at 38,000 bytes.
const ROWS_BYTES: usize = 34_000;
/// A row that has read more gives only the file.
const DATA_BYTES: u64 = 20_000;

#[derive(Deserialize, JsonSchema)]
pub struct Start {
    playbook: Option<String>,
    rows: Option<Vec<Map<String, Value>>>,
    /// Instead: CSV, XLSX or JSON Lines, in a granted folder.
    file: Option<String>,
    /// Values for every row.
    parameters: Option<Map<String, Value>>,
    /// The user agrees to its destructive steps.
    confirm: Option<bool>,
    dry_run: Option<bool>,
    base_url: Option<String>,
    profile: Option<String>,
    /// A batch_id: run its rows that had no effect.
    resume: Option<String>,
}

pub fn start(args: Start) -> Result<Reply> {
    let source = match (args.rows, args.file) {
        (Some(_), Some(_)) => return Err(Error::invalid("Give rows or file, and not both.")),
        (Some(rows), None) => Some(Source::Objects(rows)),
        (None, Some(name)) => Some(Source::File { bytes: store::read(upload_path(&name)?)?.unwrap_or_default(), name }),
        (None, None) => None,
    };
    let given = Again {
        playbook: args.playbook.as_deref().map(Playbook::find).transpose()?,
        source,
        parameters: args.parameters.unwrap_or_default(),
        confirm: args.confirm == Some(true),
        dry_run: args.dry_run == Some(true),
        base_url: args.base_url,
        profile: args.profile,
        ..Again::default()
    };
    let batch = start_or_resume(args.resume.as_deref(), given)?;
    let notes = Some(&batch.notes).filter(|notes| !notes.is_empty());
    reply(json!({ "batch_id": batch.id, "total": batch.total, "notes": notes }))
}

pub(super) fn start_or_resume(resume: Option<&str>, given: Again) -> Result<Batch> {
    if let Some(id) = resume {
        return batch::resume(id, given);
    }
    let Again { playbook, called, source, parameters, confirm, dry_run, base_url, profile } = given;
    let playbook = playbook.ok_or_else(|| Error::invalid("Name the playbook."))?;
    let source = source.ok_or_else(|| Error::invalid("Give rows or file."))?;
    Plan::new(Order { confirm, dry_run, base_url, profile, called, ..Order::new(playbook, parameters) }, source)?
        .start()
}

#[derive(Deserialize, JsonSchema)]
pub struct Follow {
    batch_id: String,
    wait_seconds: Option<f64>,
    offset: Option<usize>,
}

pub fn result(args: Follow) -> Result<Reply> {
    let patience = Duration::from_secs_f64(args.wait_seconds.unwrap_or(0.0).clamp(0.0, longest_wait().as_secs_f64()));
    describe(&Batch::wait(&args.batch_id, patience, |batch| batch.status != Status::Running)?, args.offset.unwrap_or(0))
}

pub(super) fn cancel(batch: &Batch) -> Result<Reply> {
    batch::stop(batch)?;
    describe(&Batch::wait(&batch.id, longest_wait(), |batch| batch.status.has_ended())?, 0)
}

fn describe(batch: &Batch, offset: usize) -> Result<Reply> {
    let report = Report::of(batch)?;
    let with_data = |number: usize| {
        let mut row = report.row(number);
        match report.data_file(number) {
            Some(file) if store::stat(&file)?.is_some_and(|it| it.size > DATA_BYTES) => {
                row["data_file"] = store::locate(file)?.into()
            }
            Some(_) => row["data"] = report.data(number)?.into(),
            None => {}
        }
        Ok(row)
    };
    let mut fault: Result<()> = Ok(());
    let rows =
        (1..=batch.total).skip(offset).map_while(|number| with_data(number).map_err(|error| fault = Err(error)).ok());
    let (rows, mut result) = (fitting(rows, ROWS_BYTES), report.head());
    fault?;
    let file = Format::Csv.file(batch);
    result["report"] = store::stat(&file)?.map(|_| store::locate(&file)).transpose()?.into();
    result["resumable"] = Some(report.left()).filter(|left| *left > 0 && batch.status.has_ended()).into();
    result["next_offset"] = next_offset(offset, rows.len(), batch.total).into();
    result["rows"] = rows.into();
    reply(result)
}
