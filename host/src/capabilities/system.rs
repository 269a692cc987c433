use futures::FutureExt;

use super::milliseconds;
use crate::runtime::Invocation;
use crate::runtime::bindings::GuestResult;
use crate::runtime::bindings::imports::system;

impl system::Host for Invocation {
    async fn now(&mut self) -> u64 {
        chrono::Utc::now().timestamp_millis().unsigned_abs()
    }

    async fn elapsed(&mut self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    async fn sleep(&mut self, duration: u32) -> GuestResult<()> {
        self.until_cancelled(tokio::time::sleep(milliseconds(duration)).map(Ok)).await
    }

    async fn random(&mut self) -> (u64, u64) {
        let bits = || getrandom::u64().expect("the system has randomness");
        (bits(), bits())
    }
}
