use backlot_shapes::person::Decision;

use super::wire::{decode, encode};
use crate::bindings::GuestResult;
use crate::bindings::imports::person;
use crate::sandbox::Invocation;

impl person::Host for Invocation {
    async fn ask(&mut self, question: String) -> GuestResult<String> {
        let (services, plugin, call) = (self.services.clone(), self.plugin.clone(), self.call.clone());
        let answer = self.wait_for_person(services.asking.ask(&plugin.name, &call, decode(&question)?)).await?;
        self.refusals += u32::from(answer.action != Decision::Accept);
        Ok(encode(&answer))
    }
}
