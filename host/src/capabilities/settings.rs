use super::encode;
use crate::runtime::Invocation;
use crate::runtime::bindings::GuestResult;
use crate::runtime::bindings::imports::settings;

impl settings::Host for Invocation {
    async fn get(&mut self) -> String {
        encode(&self.gate().grants().settings)
    }

    async fn has_secret(&mut self, name: String) -> bool {
        self.gate().has_secret(&name)
    }

    async fn folders(&mut self) -> Vec<String> {
        self.gate().grants().folders.keys().cloned().collect()
    }

    async fn base_url(&mut self) -> GuestResult<String> {
        let gate = self.gate();
        let Some(mount) = gate.grants().routes.mounts.first() else {
            let mount = self.plugin.descriptor.asks.mount.clone().unwrap_or(format!("/{}", self.plugin.name));
            return Err(gate.deny("serve routes", format_args!("routes = {{ mount = {mount:?} }}")).into());
        };
        Ok(self.host.web.origin(&self.host).await? + mount.as_str())
    }
}
