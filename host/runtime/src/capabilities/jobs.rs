use backlot_shapes::Error;

use super::wire::{encode, milliseconds};
use crate::bindings::GuestResult;
use crate::bindings::imports::jobs;
use crate::sandbox::{Invocation, exports};

impl jobs::Host for Invocation {
    async fn start(&mut self, kind: String, input: String) -> GuestResult<String> {
        if !self.services.registry.serves(&self.plugin.name) {
            return Err(Error::denied("A plugin that is not installed and switched on cannot start jobs.").into());
        }
        let (services, plugin) = (self.services.clone(), self.plugin.clone());
        let work = |kind: String, call| async move { exports::run_job(&services, &plugin, &kind, input, call).await };
        Ok(self.services.jobs.start(&self.plugin.name, &kind, &self.call.context, work)?)
    }

    async fn status(&mut self, id: String, timeout: u32) -> GuestResult<String> {
        let status = self.services.jobs.status(&self.plugin.name, &id, milliseconds(timeout));
        Ok(encode(&self.until_cancelled(status).await?))
    }

    async fn cancel(&mut self, id: String) -> GuestResult<()> {
        Ok(self.services.jobs.cancel(&self.plugin.name, &id)?)
    }

    async fn send(&mut self, id: String, message: String) -> GuestResult<()> {
        Ok(self.services.jobs.send(&self.plugin.name, &id, &message)?)
    }

    async fn receive(&mut self, timeout: u32) -> GuestResult<Option<String>> {
        let id = self.call.context.job.as_ref().ok_or_else(|| Error::invalid("Only a job receives messages."))?;
        self.until_cancelled(self.services.jobs.receive(&self.plugin.name, id, milliseconds(timeout))).await
    }
}
