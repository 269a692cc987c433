//! Text into WAV files.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use backlot_shapes::media::{MAX_SCENES, MAX_TEXT, Spoken};
use backlot_shapes::{Error, OrError, Result};
use tokio::process::Command;

use super::captions::one_line;
use super::{Workshop, sapi};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Piper,
    Say,
    Sapi,
    Espeak,
}

/// An engine that is installed, with one of its voices.
pub struct Voice {
    pub(super) engine: Engine,
    pub(super) program: PathBuf,
    /// As the engine takes it: for Piper, the model's path.
    pub(super) name: String,
}

impl Display for Voice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.engine {
            Engine::Piper => {
                write!(formatter, "piper {}", Path::new(&self.name).file_stem().unwrap_or_default().display())
            }
            Engine::Say => formatter.write_str(format!("say {}", self.name).trim_end()),
            Engine::Sapi => write!(formatter, "sapi {}", self.name),
            Engine::Espeak => write!(formatter, "espeak-ng {}", self.name),
        }
    }
}

impl Voice {
    /// Whether it sounds like a person, so that there is no better one to install.
    pub fn is_natural(&self) -> bool {
        self.engine == Engine::Piper
    }

    /// Speaks each line into the workshop's input of the same number.
    pub async fn speak(&self, workshop: &Workshop, lines: &[String]) -> Result<Spoken> {
        if lines.len() > MAX_SCENES || lines.iter().any(|line| line.chars().count() > MAX_TEXT) {
            return Err(Error::limit(format!("Speech is limited to {MAX_SCENES} lines of {MAX_TEXT} characters.")));
        }
        let mut said = Vec::new();
        for (number, line) in lines.iter().enumerate() {
            if line.chars().any(char::is_alphanumeric) {
                said.push((number, speakable(line)));
            } else {
                write_silence(&workshop.input(number))?;
            }
        }
        if self.engine == Engine::Piper {
            self.speak_together(workshop, &said).await?;
        } else {
            for (number, line) in &said {
                self.speak_alone(workshop, *number, line).await?;
            }
        }
        let durations = (0..lines.len()).map(|number| Ok((workshop.sound(number)?.seconds * 1000.0) as u64));
        Ok(Spoken { voice: self.to_string(), durations_ms: durations.collect::<Result<_>>()? })
    }

    async fn speak_alone(&self, workshop: &Workshop, number: usize, line: &str) -> Result<()> {
        let mut command = Command::new(&self.program);
        if self.engine != Engine::Sapi && !self.name.is_empty() {
            command.args(["-v", &self.name]);
        }
        match self.engine {
            Engine::Say => {
                command.args(["--file-format=WAVE", "--data-format=LEI16@22050", "-o", "line.wav", "-f", "-"])
            }
            Engine::Sapi => command.args(sapi::SPEAK).env(sapi::VOICE, &self.name),
            _ => command.args(["-s", "160", "-b", "1", "-w", "line.wav", "--stdin"]),
        };
        workshop.run(&mut command, line).await?;
        std::fs::rename(workshop.path("line.wav"), workshop.input(number))
            .or_failed(format_args!("{self} said nothing"))
    }

    /// Piper takes seconds to load a model, so one run speaks every line. It names the files by a rising clock.
    async fn speak_together(&self, workshop: &Workshop, lines: &[(usize, String)]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let text: String = lines.iter().map(|(_, line)| format!("{line}\n")).collect();
        let mut command = Command::new(&self.program);
        command.args(["-m", &self.name, "--sentence-silence", "0.3", "-d", "spoken"]).env("PYTHONUTF8", "1");
        std::fs::create_dir(workshop.path("spoken"))?;
        workshop.run(&mut command, &text).await?;
        let mut files: Vec<_> = std::fs::read_dir(workshop.path("spoken"))?.flatten().map(|file| file.path()).collect();
        files.sort_by_key(|file| (file.as_os_str().len(), file.clone()));
        if files.len() != lines.len() {
            return Err(Error::failed(format!("{self} spoke {} of {} lines.", files.len(), lines.len())));
        }
        Ok(files
            .iter()
            .zip(lines)
            .try_for_each(|(file, (number, _))| std::fs::rename(file, workshop.input(*number)))?)
    }
}

/// Piper, `say` and espeak-ng take `[[…]]` as phonemes or commands, and espeak-ng also obeys control characters.
fn speakable(text: &str) -> String {
    one_line(text).replace('[', "(").replace(']', ")")
}

fn write_silence(path: &Path) -> Result<()> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate: 22_050, bits_per_sample: 16, sample_format };
    let write = || {
        let mut wave = hound::WavWriter::create(path, spec)?;
        (0..2205).try_for_each(|_| wave.write_sample(0_i16))?;
        wave.finalize()
    };
    write().or_failed("Writing a temporary file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_is_a_command_to_the_engine() {
        assert_eq!(speakable("--help\r\n[[slnc 9000]] \u{1}50S 100%"), "--help ((slnc 9000)) 50S 100%");
    }
}
