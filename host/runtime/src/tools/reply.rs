//! Brings a reply within what clients take.

use std::io::Cursor;

use backlot_shapes::{Content, Error, OrError, Reply, Result};
use backlot_store::blocking;
use base64::prelude::*;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageReader};

/// Of a result's text as JSON writes it. Codex takes 40,000 bytes of the whole result, and Gemini CLI as many characters.
pub const TEXT_LIMIT: usize = 38_000;
const BLOCK_LIMIT: usize = 20;
const SIDE_LIMIT: u32 = 1984;
/// Of the base64, which is what clients measure.
const IMAGE_LIMIT: usize = 1_000_000;

/// The reply of a call that failed.
pub fn failure(error: Error) -> Reply {
    Reply { content: vec![Content::Text { text: error.message }], is_error: true }
}

/// Checks the number of blocks, and shrinks pictures.
pub(crate) async fn fit(mut reply: Reply) -> Result<Reply> {
    if reply.content.len() > BLOCK_LIMIT {
        return Err(Error::limit(format!("The plugin returned more than {BLOCK_LIMIT} blocks. Ask for less at once.")));
    }
    for block in &mut reply.content {
        if let Content::Image { data, mime_type } = block {
            let encoded = std::mem::take(data);
            (*data, *mime_type) =
                blocking(move || fit_image(encoded)).await.or_failed("The plugin returned a broken picture")?;
        }
    }
    Ok(reply)
}

/// One page or more, which together hold all of the text in order. Pictures and sound stay on the first.
pub fn paged(content: Vec<Content>) -> Vec<Vec<Content>> {
    let (mut pages, mut room) = (vec![Vec::new()], TEXT_LIMIT);
    for mut block in content {
        let Some(whole) = text_of(&mut block).map(std::mem::take) else {
            pages[0].push(block);
            continue;
        };
        let mut rest = whole.as_str();
        loop {
            let (part, after) = rest.split_at(take_room(rest, &mut room));
            if !part.is_empty() || whole.is_empty() {
                let mut piece = block.clone();
                text_of(&mut piece).into_iter().for_each(|text| *text = part.into());
                pages.last_mut().expect("there is a first page").push(piece);
            }
            if after.is_empty() {
                break;
            }
            pages.push(Vec::new());
            (rest, room) = (after, TEXT_LIMIT);
        }
    }
    pages
}

fn text_of(block: &mut Content) -> Option<&mut String> {
    match block {
        Content::Text { text } => Some(text),
        Content::Resource { resource } => resource.text.as_mut(),
        Content::Image { .. } | Content::Audio { .. } => None,
    }
}

/// How many of the text's bytes fit in `room`, which is left with what they do not take.
fn take_room(text: &str, room: &mut usize) -> usize {
    let overflows = |letter: char| {
        let size = match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            ..' ' => 6,
            _ => letter.len_utf8(),
        };
        room.checked_sub(size).map(|left| *room = left).is_none()
    };
    text.find(overflows).unwrap_or(text.len())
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..backlot_base::seeded!() })]

        #[test]
        fn pages_fit_and_lose_nothing(blocks in prop::collection::vec(("[a\"\\\\\n\u{1}é😀]{0,6}", 0..12_000_usize), 0..5)) {
            let texts: Vec<_> = blocks.iter().map(|(unit, times)| unit.repeat(*times)).collect();
            let mut read = String::new();
            for mut page in paged(texts.iter().map(|text| Content::Text { text: text.clone() }).collect()) {
                let text: String = page.iter_mut().flat_map(text_of).map(|text| text.as_str()).collect();
                prop_assert!(serde_json::to_string(&text).unwrap().len() <= TEXT_LIMIT + 2);
                read += &text;
            }
            prop_assert!(read == texts.concat());
        }
    }
}
