//! What a picture shows, and where.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Rect, is_default};

/// The elements and the texts in the viewport, of every frame that is not blanked. Secrets are left out. So is what is
/// drawn rather than written, as in an image or a canvas, and what a closed shadow root holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contents {
    /// Those that are in view, and those that hold them. Each comes after its parent.
    pub elements: Vec<ShownElement>,
    /// One for each block of text and each field that is at least partly in view.
    pub texts: Vec<Vec<Word>>,
}

/// An element in a picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShownElement {
    /// Its parent's place in [`Contents::elements`]. The root of a document has none.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<usize>,
    /// In lower case.
    pub tag: String,
    /// Its `id`, `class`, `name`, `type`, `role`, `alt`, `aria-label` and `data-` attributes.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<String, String>,
    /// The part of it that is in view.
    #[serde(skip_serializing_if = "is_default")]
    pub bounds: Option<Rect>,
    /// It shows something other than text: it is an image, a drawing, a video or a frame, or has an image as its ground.
    #[serde(skip_serializing_if = "is_default")]
    pub is_figure: bool,
    /// The size of its own text, if it has any.
    #[serde(skip_serializing_if = "is_default")]
    pub font_size: f64,
}

/// A run of letters and digits, or one other character. What a field holds is one word, with the box that it is in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Word {
    /// It begins with a space where one parts it from the word before.
    pub text: String,
    /// Its element's place in [`Contents::elements`].
    pub element: usize,
    /// The part of it that is in view. A word without one is scrolled away, cut off or covered.
    #[serde(skip_serializing_if = "is_default")]
    pub bounds: Option<Rect>,
}
