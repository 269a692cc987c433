//! The guide, the clickable demo, and the page that a share link opens.

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use base64::prelude::*;

use super::markdown;
use crate::recording::{Recording, VERSION};
use crate::story::Story;
use crate::{layout, pictures, templates};

/// Stands in a page for a picture's bytes. Text cannot forge it, since its `<` would be escaped.
const EMBED: &str = "<embed-picture ";

/// `published.json`: what the site tells, which the recording may be ahead of. Pages that join sites are made from it.
#[derive(Serialize, Deserialize)]
pub struct Published {
    version: u32,
    pub story: Value,
}

impl Published {
    /// A site of the first release has none.
    pub fn of(recording: &Recording) -> Result<Option<Self>> {
        let published = store::read_versioned(recording.folder().join("published.json"), VERSION)?;
        Ok(published.filter(|_| recording.is_published()))
    }

    /// The page that a share link opens.
    pub fn index(&self, recording: &Recording, is_video_coming: bool) -> Result<String> {
        let values = json!({ "story": self.story, "video": recording.publication.video, "coming": is_video_coming });
        templates::render("index.html", &values)
    }
}

fn data_url(recording: &Recording, picture: &str) -> Result<String> {
    let kind = if picture.ends_with(".png") { "png" } else { "jpeg" };
    Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(pictures::read(recording, picture)?)))
}

/// Writes the site, with the images that [`mark_images`] has left in `scratch`.
pub fn write(recording: &Recording, story: &Story, scratch: &Path) -> Result<()> {
    let images = recording.site().join("images");
    for marked in store::entries(scratch.join("images"))? {
        store::copy(scratch.join("images").join(&marked.name), images.join(&marked.name))?;
    }
    let mut published = Published { version: VERSION, story: json!(story) };
    published.story["logo"] = json!(story.logo.as_ref().map(|logo| data_url(recording, logo)).transpose()?);
    write_page(recording, &published.story, "demo.html")?;
    write_page(recording, &published.story, "guide.html")?;
    store::write(recording.site().join("guide.md"), markdown::guide(story))?;
    store::write(recording.site().join("index.html"), published.index(recording, false)?)?;
    store::write(recording.folder().join("published.json"), backlot_sdk::json::encode(&published))?;
    let is_used = |name: &str| story.steps_and_ending().flat_map(|step| &step.image).any(|image| image.ends_with(name));
    store::entries(&images)?
        .iter()
        .filter(|entry| !is_used(&entry.name))
        .try_for_each(|it| store::remove(images.join(&it.name)))
}

pub fn write_index(recording: &Recording) -> Result<()> {
    let Some(published) = Published::of(recording)? else { return Ok(()) };
    store::write(recording.site().join("index.html"), published.index(recording, false)?)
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
            for ring in step.ring.into_iter().chain(step.view.drop.map(|drop| drop.grown(layout::RING_REACH))) {
                pictures::mark(&mut marked, step.view.size, ring, recording.look.color);
            }
            bytes = pictures::encode(&marked)?;
        }
        store::write_quickly(scratch.join(image), bytes)?;
    }
    Ok(())
}

/// Writes a page a picture at a time, so that a long demo is never in memory whole.
fn write_page(recording: &Recording, story: &Value, name: &str) -> Result<()> {
    let page = templates::render(name, &json!({ "story": story }))?;
    let draft = recording.folder().join("draft.html");
    let mut parts = page.split(EMBED);
    store::write_quickly(&draft, parts.next().unwrap_or_default())?;
    let written = parts
        .filter_map(|part| part.split_once('>'))
        .try_for_each(|(picture, rest)| store::append_quickly(&draft, data_url(recording, picture)? + rest));
    // An empty durable append sends the whole file to the disk before it takes the old one's place.
    let placed = written
        .and_then(|()| store::append(&draft, ""))
        .and_then(|()| store::rename(&draft, recording.site().join(name)));
    store::remove(&draft).and(placed)
}
