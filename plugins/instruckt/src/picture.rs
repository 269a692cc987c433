//! Checks the pictures that come with notes.

use std::io::Cursor;

use backlot_sdk::prelude::*;
use base64::prelude::*;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

/// The most pixels that a picture may unpack to.
const PIXEL_LIMIT: u64 = 24_000_000;

/// A PNG file that is known to decode.
#[derive(Debug)]
pub struct Png(Vec<u8>);

impl Png {
    /// Reads a base64 `data:` URL. The content decides the format, whatever the URL calls it.
    pub fn from_data_url(url: &str) -> Result<Self> {
        let (_, data) = (url.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")))
            .ok_or_else(|| Error::invalid("`screenshot` must be a PNG or JPEG picture in a base64 `data:` URL."))?;
        Self::from_bytes(BASE64_STANDARD.decode(data.trim()).or_invalid("`screenshot` is not valid base64")?)
    }

    /// Keeps a PNG as it is, and converts a JPEG.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        const DAMAGED: &str = "`screenshot` is a damaged picture";
        let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(&bytes) else {
            return Err(Error::invalid("`screenshot` is not a PNG or JPEG picture."));
        };
        let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder().or_invalid(DAMAGED)?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > PIXEL_LIMIT {
            let limit = PIXEL_LIMIT / 1_000_000;
            return Err(Error::limit(format!(
                "`screenshot` is {width}×{height}, over the limit of {limit} megapixels."
            )));
        }
        let orientation = decoder.orientation().or_invalid(DAMAGED)?;
        let mut image = DynamicImage::from_decoder(decoder).or_invalid(DAMAGED)?;
        if format == ImageFormat::Png {
            return Ok(Self(bytes));
        }
        image.apply_orientation(orientation);
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Sub);
        image.write_with_encoder(encoder).or_failed("Converting the picture to PNG")?;
        Ok(Self(png))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// The media type of a stored picture. `instruckt-mcp` saved JPEGs under `.png` names.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    let format = image::guess_format(bytes).ok()?;
    matches!(format, ImageFormat::Png | ImageFormat::Jpeg).then(|| format.to_mime_type())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        DynamicImage::new_rgb8(30, 20).write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_jpeg_becomes_a_png_whatever_it_is_called() {
        let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(encoded(ImageFormat::Jpeg)));
        let png = Png::from_data_url(&url).unwrap();
        assert_eq!(image::load_from_memory_with_format(png.bytes(), ImageFormat::Png).unwrap().width(), 30);
    }

    #[test]
    fn a_png_is_kept_unless_it_is_cut_short() {
        let bytes = encoded(ImageFormat::Png);
        assert_eq!(Png::from_bytes(bytes.clone()).unwrap().bytes(), bytes);
        assert!(Png::from_bytes(bytes[..45].to_vec()).unwrap_err().message.contains("damaged"));
    }
}
