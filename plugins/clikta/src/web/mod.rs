//! The routes. Share, watch and screenshot links are open to whoever has one; the rest is the owner's dashboard.

mod dashboard;

use backlot_sdk::context;
use backlot_sdk::prelude::*;
use backlot_sdk::web::{Request, Response};

use crate::library::Screenshot;
use crate::recording::{Recording, Status, is_id};
use crate::story::Story;
use crate::{publish, templates};

pub fn handle(request: Request) -> Result<Response> {
    let segments = request.segments();
    let segments: Vec<_> = segments.iter().map(String::as_str).collect();
    match (request.method.as_str(), segments.as_slice()) {
        ("GET", ["share", share_id, file @ ..]) => shared(&request, share_id, file),
        // The page keeps itself up to date, which it may do only from under its prefix.
        ("GET", ["watch", id]) if is_id(id) => Ok(Response::redirect(&format!("{}/watch/{id}/steps", context().base))),
        ("GET", ["watch", id, "steps"]) => watch(id),
        ("GET", ["watch", id, "pictures", name]) if is_file_name(name) => {
            Ok(Response::file(Recording::load(id)?.picture(name)))
        }
        ("GET", ["screenshots", id]) => {
            page("screenshot.html", json!({ "screenshot": Screenshot::load(id)?.ok_or_else(no_page)? }))
        }
        ("GET", ["screenshots", id, "picture.jpg"]) => Ok(Response::file(Screenshot::picture(id)?)),
        (method, path) => request.require_owner().and_then(|()| dashboard::handle(&request, method, path)),
    }
}

fn no_page() -> Error {
    Error::not_found("There is no such page. The recording may have been deleted.")
}

fn is_file_name(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, extension)| is_id(stem) && is_id(extension))
}

fn page(template: &str, mut values: Value) -> Result<Response> {
    values["base"] = json!(context().base);
    // The owner's prefix carries their authority, so links that may be passed on do without it.
    values["public"] = json!(settings::base_url()?);
    Ok(Response::html(templates::render(template, &values)?).header("cache-control", "no-store"))
}

fn shared(request: &Request, share_id: &str, file: &[&str]) -> Result<Response> {
    let id = if is_id(share_id) { store::read_text(publish::share_file(share_id))? } else { None };
    let site = crate::recording::site(&id.ok_or_else(no_page)?);
    let file = match file {
        // The pages' links are relative to the folder.
        [] if !request.path.ends_with('/') => {
            return Ok(Response::redirect(&format!("{}/share/{share_id}/", context().base)));
        }
        [] => site.join("index.html"),
        [name] if is_file_name(name) => site.join(name),
        ["images", name] if is_file_name(name) => site.join("images").join(name),
        _ => return Err(no_page()),
    };
    let response = Response::file(file).header("cache-control", "no-cache");
    Ok(if request.parameter("download").is_some() {
        response.header("content-disposition", "attachment")
    } else {
        response
    })
}

fn watch(id: &str) -> Result<Response> {
    let recording = Recording::load(id)?;
    let (is_live, share_url) = (recording.status == Status::Recording, recording.share_url());
    page("watch.html", json!({ "id": id, "story": Story::of(&recording), "live": is_live, "share_url": share_url }))
}
