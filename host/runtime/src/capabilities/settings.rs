use backlot_policy::Need;

use super::wire::encode;
use crate::bindings::GuestResult;
use crate::bindings::imports::settings;
use crate::sandbox::Invocation;

impl settings::Host for Invocation {
    async fn get(&mut self) -> String {
        encode(&self.gate().grants().settings)
    }

    async fn has_secret(&mut self, name: String) -> bool {
        self.gate().has_secret(&name).await
    }

    async fn folders(&mut self) -> Vec<String> {
        self.gate().grants().folders.keys().cloned().collect()
    }

    async fn base_url(&mut self) -> GuestResult<String> {
        let gate = self.gate();
        let Some(mount) = gate.grants().routes.mounts.first() else {
            return Err(gate.deny_for("serve routes", Need::Routes).into());
        };
        Ok(self.services.web_address.origin().await? + mount.as_str())
    }
}
