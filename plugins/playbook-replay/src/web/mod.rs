//! The dashboard's Playbooks, Runs and Batches pages. They are the owner's alone, and their forms post JSON.

mod batches;
mod playbooks;
mod recordings;
mod runs;
mod views;

use backlot_sdk::context;
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use backlot_sdk::web::{Request, Response};
use minijinja::Environment;

/// How many rows a list shows at once.
const PAGE_SIZE: usize = 50;

macro_rules! embed {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!("../../", $folder, "/", $name)))),*] };
}

const TEMPLATES: &[(&str, &str)] = embed!("templates": "analysis.html", "base.html", "batch.html", "batch-check.html", "batch-parts.html",
    "batches.html", "connect.html", "gone.html",
    "keyframes.html", "parts.html", "playbook.html", "playbooks.html", "record.html", "recording.html", "run.html",
    "run-form.html", "runs.html");
const ASSETS: &[(&str, &str)] = embed!("assets": "batches.css", "batches.js", "editor.css", "editor.js", "edits.js", "forms.js", "pages.css", "picker.js", "unsaved.js");

pub fn handle(request: Request) -> Result<Response> {
    request.require_owner()?;
    let segments = request.segments();
    let path: Vec<_> = segments.iter().map(String::as_str).collect();
    match request.method.as_str() {
        "GET" => show(&request, &path).or_else(|error| {
            let status = if error.kind == backlot_sdk::ErrorKind::NOT_FOUND { 404 } else { 500 };
            Ok(page("gone.html", json!({ "message": error.message }))?.status(status))
        }),
        "POST" if path == ["batches", "check"] => batches::check(request.json()?),
        "POST" => Ok(Response::json(&json!({ "next": act(&request, &path)?.map(|next| context().base + &next) }))),
        _ => Err(no_page()),
    }
}

fn show(request: &Request, path: &[&str]) -> Result<Response> {
    let offset = request.parameter("offset").and_then(|offset| offset.parse().ok()).unwrap_or(0);
    let playbook = |key, template| playbooks::show(key, template, &request.parameter("removed").unwrap_or_default());
    match *path {
        [] => playbooks::list(&request.parameter("search").unwrap_or_default(), offset),
        ["playbook", key] => playbook(key, "keyframes.html"),
        ["playbook", key, "analysis"] => playbook(key, "analysis.html"),
        ["playbook", key, "run"] => playbook(key, "run-form.html"),
        ["playbook", key, "connect"] => playbook(key, "connect.html"),
        ["record"] => page("record.html", json!({})),
        ["recordings", id] => recordings::show(id),
        ["runs"] => runs::list(offset),
        ["runs", id] => runs::show(id),
        ["batches"] => batches::list(offset),
        ["batches", id] => batches::show(id, offset, request.parameter("failed").is_some()),
        ["batches", id, name @ ("report.csv" | "report.json")] => batches::report(id, name),
        ["files", folder @ ("playbooks" | "recordings" | "runs"), ref rest @ ..] => file(folder, rest),
        ["assets", name] => asset(name),
        _ => Err(no_page()),
    }
}

/// Returns the page to go to next, unless that is the same one.
fn act(request: &Request, path: &[&str]) -> Result<Option<String>> {
    match *path {
        ["import"] => playbooks::import(request.json()?).map(Some),
        ["playbook", key, "edit"] => playbooks::edit(key, request.json()?).map(Some),
        ["playbook", key, "offer"] => playbooks::take_offer(key, request.json()?).map(Some),
        ["playbook", key, "analyze"] => playbooks::analyze(key).map(Some),
        ["playbook", key, "delete"] => playbooks::delete(key).map(Some),
        ["playbook", key, "run"] => runs::start(key, request.json()?).map(Some),
        ["record"] => recordings::start(request.json()?).map(Some),
        ["recordings", id, "stop"] => recordings::stop(id).map(Some),
        ["runs", id, "answer"] => runs::answer(id, request.json()?).map(|()| None),
        ["batches"] => batches::start(request.json()?).map(Some),
        ["batches", id, "resume"] => batches::resume(id, request.json()?).map(|()| None),
        ["batches", id, "repeat"] => batches::repeat(id, request.json()?).map(Some),
        ["batches", id, "cancel"] => batches::cancel(id).map(|()| None),
        ["runs", id, "cancel"] => call("cancel_run", json!({ "run_id": id })).map(|()| None),
        _ => Err(no_page()),
    }
}

/// Does what a client's call of one of the plugin's tools would do.
fn call(tool: &str, arguments: Value) -> Result<()> {
    crate::plugin().call(tool, arguments).map(drop)
}

fn no_page() -> Error {
    Error::not_found("There is no such page.")
}

fn page(template: &str, mut values: Value) -> Result<Response> {
    values["base"] = context().base.into();
    let mut templates = Environment::new();
    // An entry is compiled only if it is used.
    templates.set_loader(|name| Ok(TEMPLATES.iter().find(|it| it.0 == name).map(|it| it.1.into())));
    let html = templates.get_template(template).and_then(|template| template.render(values));
    Ok(Response::html(html.or_failed("Writing the page")?).header("cache-control", "no-store"))
}

/// Where a list's links to newer and older rows lead.
fn paging(offset: usize, total: usize) -> Value {
    json!({
        "newer": (offset > 0).then(|| offset.saturating_sub(PAGE_SIZE)),
        "older": Some(offset.saturating_add(PAGE_SIZE)).filter(|next| *next < total),
    })
}

/// The address of a file of the store, after the base.
fn address_of(path: &Path) -> String {
    let encode =
        |part: &str| url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20");
    format!("/files/{}", path.to_string().split('/').map(encode).collect::<Vec<_>>().join("/"))
}

/// Pictures and a recording's video are shown. Anything else is saved, since a site may have written it.
fn file(folder: &str, rest: &[&str]) -> Result<Response> {
    if rest.iter().any(|part| part.starts_with('.') || part.contains(['/', '\\'])) {
        return Err(no_page());
    }
    let response = Response::file(rest.iter().fold(Path::private(folder), |path, part| path.join(part)));
    Ok(match rest.last() {
        Some(name) if name.ends_with(".jpg") => response.header("cache-control", "private, max-age=3600"),
        Some(name) if folder == "recordings" && name.ends_with(".mp4") => response,
        _ => response.header("content-disposition", "attachment"),
    })
}

fn asset(name: &str) -> Result<Response> {
    let (_, text) = ASSETS.iter().find(|asset| asset.0 == name).ok_or_else(no_page)?;
    let kind = if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    Ok(Response::bytes(kind, *text))
}
