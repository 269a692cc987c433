//! Painting on a picture: blurs, sample text, rings and boxes. Lengths are the viewport's, whatever the density.

use std::ops::Range;

use backlot_sdk::browser::{Rect, Size};
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;
use image::RgbImage;
use image::imageops::{self, FilterType};

use super::letters::{Pen, can_write};

/// The side of the squares that a blur averages. Ordinary text is smaller, so none can be worked back.
const BLUR_CELL: f64 = 28.0;
const RING_WIDTH: f64 = 3.0;

/// An area that is blurred, or that has other words written in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cover {
    pub area: Rect,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lettering: Option<Lettering>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lettering {
    pub text: String,
    pub size: f64,
}

impl Lettering {
    /// Whether the font has its letters, and it keeps half of its size in a width.
    pub fn can_be_read_in(&self, width: f64) -> bool {
        can_write(&self.text) && Pen { size: self.size, color: [0; 3] }.width_of(&self.text) <= 2.5 * width
    }
}

impl Cover {
    pub fn blur(area: Rect) -> Self {
        Self { area, lettering: None }
    }
}

pub(super) fn density(image: &RgbImage, size: Size) -> f64 {
    f64::from(image.width()) / f64::from(size.width.max(1))
}

/// The pixels that an area of the viewport touches, as ranges of columns and rows.
pub(super) fn pixels(image: &RgbImage, size: Size, area: Rect) -> [Range<u32>; 2] {
    let scale = density(image, size);
    let span = |start: f64, length: f64, most: u32| {
        ((start * scale) as u32).min(most)..(((start + length) * scale).ceil() as u32).min(most)
    };
    [span(area.x, area.width, image.width()), span(area.y, area.height, image.height())]
}

/// Paints those of the covers that are not `painted` yet. No words are written where
/// something is blurred, since they may repeat it.
pub(super) fn cover(image: &mut RgbImage, size: Size, covers: &[Cover], painted: &[Cover]) {
    let is_blurred = |area: Rect| {
        covers.iter().chain(painted).any(|it| it.lettering.is_none() && crate::layout::share(area, it.area) > 0.2)
    };
    for Cover { area, lettering } in covers.iter().filter(|cover| !painted.contains(cover)) {
        match lettering.as_ref().filter(|_| !is_blurred(*area)) {
            Some(lettering) => write_over(image, size, *area, lettering),
            None => blur(image, size, *area),
        }
    }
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

/// Writes in the colours that the area has: its commonest as the ground, and the one furthest from that as the ink.
fn write_over(image: &mut RgbImage, size: Size, area: Rect, Lettering { text, size: font }: &Lettering) {
    let [columns, rows] = pixels(image, size, area);
    let mut colors: Vec<_> = rows.flat_map(|y| columns.clone().map(move |x| (x, y))).map(|at| image[at].0).collect();
    let light = |color: &[u8; 3]| color.iter().map(|channel| i32::from(*channel)).sum::<i32>();
    colors.sort_unstable_by_key(light);
    let Some(&ground) = colors.get(colors.len() / 2) else { return };
    // The very furthest may be a caret, or a fringe of the compression.
    let ends = [colors[colors.len() / 200], colors[colors.len() - 1 - colors.len() / 200]];
    let ink = ends.into_iter().max_by_key(|color| (light(color) - light(&ground)).abs()).unwrap_or_default();
    fill(image, size, area.grown(0.5), 0.0, ground, 1.0);
    Pen { size: *font, color: ink }.write(image, size, area, text);
}

/// Lays a colour on a pixel, as strongly as from 0 to 1.
pub(super) fn tint(image: &mut RgbImage, x: u32, y: u32, color: [u8; 3], strength: f64) {
    let Some(pixel) = image.get_pixel_mut_checked(x, y).filter(|_| strength > 0.0) else { return };
    for (channel, paint) in pixel.0.iter_mut().zip(color) {
        *channel = (f64::from(*channel) * (1.0 - strength) + f64::from(paint) * strength + 0.5) as u8;
    }
}

/// Calls `paint` for each pixel of a box with round corners, with how far inside the edge it is.
fn each_within(
    image: &mut RgbImage,
    size: Size,
    area: Rect,
    radius: f64,
    paint: impl Fn(&mut RgbImage, u32, u32, f64),
) {
    let (scale, center, [columns, rows]) = (density(image, size), area.center(), pixels(image, size, area));
    for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        let across = ((f64::from(x) + 0.5) / scale - center.x).abs() - (area.width / 2.0 - radius);
        let down = ((f64::from(y) + 0.5) / scale - center.y).abs() - (area.height / 2.0 - radius);
        let outside = if across > 0.0 && down > 0.0 { across.hypot(down) } else { across.max(down) };
        paint(image, x, y, radius - outside);
    }
}

pub fn fill(image: &mut RgbImage, size: Size, area: Rect, radius: f64, color: [u8; 3], strength: f64) {
    let scale = density(image, size);
    each_within(image, size, area, radius, |image, x, y, inside| {
        tint(image, x, y, color, strength * if radius > 0.0 { (inside * scale + 0.5).clamp(0.0, 1.0) } else { 1.0 });
    });
}

/// Draws a ring within an outer edge. A white line inside it keeps it visible on any ground.
pub fn mark(image: &mut RgbImage, size: Size, ring: Rect, color: [u8; 3]) {
    let scale = density(image, size);
    each_within(image, size, ring, 8.0_f64.min(ring.height / 3.0), |image, x, y, inside| {
        let band = |width: f64| (inside.min(width - inside) * scale + 0.5).clamp(0.0, 1.0);
        tint(image, x, y, [255; 3], band(RING_WIDTH + 1.0));
        tint(image, x, y, color, band(RING_WIDTH));
    });
}

#[cfg(test)]
mod tests {
    use image::Rgb;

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
    fn a_ring_stays_within_its_edge_and_leaves_its_target_as_it_was() {
        let mut image = RgbImage::from_pixel(800, 100, Rgb([200; 3]));
        mark(&mut image, SIZE, Rect { x: 100.0, y: 30.0, width: 60.0, height: 30.0 }, [255, 0, 0]);
        assert_eq!([29, 31, 45].map(|y| image.get_pixel(130, y).0), [[200; 3], [255, 0, 0], [200; 3]]);
        mark(&mut image, SIZE, Rect { x: 790.0, y: -900.0, width: 60.0, height: 30.0 }, [255, 0, 0]);
    }

    #[test]
    fn a_sample_takes_the_colours_of_what_it_replaces_unless_that_is_blurred() {
        let page = || RgbImage::from_fn(800, 100, |x, _| Rgb(if x % 10 == 0 { [255, 255, 0] } else { [0, 0, 90] }));
        let area = Rect { x: 0.0, y: 0.0, width: 400.0, height: 60.0 };
        let sample = [Cover { area, lettering: Some(Lettering { text: "III".into(), size: 40.0 }) }];
        let inked = |painted: &[Cover]| {
            let mut image = page();
            cover(&mut image, SIZE, &sample, painted);
            (0..400).filter(|x| image.get_pixel(*x, 30).0 == [255, 255, 0]).max()
        };
        assert!(inked(&[]).is_some_and(|x| x < 60));
        assert_eq!(inked(&[Cover::blur(area)]), None);
    }
}
