//! A course as one static site: a page with every chapter, and beside it a folder with each chapter's own site.

use backlot_sdk::prelude::*;

use super::pages::Published;
use super::site::{Site, Source};
use crate::course::Course;
use crate::hiding::Censor;
use crate::recording::Recording;
use crate::templates;

const FOLDER: &str = "chapter-";

/// For each chapter, its recording if that is published.
fn published(course: &Course) -> impl Iterator<Item = Option<Recording>> {
    course.chapters.iter().map(|chapter| chapter.finished().filter(Recording::is_published))
}

/// The recording whose site is in a folder of the course's.
pub fn recording_in(course: &Course, folder: &str) -> Option<Recording> {
    let index = folder.strip_prefix(FOLDER)?.parse::<usize>().ok()?.checked_sub(1)?;
    course.chapters.get(index)?.finished().filter(Recording::is_published)
}

/// A page that `is_live` is served by Backlot, and so can tell of the videos that are still being made.
pub fn index(course: &Course, is_live: bool) -> Result<String> {
    let recordings: Vec<_> = published(course).collect();
    let censor = Censor::of(recordings.iter().flatten().flat_map(|it| it.hiding.all()));
    let mut chapters = Vec::new();
    for ((chapter, recording), number) in course.chapters.iter().zip(&recordings).zip(1..) {
        chapters.push(json!({
            "title": censor.text(&chapter.title),
            "objective": censor.text(&chapter.objective),
            "folder": format!("{FOLDER}{number}/"),
            "story": recording.as_ref().map(Published::of).transpose()?.flatten().map(|published| published.story),
            "video": recording.as_ref().map(|it| &it.publication.video),
            "coming": is_live && recording.as_ref().is_some_and(super::is_rendering),
        }));
    }
    let unrecorded = || Error::conflict(format!("No chapter of {:?} is published yet. Record one first.", course.name));
    let mut look = chapters.iter().map(|it| &it["story"]).find(|it| it.is_object()).ok_or_else(unrecorded)?.clone();
    (look["title"], look["intro"]) = (censor.text(&course.name).into(), censor.text(&course.description).into());
    // Readers' progress is kept under this, and it must not lead to the course on the owner's machine.
    let key = course.created_at;
    templates::render("course.html", &json!({ "story": look, "chapters": chapters, "key": key }))
}

pub fn site(course: &Course) -> Result<Site> {
    let mut site = Site::default();
    for (recording, number) in published(course).zip(1..) {
        let files = recording.as_ref().map(Site::of).transpose()?.unwrap_or_default().0;
        site.0.extend(files.into_iter().map(|(name, source)| (format!("{FOLDER}{number}/{name}"), source)));
    }
    site.0.push(("index.html".into(), Source::Text(index(course, false)?)));
    Ok(site)
}
