//! The screenshot library.

use backlot_sdk::browser::{Facts, Picture, Size};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

use crate::hiding::{self, Hiding};
use crate::pictures::Legend;
use crate::recording::{MAX_NAME, Recording, VERSION, checked_text, is_id};

#[derive(Serialize, Deserialize)]
pub struct Screenshot {
    version: u32,
    pub id: String,
    pub title: String,
    pub url: String,
    pub page_title: String,
    pub size: Size,
    pub tool_id: Option<String>,
    pub created_at: u64,
    /// The recording that it was taken during.
    #[serde(default)]
    pub recording_id: Option<String>,
}

fn screenshot_file(id: &str, extension: &str) -> Result<Path> {
    if !is_id(id) {
        return Err(Error::not_found(format!("There is no screenshot {id:?}.")));
    }
    Ok(Path::private(format!("screenshots/{id}.{extension}")))
}

impl Screenshot {
    /// One that is not stored yet. With no title it takes the page's.
    pub fn new(title: &str, Facts { url, title: page_title, viewport: size, .. }: Facts) -> Result<Self> {
        let given = checked_text("The title", title, MAX_NAME)?;
        let title = [given.as_str(), &page_title].into_iter().find(|it| !it.is_empty()).unwrap_or("Screenshot").into();
        let (id, created_at) = (system::uuid(), system::now());
        Ok(Self { version: VERSION, id, title, url, page_title, size, tool_id: None, created_at, recording_id: None })
    }

    /// Stores it with what is hidden already gone. Returns whether its picture could be searched for that.
    pub fn store(&mut self, picture: Picture, hiding: &Hiding) -> Result<bool> {
        self.write(picture.bytes()?, Legend::of(picture.contents), hiding)
    }

    fn write(&mut self, bytes: Vec<u8>, mut legend: Legend, hiding: &Hiding) -> Result<bool> {
        let covers = legend.contents.as_ref().map(|contents| hiding::covers_of_rules(hiding, contents)).transpose()?;
        let covered = legend.cover(|| Ok(bytes.clone()), self.size, covers.as_deref().unwrap_or_default())?;
        store::write(Self::picture(&self.id)?, covered.unwrap_or(bytes))?;
        legend.write(&screenshot_file(&self.id, "legend")?)?;
        let censor = hiding.censor();
        (self.title, self.page_title) = (censor.text(&self.title), censor.text(&self.page_title));
        self.url = censor.address(&self.url);
        store::write_json(screenshot_file(&self.id, "json")?, self)?;
        Ok(covers.is_some() || hiding.is_empty())
    }

    /// Takes what a recording hides out of its own screenshots and its product's. Returns the titles of those that
    /// could not be searched for it.
    pub fn hide_as(recording: &Recording) -> Result<Vec<String>> {
        if recording.hiding.is_empty() {
            return Ok(Vec::new());
        }
        let (_guard, mut unsearched) = (store::lock("locks/screenshots")?, Vec::new());
        let is_related = |it: &Self| {
            it.recording_id.as_ref() == Some(&recording.id) || it.tool_id.is_some() && it.tool_id == recording.tool_id
        };
        for mut shot in Self::all()?.into_iter().filter(is_related) {
            let Some(bytes) = store::read(Self::picture(&shot.id)?)? else { continue };
            if !shot.write(bytes, Legend::read(&screenshot_file(&shot.id, "legend")?)?, &recording.hiding)? {
                unsearched.push(shot.title);
            }
        }
        Ok(unsearched)
    }

    pub fn picture(id: &str) -> Result<Path> {
        screenshot_file(id, "jpg")
    }

    pub fn load(id: &str) -> Result<Option<Self>> {
        store::read_versioned(screenshot_file(id, "json")?, VERSION)
    }

    /// Newest first.
    pub fn all() -> Result<Vec<Self>> {
        let entries = store::entries("screenshots")?;
        let ids = entries.iter().filter_map(|entry| entry.name.strip_suffix(".json"));
        let mut all: Vec<_> = ids.filter_map(|id| Self::load(id).transpose()).collect::<Result<_>>()?;
        all.sort_by_key(|screenshot| std::cmp::Reverse(screenshot.created_at));
        Ok(all)
    }

    pub fn remove(id: &str) -> Result<()> {
        let _guard = store::lock("locks/screenshots")?;
        ["json", "jpg", "legend"].iter().try_for_each(|extension| store::remove(screenshot_file(id, extension)?))
    }
}
