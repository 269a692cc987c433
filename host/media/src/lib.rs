//! Speech and video, made by child programs.
//!
//! No text or name of a plugin's reaches a command line or a filter. Its files are copied into a [`Workshop`] under
//! numbers, speech goes in on standard input, and captions go, escaped, into a subtitle file.

mod captions;
mod filters;
mod frames;
mod framing;
mod overlay;
mod plan;
mod programs;
mod render;
mod sapi;
mod speech;
mod workshop;

pub use frames::join_frames;
pub use programs::Programs;
pub use render::render;
pub use workshop::Workshop;
