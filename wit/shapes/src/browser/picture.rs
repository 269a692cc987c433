//! Pictures and print.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::{Contents, Rect, Target, is_default};
use crate::{Error, Result};

/// How a picture is encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Small and quick.
    #[default]
    Jpeg,
    /// Exact.
    Png,
}

impl Format {
    /// As in `image/png`.
    pub fn mime_type(self) -> &'static str {
        match self {
            Self::Jpeg => "image/jpeg",
            Self::Png => "image/png",
        }
    }
}

/// What to take a picture of. By default the viewport, as a JPEG.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PictureOptions {
    /// The encoding.
    pub format: Format,
    /// For a JPEG, from 1 to 100; 80 unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub quality: Option<u8>,
    /// Only this element, scrolled into view if need be, as far as it fits in the viewport.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<Target>,
    /// Only this part of the viewport.
    #[serde(skip_serializing_if = "is_default")]
    pub area: Option<Rect>,
    /// Pixels of the page to show around the element or the area.
    #[serde(skip_serializing_if = "is_default")]
    pub margin: u32,
    /// Also tells where its elements and texts stand.
    #[serde(skip_serializing_if = "is_default")]
    pub contents: bool,
}

/// A picture of a page, with its secret fields masked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Picture {
    /// The encoding.
    pub format: Format,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
    /// The part of the viewport that it shows. On a dense screen it has more pixels than this.
    pub area: Rect,
    /// The file, in base64.
    pub data: String,
    /// What the viewport held, if that was asked for and all of it could be read.
    #[serde(skip_serializing_if = "is_default")]
    pub contents: Option<Contents>,
}

impl Picture {
    /// The file.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        BASE64_STANDARD.decode(&self.data).map_err(|error| Error::invalid(format!("The picture is damaged: {error}")))
    }
}

/// How a page is printed. Its own `@page` rules outrank these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PdfOptions {
    /// US Letter rather than A4.
    #[serde(skip_serializing_if = "is_default")]
    pub letter: bool,
    /// Wider than tall.
    #[serde(skip_serializing_if = "is_default")]
    pub landscape: bool,
}
