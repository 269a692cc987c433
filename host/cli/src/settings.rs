//! The settings of one host, from flags and variables.

use std::path::PathBuf;

use anyhow::Context;
use backlot_base::{Config, Project};
use clap::builder::{BoolishValueParser, OsStringValueParser, TypedValueParser};
use etcetera::BaseStrategy;

/// The flags that every command takes.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Settings")]
pub struct Flags {
    /// Holds policy.toml, plugins, their stores, browser profiles and the audit log [default: the platform's data folder]
    #[arg(long, global = true, env = "BACKLOT_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    /// The project that you are working on [default: the folder that the MCP client has open, or the working folder]
    #[arg(long, global = true, env = "BACKLOT_PROJECT", value_name = "DIR", value_parser = OsStringValueParser::new().map(PathBuf::from))]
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
    /// How much goes to standard error: error, warn, info or debug [default: info]
    #[arg(long, global = true, env = "BACKLOT_LOG", value_name = "LEVEL")]
    pub log: Option<tracing::Level>,
}

impl Flags {
    /// The settings that were given, as variables that mean the same in any working folder.
    pub fn to_pass_on(&self) -> std::io::Result<Vec<(&'static str, String)>> {
        let path = |given: &Option<PathBuf>| match given.as_ref().map(|path| path.display().to_string()) {
            // A client's own variable is for that client to fill in.
            Some(text) if text.starts_with("${") => Ok(Some(text)),
            Some(text) if !text.is_empty() => std::path::absolute(text).map(|path| Some(path.display().to_string())),
            _ => Ok(None),
        };
        let on_path = self.browser.as_ref().filter(|browser| browser.file_name() == Some(browser.as_os_str()));
        let all = [
            ("BACKLOT_HOME", path(&self.home)?),
            ("BACKLOT_PROJECT", path(&self.project)?),
            ("BACKLOT_PORT", self.port.map(|port| port.to_string())),
            ("BACKLOT_HEADLESS", self.headless.map(|headless| headless.to_string())),
            ("BACKLOT_BROWSER", on_path.map(|name| name.display().to_string()).or(path(&self.browser)?)),
            ("BACKLOT_BROWSER_ENDPOINT", self.browser_endpoint.clone().filter(|address| !address.is_empty())),
            ("BACKLOT_CACHE", path(&self.cache)?),
            ("BACKLOT_LOG", self.log.map(|level| level.as_str().to_lowercase())),
        ];
        Ok(all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }

    /// Fills in the defaults.
    pub fn into_config(self) -> anyhow::Result<Config> {
        let platform = etcetera::base_strategy::choose_native_strategy().context("This user has no home folder")?;
        let absolute = |given: Option<PathBuf>, default| std::path::absolute(given.unwrap_or(default));
        // A client with nothing to put in place of `${workspaceFolder}` leaves it as it is, or empty.
        let is_filled_in = |path: &PathBuf| !path.as_os_str().is_empty() && !path.to_string_lossy().starts_with("${");
        let project = match self.project.filter(is_filled_in) {
            Some(given) => std::path::absolute(given).map(Project::given),
            None => std::env::current_dir().map(Project::working_folder),
        };
        Ok(Config {
            home: absolute(self.home, platform.data_dir().join("backlot"))?,
            project: project.context("The working folder is gone. Set BACKLOT_PROJECT")?,
            port: self.port,
            headless: self.headless,
            browser: self.browser,
            browser_endpoint: self.browser_endpoint.filter(|address| !address.is_empty()),
            cache: absolute(self.cache, platform.cache_dir().join("backlot"))?,
        })
    }
}
