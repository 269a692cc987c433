//! Taking, marking, blurring and comparing a recording's pictures.

use std::io::Cursor;

use backlot_flow::{Step, StepAction};
use backlot_sdk::browser::{Outcome, Page, Picture, PictureOptions, Rect, Size};
use backlot_sdk::prelude::*;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{ImageFormat, ImageReader, Limits, Rgb, RgbImage};

use crate::recording::{Recording, View};

/// The side, in CSS pixels, of the squares that a blur averages. Ordinary text is smaller, so none can be worked back.
const BLUR_CELL: f64 = 28.0;

pub fn options() -> PictureOptions {
    PictureOptions { quality: Some(85), ..PictureOptions::default() }
}

fn store_new(recording: &Recording, extension: &str, bytes: &[u8]) -> Result<String> {
    let name = format!("{:016x}.{extension}", system::random() as u64);
    store::write(recording.picture(&name), bytes)?;
    Ok(name)
}

pub fn read(recording: &Recording, name: &str) -> Result<Vec<u8>> {
    let missing = || Error::not_found(format!("The picture {name} is missing. clikta_reshoot takes it again."));
    store::read(recording.picture(name))?.ok_or_else(missing)
}

/// Removes the pictures that the recording no longer uses, such as the one that a blur replaced.
pub fn sweep(recording: &Recording) -> Result<()> {
    let used: Vec<_> = recording.scenes().flat_map(|scene| scene.view.pictures()).chain(&recording.look.logo).collect();
    let mut stored = store::entries(recording.folder().join("pictures"))?;
    stored.retain(|entry| !used.contains(&&entry.name));
    stored.iter().try_for_each(|entry| store::remove(recording.picture(&entry.name)))
}

/// A [`View`] whose pictures are not stored yet.
pub struct UnstoredView {
    view: View,
    picture: Option<Picture>,
    result: Option<Picture>,
}

impl UnstoredView {
    /// The page as it is now. A page that a dialog blocks, or that is gone, gives no picture.
    pub fn of_page(page: &Page) -> Self {
        let (url, title) = page.facts().map(|facts| (facts.url, facts.title)).unwrap_or_default();
        Self { view: View { url, title, ..View::default() }, picture: page.picture(&options()).ok(), result: None }
    }

    /// What a step that was just done looked like.
    pub fn of_step(page: &Page, step: &Step, outcome: &Outcome) -> Self {
        let in_place = matches!(
            step.action,
            StepAction::Type { .. }
                | StepAction::Choose { .. }
                | StepAction::Check { .. }
                | StepAction::Upload { .. }
                | StepAction::Drag { .. }
                | StepAction::Hover {}
        );
        let arrives = matches!(
            step.action,
            StepAction::Navigate { .. } | StepAction::Back {} | StepAction::Forward {} | StepAction::Reload {}
        );
        let is_control = |element: &&backlot_sdk::browser::Element| !matches!(element.tag.as_str(), "body" | "html");
        let view = View {
            url: if arrives || step.page.is_empty() { outcome.url.clone() } else { step.page.clone() },
            title: outcome.title.clone(),
            target: outcome.element.as_ref().filter(is_control).map(|element| element.bounds),
            drop: outcome.destination.as_ref().map(|element| element.bounds),
            ..View::default()
        };
        let result = (in_place && !outcome.effects.navigated).then(|| page.picture(&options()).ok()).flatten();
        Self { view, picture: outcome.picture.clone(), result }
    }

    /// Names the page that the picture shows, where the step has left it.
    pub fn titled(mut self, title: &str) -> Self {
        self.view.title = title.into();
        self
    }

    /// Stores the pictures, with what `blurs` gives for the view already blurred.
    pub fn store(self, recording: &Recording, blurs: impl FnOnce(&View) -> Vec<Rect>) -> Result<View> {
        let Self { mut view, picture, result } = self;
        if let Some(Picture { area, .. }) = picture.as_ref().or(result.as_ref()) {
            view.size = Size { width: area.width.round() as u32, height: area.height.round() as u32 };
        }
        let (size, blurs) = (view.size, blurs(&view));
        let keep = |picture: Picture| store_blurred(recording, picture.bytes()?, size, &blurs);
        view.picture = picture.map(keep).transpose()?;
        view.result = result.map(keep).transpose()?;
        if view.picture.is_none() {
            view.picture = view.result.take();
        }
        Ok(view)
    }
}

/// Stores a picture under a new name, with these areas of the viewport blurred.
pub fn store_blurred(recording: &Recording, mut bytes: Vec<u8>, size: Size, areas: &[Rect]) -> Result<String> {
    if !areas.is_empty() {
        let mut image = decode(&bytes)?;
        areas.iter().for_each(|area| blur(&mut image, size, *area));
        bytes = encode(&image)?;
    }
    store_new(recording, "jpg", &bytes)
}

/// Stores a PNG or a JPEG as a small PNG.
pub fn store_logo(recording: &Recording, bytes: &[u8]) -> Result<String> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(4096), Some(4096));
    reader.limits(limits);
    let mut logo = reader.decode().or_invalid("The logo must be a PNG or a JPEG of up to 4096 pixels a side")?;
    if logo.width() > 640 || logo.height() > 160 {
        logo = logo.thumbnail(640, 160);
    }
    let mut png = Cursor::new(Vec::new());
    logo.into_rgba8().write_to(&mut png, ImageFormat::Png).or_failed("Encoding the logo")?;
    store_new(recording, "png", png.get_ref())
}

pub fn decode(bytes: &[u8]) -> Result<RgbImage> {
    Ok(image::load_from_memory(bytes).or_failed("A stored picture is damaged")?.into_rgb8())
}

pub fn encode(image: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 88).encode_image(image).or_failed("Encoding a picture")?;
    Ok(bytes)
}

fn density(image: &RgbImage, size: Size) -> f64 {
    f64::from(image.width()) / f64::from(size.width.max(1))
}

/// The pixels that an area of the viewport touches, as ranges of columns and rows.
fn pixels(image: &RgbImage, size: Size, area: Rect) -> [std::ops::Range<u32>; 2] {
    let scale = density(image, size);
    let span = |start: f64, length: f64, most: u32| {
        ((start * scale) as u32).min(most)..(((start + length) * scale).ceil() as u32).min(most)
    };
    [span(area.x, area.width, image.width()), span(area.y, area.height, image.height())]
}

pub fn grown(area: Rect, by: f64) -> Rect {
    Rect { x: area.x - by, y: area.y - by, width: area.width + 2.0 * by, height: area.height + 2.0 * by }
}

fn blur(image: &mut RgbImage, size: Size, area: Rect) {
    let [columns, rows] = pixels(image, size, area);
    let (width, height) = (columns.len() as u32, rows.len() as u32);
    if width == 0 || height == 0 {
        return;
    }
    let cells = |length: u32| ((f64::from(length) / (BLUR_CELL * density(image, size))) as u32).clamp(1, length);
    let part = imageops::crop_imm(image, columns.start, rows.start, width, height).to_image();
    let averaged = imageops::thumbnail(&part, cells(width), cells(height));
    let smooth = imageops::resize(&averaged, width, height, FilterType::Triangle);
    imageops::replace(image, &smooth, columns.start.into(), rows.start.into());
}

/// Draws a ring with a glow around an area. A white line inside it keeps it visible on any ground.
pub fn mark(image: &mut RgbImage, size: Size, area: Rect, color: [u8; 3]) {
    const RADIUS: f64 = 8.0;
    let (scale, ring) = (density(image, size), grown(area, 5.0));
    let (center, [columns, rows]) = (ring.center(), pixels(image, size, grown(ring, 14.0)));
    for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        let across = ((f64::from(x) + 0.5) / scale - center.x).abs() - (ring.width / 2.0 - RADIUS);
        let down = ((f64::from(y) + 0.5) / scale - center.y).abs() - (ring.height / 2.0 - RADIUS);
        let outside = across.max(0.0).hypot(down.max(0.0)) + across.max(down).min(0.0) - RADIUS;
        let band = |from: f64, to: f64| (outside - from + 0.5).min(to - outside + 0.5).clamp(0.0, 1.0);
        for (paint, strength) in [(color, band(0.0, 12.0) * 0.25), ([255; 3], band(-1.5, 1.0)), (color, band(0.0, 4.0))]
        {
            for (channel, paint) in image.get_pixel_mut(x, y).0.iter_mut().zip(paint) {
                *channel = (f64::from(*channel) * (1.0 - strength) + f64::from(paint) * strength).round() as u8;
            }
        }
    }
}

/// Whether two pixels differ by more than the noise of JPEG.
fn is_unlike(one: &Rgb<u8>, other: &Rgb<u8>) -> bool {
    one.0.iter().zip(other.0).any(|(one, other)| one.abs_diff(other) > 48)
}

/// Where a later picture shows what an area of this one does: in its place, or higher or lower after scrolling.
pub fn find_again(source: &RgbImage, size: Size, area: Rect, later: &RgbImage) -> Option<Rect> {
    // Edges change with the focus, and a caret comes and goes.
    let [columns, rows] = pixels(source, size, grown(area, -3.0));
    if columns.is_empty() || rows.is_empty() || source.dimensions() != later.dimensions() {
        return None;
    }
    let points = || rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
    let ground = source.get_pixel(columns.end - 1, rows.start);
    let (ink, plain): (Vec<_>, Vec<_>) = points().partition(|&(x, y)| is_unlike(source.get_pixel(x, y), ground));
    let allowed = (ink.len() / 3).min(2 * rows.len());
    let matches = |shift: &i32| {
        let differs = |&&(x, y): &&(u32, u32)| {
            let there = later.get_pixel_checked(x, y.wrapping_add_signed(*shift));
            there.is_none_or(|there| is_unlike(source.get_pixel(x, y), there))
        };
        ink.iter().chain(&plain).filter(differs).nth(allowed).is_none()
    };
    // What is blank would be found anywhere.
    let reach = if ink.len() > 2 * rows.len() { later.height() as i32 } else { 0 };
    let shift = (0..=reach).flat_map(|shift| [-shift, shift]).find(matches)?;
    Some(Rect { y: area.y + f64::from(shift) / density(source, size), ..area })
}

/// Whether two pictures differ by more than a caret and the noise of JPEG.
pub fn differ(old: &RgbImage, new: &RgbImage) -> bool {
    if old.dimensions() != new.dimensions() {
        return true;
    }
    let (width, caret) = (old.width() as usize, old.width() as usize / 400);
    let mut changed_columns = vec![false; width];
    for (index, (old, new)) in old.pixels().zip(new.pixels()).enumerate() {
        changed_columns[index % width] |= is_unlike(old, new);
    }
    changed_columns.iter().filter(|changed| **changed).count() > caret
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size { width: 800, height: 100 };

    fn stripes(scale: u32) -> RgbImage {
        RgbImage::from_fn(800 * scale, 100 * scale, |x, _| {
            Rgb([if (x / (4 * scale)).is_multiple_of(2) { 0 } else { 255 }; 3])
        })
    }

    #[test]
    fn a_blur_flattens_its_area_and_nothing_else_at_any_density() {
        for scale in [1, 2] {
            let (before, mut image) = (stripes(scale), stripes(scale));
            blur(&mut image, SIZE, Rect { x: -20.0, y: 20.0, width: 140.0, height: 500.0 });
            for (x, y, pixel) in image.enumerate_pixels() {
                if x < 120 * scale && y >= 20 * scale {
                    assert!((100..156).contains(&pixel.0[0]), "{x},{y} is {pixel:?}");
                } else {
                    assert_eq!(pixel, before.get_pixel(x, y));
                }
            }
        }
    }

    #[test]
    fn a_mark_surrounds_its_target_and_leaves_it_as_it_was() {
        let mut image = RgbImage::from_pixel(800, 100, Rgb([200; 3]));
        mark(&mut image, SIZE, Rect { x: 100.0, y: 30.0, width: 60.0, height: 30.0 }, [255, 0, 0]);
        assert_eq!(image.get_pixel(130, 23).0, [255, 0, 0]);
        assert_eq!(image.get_pixel(130, 45).0, [200; 3]);
        mark(&mut image, SIZE, Rect { x: 790.0, y: -900.0, width: 60.0, height: 30.0 }, [255, 0, 0]);
    }

    #[test]
    fn a_field_is_found_again_after_scrolling_unless_it_says_something_else() {
        let page = |top: u32, pitch: u32| {
            let is_ink =
                |x: u32, y| (110..180).contains(&x) && (top + 8..top + 20).contains(&y) && x.is_multiple_of(pitch);
            RgbImage::from_fn(800, 100, |x, y| Rgb([if is_ink(x, y) { 0 } else { 255 }; 3]))
        };
        let field = Rect { x: 100.0, y: 60.0, width: 200.0, height: 28.0 };
        let found = |later| find_again(&page(60, 2), SIZE, field, &later).map(|place| place.y);
        assert_eq!([found(page(60, 2)), found(page(60, 3)), found(page(200, 2))], [Some(60.0), None, None]);
        assert!(found(page(5, 2)).is_some_and(|y| (y - 5.0).abs() <= 1.0));
    }

    #[test]
    fn a_caret_is_no_change_and_a_letter_is() {
        let with_bar = |width| RgbImage::from_fn(800, 100, |x, y| Rgb([if x < width && y < 14 { 0 } else { 255 }; 3]));
        assert!(!differ(&with_bar(0), &decode(&encode(&with_bar(1)).unwrap()).unwrap()));
        assert!(differ(&with_bar(0), &with_bar(6)));
    }
}
