use backlot_shapes::Error;

use super::wire::decode;
use crate::bindings::GuestResult;
use crate::bindings::imports::catalog;
use crate::sandbox::Invocation;

const ENTRY_LIMIT: usize = 256 << 10;

impl catalog::Host for Invocation {
    async fn put(&mut self, key: String, entry: String) -> GuestResult<String> {
        if entry.len() > ENTRY_LIMIT {
            return Err(Error::limit("A catalog entry may have 256 KiB at most.").into());
        }
        self.services.registry.publish(&self.plugin, &key, decode(&entry)?)?;
        Ok(format!("/mcp/{}/{key}", self.plugin.name))
    }

    async fn remove(&mut self, key: String) -> GuestResult<()> {
        Ok(self.services.registry.withdraw(&self.plugin, &key)?)
    }

    async fn keys(&mut self) -> GuestResult<Vec<String>> {
        Ok(self.services.registry.catalog.keys(&self.plugin.name))
    }
}
