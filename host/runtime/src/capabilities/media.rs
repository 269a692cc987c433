use std::path::Path;

use backlot_media::{Programs, Workshop};
use backlot_shapes::media::{Format, MAX_SCENES, SpeechOptions, Timeline};
use backlot_shapes::{Error, OrError, Progress, Result};

use super::wire::{decode, encode};
use crate::bindings::GuestResult;
use crate::bindings::imports::media::{Frame, Host, Line};
use crate::bindings::imports::store::Location;
use crate::sandbox::Invocation;

/// A scene has at most two pictures, a logo and its speech.
const MOST_FILES: usize = 4 * MAX_SCENES;
const MOST_FRAMES: usize = 100_000;

impl Invocation {
    fn programs(&self) -> Result<Programs> {
        self.gate().check_media().map(|()| Programs::new(&self.services.config.home))
    }

    /// A workshop with copies of a guest's files as its inputs.
    async fn stock(&mut self, files: &[Location], most: usize) -> GuestResult<Workshop> {
        if files.len() > most {
            return Err(Error::limit(format!("A video is made of at most {most} files.")).into());
        }
        let workshop = Workshop::new()?;
        for (number, at) in files.iter().enumerate() {
            let opened = self.readable(at)?.open().await;
            let (mut source, copy) = (tokio::fs::File::from_std(self.audited(at, opened)?), workshop.input(number));
            let copying = async { tokio::io::copy(&mut source, &mut tokio::fs::File::create(copy).await?).await };
            copying.await.or_failed("Writing a temporary file")?;
        }
        Ok(workshop)
    }

    async fn deliver(&mut self, made: &Path, to: &Location) -> GuestResult<()> {
        let (place, file) = (self.writable(to)?, std::fs::File::open(made).or_failed("Reading a temporary file")?);
        let written = place.write_from(file).await;
        self.audited(to, written)
    }
}

impl Host for Invocation {
    async fn abilities(&mut self, options: String) -> GuestResult<String> {
        let (programs, options) = (self.programs()?, decode::<SpeechOptions>(&options)?);
        Ok(encode(&programs.abilities(&options.language).await))
    }

    async fn speak(&mut self, lines: Vec<Line>, options: String) -> GuestResult<String> {
        let (programs, options) = (self.programs()?, decode::<SpeechOptions>(&options)?);
        lines.iter().try_for_each(|line| self.writable(&line.to).map(drop))?;
        let (voice, workshop) = (programs.voice(&options.language).await?, Workshop::new()?);
        let texts: Vec<_> = lines.iter().map(|line| line.text.clone()).collect();
        let spoken = self.until_cancelled(voice.speak(&workshop, &texts)).await?;
        for (number, line) in lines.iter().enumerate() {
            self.deliver(&workshop.input(number), &line.to).await?;
        }
        Ok(encode(&spoken))
    }

    async fn render(&mut self, files: Vec<Location>, timeline: String, to: Location) -> GuestResult<String> {
        let (programs, timeline) = (self.programs()?, decode::<Timeline>(&timeline)?);
        self.writable(&to)?;
        let (ffmpeg, workshop) = (programs.ffmpeg()?, self.stock(&files, MOST_FILES).await?);
        let (sink, film) = (self.call.progress.clone(), if timeline.format == Format::Gif { "GIF" } else { "video" });
        let progress = move |done: usize, total: usize| {
            let message = format!("Rendering the {film}: scene {done} of {total}");
            let progress = Progress { done: done as f64, total: Some(total as f64), message };
            sink.iter().for_each(|report| report(progress.clone()));
        };
        let (file, rendered) =
            self.until_cancelled(backlot_media::render(&ffmpeg, &workshop, &timeline, progress)).await?;
        self.deliver(&file, &to).await.map(|()| encode(&rendered))
    }

    async fn join_frames(&mut self, frames: Vec<Frame>, to: Location) -> GuestResult<String> {
        let ffmpeg = self.programs()?.ffmpeg()?;
        self.writable(&to)?;
        let (pictures, durations): (Vec<_>, Vec<_>) =
            frames.into_iter().map(|it| (it.picture, it.milliseconds)).unzip();
        let workshop = self.stock(&pictures, MOST_FRAMES).await?;
        let (file, rendered) = self.until_cancelled(backlot_media::join_frames(&ffmpeg, &workshop, &durations)).await?;
        self.deliver(&file, &to).await.map(|()| encode(&rendered))
    }
}
