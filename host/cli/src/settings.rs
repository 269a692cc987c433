//! The settings of one host, from flags and variables.

use std::path::PathBuf;

use anyhow::Context;
use backlot_base::Config;
use clap::builder::BoolishValueParser;
use etcetera::BaseStrategy;

/// The flags that every command takes.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Settings")]
pub struct Flags {
    /// Holds policy.toml, plugins, their stores, browser profiles and the audit log [default: the platform's data folder]
    #[arg(long, global = true, env = "BACKLOT_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    /// The project that you are working on [default: the working folder]
    #[arg(long, global = true, env = "BACKLOT_PROJECT", value_name = "DIR")]
    project: Option<PathBuf>,
    /// The loopback HTTP port; 0 is any [default: 7420 or the next free one, remembered per project]
    #[arg(long, global = true, env = "BACKLOT_PORT")]
    port: Option<u16>,
    /// Whether the browser has no window [default: it has one where there is a display]
    #[arg(long, global = true, env = "BACKLOT_HEADLESS", value_name = "BOOL", value_parser = BoolishValueParser::new(),
          num_args = 0..=1, default_missing_value = "true", hide_possible_values = true)]
    headless: Option<bool>,
    /// The browser's path [default: Chrome, Chromium or Edge, looked up]
    #[arg(long, global = true, env = "BACKLOT_BROWSER", value_name = "PATH")]
    browser: Option<PathBuf>,
    /// The ws or http address of a browser, or of a pool of them: use that and launch none
    #[arg(long, global = true, env = "BACKLOT_BROWSER_ENDPOINT", value_name = "URL", hide_env_values = true)]
    browser_endpoint: Option<String>,
    /// Holds compiled plugins [default: the platform's cache folder]
    #[arg(long, global = true, env = "BACKLOT_CACHE", value_name = "DIR")]
    cache: Option<PathBuf>,
    /// How much goes to standard error: error, warn, info or debug
    #[arg(long, global = true, env = "BACKLOT_LOG", value_name = "LEVEL", default_value = "info")]
    pub log: tracing::Level,
}

impl Flags {
    /// As variables, those that were given of the settings that say which Backlot is meant.
    pub fn to_pass_on(&self) -> std::io::Result<Vec<(&'static str, String)>> {
        let folders = [("BACKLOT_HOME", &self.home), ("BACKLOT_PROJECT", &self.project)];
        let given = folders.into_iter().filter_map(|(name, path)| Some((name, path.as_ref()?)));
        let folders = given.map(|(name, path)| Ok((name, std::path::absolute(path)?.display().to_string())));
        folders.chain(self.port.map(|port| Ok(("BACKLOT_PORT", port.to_string())))).collect()
    }

    /// Fills in the defaults.
    pub fn into_config(self) -> anyhow::Result<Config> {
        let platform = etcetera::base_strategy::choose_native_strategy().context("This user has no home folder")?;
        let absolute = |given: Option<PathBuf>, default| std::path::absolute(given.unwrap_or(default));
        Ok(Config {
            home: absolute(self.home, platform.data_dir().join("backlot"))?,
            project: absolute(self.project, ".".into()).context("The working folder is gone. Set BACKLOT_PROJECT")?,
            port: self.port,
            headless: self.headless,
            browser: self.browser,
            browser_endpoint: self.browser_endpoint,
            cache: absolute(self.cache, platform.cache_dir().join("backlot"))?,
        })
    }
}
