//! The list of batches, where a dropped file is checked and started, and the page of one.

use backlot_flow::{Parameter, ParameterType};
use backlot_sdk::prelude::*;
use backlot_sdk::web::Response;
use base64::prelude::*;
use serde_json::Map;

use super::{PAGE_SIZE, page, paging, playbooks};
use crate::batch::report::Report;
use crate::batch::{self, Again, Batch, Format, Plan, Source};
use crate::library::{self, Playbook};
use crate::run::{Order, Status};

/// How many of a file's rows are shown before it is run.
const PREVIEWED: usize = 5;

/// What any of the pages' forms sends. The file comes each time, since it may hold secrets and is not kept.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Form {
    playbook: String,
    file_name: String,
    /// In base64.
    file_content: Option<String>,
    parameters: Map<String, Value>,
    confirm: bool,
    dry_run: bool,
    base_url: Option<String>,
}

impl Form {
    fn source(&self) -> Result<Option<Source>> {
        let bytes = self.file_content.as_ref().map(|content| BASE64_STANDARD.decode(content)).transpose();
        Ok(bytes.or_invalid("The file")?.map(|bytes| Source::File { name: self.file_name.clone(), bytes }))
    }

    fn plan(self) -> Result<Plan> {
        playbooks::listing(&self.playbook)?;
        let source = self.source()?.ok_or_else(|| Error::invalid("Choose a file that has rows."))?;
        let Self { playbook, parameters, confirm, dry_run, base_url, .. } = self;
        Plan::new(Order { confirm, dry_run, base_url, ..Order::new(Playbook::load(&playbook)?, parameters) }, source)
    }

    fn again(self) -> Result<Again> {
        Ok(Again { source: self.source()?, parameters: self.parameters, confirm: self.confirm, ..Again::default() })
    }
}

pub fn list(offset: usize) -> Result<Response> {
    let (ids, index) = (batch::newest_first()?, library::index()?);
    let row = |id: &String| Batch::read(id).map_or_else(|error| json!({ "unreadable": error.message }), |it| json!(it));
    let mut batches: Vec<_> = ids.iter().skip(offset).take(PAGE_SIZE).map(row).collect();
    batches.sort_by(|one, other| other["started_at"].as_str().cmp(&one["started_at"].as_str()));
    page(
        "batches.html",
        json!({ "batches": batches, "paging": paging(offset, ids.len()), "playbooks": index.search("") }),
    )
}

/// A part of the page: what a file's rows would be read as, and what is wrong with them.
pub fn check(form: Form) -> Result<Response> {
    let plan = Form { confirm: false, ..form }.plan()?;
    let (flow, rows) = (&plan.order.playbook.flow, &plan.rows);
    let is_secret = |name: &str| flow.all_parameters().any(|it| it.name == name && it.kind == ParameterType::Secret);
    let preview = rows.rows.iter().take(PREVIEWED).map(|row| {
        let cell = |name: &String| {
            row.values.get(name).map(|value| if is_secret(name) { json!("••••••") } else { value.clone() })
        };
        json!({ "line": row.line, "cells": rows.columns.iter().map(cell).collect::<Vec<_>>() })
    });
    let lacks_cells = |it: &&Parameter| rows.rows.iter().any(|row| !row.values.contains_key(&it.name));
    let values = json!({
        "total": rows.rows.len(),
        "wrong": rows.rows.iter().filter(|row| !row.faults.is_empty()).count(),
        "faults": plan.faults(),
        "notes": rows.notes,
        "columns": rows.columns,
        "preview": preview.collect::<Vec<_>>(),
        "question": plan.question(),
        "read_only": flow.read_only,
        "shared": flow.parameters.iter().filter(lacks_cells).collect::<Vec<_>>(),
        "logins": flow.login_parameters.iter().filter(lacks_cells).collect::<Vec<_>>(),
    });
    page("batch-check.html", values)
}

pub fn start(form: Form) -> Result<String> {
    Ok(format!("/batches/{}", form.plan()?.start()?.id))
}

pub fn resume(id: &str, form: Form) -> Result<()> {
    batch::resume(id, form.again()?).map(drop)
}

pub fn repeat(id: &str, form: Form) -> Result<String> {
    Ok(format!("/batches/{}", batch::repeat(id, form.again()?)?.id))
}

pub fn cancel(id: &str) -> Result<()> {
    batch::stop(&Batch::read(id)?)
}

pub fn show(id: &str, offset: usize, only_failed: bool) -> Result<Response> {
    let batch = Batch::read(id)?;
    let (report, has_ended) = (Report::of(&batch)?, batch.status.has_ended());
    let numbers: Vec<_> = if only_failed { report.failures().collect() } else { (1..=batch.total).collect() };
    let row = |number: &usize| {
        let mut row = report.row(*number);
        row["given"] = report.values(*number).into_iter().take(3).map(|pair| json!(pair)).collect();
        row
    };
    let may_go_on = has_ended && (report.left() > 0 || batch.status == Status::Rehearsed);
    let (secrets, needs_file) = if may_go_on { batch::secrets_of(&batch)? } else { Default::default() };
    let logins = may_go_on.then(|| Playbook::load(&batch.key).ok()).flatten().map(|it| it.flow.login_parameters);
    let (logins, failures) = (logins.unwrap_or_default(), report.failures().count());
    let values = json!({
        "batch": batch,
        "has_ended": has_ended,
        "counts": report.counts(),
        "failures": failures,
        "left": report.left(),
        "secrets": secrets.iter().filter(|name| logins.iter().all(|it| it.name != **name)).collect::<Vec<_>>(),
        "logins": logins,
        "needs_file": needs_file,
        "only_failed": only_failed,
        "paging": paging(offset, numbers.len()),
        "rows": numbers.iter().skip(offset).take(PAGE_SIZE).map(row).collect::<Vec<_>>(),
    });
    page("batch.html", values)
}

pub fn report(id: &str, name: &str) -> Result<Response> {
    let batch = Batch::read(id)?;
    let file = Report::of(&batch)?.write(Format::of(name)?)?;
    Ok(Response::file(file).header("content-disposition", "attachment").header("cache-control", "no-store"))
}
