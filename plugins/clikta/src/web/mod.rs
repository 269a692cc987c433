//! The routes. Share, watch and screenshot links are open to whoever has one; the rest is the owner's dashboard.

mod dashboard;
mod editor;
mod share;

use backlot_sdk::prelude::*;
use backlot_sdk::web::{Request, Response};
use backlot_sdk::{ErrorKind, context};

use crate::recording::{Recording, Status, is_id};
use crate::screenshots::Screenshot;
use crate::story::Story;
use crate::{session, templates};

/// A command ends with its call, so its recording counts as under way for this long after a step.
const RECENT_MS: u64 = 60_000;

pub fn handle(request: Request) -> Result<Response> {
    let error = match route(&request) {
        Ok(response) => return Ok(response),
        Err(error) => Error { message: for_people(&error.message), ..error },
    };
    if !request.header("accept").is_some_and(|types| types.contains("text/html")) {
        return Err(error);
    }
    let statuses = [(ErrorKind::NOT_FOUND, 404), (ErrorKind::DENIED, 403), (ErrorKind::CONFLICT, 409)];
    let status = statuses.iter().find(|(kind, _)| *kind == error.kind).map_or(500, |(_, status)| *status);
    Ok(page("notice.html", json!({ "is_gone": status == 404, "message": error.message }))?.status(status))
}

fn route(request: &Request) -> Result<Response> {
    let segments = request.segments();
    let segments: Vec<_> = segments.iter().map(String::as_str).collect();
    match (request.method.as_str(), segments.as_slice()) {
        ("GET", ["share", share_id, file @ ..]) if is_id(share_id) => share::handle(request, share_id, file),
        ("GET", ["share", ..]) => Err(no_page()),
        // The page keeps itself up to date, which it may do only from under its prefix.
        ("GET", ["watch", id]) if is_id(id) => Ok(Response::redirect(&format!("{}/watch/{id}/steps", context().base))),
        ("GET", ["watch", id, "steps"]) => watch(id),
        ("GET", ["watch", id, "pictures", name]) if is_file_name(name) => file(Recording::load(id)?.picture(name)),
        ("GET", ["screenshots", id]) => {
            page("screenshot.html", json!({ "screenshot": Screenshot::load(id)?.ok_or_else(no_page)? }))
        }
        ("GET", ["screenshots", id, "picture.jpg"]) => file(Screenshot::picture(id)?),
        (method, path) => request.require_owner().and_then(|()| dashboard::handle(request, method, path)),
    }
}

/// A message without the sentences that are for an agent: those that name a tool, or an argument in backticks.
fn for_people(message: &str) -> String {
    let is_for_agents = |sentence: &&str| {
        let mut quoted = sentence.split('`').skip(1).step_by(2);
        sentence.contains("clikta_") || quoted.any(|code| !code.starts_with("backlot "))
    };
    let kept: String = message.split_inclusive(". ").filter(|sentence| !is_for_agents(sentence)).collect();
    if kept.is_empty() { message.replace('`', "") } else { kept.trim_end().replace('`', "") }
}

fn no_page() -> Error {
    Error::not_found("There is no such page. The recording may have been deleted.")
}

fn is_file_name(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, extension)| is_id(stem) && is_id(extension))
}

fn file(path: store::Path) -> Result<Response> {
    store::stat(&path)?.map(|_| Response::file(path)).ok_or_else(no_page)
}

fn download(response: Response) -> Response {
    response.header("content-disposition", "attachment")
}

fn page(template: &str, mut values: Value) -> Result<Response> {
    let context = context();
    // The owner's prefix carries their authority, so whatever may be passed on does without it.
    (values["public"], values["mount"]) = (json!(format!("{}{}", context.origin, context.mount)), json!(context.mount));
    values["base"] = json!(context.base);
    Ok(Response::html(templates::render(template, &values)?).header("cache-control", "no-store"))
}

/// Whether steps are being added to it now.
fn is_live(recording: &Recording) -> bool {
    let is_recent = recording.recorder.hold_job.is_none() && system::now() < recording.updated_at + RECENT_MS;
    recording.status == Status::Recording
        && !recording.recorder.tabs.is_empty()
        && (session::is_held(recording) || is_recent)
}

fn watch(id: &str) -> Result<Response> {
    let recording = Recording::load(id)?;
    let state = match recording.status {
        Status::Recording if is_live(&recording) => "live",
        Status::Recording => "paused",
        _ if !recording.doubts.is_empty() => "held",
        _ => "finished",
    };
    page(
        "watch.html",
        json!({ "id": id, "story": Story::of(&recording), "state": state, "share_url": recording.share_url() }),
    )
}

#[cfg(test)]
mod tests {
    use super::for_people;

    #[test]
    fn a_page_names_no_tool_and_no_argument() {
        let message =
            "Step 3 was not done. Call again with `confirm: true`. clikta_reshoot tries again. Run `backlot up`.";
        assert_eq!(for_people(message), "Step 3 was not done. Run backlot up.");
    }
}
