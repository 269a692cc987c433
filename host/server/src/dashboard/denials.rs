//! The page on which the owner sees the edit that allows a denial, and makes it.

use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect};
use backlot_runtime::Lineup;
use backlot_runtime::allowances::{self, Denial, Edit};
use backlot_shapes::{Error, OrError, Result};
use backlot_store::blocking;
use serde::Deserialize;
use serde_json::json;

use super::frame::shell;
use crate::app::App;
use crate::web::page::{Page, render};

const LIST: &str = "/dashboard/plugins#denials";

pub(super) async fn latest(app: &App, lineup: &Arc<Lineup>) -> Vec<Denial> {
    let (runtime, lineup) = (app.runtime.clone(), lineup.clone());
    blocking(move || allowances::denials(&runtime, &lineup)).await
}

/// None if it needs no edit any more.
async fn edit_for(app: &App, id: &str) -> Result<Option<(Denial, Edit)>> {
    let lineup = app.runtime.lineup().await;
    if let Some(error) = &lineup.policy_error {
        return Err(Error::conflict(format!("Mend the policy first. {error}")));
    }
    let denial = latest(app, &lineup).await.into_iter().find(|it| it.id.as_deref() == Some(id));
    let denial = denial.ok_or_else(|| Error::not_found("That denial is not among the latest in the audit log."))?;
    let edit = denial.remedy.is_some().then(|| Edit::allowing(&app.runtime, &denial)).transpose();
    Ok(edit.or_failed("That cannot be allowed")?.map(|edit| (denial, edit)))
}

pub(super) async fn ask(State(app): State<Arc<App>>, Path(id): Path<String>) -> Page {
    let Some((denial, edit)) = edit_for(&app, &id).await? else { return Ok(Redirect::to(LIST).into_response()) };
    let values = json!({
        "shell": shell(&app, &*app.runtime.lineup().await),
        "plugin": denial.plugin,
        "what": denial.what,
        "policy_file": app.runtime.config().policy_file().to_string_lossy(),
        "lines": edit.difference().lines().map(|line| line.split_at(1)).collect::<Vec<_>>(),
        "shown": edit.digest(),
    });
    Ok(render("allow.html", values))
}

#[derive(Deserialize)]
pub(super) struct Agreed {
    /// The digest of the edit that the page showed.
    shown: String,
}

pub(super) async fn allow(State(app): State<Arc<App>>, Path(id): Path<String>, Form(agreed): Form<Agreed>) -> Page {
    if let Some((_, edit)) = edit_for(&app, &id).await? {
        if edit.digest() != agreed.shown {
            return Err(Error::conflict("The policy has changed since that edit was shown, and was left as it is. Go back, and load the page again.").into());
        }
        let runtime = app.runtime.clone();
        blocking(move || edit.save(&runtime)).await.or_failed("The policy was not changed")?;
    }
    Ok(Redirect::to(LIST).into_response())
}
