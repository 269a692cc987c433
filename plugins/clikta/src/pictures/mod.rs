//! A recording's pictures as they are stored. A picture never changes under its name.

mod compare;
mod letters;
mod paint;
mod views;

use std::io::Cursor;

use backlot_sdk::browser::{Contents, Picture, Size};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use image::{ImageFormat, ImageReader, Limits, RgbImage, imageops};
use jpeg_encoder::{ColorType, Encoder};

pub use self::compare::{differ, find_again};
pub use self::letters::{Pen, can_write};
pub use self::paint::{Cover, Lettering, fill, mark};
pub use self::views::{UnstoredView, options};
use crate::recording::{Recording, VERSION};

/// What is known of a picture. It holds what is hidden there too, and so is never published or served.
#[derive(Default, Serialize, Deserialize)]
pub struct Legend {
    version: u32,
    /// Where its texts stand, unless the page did not tell.
    pub contents: Option<Contents>,
    painted: Vec<Cover>,
}

impl Legend {
    pub fn of(contents: Option<Contents>) -> Self {
        Self { version: VERSION, contents, painted: Vec::new() }
    }

    /// A picture of the first release has none.
    pub fn read(file: &Path) -> Result<Self> {
        Ok(store::read_versioned(file, VERSION)?.unwrap_or(Self::of(None)))
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        store::write(file, backlot_sdk::json::encode(self))
    }

    /// The picture with those of the covers that it lacks, if it lacks any. They count as painted from now on.
    pub fn cover(
        &mut self,
        picture: impl FnOnce() -> Result<Vec<u8>>,
        size: Size,
        covers: &[Cover],
    ) -> Result<Option<Vec<u8>>> {
        let new: Vec<_> =
            covers.iter().filter(|it| it.area.width > 0.0 && !self.painted.contains(it)).cloned().collect();
        if new.is_empty() {
            return Ok(None);
        }
        let mut image = decode(&picture()?)?;
        paint::cover(&mut image, size, covers, &self.painted);
        self.painted.extend(new);
        encode(&image).map(Some)
    }
}

fn legend_file(recording: &Recording, name: &str) -> Path {
    recording.folder().join("legends").join(format_args!("{name}.json"))
}

fn store_new(recording: &Recording, extension: &str, bytes: &[u8]) -> Result<String> {
    let name = format!("{:016x}.{extension}", system::random() as u64);
    store::write(recording.picture(&name), bytes)?;
    Ok(name)
}

fn store_with(recording: &Recording, bytes: &[u8], legend: &Legend) -> Result<String> {
    let name = store_new(recording, "jpg", bytes)?;
    legend.write(&legend_file(recording, &name)).map(|()| name)
}

fn store_taken(recording: &Recording, picture: Picture) -> Result<String> {
    store_with(recording, &picture.bytes()?, &Legend::of(picture.contents))
}

pub fn read(recording: &Recording, name: &str) -> Result<Vec<u8>> {
    let missing = || Error::not_found(format!("The picture {name} is missing. Shoot the demo again."));
    store::read(recording.picture(name))?.ok_or_else(missing)
}

pub fn contents(recording: &Recording, name: &str) -> Result<Option<Contents>> {
    Ok(Legend::read(&legend_file(recording, name))?.contents)
}

pub fn has_contents(recording: &Recording, name: &str) -> Result<bool> {
    #[derive(Deserialize)]
    struct Header {
        contents: Option<serde::de::IgnoredAny>,
    }
    Ok(store::read_json::<Header>(legend_file(recording, name))?.is_some_and(|it| it.contents.is_some()))
}

/// The name of a picture that is this one with these covers.
pub fn covered(recording: &Recording, name: &str, size: Size, covers: &[Cover]) -> Result<String> {
    let mut legend = Legend::read(&legend_file(recording, name))?;
    let bytes = legend.cover(|| read(recording, name), size, covers)?;
    bytes.map_or(Ok(name.into()), |bytes| store_with(recording, &bytes, &legend))
}

/// Removes the pictures that the recording no longer uses, such as the one that a blur replaced.
pub fn sweep(recording: &Recording) -> Result<()> {
    let scenes = recording.scenes().flat_map(|scene| [scene].into_iter().chain(&scene.dialogs));
    let used: Vec<_> = scenes.flat_map(|scene| scene.view.pictures()).chain(&recording.look.logo).collect();
    for entry in store::entries(recording.folder().join("pictures"))?.iter().filter(|it| !used.contains(&&it.name)) {
        store::remove(legend_file(recording, &entry.name))?;
        store::remove(recording.picture(&entry.name))?;
    }
    Ok(())
}

/// Stores a PNG or a JPEG as a small PNG, and says whether it would vanish on white.
pub fn store_logo(recording: &Recording, bytes: &[u8]) -> Result<(String, bool)> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(4096), Some(4096));
    reader.limits(limits);
    let mut logo = reader.decode().or_invalid("The logo must be a PNG or a JPEG of up to 4096 pixels a side")?;
    if logo.width() > 640 || logo.height() > 160 {
        logo = logo.thumbnail(640, 160);
    }
    let (logo, mut png) = (logo.into_rgba8(), Cursor::new(Vec::new()));
    let is_light = logo.pixels().all(|pixel| pixel[3] < 128 || pixel.0[..3].iter().all(|channel| *channel > 200));
    logo.write_to(&mut png, ImageFormat::Png).or_failed("Encoding the logo")?;
    Ok((store_new(recording, "png", png.get_ref())?, is_light))
}

pub fn decode(bytes: &[u8]) -> Result<RgbImage> {
    Ok(image::load_from_memory(bytes).or_failed("A stored picture is damaged")?.into_rgb8())
}

pub fn encode(image: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let (width, height) = (image.width() as u16, image.height() as u16);
    Encoder::new(&mut bytes, 82).encode(image, width, height, ColorType::Rgb).or_failed("Encoding a picture")?;
    Ok(bytes)
}

/// A picture with a pixel for each of the viewport's, for whoever measures places in it.
pub fn at_plain_density(bytes: Vec<u8>, size: Size) -> Result<Vec<u8>> {
    let image = decode(&bytes)?;
    if image.width() <= size.width || size.width == 0 {
        Ok(bytes)
    } else {
        encode(&imageops::thumbnail(&image, size.width, size.height))
    }
}
