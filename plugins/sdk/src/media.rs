//! Speech and video, under the plugin's `media` grant. They take time: call them from a job.

use std::time::Duration;

pub use backlot_shapes::media::*;

use crate::imports::media as raw;
use crate::store::Path;
use crate::system::milliseconds;
use crate::{Result, json};

/// Returns what this machine can make, and what to install for the rest.
pub fn abilities(options: &SpeechOptions) -> Result<Abilities> {
    json::decode(&raw::abilities(&json::encode(options))?)
}

/// Speaks each text into its WAV file. Give all at once: an engine may take seconds to start.
pub fn speak(lines: &[(String, Path)], options: &SpeechOptions) -> Result<Spoken> {
    let lines: Vec<_> = lines.iter().map(|(text, to)| raw::Line { text: text.clone(), to: to.raw() }).collect();
    json::decode(&raw::speak(&lines, &json::encode(options))?)
}

/// Renders a timeline, which names pictures and speech by their place in `files`.
pub fn render(files: &[Path], timeline: &Timeline, to: &Path) -> Result<Rendered> {
    let files: Vec<_> = files.iter().map(Path::raw).collect();
    json::decode(&raw::render(&files, &json::encode(timeline), &to.raw())?)
}

/// Joins pictures of one format, each shown for its time, into a silent MP4.
pub fn join_frames(frames: &[(Path, Duration)], to: &Path) -> Result<Rendered> {
    let frame =
        |(path, shown): &(Path, Duration)| raw::Frame { picture: path.raw(), milliseconds: milliseconds(*shown) };
    json::decode(&raw::join_frames(&frames.iter().map(frame).collect::<Vec<_>>(), &to.raw())?)
}
