//! The plugin's settings, and the tabs that it works in.

use std::time::Duration;

use backlot_sdk::browser::{Open, Page};
use backlot_sdk::prelude::*;

/// The lasting profile that holds the user's logins, unless they name another.
pub const PROFILE: &str = "default";

/// `[plugins.playbook-replay.settings]` of the policy.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// How many runs are kept. Older ones go, with their pictures and downloads.
    pub keep_runs: usize,
    /// How many of the newest playbooks are listed as tools of their own.
    pub max_tools: usize,
    /// How long a step waits for its target, and a run for its success criteria.
    patience_seconds: f64,
    /// How long a paused run holds its tab.
    pause_minutes: f64,
    /// How many rows of a batch run at once.
    pub batch_at_once: u32,
    /// After how many failed rows in a row a batch stops.
    pub batch_failures: usize,
    pub gemini_url: String,
    pub gemini_model: String,
    /// The most requests to Gemini for one stretch of steps.
    pub gemini_turns: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            keep_runs: 10_000,
            max_tools: 25,
            patience_seconds: 10.0,
            pause_minutes: 30.0,
            batch_at_once: 1,
            batch_failures: 5,
            gemini_url: String::new(),
            gemini_model: "gemini-3.8-flash".into(),
            gemini_turns: 60,
        }
    }
}

impl Config {
    pub fn read() -> Result<Self> {
        let config: Self = settings::get()?;
        let ranges = [
            ("keep_runs", config.keep_runs as f64, 1.0..=100_000.0),
            ("patience_seconds", config.patience_seconds, 0.1..=3600.0),
            ("pause_minutes", config.pause_minutes, 0.01..=10_080.0),
            ("batch_at_once", config.batch_at_once.into(), 1.0..=16.0),
            ("batch_failures", config.batch_failures as f64, 1.0..=10_000.0),
            ("gemini_turns", config.gemini_turns as f64, 1.0..=1000.0),
        ];
        match ranges.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, _, range)) => Err(Error::invalid(format!(
                "The setting {name} in policy.toml must be from {} to {}.",
                range.start(),
                range.end()
            ))),
            None => Ok(config),
        }
    }

    pub fn patience(&self) -> Duration {
        Duration::from_secs_f64(self.patience_seconds)
    }

    pub fn longest_pause(&self) -> Duration {
        Duration::from_secs_f64(self.pause_minutes * 60.0)
    }
}

/// Opens a tab that has the user's logins, and says whether a person can see it.
pub fn open_tab(profile: Option<&str>) -> Result<(Page, bool)> {
    let page = Page::open_in(profile.unwrap_or(PROFILE), &Open::default())?;
    let visible = page.info()?.is_some_and(|info| info.visible);
    Ok((page, visible))
}

/// The site that a run is to use instead of its own. It is stored, and so may hold no login.
pub fn base_url(given: &str) -> Result<String> {
    let whole = address("base_url", given)?;
    match url::Url::parse(&whole).is_ok_and(|url| url.password().is_some()) {
        true => Err(Error::invalid("base_url cannot hold a password. Grant that as a secret of kind \"basic\".")),
        false => Ok(whole),
    }
}

/// An address as a person gives it, perhaps without its scheme.
pub fn address(argument: &str, given: &str) -> Result<String> {
    let given = given.trim();
    let is_local = ["localhost", "127.", "[::1]"].iter().any(|start| given.starts_with(start));
    let whole = match given.contains("://") {
        true => given.into(),
        false => format!("{}://{given}", if is_local { "http" } else { "https" }),
    };
    match url::Url::parse(&whole) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url.into()),
        _ => Err(Error::invalid(format!("{argument}: \"{given:.100}\" is not an http or https address."))),
    }
}
