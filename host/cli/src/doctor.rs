//! `backlot doctor`.

use anyhow::Result;
use backlot_base::Config;
use backlot_media::Programs;
use backlot_runtime::{Parts, Runtime};

use crate::output::outln;

/// What was found of one thing, or what is wrong and the command that fixes it.
type Finding = Result<String, String>;

#[derive(Default)]
struct Report {
    broken: bool,
}

fn line(mark: &str, what: &str, words: &str) {
    outln!("{mark:<8}{what:<9}{}", words.trim_end().replace('\n', &format!("\n{:17}", "")));
}

impl Report {
    /// Something that Backlot can do without.
    fn optional(&self, what: &str, finding: Finding) {
        let (mark, words) = finding.map_or_else(|missing| ("missing", missing), |found| ("ok", found));
        line(mark, what, &words);
    }

    fn required(&mut self, what: &str, finding: Finding) {
        self.broken |= finding.is_err();
        self.optional(what, finding);
    }

    async fn browser(&mut self, config: &Config, parts: Parts) {
        if config.browser_endpoint.is_some() {
            return line("ok", "browser", "the one at BACKLOT_BROWSER_ENDPOINT, which was not tried");
        }
        let program = match parts.browser.find(config) {
            Ok(program) => program,
            Err(error) => return self.required("browser", Err(error.message)),
        };
        match parts.browser.try_out(config).await {
            Ok(name) => line("ok", "browser", &format!("{}\n{name} started, and loaded a page", program.display())),
            Err(error) => {
                self.broken = true;
                line("broken", "browser", &error.message);
            }
        }
    }

    async fn media(&self, programs: &Programs) {
        let (ffmpeg, voice) = tokio::join!(programs.checked_ffmpeg(), programs.voice(""));
        self.optional("ffmpeg", ffmpeg.map(|ffmpeg| ffmpeg.0.display().to_string()).map_err(|error| error.message));
        let piper = format!("For a natural voice, install Piper:\n  {}", programs.piper_commands().join("\n  "));
        let speech = match voice {
            Ok(voice) if voice.is_natural() => Ok(voice.to_string()),
            Ok(voice) => Ok(format!("{voice}. {piper}")),
            Err(error) => Err(format!("{error}\n{piper}")),
        };
        self.optional("speech", speech);
    }
}

fn writable(folder: &std::path::Path, variable: &str) -> Finding {
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    let name = folder.display();
    tried
        .map(|_| name.to_string())
        .map_err(|error| format!("{name} cannot be written: {error}. Set {variable} to a folder that can."))
}

pub async fn run(config: Config, parts: Parts) -> Result<i32> {
    let mut report = Report::default();
    outln!("Backlot {}", env!("CARGO_PKG_VERSION"));
    report.required("home", writable(&config.home, "BACKLOT_HOME"));
    report.optional("cache", writable(&config.cache, "BACKLOT_CACHE"));
    report.browser(&config, parts).await;
    report.media(&Programs::new(&config.home)).await;
    let policy = config.policy_file();
    match Runtime::new(config, parts) {
        Err(error) => report.required("policy", Err(format!("{error:#}"))),
        Ok(runtime) => {
            let state = if policy.exists() { "" } else { " (not there, so the defaults apply)" };
            report.required("policy", Ok(format!("{}{state}", policy.display())));
            report.optional(
                "project",
                runtime
                    .config()
                    .project
                    .checked()
                    .map(|path| path.display().to_string())
                    .map_err(|error| error.message),
            );
            let lineup = runtime.lineup().await;
            let names: Vec<_> = lineup.plugins.iter().map(|plugin| plugin.name.as_str()).collect();
            report.optional("plugins", Ok(names.join(", ")));
            lineup.problems().for_each(|problem| report.optional("plugin", Err(problem)));
        }
    }
    Ok(report.broken.into())
}
