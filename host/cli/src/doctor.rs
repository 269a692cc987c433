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

impl Report {
    /// Something that Backlot can do without.
    fn optional(&self, what: &str, finding: Finding) {
        let (mark, words) = finding.map_or_else(|missing| ("missing", missing), |found| ("ok", found));
        outln!("{mark:<8}{what:<9}{}", words.trim_end().replace('\n', &format!("\n{:17}", "")));
    }

    fn required(&mut self, what: &str, finding: Finding) {
        self.broken |= finding.is_err();
        self.optional(what, finding);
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
    let browser = match &config.browser_endpoint {
        Some(_) => Ok("the one at BACKLOT_BROWSER_ENDPOINT".into()),
        None => parts.browser.find(&config).map(|path| path.display().to_string()).map_err(|error| error.message),
    };
    report.required("browser", browser);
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
                    .checked_project()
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
