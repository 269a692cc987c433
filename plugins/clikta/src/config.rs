//! The plugin's settings, and the addresses of its pages.

use backlot_sdk::prelude::*;

use crate::hiding::{Hiding, Rule};

/// The `settings` table of the policy.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The address of the Clikta workspace.
    pub api: String,
    headless: Value,
    density: u8,
    /// What every new recording and screenshot hides.
    hide: Vec<Rule>,
    pub gemini_url: String,
    pub gemini_model: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            api: "https://clikta.com".into(),
            headless: Value::Null,
            density: 2,
            hide: Vec::new(),
            gemini_url: "https://generativelanguage.googleapis.com".into(),
            gemini_model: "gemini-3.8-flash".into(),
        }
    }
}

impl Config {
    pub fn load() -> Result<Self> {
        let config: Self = settings::get()?;
        let trimmed = |url: &str| url.trim().trim_end_matches('/').to_owned();
        Ok(Self { api: trimmed(&config.api), gemini_url: trimmed(&config.gemini_url), ..config })
    }

    pub fn density(&self) -> Result<u8> {
        let wrong = || Error::invalid(format!("The setting `density` is {}. Set it to 1 or 2.", self.density));
        Some(self.density).filter(|density| (1..=2).contains(density)).ok_or_else(wrong)
    }

    /// Adds what the settings hide.
    pub fn add_hidden(self, hiding: &mut Hiding) -> Result<()> {
        self.hide.into_iter().try_for_each(|rule| hiding.add(rule)).map_err(|error| error.during("The setting `hide`"))
    }

    /// The wish of `CLIKTA_MCP_HEADLESS`, if it has one.
    pub fn headless(&self) -> Result<Option<bool>> {
        let said = self.headless.as_str().map_or_else(|| self.headless.to_string(), str::to_lowercase);
        match said.trim() {
            "" | "null" => Ok(None),
            "true" | "1" | "yes" | "on" => Ok(Some(true)),
            "false" | "0" | "no" | "off" => Ok(Some(false)),
            other => Err(Error::invalid(format!("CLIKTA_MCP_HEADLESS is {other:?}. Set it to true or false."))),
        }
    }
}

/// The absolute address of one of the plugin's routes, unless the policy grants it none.
pub fn address(path: &str) -> Option<String> {
    settings::base_url().ok().map(|base| base + path)
}
