use backlot_shapes::Error;

use super::{encode, milliseconds};
use crate::runtime::Invocation;
use crate::runtime::bindings::GuestResult;
use crate::runtime::bindings::imports::jobs;

impl jobs::Host for Invocation {
    async fn start(&mut self, kind: String, input: String) -> GuestResult<String> {
        if !self.host.registry.serves(&self.plugin.name) {
            return Err(Error::denied("A plugin that is not installed and switched on cannot start jobs.").into());
        }
        Ok(self.host.jobs.start(&self.host, &self.plugin, &kind, input, &self.call.context)?)
    }

    async fn status(&mut self, id: String, timeout: u32) -> GuestResult<String> {
        let status = self.host.jobs.status(&self.plugin.name, &id, milliseconds(timeout));
        Ok(encode(&self.until_cancelled(status).await?))
    }

    async fn cancel(&mut self, id: String) -> GuestResult<()> {
        Ok(self.host.jobs.cancel(&self.plugin.name, &id)?)
    }

    async fn send(&mut self, id: String, message: String) -> GuestResult<()> {
        Ok(self.host.jobs.send(&self.plugin.name, &id, &message)?)
    }

    async fn receive(&mut self, timeout: u32) -> GuestResult<Option<String>> {
        let id = self.call.context.job.as_ref().ok_or_else(|| Error::invalid("Only a job receives messages."))?;
        self.until_cancelled(self.host.jobs.receive(&self.plugin.name, id, milliseconds(timeout))).await
    }
}
