//! The documents of the `media` interface.

use serde::{Deserialize, Serialize};

/// The most scenes in a timeline.
pub const MAX_SCENES: usize = 1000;
/// The longest video, in milliseconds: two hours.
pub const MAX_DURATION_MS: u64 = 2 * 60 * 60 * 1000;
/// The most areas that a scene keeps whole.
pub const MAX_WHOLE: usize = 2000;
/// The most characters in a line of speech, a caption or a card.
pub const MAX_TEXT: usize = 4000;

/// How text is spoken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpeechOptions {
    /// As in `en` or `pt-BR`. English unless given.
    pub language: String,
}

/// What a machine can make.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Abilities {
    /// Why no video can be made, and what to install. None if one can.
    pub no_video: Option<String>,
    /// The engine and voice that would speak, such as `piper en_US-ljspeech-medium`.
    pub voice: Option<String>,
    /// Why there is no voice, and what to install.
    pub no_voice: Option<String>,
}

/// What was spoken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spoken {
    /// As [`Abilities::voice`].
    pub voice: String,
    /// The length of each line's file.
    pub durations_ms: Vec<u64>,
}

/// What a timeline becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// 1920×1080, with sound.
    #[default]
    Mp4,
    /// Small and brisk, with no sound and no zoom. It loops.
    Gif,
}

/// A video, as scenes. The host works out their timing, the cursor's path and the zoom.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timeline {
    /// What to make.
    pub format: Format,
    /// Red, green and blue of the marks, the cards and the backdrop's tint.
    pub color: [u8; 3],
    /// How the camera, the cursor and a click look.
    pub look: Look,
    /// In order.
    pub scenes: Vec<Scene>,
}

/// How the camera, the cursor and a click look. A number outside its range is refused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// How much a small target is enlarged: from 1, for no zoom, to 2.5, and 1.3 unless given. The host goes somewhat
    /// closer or less close where this would cut through one of [`Scene::whole`].
    pub zoom: f64,
    /// The arrow that goes to each target.
    pub cursor: Cursor,
    /// The disc that spreads from a click.
    pub ripple: Ripple,
}

impl Default for Look {
    fn default() -> Self {
        Self { zoom: 1.3, cursor: Cursor::default(), ripple: Ripple::default() }
    }
}

/// The arrow that goes to each target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    /// Times its usual size: from 0, for none, to 4.
    pub size: f64,
    /// Red, green and blue of its inside. Near black unless given.
    pub color: [u8; 3],
    /// Red, green and blue of its edge. White unless given.
    pub outline: [u8; 3],
}

impl Default for Cursor {
    fn default() -> Self {
        Self { size: 1.0, color: [20, 20, 26], outline: [255; 3] }
    }
}

/// The disc that spreads from a click.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ripple {
    /// Times its usual size: from 0, for none, to 4.
    pub size: f64,
    /// How long it lasts: from 100 to 2,000, and 400 unless given.
    pub duration_ms: u32,
    /// Red, green and blue. [`Timeline::color`] unless given.
    pub color: Option<[u8; 3]>,
}

impl Default for Ripple {
    fn default() -> Self {
        Self { size: 1.0, duration_ms: 400, color: None }
    }
}

/// One picture or card, for as long as its speech, its caption and its gesture need.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    /// Shows this in place of a picture.
    pub card: Option<Card>,
    /// The file, a JPEG or a PNG, that it shows.
    pub picture: Option<usize>,
    /// The file that it shows once the gesture is done.
    pub result: Option<usize>,
    /// It is another page than the last scene's, so it is seen whole before any zoom.
    pub new_page: bool,
    /// Where the cursor goes. A small target is zoomed in on.
    pub target: Option<Area>,
    /// The outer edge of the ring around the target. Unless given, it stands a little way off.
    pub ring: Option<Area>,
    /// What a zoom shows whole or not at all, such as the lines of text.
    pub whole: Vec<Area>,
    /// What the cursor does there.
    pub gesture: Gesture,
    /// The WAV file that is heard.
    pub speech: Option<usize>,
    /// Plain text, shown under the picture and written to the captions.
    pub caption: String,
    /// A few characters in a corner, such as `3 / 9`.
    pub label: String,
    /// Begins a chapter of this name.
    pub chapter: Option<String>,
}

/// A title on a plain ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Card {
    /// Plain text.
    pub title: String,
    /// Plain text, below it.
    pub subtitle: String,
    /// The file, a JPEG or a PNG, shown above it.
    pub logo: Option<usize>,
}

/// A part of a picture, in fractions of its width and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Area {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
}

/// What the cursor does at a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Gesture {
    /// Rests on it.
    #[default]
    Point,
    /// Clicks it, with a ripple.
    Click,
    /// Clicks it, and uncovers what the scene's `result` shows there, a character at a time.
    Type {
        /// How many were typed.
        characters: u32,
    },
    /// Drags it.
    Drag {
        /// Where it is dropped.
        to: Area,
    },
}

/// What was rendered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rendered {
    /// Its length.
    pub duration_ms: u64,
    /// When each scene begins.
    pub starts_ms: Vec<u64>,
    /// Its captions, as a WebVTT file.
    pub captions: String,
    /// Its chapters, as a WebVTT file. An MP4 also holds them.
    pub chapters: String,
}
