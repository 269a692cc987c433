//! The way into this crate.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use backlot_base::Config;
use backlot_driver::Driver;
use backlot_gate::Gatekeeper;
use backlot_shapes::Result;

use crate::browsers::Browsers;
use crate::process::{keeper, launch, trial};

/// Chrome, Chromium or Edge, over the DevTools protocol.
pub struct Chromium;

#[async_trait]
impl Driver for Chromium {
    fn find(&self, config: &Config) -> Result<PathBuf> {
        launch::find(config)
    }

    async fn try_out(&self, config: &Config) -> Result<String> {
        trial::run(config).await
    }

    fn browsers(&self, config: &Config, keeper: &Arc<Gatekeeper>) -> Box<dyn backlot_driver::Browsers> {
        Box::new(Browsers::new(config, keeper))
    }

    async fn keep(&self, profile: PathBuf, launch: &str) -> Result<()> {
        keeper::keep(profile, launch).await
    }
}
