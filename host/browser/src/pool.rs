//! The browsers behind `BACKLOT_BROWSER_ENDPOINT`. A pool gives each connection a browser of its own.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use backlot_gate::Ports;
use backlot_shapes::Result;
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::process::chrome::{Chrome, Wiring};
use crate::process::endpoint::Endpoint;
use crate::process::ledger::Ledger;
use crate::router::Router;

/// A browser that takes longer to list its tabs is not waited for.
const LISTING_TIME: Duration = Duration::from_secs(5);

/// A browser, with what hears it.
#[derive(Clone)]
pub struct Connected {
    pub chrome: Arc<Chrome>,
    pub router: Arc<Router>,
}

impl Connected {
    /// What a new connection needs.
    pub fn wiring(ports: &Ports) -> (Arc<Router>, Wiring<'_>) {
        let ledger = Arc::new(Ledger::default());
        let router = Arc::new(Router::new(ledger.clone()));
        (router.clone(), Wiring { listener: router, ledger, ports })
    }
}

#[derive(Default)]
struct Taken {
    /// Number 0 lasts as long as the host, with its logins.
    first: Option<Connected>,
    /// Only its tabs keep any other connected, so it goes back to the pool with the last of them.
    by_number: BTreeMap<u32, (Weak<Chrome>, Weak<Router>)>,
}

impl Taken {
    fn get(&self, number: u32) -> Option<Connected> {
        let (chrome, router) = self.by_number.get(&number)?;
        let chrome = chrome.upgrade().filter(|chrome| chrome.root.is_connected())?;
        Some(Connected { chrome, router: router.upgrade()? })
    }

    /// The earlier connection to the same browser, if the endpoint had no other to give.
    async fn twin_of(&self, chrome: &Chrome) -> Option<Connected> {
        let tabs_of = async |chrome: &Chrome| timeout(LISTING_TIME, chrome.tabs()).await.ok()?.ok();
        let others: Vec<_> = self.by_number.keys().filter_map(|number| self.get(*number)).collect();
        for other in others {
            let own = tabs_of(chrome).await?;
            if tabs_of(&other.chrome).await.is_some_and(|tabs| tabs.iter().any(|tab| own.contains(tab))) {
                return Some(other);
            }
        }
        None
    }
}

/// It is locked while a connection is made.
#[derive(Default)]
pub struct Pool(Mutex<Taken>);

impl Pool {
    /// The browser of this number. One that has been lost is replaced.
    pub async fn browser(&self, endpoint: &Endpoint, number: u32, ports: &Ports) -> Result<Connected> {
        // A person may have to approve each connection to their own browser.
        let number = if endpoint.names_one_browser() { 0 } else { number };
        let mut taken = self.0.lock().await;
        if let Some(browser) = taken.get(number) {
            return Ok(browser);
        }
        taken.by_number.retain(|_, (chrome, _)| chrome.strong_count() > 0);
        let (router, wiring) = Connected::wiring(ports);
        let chrome = Arc::new(Chrome::attach(endpoint, number, wiring).await?);
        let browser = taken.twin_of(&chrome).await.unwrap_or(Connected { chrome, router });
        taken.by_number.insert(number, (Arc::downgrade(&browser.chrome), Arc::downgrade(&browser.router)));
        if number == 0 {
            taken.first = Some(browser.clone());
        }
        Ok(browser)
    }

    /// Lets go of all that are connected, unless one is being connected to.
    pub fn take(&self) -> Vec<Connected> {
        let taken = self.0.try_lock().map(|mut taken| std::mem::take(&mut *taken)).unwrap_or_default();
        taken.by_number.keys().filter_map(|number| taken.get(*number)).collect()
    }
}
