//! The browsers of one host, and which plugin has which tabs in them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use backlot_base::Config;
use backlot_driver::Masked;
use backlot_gate::proxy::Proxy;
use backlot_gate::{Gate, Gatekeeper};
use backlot_policy::{Need, Writes};
use backlot_shapes::browser::{Open, PageInfo, WritesQuery, failure};
use backlot_shapes::{Error, Result};
use futures::future::OptionFuture;

use crate::family::{Family, check_viewport};
use crate::past_logs::PastLogs;
use crate::plugin_tab::PluginTab;
use crate::pool::{Connected, Pool};
use crate::process::chrome::Chrome;
use crate::process::endpoint::Endpoint;
use crate::process::launch::{Launch, is_headless};
use crate::process::loan::Loan;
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
    /// For throw-away contexts, by plugin and by whether they are in a sealed browser.
    proxies: tokio::sync::Mutex<HashMap<(String, bool), Arc<Proxy>>>,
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
        let (confined, sealed) = (gate.browser()?.is_confined(), gate.browser()?.writes == Writes::Deny);
        let Connected { chrome, router } = match sealed {
            true => self.sealed_browser(gate, options).await?,
            false => self.browser_for(gate, profile, options).await?,
        };
        if confined && chrome.attached && (profile.is_some() || !chrome.local) {
            let what = "use the browser of BACKLOT_BROWSER_ENDPOINT, in which its `load` list cannot be enforced";
            return Err(gate.deny_for(what, Need::LoadAny));
        }
        let lender = match profile.filter(|_| sealed) {
            Some(_) => Some(self.browser_for(gate, profile, options).await?.chrome),
            None => None,
        };
        let is_thrown_away = profile.is_none() || sealed;
        let proxy = if is_thrown_away && (confined || sealed) { Some(self.proxy(gate, sealed).await?) } else { None };
        let context = if is_thrown_away { Some(chrome.create_context(proxy.as_deref()).await?) } else { None };
        let loan = lender.zip(context.as_ref()).map(|(lender, context)| Loan::take(lender, chrome.clone(), context));
        let loan = OptionFuture::from(loan).await.transpose()?;
        // An attached browser has one profile, by whatever name.
        let shared = profile.filter(|_| !confined).map(|name| if chrome.attached { "" } else { name }.into());
        let secrets = Secrets::new(gate, shared);
        let family = Family::new(chrome, gate.clone(), invocation, options, context, proxy, secrets);
        let family = Arc::new(family.with_loan(loan));
        self.families.lock().unwrap().push(family.clone());
        family.set_gate(gate.clone());
        family.downloads.hold();
        let tab = router.create_tab(&family).await.inspect_err(|_| family.close())?;
        Ok(family.info(&tab))
    }

    fn is_headless(&self, options: &Open) -> bool {
        is_headless(&self.config, options.headless.unwrap_or(false))
    }

    async fn sealed_browser(&self, gate: &Gate, options: &Open) -> Result<Connected> {
        if self.config.browser_endpoint.is_some() {
            let what = "use the browser of BACKLOT_BROWSER_ENDPOINT, in which its writes cannot be denied";
            return Err(gate.deny_for(what, Need::Writes));
        }
        self.keeper.ports().reserve_browsers();
        let headless = self.is_headless(options);
        let launch = || Ok(Launch { sealed: true, ..Launch::new(&self.config, headless, true)? });
        let folder = format!("@{}-sealed", if headless { "headless" } else { "headed" });
        self.join(&mut *self.running.lock().await, folder, launch, None).await
    }

    /// The browser of a profile's folder, which is started if no host has it.
    async fn join(
        &self,
        running: &mut HashMap<String, Connected>,
        folder: String,
        launch: impl FnOnce() -> Result<Launch>,
        confinement: Option<&Gate>,
    ) -> Result<Connected> {
        if let Some(browser) = running.get(&folder).filter(|browser| browser.chrome.root.is_connected()) {
            return Ok(browser.clone());
        }
        let (router, wiring) = Connected::wiring(self.keeper.ports());
        let profile = Profile::at(self.config.profiles_folder().join(&folder));
        let chrome = Arc::new(Chrome::join(&profile, launch, confinement, wiring).await?);
        Ok(running.entry(folder).insert_entry(Connected { chrome, router }).get().clone())
    }

    async fn browser_for(&self, gate: &Gate, profile: Option<&str>, options: &Open) -> Result<Connected> {
        let ports = self.keeper.ports();
        ports.reserve_browsers();
        if let Some(endpoint) = &self.config.browser_endpoint {
            return self.pool.browser(&Endpoint::parse(endpoint)?, options.browser, ports).await;
        }
        let (confined, headless) = (gate.browser()?.is_confined(), self.is_headless(options));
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

        // A throw-away context needs no browser of its own.
        let fits = |Connected { chrome, .. }: &&Connected| {
            profile.is_none() && !confined && chrome.proxy.is_none() && !chrome.sealed && chrome.visible != headless
        };
        let lender =
            || running.iter().filter(|(folder, _)| !folder.ends_with("-confined")).map(|(_, it)| it).find(fits);
        if let Some(browser) = running.get(&folder).or_else(lender) {
            return Ok(browser.clone());
        }
        let launch = || Launch::new(&self.config, headless, confined);
        self.join(&mut running, folder, launch, (confined && profile.is_some()).then_some(gate)).await
    }

    async fn proxy(&self, gate: &Gate, sealed: bool) -> Result<Arc<Proxy>> {
        let (mut proxies, key) = (self.proxies.lock().await, (gate.plugin().to_owned(), sealed));
        if !proxies.contains_key(&key) {
            proxies.insert(key.clone(), Arc::new(Proxy::start(gate.clone(), false).await?));
        }
        Ok(proxies[&key].clone())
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
        let (confined, sealed) = (gate.browser()?.is_confined(), gate.browser()?.writes == Writes::Deny);
        let tab = self.own_tab(&gate, page).ok_or_else(gone)?;
        let opened_before =
            |rule| gate.deny(format_args!("go on in a tab that was opened before {rule}; it can open a new one"));
        let outdated = match (sealed, tab.family.chrome.sealed) {
            (true, false) => Some(opened_before("its writes were denied")),
            (false, true) => {
                Some(Error::new(failure::CLOSED, "The tab could only read, and was closed. Open a new one."))
            }
            _ => (confined && !tab.family.is_confined()).then(|| opened_before("its `load` list was set")),
        };
        if let Some(error) = outdated {
            self.discard(|family| Arc::ptr_eq(family, &tab.family));
            return Err(error);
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
        // What a sealed browser has paused goes on once this host lets go of it.
        self.proxies.lock().await.iter().filter(|((_, sealed), _)| *sealed).for_each(|(_, proxy)| proxy.cut_off());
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
