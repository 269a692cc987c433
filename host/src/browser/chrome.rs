//! One browser, launched or attached, and the making of tabs in it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use backlot_gate::proxy::Proxy;
use backlot_gate::{Gate, Ports};
use backlot_policy::address;
use backlot_shapes::browser::Size;
use backlot_shapes::{Error, OrError, Result};
use serde_json::json;
use tempfile::TempDir;
use url::Url;

use super::cdp::{self, Fields, Session};
use super::family::Family;
use super::launch::Launch;
use super::profile::{Profile, Running, Share};
use super::router::Router;
use super::tab::Tab;

/// A person may have to approve the connection in a dialog.
const ATTACHING_TIME: Duration = Duration::from_secs(25);
/// What a window's own bars take from its height.
const WINDOW_BARS: u32 = 140;
/// A command has left the browser by then, and needs no spare tab.
const SPARE_DELAY: Duration = Duration::from_millis(50);

pub struct Chrome {
    pub root: Session,
    /// A person can see its tabs.
    pub visible: bool,
    /// It is someone else's, with tabs and settings of their own.
    pub attached: bool,
    /// It can reach this machine's loopback and files.
    pub local: bool,
    pub downloads: PathBuf,
    /// The proxy that the whole profile goes through.
    pub proxy: Option<Proxy>,
    router: Arc<Router>,
    /// Held while the spare tab is made, taken or closed.
    spare_turn: tokio::sync::Mutex<()>,
    _scratch: Option<TempDir>,
}

impl Chrome {
    pub async fn attach(endpoint: &str, ports: &Ports) -> Result<Self> {
        let endpoint = Url::parse(endpoint.trim()).ok().filter(|url| matches!(url.scheme(), "ws" | "wss")).ok_or_else(|| {
            Error::invalid(
                "BACKLOT_BROWSER_ENDPOINT must be a WebSocket address, like ws://127.0.0.1:9222/devtools/browser/ID. \
                 A browser writes its port and path to DevToolsActivePort in its data folder.",
            )
        })?;
        let scratch = TempDir::with_prefix("backlot-downloads-")?;
        let router = Arc::new(Router::default());
        let unreachable = |cause: &dyn std::fmt::Display| {
            let at = endpoint.origin().ascii_serialization();
            Error::unavailable(format!(
                "No browser answers at {at}: {cause}. Start it, or correct or unset BACKLOT_BROWSER_ENDPOINT."
            ))
        };
        let connecting = tokio::time::timeout(ATTACHING_TIME, connect(&endpoint, &router, ports));
        let root = connecting.await.map_err(|late| unreachable(&late))?.map_err(|error| unreachable(&error))?;
        let (local, downloads) = (address::is_local_url(&endpoint), scratch.path().into());
        Ok(Self {
            root,
            visible: true,
            attached: true,
            local,
            downloads,
            proxy: None,
            router,
            spare_turn: Default::default(),
            _scratch: Some(scratch),
        })
    }

    /// Joins a profile's browser, and starts it if no host has. With a gate, it all goes through a proxy.
    pub async fn join(
        profile: &Profile,
        launch: impl FnOnce() -> Result<Launch>,
        confinement: Option<&Gate>,
        ports: &Ports,
    ) -> Result<Self> {
        let (share, _turn) = profile.join().await?;
        let router = Arc::new(Router::default());
        let mut joined = None;
        if let Some(Running { endpoint, launch }) = profile.running() {
            let proxy = confinement.zip(launch.proxy).map(|(gate, port)| Proxy::stand_by(gate.clone(), port));
            joined = connect(&endpoint, &router, ports).await.ok().map(|root| (root, launch, proxy));
        }
        let (root, launch, proxy) = match joined {
            Some(joined) => joined,
            None => {
                let proxy = match confinement {
                    Some(gate) => Some(Proxy::start(gate.clone()).await?),
                    None => None,
                };
                let launch = Launch { proxy: proxy.as_ref().map(Proxy::port), ..launch()? };
                (connect(&profile.start(&launch).await?.endpoint, &router, ports).await?, launch, proxy)
            }
        };
        *router.share.lock().unwrap() = Some(share);
        let downloads = profile.folder.downloads();
        Ok(Self {
            root,
            visible: !launch.headless,
            attached: false,
            local: true,
            downloads,
            proxy,
            router,
            spare_turn: Default::default(),
            _scratch: None,
        })
    }

    /// Makes a context that ends with this connection at the latest.
    pub async fn create_context(&self, proxy: Option<&Proxy>) -> Result<String> {
        let mut request = json!({ "disposeOnDetach": true });
        if let Some(proxy) = proxy {
            request["proxyServer"] = format!("127.0.0.1:{}", proxy.port()).into();
            request["proxyBypassList"] = "<-loopback>".into();
        }
        Ok(self.root.call("Target.createBrowserContext", request).await?.text("browserContextId").into())
    }

    /// Opens a family's first tab.
    pub async fn create_tab(&self, family: &Arc<Family>) -> Result<Arc<Tab>> {
        for orphan in self.router.share.lock().unwrap().iter().flat_map(Share::take_orphans) {
            self.root.tell("Target.closeTarget", json!({ "targetId": orphan }));
        }
        let spare = match family.context {
            None => self.take_spare().await,
            Some(_) => None,
        };
        match spare {
            // It may have been closed, or have crashed, while it waited.
            Some(target) => self.adopt(&target, family).await.map_err(|_| cdp::ended()),
            None => self.adopt(&self.create_target(family.context.as_deref(), family.viewport()).await?, family).await,
        }
    }

    async fn create_target(&self, context: Option<&str>, viewport: Option<Size>) -> Result<String> {
        let mut request = json!({ "url": "about:blank" });
        if let Some(context) = context {
            request["browserContextId"] = context.into();
        }
        if !self.attached {
            request["newWindow"] = true.into();
        }
        if let Some(size) = viewport.filter(|_| !self.attached) {
            request["width"] = size.width.into();
            request["height"] = (size.height + WINDOW_BARS).into();
        }
        Ok(self.root.call("Target.createTarget", request).await?.text("targetId").into())
    }

    async fn adopt(&self, target: &str, family: &Arc<Family>) -> Result<Arc<Tab>> {
        let adopted = self.router.expect(target, family.clone());
        self.root.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true })).await?;
        let tab = adopted.await.or_failed("The new tab was closed at once")?;
        // The page answers in order, so this waits for its set-up. A navigation that overtook that would go unseen.
        tab.patiently(tab.session.call("Page.getFrameTree", json!({}))).await?;
        Ok(tab)
    }

    /// Opens the profile's next tab ahead, unless a person would see it. A new window takes as long as five steps.
    pub fn ready_spare(self: &Arc<Self>, viewport: Option<Size>) {
        let chrome = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(SPARE_DELAY).await;
            let (_turn, router) = (chrome.spare_turn.lock().await, &chrome.router);
            if !chrome.visible && router.wants_spare() {
                router.swap_spare(chrome.create_target(None, viewport).await.ok());
            }
        });
    }

    async fn take_spare(&self) -> Option<String> {
        let _turn = self.spare_turn.lock().await;
        self.router.swap_spare(None)
    }

    /// Lets go of a launched browser, which closes if no other host has it.
    pub async fn leave(&self) {
        let closed = async {
            let turn = self.spare_turn.lock().await;
            if let Some(spare) = self.router.swap_spare(None) {
                self.root.tell("Target.closeTarget", json!({ "targetId": spare }));
            }
            // The reply comes after those of the commands that closed our tabs.
            self.root.call("Browser.getVersion", json!({})).await.map(|_| turn)
        };
        let _no_new_spare = tokio::time::timeout(Duration::from_secs(2), closed).await;
        let share = self.router.share.lock().unwrap().take();
        if let Some(share) = share {
            share.leave().await;
        }
    }
}

async fn connect(endpoint: &Url, router: &Arc<Router>, ports: &Ports) -> Result<Session> {
    ports.reserve_browser(endpoint);
    let root =
        Session::connect(endpoint, router.clone()).await.map_err(|error| Error::unavailable(error.to_string()))?;
    // Only this holds a popup back until it is under the grant. The router lets go of others' tabs at once.
    let tabs =
        json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "page" }] });
    root.call("Target.setAutoAttach", tabs).await?;
    Ok(root)
}
