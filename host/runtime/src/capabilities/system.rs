use futures::FutureExt;

use super::wire::milliseconds;
use crate::bindings::GuestResult;
use crate::bindings::imports::system;
use crate::sandbox::Invocation;

impl system::Host for Invocation {
    async fn now(&mut self) -> u64 {
        chrono::Utc::now().timestamp_millis().unsigned_abs()
    }

    async fn elapsed(&mut self) -> u64 {
        self.clock.elapsed().as_millis() as u64
    }

    async fn sleep(&mut self, duration: u32) -> GuestResult<()> {
        self.until_cancelled(tokio::time::sleep(milliseconds(duration)).map(Ok)).await
    }

    async fn random(&mut self) -> (u64, u64) {
        let bits = || getrandom::u64().expect("the system has randomness");
        (bits(), bits())
    }
}
