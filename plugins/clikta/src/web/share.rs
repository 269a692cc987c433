//! A published site, of a recording or of a course, for whoever has its link.

use backlot_sdk::context;
use backlot_sdk::prelude::*;
use backlot_sdk::web::{Request, Response};

use super::{download, file, is_file_name, no_page};
use crate::course::{self, Course};
use crate::publish::pages::Published;
use crate::publish::site::{self, Site};
use crate::publish::{self, PDF, export};
use crate::recording::Recording;

const SITE_ARCHIVE: &str = "site.zip";
const MARKDOWN_ARCHIVE: &str = "markdown.zip";

pub fn handle(request: &Request, share_id: &str, path: &[&str]) -> Result<Response> {
    let recording = store::read_text(publish::share_file(share_id))?.map(|id| Recording::load(&id)).transpose()?;
    let course = Course::shared_as(share_id)?.filter(Course::is_published);
    let response = match (recording.filter(Recording::is_published), course) {
        (None, None) => return Err(no_page()),
        // The pages' links are relative to the folder.
        _ if path.is_empty() && !request.path.ends_with('/') => {
            return Ok(Response::redirect(&format!("{}/share/{share_id}/", context().mount)));
        }
        (Some(recording), _) => of_recording(&recording, path)?,
        (_, Some(course)) => of_course(&course, path)?,
    };
    let response = response.header("cache-control", "no-cache");
    Ok(if request.parameter("download").is_some() { download(response) } else { response })
}

fn of_recording(recording: &Recording, path: &[&str]) -> Result<Response> {
    let packed = |site: Site, name| Ok(download(Response::file(site.pack(&site::copies(recording), name)?)));
    match path {
        [] | ["index.html"] => match Published::of(recording)?.filter(|_| publish::is_rendering(recording)) {
            Some(published) => published.index(recording, true).map(Response::html),
            None => file(recording.site().join("index.html")),
        },
        [PDF] => export::print(recording).map(Response::file),
        [SITE_ARCHIVE] => packed(Site::of(recording)?, SITE_ARCHIVE),
        [MARKDOWN_ARCHIVE] => packed(Site::of(recording)?.markdown(), MARKDOWN_ARCHIVE),
        [name] if is_file_name(name) => file(recording.site().join(name)),
        ["images", name] if is_file_name(name) => file(recording.site().join("images").join(name)),
        _ => Err(no_page()),
    }
}

fn of_course(course: &Course, path: &[&str]) -> Result<Response> {
    match path {
        [] | ["index.html"] => publish::course::index(course, true).map(Response::html),
        [SITE_ARCHIVE] => Ok(download(Response::file(
            publish::course::site(course)?.pack(&course::copies(&course.id), SITE_ARCHIVE)?,
        ))),
        [folder, rest @ ..] => of_recording(&publish::course::recording_in(course, folder).ok_or_else(no_page)?, rest),
    }
}
