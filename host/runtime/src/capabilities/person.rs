use backlot_shapes::Error;

use crate::bindings::GuestResult;
use crate::bindings::imports::person;
use crate::sandbox::Invocation;

impl person::Host for Invocation {
    async fn ask(&mut self, _question: String) -> GuestResult<String> {
        Err(Error::unavailable("Nobody can be asked here.").into())
    }
}
