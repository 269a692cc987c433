use std::fs::File;
use std::io::Seek;
use std::sync::Arc;
use std::time::Duration;

use backlot_driver::{Approval, Masked, Tab};
use backlot_shapes::browser::{WatchWrites, WritesQuery};
use backlot_shapes::{Error, Result};
use futures::{FutureExt, TryFutureExt};

use super::wire::{decode, encode, milliseconds};
use crate::bindings::GuestResult;
use crate::bindings::imports::browser;
use crate::bindings::imports::store::Location;
use crate::sandbox::{HeldCall, Invocation};

const MOST_UPLOADS: usize = 100;
/// How long a call leaves a held write to the instance that asked to hold it, before it fails as `held` itself.
const JUDGING_TIME: Duration = Duration::from_secs(2);
/// What a call keeps of its time for typing, when it waits for a fresh one-time code.
const TYPING_TIME: Duration = Duration::from_secs(5);

/// An upload is begun again once a person has agreed to it.
fn from_their_start(files: &[(String, File)]) -> Result<Vec<(String, File)>> {
    let copy = |(name, file): &(String, File)| {
        let mut copy = file.try_clone()?;
        copy.rewind()?;
        Ok((name.clone(), copy))
    };
    files.iter().map(copy).collect()
}

impl Invocation {
    fn tab(&self, page: &str) -> Result<Arc<dyn Tab>> {
        self.services.browsers.tab(self.gate(), page).map(Arc::from)
    }

    /// Comes before all that a page may say. A cancelled job has had it before, and may still hear the rest.
    fn mask_granted(&self) -> impl Future<Output = Result<()>> + use<> {
        let (gate, cancel) = (self.gate(), self.call.cancel.clone());
        async move { cancel.run_until_cancelled(gate.mask_granted()).await.unwrap_or(Ok(())) }
    }

    /// Makes a call that waits for a tab.
    async fn call_tab<T: Into<Vec<u8>> + 'static, W: Future<Output = Result<T>> + Send + 'static>(
        &mut self,
        page: String,
        call: impl FnOnce(Arc<dyn Tab>) -> W + Clone + Send + 'static,
    ) -> GuestResult<Vec<u8>> {
        // It may have the tab's turn.
        self.held_call = None;
        self.mask_granted().await?;
        let start = Box::new(move |tab| call.clone()(tab).map_ok(Into::into).boxed());
        self.go_on(HeldCall { work: start(self.tab(&page)?), page, start, approvals: Vec::new() }).await
    }

    async fn ask_tab<W: Future<Output = Masked> + Send + 'static>(
        &mut self,
        page: String,
        call: impl FnOnce(Arc<dyn Tab>) -> W + Clone + Send + 'static,
    ) -> GuestResult<String> {
        Ok(String::from_utf8(self.call_tab(page, call).await?).expect("it was a string"))
    }

    /// Runs a call until it ends or is cancelled. If a write is held first, the call is kept for `resume`.
    async fn go_on(&mut self, mut call: HeldCall) -> GuestResult<Vec<u8>> {
        let patience = if self.holds_writes { Duration::ZERO } else { JUDGING_TIME };
        loop {
            let tab = self.tab(&call.page)?;
            let ended_or_held = self.until_cancelled(async {
                tokio::select! {
                    biased;
                    answer = &mut call.work => Ok(Ok(answer)),
                    held = tab.until_held(patience) => Ok(Err(held)),
                }
            });
            let answer = match ended_or_held.await? {
                Ok(answer) => answer,
                Err(held) => {
                    self.held_call = Some(call);
                    return Err(held.into());
                }
            };
            let Some(approval) = answer.as_ref().err().and_then(Approval::of) else { return Ok(answer?) };
            self.confirm(&approval).await?;
            // The page has gone on meanwhile, so the target is found and judged anew.
            call.approvals.push(approval.key);
            let tab = self.tab(&call.page)?;
            tab.approve(call.approvals.clone());
            call.work = (call.start)(tab);
        }
    }

    async fn confirm(&mut self, approval: &Approval) -> GuestResult<()> {
        let (services, gate, call) = (self.services.clone(), self.gate(), self.call.clone());
        let agreed = self.wait_for_person(services.asking.confirm(&gate, &call, approval)).await;
        self.refusals += u32::from(agreed.is_err());
        agreed
    }
}

impl browser::Host for Invocation {
    async fn open(&mut self, profile: Option<String>, options: String) -> GuestResult<String> {
        self.mask_granted().await?;
        let opening = self.services.browsers.open(self.gate(), self.id, profile.as_deref(), decode(&options)?);
        Ok(encode(&self.until_cancelled(opening).await?))
    }

    async fn pages(&mut self) -> GuestResult<String> {
        Ok(encode(&self.services.browsers.pages(&self.gate())))
    }

    async fn close(&mut self, page: String) -> GuestResult<()> {
        self.held_call.take_if(|call| call.page == page);
        self.services.browsers.close(&self.gate(), &page);
        Ok(())
    }

    async fn navigate(&mut self, page: String, url: String, options: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.navigate(&url, &decode(&options)?).await }).await
    }

    async fn act(&mut self, page: String, request: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.act(&decode(&request)?).await }).await
    }

    async fn type_secret(
        &mut self,
        page: String,
        name: String,
        target: String,
        options: String,
    ) -> GuestResult<String> {
        let (target, options) = (decode(&target)?, decode(&options)?);
        let (gate, limit) = (self.gate(), Duration::from_millis(self.call.context.time_limit));
        let time = limit.saturating_sub(self.clock.elapsed() + TYPING_TIME);
        // Where a call has no time to wait for the next code, it is for the site to refuse this one.
        let fresh = async move {
            let wait = gate.until_fresh(&name).await?;
            if !wait.is_zero() && wait <= time {
                tokio::time::sleep(wait).await;
            }
            Ok(name)
        };
        let secret = self.until_cancelled(fresh).await?;
        self.ask_tab(page, |tab| async move { tab.type_secret(&secret, &target, &options).await }).await
    }

    async fn upload(
        &mut self,
        page: String,
        files: Vec<Location>,
        target: String,
        options: String,
    ) -> GuestResult<String> {
        // No file is opened for a tab that the plugin does not have.
        self.tab(&page)?;
        let (target, options) = (decode(&target)?, decode(&options)?);
        if files.len() > MOST_UPLOADS {
            return Err(Error::limit(format!("At most {MOST_UPLOADS} files can be uploaded at once.")).into());
        }
        let mut opened = Vec::new();
        for at in &files {
            let place = self.readable(at)?;
            let name = place.absolute().file_name().unwrap_or_default().to_string_lossy().into_owned();
            let file = place.open().await;
            opened.push((name, self.audited(at, file)?));
        }
        let opened = Arc::new(opened);
        self.ask_tab(page, |tab| async move { tab.upload(from_their_start(&opened)?, &target, &options).await }).await
    }

    async fn save_download(&mut self, page: String, download: String, to: Location) -> GuestResult<u64> {
        let (tab, place) = (self.tab(&page)?, self.writable(&to)?);
        let file = self.until_cancelled(tab.open_download(&download)).await?;
        let size = file.metadata().map_err(Error::from)?.len();
        let written = place.write_from(file).await;
        self.audited(&to, written).map(|()| size)
    }

    async fn snapshot(&mut self, page: String, options: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.snapshot(&decode(&options)?).await }).await
    }

    async fn describe(&mut self, page: String, query: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.describe(&decode(&query)?).await }).await
    }

    async fn read(&mut self, page: String, request: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.read(&decode(&request)?).await }).await
    }

    async fn facts(&mut self, page: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.facts().await }).await
    }

    async fn text(&mut self, page: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.text().await }).await
    }

    async fn wait(&mut self, page: String, condition: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.wait(&decode(&condition)?).await }).await
    }

    async fn picture(&mut self, page: String, options: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.picture(&decode(&options)?).await }).await
    }

    async fn pdf(&mut self, page: String, options: String) -> GuestResult<Vec<u8>> {
        self.call_tab(page, |tab| async move { tab.pdf(&decode(&options)?).await }).await
    }

    async fn start_recording(&mut self, page: String, options: String) -> GuestResult<()> {
        let start = |tab: Arc<dyn Tab>| async move { Ok(encode(&tab.start_recording(decode(&options)?).await?)) };
        self.call_tab(page, start).await.map(drop)
    }

    async fn recorded(&mut self, page: String, timeout_ms: u32) -> GuestResult<String> {
        // A cancelled job may still collect what was recorded.
        if timeout_ms == 0 {
            let tab = self.tab(&page)?;
            return Ok(tab.recorded(Duration::ZERO).await?);
        }
        self.ask_tab(page, move |tab| async move { tab.recorded(milliseconds(timeout_ms)).await }).await
    }

    async fn stop_recording(&mut self, page: String) -> GuestResult<()> {
        self.tab(&page)?.stop_recording().await;
        Ok(())
    }

    async fn watch_writes(&mut self, page: String, options: String) -> GuestResult<()> {
        let (tab, options) = (self.tab(&page)?, decode::<WatchWrites>(&options)?);
        self.holds_writes |= options.hold;
        self.until_cancelled(tab.watch_writes(options)).await
    }

    async fn writes(&mut self, page: String, query: String) -> GuestResult<String> {
        let query: WritesQuery = decode(&query)?;
        let reading = self.services.browsers.writes(self.gate(), &page, &query);
        // A cancelled job still has to say what it has sent.
        if query.timeout_ms == 0 { Ok(reading.await?) } else { self.until_cancelled(reading).await }
    }

    async fn release_write(&mut self, page: String, id: u32) -> GuestResult<()> {
        Ok(self.tab(&page)?.release_write(id)?)
    }

    async fn drop_write(&mut self, page: String, id: u32) -> GuestResult<()> {
        Ok(self.tab(&page)?.drop_write(id)?)
    }

    async fn resume(&mut self, page: String) -> GuestResult<Vec<u8>> {
        let call = self.held_call.take_if(|call| call.page == page);
        self.go_on(call.ok_or_else(|| Error::conflict("No call on this tab is waiting to be resumed."))?).await
    }

    async fn evaluate(&mut self, page: String, expression: String) -> GuestResult<String> {
        self.ask_tab(page, |tab| async move { tab.evaluate(&expression).await }).await
    }

    async fn inject(&mut self, page: String, script: String) -> GuestResult<()> {
        self.call_tab(page, |tab| async move { Ok(encode(&tab.inject(&script).await?)) }).await.map(drop)
    }

    async fn send(&mut self, page: String, message: String) -> GuestResult<()> {
        Ok(self.tab(&page)?.send(decode(&message)?)?)
    }

    async fn receive(&mut self, page: String, timeout_ms: u32) -> GuestResult<String> {
        self.ask_tab(page, move |tab| async move { tab.receive(milliseconds(timeout_ms)).await }).await
    }
}
