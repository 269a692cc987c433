//! Writing a line of text on a picture, in Noto Sans. That has the Latin, Greek and Cyrillic letters.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use backlot_sdk::browser::{Rect, Size};
use image::RgbImage;

use super::paint::{density, tint};

/// A line that needs more room than this much squeezing gives is also made smaller.
const NARROWEST: f64 = 0.8;

fn font() -> FontRef<'static> {
    FontRef::try_from_slice(notosans::REGULAR_TTF).expect("the font is valid")
}

pub fn can_write(text: &str) -> bool {
    let font = font();
    text.chars().all(|character| font.glyph_id(character).0 != 0)
}

pub struct Pen {
    /// As in CSS.
    pub size: f64,
    pub color: [u8; 3],
}

impl Pen {
    /// A font's scale is its whole height, and a size is the side of its em.
    fn scale(&self) -> f64 {
        self.size * f64::from(font().height_unscaled() / font().units_per_em().unwrap_or(1.0))
    }

    pub fn width_of(&self, text: &str) -> f64 {
        let font = font().into_scaled(self.scale() as f32);
        text.chars().map(|character| f64::from(font.h_advance(font.glyph_id(character)))).sum()
    }

    /// Writes from the left of an area, at its middle height, and never past its right.
    pub fn write(&self, image: &mut RgbImage, size: Size, area: Rect, text: &str) {
        let (scale, across) = (density(image, size), (area.width / self.width_of(text)).min(1.0));
        let down = (across / NARROWEST).min(1.0);
        let sized = |part: f64| (self.scale() * scale * part) as f32;
        let font = font().into_scaled(PxScale { x: sized(across), y: sized(down) });
        let (mut x, y) = ((area.x * scale) as f32, ((area.center().y + self.size * down * 0.36) * scale) as f32);
        for character in text.chars() {
            let glyph = font.glyph_id(character).with_scale_and_position(font.scale(), point(x, y.round()));
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, part| {
                let (x, y) = (x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
                tint(image, x, y, self.color, f64::from(part).min(1.0));
            });
        }
    }
}
