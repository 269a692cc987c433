//! The guide, the clickable demo, and the page that a share link opens.

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use base64::prelude::*;

use super::markdown;
use crate::recording::Recording;
use crate::story::Story;
use crate::{pictures, templates};

/// Stands in a page for a picture's bytes. Text cannot forge it, since its `<` would be escaped.
const EMBED: &str = "<embed-picture ";

/// Writes the site, with the images that [`mark_images`] has left in `scratch`.
pub fn write(recording: &Recording, story: &Story, scratch: &Path) -> Result<()> {
    let images = recording.site().join("images");
    for marked in store::entries(scratch.join("images"))? {
        store::copy(scratch.join("images").join(&marked.name), images.join(&marked.name))?;
    }
    write_page(recording, story, "demo.html")?;
    write_page(recording, story, "guide.html")?;
    store::write(recording.site().join("guide.md"), markdown::guide(story))?;
    write_index(recording, story)?;
    let is_used = |name: &str| story.steps_and_ending().flat_map(|step| &step.image).any(|image| image.ends_with(name));
    store::entries(&images)?
        .iter()
        .filter(|entry| !is_used(&entry.name))
        .try_for_each(|it| store::remove(images.join(&it.name)))
}

pub fn write_index(recording: &Recording, story: &Story) -> Result<()> {
    write_page(recording, story, "index.html")
}

/// Makes, in `scratch`, the images that the site lacks.
pub fn mark_images(recording: &Recording, story: &Story, scratch: &Path) -> Result<()> {
    for (index, step) in story.steps_and_ending().enumerate() {
        let (Some(image), Some(still)) = (&step.image, step.view.still()) else { continue };
        if store::stat(recording.site().join(image))?.is_some() {
            continue;
        }
        log::progress(index, Some(story.steps.len() + 1), "Writing the guide");
        let mut bytes = pictures::read(recording, still)?;
        if step.view.target.is_some() {
            let mut marked = pictures::decode(&bytes)?;
            for area in step.view.target.iter().chain(&step.view.drop) {
                pictures::mark(&mut marked, step.view.size, *area, recording.look.color);
            }
            bytes = pictures::encode(&marked)?;
        }
        store::write_quickly(scratch.join(image), bytes)?;
    }
    Ok(())
}

/// Writes a page a picture at a time, so that a long demo is never in memory whole.
fn write_page(recording: &Recording, story: &Story, name: &str) -> Result<()> {
    let page = templates::render(name, &json!({ "story": story, "video": recording.publication.video }))?;
    let draft = recording.folder().join("draft.html");
    let mut parts = page.split(EMBED);
    store::write_quickly(&draft, parts.next().unwrap_or_default())?;
    let written = parts.filter_map(|part| part.split_once('>')).try_for_each(|(picture, rest)| {
        let kind = if picture.ends_with(".png") { "png" } else { "jpeg" };
        let data = BASE64_STANDARD.encode(pictures::read(recording, picture)?);
        store::append_quickly(&draft, format!("data:image/{kind};base64,{data}{rest}"))
    });
    // An empty durable append sends the whole file to the disk before it takes the old one's place.
    let placed = written
        .and_then(|()| store::append(&draft, ""))
        .and_then(|()| store::rename(&draft, recording.site().join(name)));
    store::remove(&draft).and(placed)
}
