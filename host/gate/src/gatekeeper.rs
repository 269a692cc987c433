//! What the gates of one host share.

use std::sync::Arc;

use backlot_base::Config;

use super::audit::Audit;
use super::masking::Vaults;
use super::ports::Ports;
use super::secrets::Secrets;

/// The facts of a host that its gates judge by, and the log that they write.
pub struct Gatekeeper {
    config: Config,
    audit: Audit,
    secrets: Arc<Secrets>,
    vaults: Vaults,
    ports: Ports,
}

impl Gatekeeper {
    /// Reads nothing yet.
    pub fn new(config: &Config) -> Arc<Self> {
        let (audit, secrets) = (Audit::new(&config.home), Arc::new(Secrets::new(&config.home)));
        Arc::new(Self { config: config.clone(), audit, secrets, vaults: Vaults::default(), ports: Ports::new(config) })
    }

    pub fn audit(&self) -> &Audit {
        &self.audit
    }

    pub fn ports(&self) -> &Ports {
        &self.ports
    }

    pub(super) fn config(&self) -> &Config {
        &self.config
    }

    pub(super) fn secrets(&self) -> &Arc<Secrets> {
        &self.secrets
    }

    pub(super) fn vaults(&self) -> &Vaults {
        &self.vaults
    }
}
