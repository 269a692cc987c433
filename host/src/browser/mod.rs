//! A real browser, lent to plugins under their grants.
//!
//! A [`Chrome`] is one connection to one browser. Each `open` makes a [`Family`]: a [`Tab`] and the tabs that it
//! opens. Events keep a tab's `State` true, and everything that waits, waits on that state. What has to happen
//! inside a document is in `page/`.

mod act;
mod cdp;
mod chrome;
mod downloads;
mod events;
mod family;
mod frames;
mod guard;
mod inbox;
mod keeper;
mod keyboard;
mod launch;
mod locate;
mod mouse;
mod navigate;
mod picture;
mod profile;
mod read;
mod recorder;
mod router;
mod script;
mod secrets;
mod settle;
mod state;
mod tab;
mod traffic;
mod typing;
mod upload;
mod world;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use backlot_base::{Config, platform};
use backlot_gate::proxy::Proxy;
use backlot_gate::{Gate, Gatekeeper};
use backlot_shapes::browser::{Open, PageInfo, Size, failure};
use backlot_shapes::{Error, Result};

use self::chrome::Chrome;
use self::family::Family;
pub use self::keeper::Keeper;
use self::launch::Launch;
pub use self::launch::find;
use self::profile::Profile;
pub use self::tab::Tab;

/// How many tabs one plugin may have open in one host, popups included.
const TAB_LIMIT: usize = 32;
/// How many families that a person closed are kept, so that their plugin can still read what they recorded.
const ENDED_LIMIT: usize = 16;

/// The browsers of one host.
pub struct Browsers {
    config: Config,
    keeper: Arc<Gatekeeper>,
    /// By profile folder. Held while a browser starts.
    running: tokio::sync::Mutex<HashMap<String, Arc<Chrome>>>,
    /// By plugin, for its throw-away contexts.
    proxies: tokio::sync::Mutex<HashMap<String, Arc<Proxy>>>,
    families: Mutex<Vec<Arc<Family>>>,
}

impl Browsers {
    /// Starts nothing.
    pub fn new(config: &Config, keeper: &Arc<Gatekeeper>) -> Self {
        Self {
            config: config.clone(),
            keeper: keeper.clone(),
            running: Default::default(),
            proxies: Default::default(),
            families: Mutex::default(),
        }
    }

    /// Opens a blank tab for an invocation.
    pub async fn open(&self, gate: Gate, invocation: u64, profile: Option<&str>, options: Open) -> Result<PageInfo> {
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

    async fn open_family(
        &self,
        gate: &Gate,
        invocation: u64,
        profile: Option<&str>,
        options: &Open,
    ) -> Result<PageInfo> {
        let confined = !gate.browser()?.load.is_any();
        let chrome = self.chrome(gate, profile, options.headless).await?;
        if confined && chrome.attached && (profile.is_some() || !chrome.local) {
            let what = "use the browser of BACKLOT_BROWSER_ENDPOINT, in which its `load` list cannot be enforced";
            return Err(gate.deny(what, "browser.load = \"any\""));
        }
        let proxy = if confined && profile.is_none() { Some(self.proxy(gate).await?) } else { None };
        let context = match profile {
            Some(_) => None,
            None => Some(chrome.create_context(proxy.as_deref()).await?),
        };
        let family = Arc::new(Family::new(chrome.clone(), gate.clone(), invocation, options, context, proxy));
        self.families.lock().unwrap().push(family.clone());
        family.set_gate(gate.clone());
        family.hold_downloads();
        let tab = chrome.create_tab(&family).await.inspect_err(|_| family.close())?;
        Ok(tab.info())
    }

    async fn chrome(&self, gate: &Gate, profile: Option<&str>, wish: Option<bool>) -> Result<Arc<Chrome>> {
        let confined = !gate.browser()?.load.is_any();
        let headless = self.config.headless.unwrap_or(wish.unwrap_or(false) || !platform::has_display());
        let plain = |name: &str| percent_encoding::utf8_percent_encode(name, UNSAFE_IN_FOLDER).to_string();
        let folder = match (profile, confined) {
            _ if self.config.browser_endpoint.is_some() => String::new(),
            (Some(name), false) => plain(name),
            (Some(name), true) => format!("{}@{}", plain(name), plain(gate.plugin())),
            (None, _) => {
                format!("@{}{}", if headless { "headless" } else { "headed" }, if confined { "-confined" } else { "" })
            }
        };
        let mut running = self.running.lock().await;
        running.retain(|_, chrome| chrome.root.is_connected());
        let profiles = self.config.profiles_folder();
        let ports = self.keeper.ports();
        ports.reserve_browsers();

        // A throw-away context needs no browser of its own.
        let fits = |chrome: &&Arc<Chrome>| {
            profile.is_none() && !confined && chrome.proxy.is_none() && chrome.visible != headless
        };
        let lender =
            || running.iter().filter(|(folder, _)| !folder.ends_with("-confined")).map(|(_, chrome)| chrome).find(fits);
        if let Some(chrome) = running.get(&folder).or_else(lender) {
            return Ok(chrome.clone());
        }
        let launch = || Ok(Launch { program: find(&self.config)?, headless, confined, proxy: None });
        let chrome = Arc::new(match &self.config.browser_endpoint {
            Some(endpoint) => Chrome::attach(endpoint, ports).await?,
            None => {
                Chrome::join(
                    &Profile::at(profiles.join(&folder)),
                    launch,
                    (confined && profile.is_some()).then_some(gate),
                    ports,
                )
                .await?
            }
        });
        running.insert(folder, chrome.clone());
        Ok(chrome)
    }

    async fn proxy(&self, gate: &Gate) -> Result<Arc<Proxy>> {
        let mut proxies = self.proxies.lock().await;
        if !proxies.contains_key(gate.plugin()) {
            proxies.insert(gate.plugin().into(), Arc::new(Proxy::start(gate.clone()).await?));
        }
        Ok(proxies[gate.plugin()].clone())
    }

    fn families_of(&self, gate: &Gate) -> Vec<Arc<Family>> {
        self.families.lock().unwrap().iter().filter(|family| family.plugin == gate.plugin()).cloned().collect()
    }

    /// A plugin's open tabs, oldest first.
    pub fn pages(&self, gate: &Gate) -> Vec<PageInfo> {
        let mut tabs: Vec<_> = self.families_of(gate).iter().flat_map(|family| family.open_tabs()).collect();
        tabs.sort_by_key(|tab| tab.opened_at);
        tabs.iter().map(|tab| tab.info()).collect()
    }

    fn own_tab(&self, gate: &Gate, page: &str) -> Option<Arc<Tab>> {
        self.families_of(gate).iter().flat_map(|family| family.tabs()).find(|tab| tab.id == page)
    }

    /// One of a plugin's tabs, open or closed, which is under this gate from now on.
    pub fn tab(&self, gate: Gate, page: &str) -> Result<Arc<Tab>> {
        let confined = !gate.browser()?.load.is_any();
        let gone = || {
            Error::new(failure::CLOSED, "The tab is closed, or was never this plugin's in this host. Open a new one.")
        };
        let tab = self.own_tab(&gate, page).ok_or_else(gone)?;
        if confined && !tab.family.is_confined() {
            tab.family.close();
            return Err(
                gate.deny("go on in a tab that was opened before its `load` list was set; it can open a new one", "")
            );
        }
        tab.family.set_gate(gate);
        Ok(tab)
    }

    /// Closes a tab and those that it opened.
    pub fn close(&self, gate: &Gate, page: &str) {
        let Some(tab) = self.own_tab(gate, page) else { return };
        match tab.opener {
            Some(_) => tab.close(),
            None => self.discard(|family| Arc::ptr_eq(family, &tab.family)),
        }
    }

    /// Closes the tabs that an invocation opened without `keep`.
    pub fn release(&self, invocation: u64) {
        self.discard(|family| family.invocation == Some(invocation));
    }

    fn discard_ended(&self) {
        let mut excess = self
            .families
            .lock()
            .unwrap()
            .iter()
            .filter(|family| family.has_ended())
            .count()
            .saturating_sub(ENDED_LIMIT);
        self.discard(|family| {
            let goes = excess > 0 && family.has_ended();
            excess -= usize::from(goes);
            goes
        });
    }

    fn discard(&self, mut test: impl FnMut(&Arc<Family>) -> bool) {
        let discarded: Vec<_> = self.families.lock().unwrap().extract_if(.., |family| test(family)).collect();
        discarded.iter().for_each(|family| family.close());
    }

    /// Closes this host's tabs, and waits for the browsers that no other host uses to have closed.
    pub async fn shutdown(&self) {
        self.discard(|_| true);
        // A browser that is still starting needs no goodbye: its keeper sees this process end.
        let running = self.running.try_lock().map(|mut running| std::mem::take(&mut *running)).unwrap_or_default();
        futures::future::join_all(running.values().map(|chrome| chrome.leave())).await;
    }
}

const UNSAFE_IN_FOLDER: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_');

fn check_viewport(size: Size) -> Result<Size> {
    match [size.width, size.height].iter().all(|side| (50..=4096).contains(side)) {
        true => Ok(size),
        false => Err(Error::invalid(format!(
            "A viewport's sides are 50 to 4096 pixels, not {}×{}.",
            size.width, size.height
        ))),
    }
}
