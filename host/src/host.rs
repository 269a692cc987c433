//! What lasts as long as the process.

use std::sync::Arc;

use backlot_base::Config;
use backlot_browser::Browsers;
use backlot_gate::Gatekeeper;

use crate::access::Access;
use crate::jobs::Jobs;
use crate::registry::Registry;
use crate::runtime::Engine;
use crate::web::Web;

/// One running Backlot. Each part starts its costly work on first use.
pub struct Host {
    pub config: Config,
    pub keeper: Arc<Gatekeeper>,
    pub engine: Engine,
    pub registry: Registry,
    pub jobs: Jobs,
    pub browsers: Browsers,
    pub web: Web,
    pub access: Access,
}

impl Host {
    /// Fails if the policy is broken.
    pub fn new(config: Config) -> anyhow::Result<Arc<Self>> {
        let keeper = Gatekeeper::new(&config);
        Ok(Arc::new(Self {
            engine: Engine::new(&config.cache),
            registry: Registry::new(&config)?,
            jobs: Jobs::new(&config.home),
            browsers: Browsers::new(&config, &keeper),
            web: Web::default(),
            access: Access::new(&config.home),
            keeper,
            config,
        }))
    }
}
