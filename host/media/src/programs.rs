//! Finds ffmpeg and the speech engines.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use backlot_base::System;
use backlot_base::platform::find_program;
use backlot_shapes::media::Abilities;
use backlot_shapes::{Error, OrError, Result};
use tokio::process::Command;

use super::sapi;
use super::speech::{Engine, Voice};

const INSTALL_FFMPEG: &str = match System::CURRENT {
    System::Linux => "sudo apt install ffmpeg",
    System::Macos => "brew install ffmpeg-full",
    System::Windows => "winget install Gyan.FFmpeg",
};

/// The best first. Homebrew's plain ffmpeg cannot draw text, and the one that can is put on no `PATH`.
fn ffmpeg_names(system: System, homebrew: Option<&str>) -> Vec<String> {
    let usual: &[&str] = match system {
        System::Linux => &["/home/linuxbrew/.linuxbrew"],
        System::Macos => &["/opt/homebrew", "/usr/local"],
        System::Windows => &[],
    };
    let kegs = homebrew.iter().chain(usual).map(|prefix| format!("{prefix}/opt/ffmpeg-full/bin/ffmpeg"));
    kegs.chain(["ffmpeg".into()]).collect()
}

/// The best first.
fn engines(system: System) -> &'static [Engine] {
    match system {
        System::Linux => &[Engine::Piper, Engine::Espeak],
        System::Macos => &[Engine::Piper, Engine::Say, Engine::Espeak],
        System::Windows => &[Engine::Piper, Engine::Sapi, Engine::Espeak],
    }
}

/// How a system has Python's virtual environments.
struct Venv {
    maker: &'static str,
    scripts: &'static str,
    /// What its shell wants before a program's quoted path.
    call: &'static str,
}

impl Venv {
    fn on(system: System) -> Self {
        match system {
            System::Linux | System::Macos => Self { maker: "python3", scripts: "bin", call: "" },
            System::Windows => Self { maker: "py -3", scripts: "Scripts", call: "& " },
        }
    }
}

/// Where the media programs of this machine are looked for.
pub struct Programs {
    home: PathBuf,
}

/// An ffmpeg that was found.
pub struct Ffmpeg(pub PathBuf);

impl Ffmpeg {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.0);
        command.args(["-nostdin", "-y", "-v", "error"]);
        command
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

async fn answer_of(program: &Path, arguments: &[&str]) -> std::io::Result<std::process::Output> {
    Command::new(program).args(arguments).stdin(Stdio::null()).kill_on_drop(true).output().await
}

impl Programs {
    pub fn new(home: &Path) -> Self {
        Self { home: home.into() }
    }

    /// The ffmpeg that `BACKLOT_FFMPEG` names, or the best that is installed.
    pub fn ffmpeg(&self) -> Result<Ffmpeg> {
        let missing = |name| {
            format!("A video needs ffmpeg, and {name} was not found. Run `{INSTALL_FFMPEG}`, or set BACKLOT_FFMPEG.")
        };
        let given = variable("BACKLOT_FFMPEG");
        let found = match &given {
            Some(name) => find_program(name),
            None => ffmpeg_names(System::CURRENT, variable("HOMEBREW_PREFIX").as_deref()).iter().find_map(find_program),
        };
        found.map(Ffmpeg).ok_or_else(|| Error::unavailable(missing(given.as_deref().unwrap_or("ffmpeg"))))
    }

    /// As [`Programs::ffmpeg`], once it has said that it can draw text and encode H.264.
    pub async fn checked_ffmpeg(&self) -> Result<Ffmpeg> {
        let ffmpeg = self.ffmpeg()?;
        let path = ffmpeg.0.display();
        let answer = answer_of(&ffmpeg.0, &["-version"]).await.or_failed(format_args!("Starting {path}"))?;
        let said = String::from_utf8_lossy(&answer.stdout);
        let fault = match ["libass", "libx264"].iter().find(|library| !said.contains(*library)) {
            _ if !answer.status.success() => format!("does not run ({})", answer.status),
            Some(library) => format!("was built without {library}"),
            None => return Ok(ffmpeg),
        };
        let advice = format!("Run `{INSTALL_FFMPEG}`, and set BACKLOT_FFMPEG to that one");
        Err(Error::unavailable(format!("The ffmpeg at {path} {fault}. {advice}.")))
    }

    /// The best voice for a language: Piper's, else the system's own, else espeak-ng's. `BACKLOT_SPEECH` picks one.
    pub async fn voice(&self, language: &str) -> Result<Voice> {
        let language = if language.is_empty() { "en".into() } else { language.to_lowercase().replace('_', "-") };
        let is_part = |part: &str| (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric());
        if !language.split('-').all(is_part) {
            return Err(Error::invalid(format!("{language:?} is not a language code, such as en or pt-BR.")));
        }
        let engines = match variable("BACKLOT_SPEECH").map(|name| name.to_lowercase()).as_deref() {
            None => engines(System::CURRENT).to_vec(),
            Some("piper") => vec![Engine::Piper],
            Some("say") => vec![Engine::Say],
            Some("sapi") => vec![Engine::Sapi],
            Some("espeak-ng") => vec![Engine::Espeak],
            Some("none") => return Err(Error::unavailable("Speech is turned off by BACKLOT_SPEECH=none.")),
            Some(other) => {
                let message = format!("BACKLOT_SPEECH is {other:?}. Set it to piper, say, sapi, espeak-ng or none.");
                return Err(Error::unavailable(message));
            }
        };
        for engine in engines {
            if let Some(voice) = self.voice_of(engine, &language).await {
                return Ok(voice);
            }
        }
        let advice = "Install espeak-ng, or Piper with the commands that `backlot doctor` prints";
        Err(Error::unavailable(format!("No speech engine with a voice for {language:?} was found. {advice}.")))
    }

    async fn voice_of(&self, engine: Engine, language: &str) -> Option<Voice> {
        let (program, voices) = match engine {
            Engine::Piper => {
                let program = find_program(self.piper_scripts().join("piper")).or_else(|| find_program("piper"))?;
                if let Some(chosen) = variable("BACKLOT_VOICE") {
                    let model =
                        Some(self.home.join("voices").join(format!("{chosen}.onnx"))).filter(|path| path.exists());
                    let model = model.or_else(|| std::path::absolute(&chosen).ok())?;
                    return Some(Voice { engine, program, name: model.display().to_string() });
                }
                (program, self.piper_voices())
            }
            Engine::Say => {
                let program = find_program("say").filter(|_| System::CURRENT == System::Macos)?;
                // The list is alphabetical and begins with novelties; the system's own voice is the better English one.
                if language.starts_with("en") {
                    return Some(Voice { engine, program, name: String::new() });
                }
                let listed = answer_of(&program, &["-v", "?"]).await.ok()?;
                (program, say_voices(&String::from_utf8_lossy(&listed.stdout)))
            }
            Engine::Sapi => {
                let program = find_program("powershell")?;
                let listed = answer_of(&program, &sapi::LIST).await.ok()?;
                (program, sapi::voices(&String::from_utf8_lossy(&listed.stdout)))
            }
            Engine::Espeak => {
                let program = find_program("espeak-ng")?;
                let wanted = if language == "en" { "en-us" } else { language };
                for name in [wanted, family(language)] {
                    if answer_of(&program, &["-q", "-v", name, ""]).await.ok()?.status.success() {
                        return Some(Voice { engine, program, name: name.into() });
                    }
                }
                return None;
            }
        };
        closest(voices, language).map(|name| Voice { engine, program, name })
    }

    fn piper_scripts(&self) -> PathBuf {
        self.home.join("piper").join(Venv::on(System::CURRENT).scripts)
    }

    /// The locale and the path of each model in the home's `voices` folder.
    fn piper_voices(&self) -> Vec<(String, String)> {
        let entries = std::fs::read_dir(self.home.join("voices")).into_iter().flatten().flatten();
        let voice = |entry: std::fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            Some((name.strip_suffix(".onnx")?.split('-').next()?.to_owned(), entry.path().display().to_string()))
        };
        let mut voices: Vec<_> = entries.filter_map(voice).collect();
        voices.sort();
        voices
    }

    /// The commands that install Piper and an English voice where they are looked for.
    pub fn piper_commands(&self) -> [String; 3] {
        let quoted = |path: PathBuf| format!("\"{}\"", path.display());
        let Venv { maker, call, .. } = Venv::on(System::CURRENT);
        let python = format!("{call}{}", quoted(self.piper_scripts().join("python")));
        let voices = quoted(self.home.join("voices"));
        [
            format!("{maker} -m venv {}", quoted(self.home.join("piper"))),
            format!("{python} -m pip install piper-tts"),
            format!("{python} -m piper.download_voices en_US-ljspeech-medium --download-dir {voices}"),
        ]
    }

    pub async fn abilities(&self, language: &str) -> Abilities {
        let (ffmpeg, voice) = tokio::join!(self.checked_ffmpeg(), self.voice(language));
        Abilities {
            no_video: ffmpeg.err().map(|error| error.message),
            voice: voice.as_ref().ok().map(Voice::to_string),
            no_voice: voice.err().map(|error| error.message),
        }
    }
}

fn family(language: &str) -> &str {
    language.split('-').next().unwrap_or(language)
}

/// Of locales and their voices, the voice of that very locale, else the first of its language.
fn closest(voices: Vec<(String, String)>, language: &str) -> Option<String> {
    let voices = voices.into_iter().map(|(locale, name)| (locale.to_lowercase().replace('_', "-"), name));
    let related = voices.filter(|(locale, _)| family(locale) == family(language));
    related.min_by_key(|(locale, _)| locale != language).map(|(_, name)| name)
}

/// Reads lines such as `Luciana   pt_BR   # Olá`.
fn say_voices(listing: &str) -> Vec<(String, String)> {
    let voice = |line: &str| {
        let (name, locale) = line.split('#').next()?.trim_end().rsplit_once(' ')?;
        Some((locale.to_owned(), name.trim().to_owned()))
    };
    listing.lines().filter_map(voice).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn homebrews_full_ffmpeg_comes_before_the_one_on_the_path() {
        let keg = |prefix| format!("{prefix}/opt/ffmpeg-full/bin/ffmpeg");
        assert_eq!(ffmpeg_names(System::Macos, None), [keg("/opt/homebrew"), keg("/usr/local"), "ffmpeg".into()]);
        assert_eq!(ffmpeg_names(System::Linux, Some("/brew"))[0], keg("/brew"));
        assert_eq!(ffmpeg_names(System::Windows, None), ["ffmpeg"]);
    }

    #[test]
    fn each_system_has_its_own_voice_and_python() {
        let systems = [System::Linux, System::Macos, System::Windows];
        assert_eq!(systems.map(|system| engines(system)[1]), [Engine::Espeak, Engine::Say, Engine::Sapi]);
        assert_eq!(systems.map(|system| Venv::on(system).maker), ["python3", "python3", "py -3"]);
    }

    #[test]
    fn a_voice_of_the_very_locale_outranks_one_of_its_language() {
        let voices =
            say_voices("Joana    pt_PT    # Olá\nEddy (Portuguese (Brazil)) pt_BR    # Olá\nAnna  de_DE  # Hallo");
        assert_eq!(closest(voices.clone(), "pt-br").as_deref(), Some("Eddy (Portuguese (Brazil))"));
        assert_eq!(closest(voices.clone(), "de-at").as_deref(), Some("Anna"));
        assert_eq!(closest(voices, "ja"), None);
    }
}
