//! Taking from a tab: its elements, pictures and downloads, what a person does, and what a script says.

pub mod camera;
mod contents;
pub mod data;
pub mod downloads;
mod inbox;
pub mod locate;
pub mod read;
pub mod recorder;
pub mod scripts;
