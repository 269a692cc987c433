use backlot_shapes::Error;

use super::decode;
use crate::runtime::Invocation;
use crate::runtime::bindings::GuestResult;
use crate::runtime::bindings::imports::catalog;

const ENTRY_LIMIT: usize = 256 << 10;

impl catalog::Host for Invocation {
    async fn put(&mut self, key: String, entry: String) -> GuestResult<String> {
        if entry.len() > ENTRY_LIMIT {
            return Err(Error::limit("A catalog entry may have 256 KiB at most.").into());
        }
        self.host.registry.publish(&self.plugin, &key, decode(&entry)?)?;
        Ok(format!("/mcp/{}/{key}", self.plugin.name))
    }

    async fn remove(&mut self, key: String) -> GuestResult<()> {
        Ok(self.host.registry.withdraw(&self.plugin, &key)?)
    }

    async fn keys(&mut self) -> GuestResult<Vec<String>> {
        Ok(self.host.registry.catalog.keys(&self.plugin.name))
    }
}
