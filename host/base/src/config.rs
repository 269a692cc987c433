//! The settings of one host, and where its home keeps what.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::project::Project;

/// The settings, with defaults filled in and paths made absolute. `backlot --help` describes each.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub home: PathBuf,
    pub project: Project,
    pub port: Option<u16>,
    pub headless: Option<bool>,
    pub browser: Option<PathBuf>,
    pub browser_endpoint: Option<String>,
    pub cache: PathBuf,
}

impl Config {
    /// The variables that give another process of Backlot's these settings. With no project, it gets a path that is none.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let all = [
            ("BACKLOT_HOME", Some(self.home.clone().into())),
            ("BACKLOT_PROJECT", Some(self.project.checked().unwrap_or(self.home.join("no project")).into())),
            ("BACKLOT_CACHE", Some(self.cache.clone().into())),
            ("BACKLOT_HEADLESS", self.headless.map(|headless| headless.to_string().into())),
            ("BACKLOT_BROWSER", self.browser.clone().map(Into::into)),
            ("BACKLOT_BROWSER_ENDPOINT", self.browser_endpoint.clone().map(Into::into)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    pub fn policy_file(&self) -> PathBuf {
        self.home.join("policy.toml")
    }

    pub fn plugins_folder(&self) -> PathBuf {
        self.home.join("plugins")
    }

    pub fn plugin_file(&self, name: &str) -> PathBuf {
        self.plugins_folder().join(format!("{name}.wasm"))
    }

    /// The folder of a plugin's private store.
    pub fn store_folder(&self, plugin: &str) -> PathBuf {
        self.home.join("stores").join(plugin)
    }

    /// Holds a folder for each browser profile.
    pub fn profiles_folder(&self) -> PathBuf {
        self.home.join("profiles")
    }
}
