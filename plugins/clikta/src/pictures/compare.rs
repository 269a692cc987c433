//! Comparing pictures, and parts of them.

use backlot_sdk::browser::{Rect, Size};
use image::{Rgb, RgbImage};

use super::paint::{density, pixels};

/// How much JPEG may change a channel by.
const NOISE: u8 = 48;

fn is_unlike(one: &Rgb<u8>, other: &Rgb<u8>) -> bool {
    one.0.iter().zip(other.0).any(|(one, other)| one.abs_diff(other) > NOISE)
}

/// Where a later picture shows what an area of this one does: in its place, or higher or lower after scrolling.
pub fn find_again(source: &RgbImage, size: Size, area: Rect, later: &RgbImage) -> Option<Rect> {
    // Edges change with the focus, and a caret comes and goes.
    let [columns, rows] = pixels(source, size, area.grown(-3.0));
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
    for (old, new) in old.chunks(3 * width).zip(new.chunks(3 * width)).filter(|(old, new)| old != new) {
        let unlike = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old.abs_diff(**new) > NOISE);
        unlike.for_each(|(channel, _)| changed_columns[channel / 3] = true);
    }
    changed_columns.iter().filter(|changed| **changed).count() > caret
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pictures::{decode, encode};

    const SIZE: Size = Size { width: 800, height: 100 };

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
