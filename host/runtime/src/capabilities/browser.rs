use backlot_driver::Tab;
use backlot_shapes::{Error, Result};

use super::wire::{decode, encode, milliseconds};
use crate::bindings::GuestResult;
use crate::bindings::imports::browser;
use crate::bindings::imports::store::Location;
use crate::sandbox::Invocation;

const MOST_UPLOADS: usize = 100;

impl Invocation {
    fn tab(&self, page: &str) -> Result<Box<dyn Tab>> {
        self.services.browsers.tab(self.gate(), page)
    }
}

impl browser::Host for Invocation {
    async fn open(&mut self, profile: Option<String>, options: String) -> GuestResult<String> {
        let opening = self.services.browsers.open(self.gate(), self.id, profile.as_deref(), decode(&options)?);
        Ok(encode(&self.until_cancelled(opening).await?))
    }

    async fn pages(&mut self) -> GuestResult<String> {
        Ok(encode(&self.services.browsers.pages(&self.gate())))
    }

    async fn close(&mut self, page: String) -> GuestResult<()> {
        self.services.browsers.close(&self.gate(), &page);
        Ok(())
    }

    async fn navigate(&mut self, page: String, url: String, options: String) -> GuestResult<String> {
        let (tab, options) = (self.tab(&page)?, decode(&options)?);
        self.until_cancelled(tab.navigate(&url, &options)).await
    }

    async fn act(&mut self, page: String, request: String) -> GuestResult<String> {
        let (tab, request) = (self.tab(&page)?, decode(&request)?);
        self.until_cancelled(tab.act(&request)).await
    }

    async fn type_secret(
        &mut self,
        page: String,
        secret: String,
        target: String,
        options: String,
    ) -> GuestResult<String> {
        let (tab, target, options) = (self.tab(&page)?, decode(&target)?, decode(&options)?);
        self.until_cancelled(tab.type_secret(&secret, &target, &options)).await
    }

    async fn upload(
        &mut self,
        page: String,
        files: Vec<Location>,
        target: String,
        options: String,
    ) -> GuestResult<String> {
        let (tab, target, options) = (self.tab(&page)?, decode(&target)?, decode(&options)?);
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
        self.until_cancelled(tab.upload(opened, &target, &options)).await
    }

    async fn save_download(&mut self, page: String, download: String, to: Location) -> GuestResult<u64> {
        let (tab, place) = (self.tab(&page)?, self.writable(&to)?);
        let file = self.until_cancelled(tab.open_download(&download)).await?;
        let size = file.metadata().map_err(Error::from)?.len();
        let written = place.write_from(file).await;
        self.audited(&to, written).map(|()| size)
    }

    async fn snapshot(&mut self, page: String, options: String) -> GuestResult<String> {
        let (tab, options) = (self.tab(&page)?, decode(&options)?);
        self.until_cancelled(tab.snapshot(&options)).await
    }

    async fn describe(&mut self, page: String, query: String) -> GuestResult<String> {
        let (tab, query) = (self.tab(&page)?, decode(&query)?);
        self.until_cancelled(tab.describe(&query)).await
    }

    async fn facts(&mut self, page: String) -> GuestResult<String> {
        let tab = self.tab(&page)?;
        self.until_cancelled(tab.facts()).await
    }

    async fn wait(&mut self, page: String, condition: String) -> GuestResult<String> {
        let (tab, condition) = (self.tab(&page)?, decode(&condition)?);
        self.until_cancelled(tab.wait(&condition)).await
    }

    async fn picture(&mut self, page: String, options: String) -> GuestResult<String> {
        let (tab, options) = (self.tab(&page)?, decode(&options)?);
        self.until_cancelled(tab.picture(&options)).await
    }

    async fn pdf(&mut self, page: String, options: String) -> GuestResult<Vec<u8>> {
        let (tab, options) = (self.tab(&page)?, decode(&options)?);
        self.until_cancelled(tab.pdf(&options)).await
    }

    async fn start_recording(&mut self, page: String, options: String) -> GuestResult<()> {
        let (tab, options) = (self.tab(&page)?, decode(&options)?);
        self.until_cancelled(tab.start_recording(options)).await
    }

    async fn recorded(&mut self, page: String, timeout_ms: u32) -> GuestResult<String> {
        let tab = self.tab(&page)?;
        let taking = tab.recorded(milliseconds(timeout_ms));
        // A cancelled job may still collect what was recorded.
        if timeout_ms == 0 { Ok(taking.await?) } else { self.until_cancelled(taking).await }
    }

    async fn stop_recording(&mut self, page: String) -> GuestResult<()> {
        self.tab(&page)?.stop_recording().await;
        Ok(())
    }

    async fn evaluate(&mut self, page: String, expression: String) -> GuestResult<String> {
        let tab = self.tab(&page)?;
        self.until_cancelled(tab.evaluate(&expression)).await
    }

    async fn inject(&mut self, page: String, script: String) -> GuestResult<()> {
        let tab = self.tab(&page)?;
        self.until_cancelled(tab.inject(&script)).await
    }

    async fn send(&mut self, page: String, message: String) -> GuestResult<()> {
        Ok(self.tab(&page)?.send(decode(&message)?)?)
    }

    async fn receive(&mut self, page: String, timeout_ms: u32) -> GuestResult<String> {
        let tab = self.tab(&page)?;
        self.until_cancelled(tab.receive(milliseconds(timeout_ms))).await
    }
}
