//! The plugin's HTTP paths.

use backlot_sdk::context;
use backlot_sdk::prelude::*;
use backlot_sdk::web::{Request, Response};

use crate::note::Id;
use crate::{api, dashboard, notebook, scripts};

const DEFAULT_ROUTE: &str = "/api/annotations";

/// The policy reads both of these too: `dir` moves the folder, and `route` adds a mount.
#[derive(Deserialize)]
struct Settings {
    route: Option<String>,
}

/// The `route` setting, with no slash at its end.
pub fn route() -> Result<String> {
    let route = settings::get::<Settings>()?.route;
    Ok(route.map_or(DEFAULT_ROUTE.into(), |route| format!("/{}", route.trim().trim_matches('/'))))
}

pub fn handle(request: Request) -> Result<Response> {
    let mount = context().mount;
    let segments = request.segments();
    let path: Vec<&str> = segments.iter().map(String::as_str).collect();
    if mount == route()? && !context().owner {
        return under_route(&request, &path);
    }
    match (request.method.as_str(), path.as_slice()) {
        // Once the route has moved, its default place must not go on answering.
        (_, ["annotations", rest @ ..])
            if format!("{mount}/annotations") != DEFAULT_ROUTE || route()? == DEFAULT_ROUTE =>
        {
            under_route(&request, rest)
        }
        ("GET", [name]) if name.ends_with(".png") => picture(name),
        ("GET", _) => dashboard::handle(&request, &path),
        _ => Err(Error::not_found(format!("There is no such route. Annotations are at {}.", route()?))),
    }
}

fn under_route(request: &Request, path: &[&str]) -> Result<Response> {
    let response = match (request.method.as_str(), path) {
        ("GET", ["widget.js"]) => Response::bytes("text/javascript; charset=utf-8", scripts::widget()),
        ("GET", [name]) if name.ends_with(".png") => return picture(name),
        _ => {
            let answer = api::answer(request, path)?;
            let response = Response::bytes("application/json", answer.json).status(answer.status);
            match answer.etag {
                Some(etag) => response.header("etag", &etag),
                None => response,
            }
        }
    };
    Ok(response.header("cache-control", "no-cache"))
}

fn picture(name: &str) -> Result<Response> {
    let file = match name.strip_suffix(".after.png") {
        Some(id) => Id::parse(id)?.after_picture(),
        None => Id::parse(name.strip_suffix(".png").unwrap_or(name))?.picture(),
    };
    let (bytes, media_type) =
        notebook::read_picture(&file)?.ok_or_else(|| Error::not_found(format!("There is no picture {file}.")))?;
    Ok(Response::bytes(media_type, bytes).header("cache-control", "no-cache"))
}
