//! The temporary folder in which one piece of media is made.

use std::path::PathBuf;
use std::process::Stdio;

use backlot_shapes::{Error, OrError, Result};
use image::{ImageFormat, ImageReader};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

const LARGEST_SIDE: u32 = 8192;

/// A folder that is removed when this is dropped, and in which child programs run.
pub struct Workshop(TempDir);

/// An input that was found to be a JPEG or a PNG.
#[derive(Clone, Debug, PartialEq)]
pub struct Still {
    pub file: String,
    /// Named to ffmpeg, which would otherwise take a playlist for what it is and open the files that it lists.
    pub demuxer: &'static str,
    pub width: u32,
    pub height: u32,
}

/// An input that was found to be a WAV file.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub file: String,
    pub seconds: f64,
}

impl Workshop {
    pub fn new() -> Result<Self> {
        tempfile::Builder::new().prefix("backlot-media-").tempdir().map(Self).or_failed("Making a temporary folder")
    }

    /// Where the caller puts the file that a timeline knows by this number.
    pub fn input(&self, number: usize) -> PathBuf {
        self.path(&input_name(number))
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(super) fn write(&self, name: &str, content: &str) -> Result<()> {
        std::fs::write(self.path(name), content).or_failed("Writing a temporary file")
    }

    pub(super) fn still(&self, number: usize) -> Result<Still> {
        let what = format!("File {number} is not a JPEG or a PNG");
        let reader =
            ImageReader::open(self.input(number)).and_then(ImageReader::with_guessed_format).or_invalid(&what)?;
        let demuxer = if reader.format() == Some(ImageFormat::Png) { "png_pipe" } else { "jpeg_pipe" };
        let (width, height) = reader.into_dimensions().or_invalid(&what)?;
        if width.max(height) > LARGEST_SIDE {
            return Err(Error::limit(format!(
                "File {number} is {width}×{height}; the limit is {LARGEST_SIDE} a side."
            )));
        }
        Ok(Still { file: input_name(number), demuxer, width, height })
    }

    /// Whether much of what a picture draws is dark. One that brings its own light ground is not.
    pub(super) fn is_dark(&self, number: usize) -> Result<bool> {
        let what = format!("File {number} is not a JPEG or a PNG");
        let reader = ImageReader::open(self.input(number)).and_then(ImageReader::with_guessed_format)?;
        let picture = reader.decode().or_invalid(what)?.thumbnail(96, 96).into_luma_alpha8();
        let drawn: Vec<_> = picture.pixels().filter(|pixel| pixel[1] > 127).map(|pixel| pixel[0]).collect();
        let share = |test: fn(&&u8) -> bool| drawn.iter().filter(test).count() as f64 / drawn.len().max(1) as f64;
        Ok(share(|light| **light < 100) > share(|light| **light > 200))
    }

    pub(super) fn sound(&self, number: usize) -> Result<Sound> {
        let wave = hound::WavReader::open(self.input(number)).or_invalid(format_args!("File {number} is not a WAV"))?;
        let seconds = f64::from(wave.duration()) / f64::from(wave.spec().sample_rate.max(1));
        Ok(Sound { file: input_name(number), seconds })
    }

    /// Runs a program here to its end. Dropping the future kills it.
    pub(super) async fn run(&self, command: &mut Command, input: &str) -> Result<()> {
        let program = command.as_std().get_program().display().to_string();
        command.current_dir(self.0.path()).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().or_failed(format_args!("Starting {program}"))?;
        let mut stdin = child.stdin.take().expect("standard input is piped");
        // A program that fails before it has read everything is better explained by its own words, below.
        let feed = async move { stdin.write_all(input.as_bytes()).await.ok() };
        let output = tokio::join!(feed, child.wait_with_output()).1?;
        if output.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<_> = said.lines().collect();
        let last = lines[lines.len().saturating_sub(3)..].join(" ");
        Err(Error::failed(format!("{program} failed ({}): {last:.600} `backlot doctor` checks it.", output.status)))
    }
}

fn input_name(number: usize) -> String {
    format!("input-{number}")
}
