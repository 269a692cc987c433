use std::time::Duration;

use backlot_shapes::{Error, Result};
use backlot_store::{Guard, Place};
use wasmtime::component::Resource;

use super::wire::milliseconds;
use crate::bindings::GuestResult;
use crate::bindings::imports::store::{self, Entry, Location};
use crate::sandbox::Invocation;

/// How much longer a cancelled call waits for a lock. It may need one to save its state.
const LAST_LOCKING: Duration = Duration::from_secs(1);

impl From<backlot_store::Entry> for Entry {
    fn from(backlot_store::Entry { name, is_folder, size, modified }: backlot_store::Entry) -> Self {
        Self { name, is_folder, size, modified }
    }
}

impl Invocation {
    /// The place that a guest names, if it may read there.
    pub fn readable(&self, at: &Location) -> Result<Place> {
        self.gate().readable(at.folder.as_deref(), &at.path)
    }

    /// The place that a guest names, if it may write there.
    pub fn writable(&self, at: &Location) -> Result<Place> {
        self.gate().writable(at.folder.as_deref(), &at.path)
    }

    /// The result of work on a place, with a denial in it logged like any other.
    pub(super) fn audited<T>(&self, at: &Location, result: Result<T>) -> GuestResult<T> {
        Ok(result.map_err(|error| self.gate().file_error(&at.path, error))?)
    }
}

impl store::Host for Invocation {
    async fn read(&mut self, at: Location, offset: u64) -> GuestResult<Option<Vec<u8>>> {
        let (place, limit) = (self.readable(&at)?, self.gate().grants().limits.memory);
        let result = place.read(offset, limit).await;
        self.audited(&at, result)
    }

    async fn write(&mut self, at: Location, data: Vec<u8>, durable: bool) -> GuestResult<()> {
        let result = self.writable(&at)?.write(data, durable).await;
        self.audited(&at, result)
    }

    async fn append(&mut self, at: Location, data: Vec<u8>, durable: bool) -> GuestResult<()> {
        let result = self.writable(&at)?.append(data, durable).await;
        self.audited(&at, result)
    }

    async fn copy(&mut self, source: Location, destination: Location) -> GuestResult<()> {
        let (from, to) = (self.readable(&source)?, self.writable(&destination)?);
        let opened = from.open().await;
        let file = self.audited(&source, opened)?;
        let result = to.write_from(file).await;
        self.audited(&destination, result)
    }

    async fn rename(&mut self, source: Location, destination: Location) -> GuestResult<()> {
        let (from, to) = (self.writable(&source)?, self.writable(&destination)?);
        let result = from.rename(to).await;
        self.audited(&destination, result)
    }

    async fn remove(&mut self, at: Location) -> GuestResult<()> {
        let result = self.writable(&at)?.remove().await;
        self.audited(&at, result)
    }

    async fn entries(&mut self, at: Location) -> GuestResult<Vec<Entry>> {
        let result = self.readable(&at)?.entries().await;
        Ok(self.audited(&at, result)?.into_iter().map(Entry::from).collect())
    }

    async fn stat(&mut self, at: Location) -> GuestResult<Option<Entry>> {
        let result = self.readable(&at)?.stat().await;
        Ok(self.audited(&at, result)?.map(Entry::from))
    }

    async fn lock(&mut self, at: Location) -> GuestResult<Resource<Guard>> {
        let (place, cancel) = (self.writable(&at)?, self.call.cancel.clone());
        let result = tokio::select! {
            result = place.lock() => result,
            () = async { cancel.cancelled().await; tokio::time::sleep(LAST_LOCKING).await } => {
                Err(Error::cancelled("It was cancelled while it waited for a lock."))
            }
        };
        let guard = self.audited(&at, result)?;
        Ok(self.table.push(guard).map_err(|_| Error::limit("This call holds too many locks and other handles."))?)
    }

    async fn watch(&mut self, at: Location, seen: Option<String>, timeout: u32) -> GuestResult<String> {
        let place = self.readable(&at)?;
        let watching = place.watch(seen.as_deref(), milliseconds(timeout));
        let result =
            if timeout == 0 { watching.await } else { self.until_cancelled(watching).await.map_err(Error::from) };
        self.audited(&at, result)
    }

    async fn locate(&mut self, at: Location) -> GuestResult<String> {
        Ok(self.readable(&at)?.absolute().to_string_lossy().into_owned())
    }
}

impl store::HostGuard for Invocation {
    async fn release(&mut self, guard: Resource<Guard>) {
        drop(self.table.delete(guard));
    }

    async fn drop(&mut self, guard: Resource<Guard>) -> wasmtime::Result<()> {
        Ok(self.table.delete(guard).map(drop)?)
    }
}
