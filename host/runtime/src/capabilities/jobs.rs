use backlot_shapes::Error;

use super::wire::{encode, milliseconds};
use crate::bindings::GuestResult;
use crate::bindings::imports::jobs;
use crate::call::Call;
use crate::jobs::Handover;
use crate::sandbox::{Invocation, exports};

impl jobs::Host for Invocation {
    async fn start(&mut self, kind: String, input: String) -> GuestResult<String> {
        if !self.services.registry.serves(&self.plugin.name) {
            return Err(Error::denied("A plugin that is not installed and switched on cannot start jobs.").into());
        }
        let (services, plugin) = (self.services.clone(), self.plugin.clone());
        let is_detached = plugin.descriptor.detached_jobs.contains(&kind) && services.jobs.can_detach();
        let work = move |kind: String, call: Call| async move {
            if !is_detached {
                return exports::run_job(&services, &plugin, &kind, input, call).await;
            }
            let port = match plugin.gate().grants().routes.mounts.is_empty() {
                true => Err(Error::denied("The plugin had no routes when this job began.")),
                false => services.web_address.port().await,
            };
            let handover = Handover { plugin: plugin.name.clone(), kind, input, context: call.context.clone(), port };
            services.jobs.hand_over(&services.config, handover, call).await
        };
        Ok(self.services.jobs.start(&self.plugin.name, &kind, &self.call.context, is_detached, work)?)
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
