//! PLACEHOLDER until the browser lands.
use crate::config::Config;
pub struct Browsers;
impl Browsers {
    pub fn new(_: &Config) -> Self { Self }
    pub async fn shutdown(&self) {}
    pub fn release(&self, _: u64) {}
}
pub fn find(_: &Config) -> backlot_shapes::Result<std::path::PathBuf> { Err(backlot_shapes::Error::unavailable("No browser yet.")) }
