//! The browsers of one host, and which plugin has which tabs in them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use backlot_base::{Config, platform};
use backlot_driver::Masked;
use backlot_gate::proxy::Proxy;
use backlot_gate::{Gate, Gatekeeper};
use backlot_shapes::browser::{Open, PageInfo, WritesQuery, failure};
use backlot_shapes::{Error, Result};

use crate::family::{Family, check_viewport};
use crate::past_logs::PastLogs;
use crate::plugin_tab::PluginTab;
use crate::pool::{Connected, Pool};
use crate::process::chrome::Chrome;
use crate::process::endpoint::Endpoint;
use crate::process::launch::{Launch, find};
use crate::process::profile::Profile;
use crate::safety::secrets::Secrets;
use crate::tab::TAB_LIMIT;

/// How many families that a person closed are kept, so that their plugin can still read what they recorded.
const ENDED_LIMIT: usize = 16;

/// The browsers of one host.
pub struct Browsers {
    config: Config,
    keeper: Arc<Gatekeeper>,
    /// By profile folder. Held while a browser starts.
    running: tokio::sync::Mutex<HashMap<String, Connected>>,
    /// Those of `BACKLOT_BROWSER_ENDPOINT`.
    pool: Pool,
    /// By plugin, for its throw-away contexts.
    proxies: tokio::sync::Mutex<HashMap<String, Arc<Proxy>>>,
    families: Mutex<Vec<Arc<Family>>>,
    past_logs: PastLogs,
}

impl Browsers {
    /// Starts nothing.
    pub fn new(config: &Config, keeper: &Arc<Gatekeeper>) -> Self {
        Self {
            config: config.clone(),
            keeper: keeper.clone(),
            running: Default::default(),
            pool: Pool::default(),
            proxies: Default::default(),
            families: Mutex::default(),
            past_logs: PastLogs::default(),
        }
    }

    async fn open_family(
        &self,
        gate: &Gate,
        invocation: u64,
        profile: Option<&str>,
        options: &Open,
    ) -> Result<PageInfo> {
        let confined = !gate.browser()?.load.is_any();
        let Connected { chrome, router } = self.browser_for(gate, profile, options).await?;
        if confined && chrome.attached && (profile.is_some() || !chrome.local) {
            let what = "use the browser of BACKLOT_BROWSER_ENDPOINT, in which its `load` list cannot be enforced";
            return Err(gate.deny(what, "browser.load = \"any\""));
        }
        let proxy = if confined && profile.is_none() { Some(self.proxy(gate).await?) } else { None };
        let context = match profile {
            Some(_) => None,
            None => Some(chrome.create_context(proxy.as_deref()).await?),
        };
        // An attached browser has one profile, by whatever name.
        let shared = profile.filter(|_| !confined).map(|name| if chrome.attached { "" } else { name }.into());
        let secrets = Secrets::new(gate, shared);
        let family = Arc::new(Family::new(chrome, gate.clone(), invocation, options, context, proxy, secrets));
        self.families.lock().unwrap().push(family.clone());
        family.set_gate(gate.clone());
        family.downloads.hold();
        let tab = router.create_tab(&family).await.inspect_err(|_| family.close())?;
        Ok(family.info(&tab))
    }

    async fn browser_for(&self, gate: &Gate, profile: Option<&str>, options: &Open) -> Result<Connected> {
        let ports = self.keeper.ports();
        ports.reserve_browsers();
        if let Some(endpoint) = &self.config.browser_endpoint {
            return self.pool.browser(&Endpoint::parse(endpoint)?, options.browser, ports).await;
        }
        let confined = !gate.browser()?.load.is_any();
        let headless = self.config.headless.unwrap_or(options.headless.unwrap_or(false) || !platform::has_display());
        let plain = |name: &str| percent_encoding::utf8_percent_encode(name, UNSAFE_IN_FOLDER).to_string();
        let folder = match (profile, confined) {
            (Some(name), false) => plain(name),
            (Some(name), true) => format!("{}@{}", plain(name), plain(gate.plugin())),
            (None, _) => {
                format!("@{}{}", if headless { "headless" } else { "headed" }, if confined { "-confined" } else { "" })
            }
        };
        let mut running = self.running.lock().await;
        running.retain(|_, browser| browser.chrome.root.is_connected());
        let profiles = self.config.profiles_folder();

        // A throw-away context needs no browser of its own.
        let fits = |Connected { chrome, .. }: &&Connected| {
            profile.is_none() && !confined && chrome.proxy.is_none() && chrome.visible != headless
        };
        let lender =
            || running.iter().filter(|(folder, _)| !folder.ends_with("-confined")).map(|(_, it)| it).find(fits);
        if let Some(browser) = running.get(&folder).or_else(lender) {
            return Ok(browser.clone());
        }
        let launch = || Ok(Launch { program: find(&self.config)?, headless, confined, proxy: None });
        let (router, wiring) = Connected::wiring(ports);
        let confinement = (confined && profile.is_some()).then_some(gate);
        let chrome = Arc::new(Chrome::join(&Profile::at(profiles.join(&folder)), launch, confinement, wiring).await?);
        Ok(running.entry(folder).or_insert(Connected { chrome, router }).clone())
    }

    async fn proxy(&self, gate: &Gate) -> Result<Arc<Proxy>> {
        let mut proxies = self.proxies.lock().await;
        if !proxies.contains_key(gate.plugin()) {
            proxies.insert(gate.plugin().into(), Arc::new(Proxy::start(gate.clone()).await?));
        }
        Ok(proxies[gate.plugin()].clone())
    }

    /// A plugin's tabs, open or closed.
    fn tabs_of(&self, gate: &Gate) -> Vec<PluginTab> {
        let families = self.families.lock().unwrap();
        let own = families.iter().filter(|family| family.plugin == gate.plugin());
        own.flat_map(|family| family.tabs.all().into_iter().map(|tab| PluginTab { family: family.clone(), tab }))
            .collect()
    }

    fn own_tab(&self, gate: &Gate, page: &str) -> Option<PluginTab> {
        self.tabs_of(gate).into_iter().find(|it| it.tab.id == page)
    }

    fn discard_ended(&self) {
        let mut excess = self
            .families
            .lock()
            .unwrap()
            .iter()
            .filter(|family| family.tabs.have_ended())
            .count()
            .saturating_sub(ENDED_LIMIT);
        self.discard(|family| {
            let goes = excess > 0 && family.tabs.have_ended();
            excess -= usize::from(goes);
            goes
        });
    }

    fn discard(&self, mut test: impl FnMut(&Arc<Family>) -> bool) {
        let discarded: Vec<_> = self.families.lock().unwrap().extract_if(.., |family| test(family)).collect();
        for family in discarded {
            self.past_logs.keep(&family);
            family.close();
        }
    }
}

#[async_trait]
impl backlot_driver::Browsers for Browsers {
    async fn open(&self, gate: Gate, invocation: u64, profile: Option<&str>, options: Open) -> Result<PageInfo> {
        gate.browser()?;
        profile.map(|name| gate.check_profile(name)).transpose()?;
        options.viewport.map(check_viewport).transpose()?;
        if self.pages(&gate).len() >= TAB_LIMIT {
            return Err(Error::limit(format!("A plugin may have {TAB_LIMIT} tabs open. Close one first.")));
        }
        self.discard_ended();
        match self.open_family(&gate, invocation, profile, &options).await {
            // The browser or its spare tab had ended, and that was not known yet.
            Err(error) if error.kind == failure::CLOSED => self.open_family(&gate, invocation, profile, &options).await,
            result => result,
        }
    }

    fn pages(&self, gate: &Gate) -> Vec<PageInfo> {
        let mut tabs = self.tabs_of(gate);
        tabs.retain(|it| it.tab.check_open().is_ok());
        tabs.sort_by_key(|it| it.tab.opened_at);
        tabs.iter().map(|it| it.family.info(&it.tab)).collect()
    }

    fn tab(&self, gate: Gate, page: &str) -> Result<Box<dyn backlot_driver::Tab>> {
        let confined = !gate.browser()?.load.is_any();
        let tab = self.own_tab(&gate, page).ok_or_else(gone)?;
        if confined && !tab.family.is_confined() {
            tab.family.close();
            return Err(
                gate.deny("go on in a tab that was opened before its `load` list was set; it can open a new one", "")
            );
        }
        tab.family.set_gate(gate);
        Ok(Box::new(tab))
    }

    async fn writes(&self, gate: Gate, page: &str, query: &WritesQuery) -> Masked {
        gate.browser()?;
        let unwatched = || Error::invalid("The tab's writes are not watched.");
        let log = match self.own_tab(&gate, page) {
            Some(it) => it.family.writes.log().ok_or_else(unwatched)?,
            None => self.past_logs.find(gate.plugin(), page).ok_or_else(gone)?,
        };
        Ok(serde_json::to_string(&log.report(query).await)?)
    }

    fn close(&self, gate: &Gate, page: &str) {
        let Some(PluginTab { family, tab }) = self.own_tab(gate, page) else { return };
        match tab.opener {
            Some(_) => family.close_tab(&tab),
            None => self.discard(|other| Arc::ptr_eq(other, &family)),
        }
    }

    fn release(&self, invocation: u64) {
        self.discard(|family| family.invocation == Some(invocation));
        self.past_logs.release(invocation);
    }

    async fn shutdown(&self) {
        self.discard(|_| true);
        // A browser that is still starting needs no goodbye: its keeper sees this process end.
        let running = self.running.try_lock().map(|mut running| std::mem::take(&mut *running)).unwrap_or_default();
        let browsers: Vec<_> = running.into_values().chain(self.pool.take()).collect();
        futures::future::join_all(browsers.iter().map(|browser| browser.chrome.leave())).await;
    }
}

fn gone() -> Error {
    Error::new(failure::CLOSED, "The tab is closed, or was never this plugin's in this host. Open a new one.")
}

const UNSAFE_IN_FOLDER: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_');
