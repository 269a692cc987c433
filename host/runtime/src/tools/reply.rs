//! Brings a reply within what clients take.

use std::io::Cursor;

use backlot_shapes::{Content, Error, OrError, Reply, Result};
use backlot_store::blocking;
use base64::prelude::*;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageReader};

/// About 20,000 tokens, at three bytes each.
const TEXT_LIMIT: usize = 60_000;
const BLOCK_LIMIT: usize = 20;
const SIDE_LIMIT: u32 = 1984;
/// Of the base64, which is what clients measure.
const IMAGE_LIMIT: usize = 1_000_000;

/// The reply of a call that failed.
pub fn failure(error: Error) -> Reply {
    let mut text = error.message;
    fit_text(&mut text, TEXT_LIMIT);
    Reply { content: vec![Content::Text { text }], is_error: true }
}

/// Cuts text to `limit` bytes, and says so at its end.
fn fit_text(text: &mut String, limit: usize) {
    let length = text.len();
    if length > limit {
        text.truncate(text.floor_char_boundary(limit));
        *text +=
            &format!("\n[Cut: {} of {length} bytes are shown. Ask for a smaller part or the next page.]", text.len());
    }
}

pub async fn fit(mut reply: Reply) -> Result<Reply> {
    if reply.content.len() > BLOCK_LIMIT {
        return Err(Error::limit(format!("The plugin returned more than {BLOCK_LIMIT} blocks. Ask for less at once.")));
    }
    let mut room = TEXT_LIMIT;
    for block in &mut reply.content {
        let text = match block {
            Content::Text { text } => Some(text),
            Content::Resource { resource } => resource.text.as_mut(),
            Content::Image { data, mime_type } => {
                let encoded = std::mem::take(data);
                (*data, *mime_type) =
                    blocking(move || fit_image(encoded)).await.or_failed("The plugin returned a broken picture")?;
                None
            }
            Content::Audio { .. } => None,
        };
        if let Some(text) = text {
            fit_text(text, room);
            room = room.saturating_sub(text.len());
        }
    }
    Ok(reply)
}

/// Returns a picture in base64 and its real media type.
fn fit_image(encoded: String) -> anyhow::Result<(String, String)> {
    let bytes = BASE64_STANDARD.decode(&encoded)?;
    let format = image::guess_format(&bytes)?;
    let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
    let (width, height) = reader().into_dimensions()?;
    if width.max(height) <= SIDE_LIMIT && encoded.len() < IMAGE_LIMIT {
        return Ok((encoded, format.to_mime_type().into()));
    }
    let (whole, mut side) = (reader().decode()?, width.max(height).min(SIDE_LIMIT));
    loop {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, 85).encode_image(&whole.thumbnail(side, side).into_rgb8())?;
        let encoded = BASE64_STANDARD.encode(jpeg);
        if encoded.len() < IMAGE_LIMIT {
            return Ok((encoded, ImageFormat::Jpeg.to_mime_type().into()));
        }
        side = side * 3 / 4;
    }
}
