//! One browser, launched or attached, and the making of contexts and blank tabs in it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use backlot_base::System;
use backlot_gate::proxy::Proxy;
use backlot_gate::{Gate, Ports};
use backlot_policy::address;
use backlot_shapes::browser::Size;
use backlot_shapes::{Error, Result};
use serde_json::json;
use tempfile::TempDir;
use tokio::sync::watch;
use url::Url;

use super::endpoint::Endpoint;
use super::launch::{Launch, note_user_agent};
use super::ledger::Ledger;
use super::profile::{Profile, Running};
use super::seal;
use crate::cdp::{Fields, Listener, Session};

/// A person may have to approve the connection in a dialog.
const ATTACHING_TIME: Duration = Duration::from_secs(25);
/// What a window's own bars take from its height.
const WINDOW_BARS: u32 = 140;
/// A browser that is silent for so long has time for a spare tab. A command has left it by then, and needs none.
const LULL: Duration = Duration::from_millis(60);
const LULL_PATIENCE: Duration = Duration::from_secs(2);

/// What a connection needs of the host.
pub struct Wiring<'a> {
    pub listener: Arc<dyn Listener>,
    pub ledger: Arc<Ledger>,
    pub ports: &'a Ports,
}

pub struct Chrome {
    pub root: Session,
    /// A person can see its tabs.
    pub visible: bool,
    /// Which of a pool's browsers it is.
    pub number: u32,
    /// It is someone else's, with tabs and settings of their own.
    pub attached: bool,
    /// It can reach this machine's loopback and files.
    pub local: bool,
    /// No write leaves it.
    pub sealed: bool,
    /// The system whose keys its pages expect, which for an attached browser may not be this one.
    pub system: System,
    /// A folder that both it and the host can reach, for downloads and uploads.
    pub transfers: PathBuf,
    /// The proxy that the whole profile goes through.
    pub proxy: Option<Proxy>,
    /// Whatever is closing a tab holds a receiver of this.
    pub closing: watch::Sender<()>,
    pub(super) ledger: Arc<Ledger>,
    /// Held while the spare tab is made, taken or closed.
    spare_turn: tokio::sync::Mutex<()>,
    _scratch: Option<TempDir>,
}

impl Chrome {
    pub async fn attach(endpoint: &Endpoint, number: u32, wiring: Wiring<'_>) -> Result<Self> {
        let scratch = TempDir::with_prefix("backlot-downloads-")?;
        let connecting = async {
            let socket = endpoint.socket().await?;
            let root = connect(&socket, &wiring).await?;
            user_agent(&root).await.map(|name| (root, system_of(&name), address::is_local_url(&socket)))
        };
        let connected = tokio::time::timeout(ATTACHING_TIME, connecting).await;
        let (root, system, local) =
            connected.map_err(|late| endpoint.unreachable(late))?.map_err(|error| endpoint.unreachable(error))?;
        Ok(Self {
            root,
            // Nobody watches the further browsers of a pool.
            visible: number == 0,
            number,
            attached: true,
            local,
            sealed: false,
            system,
            transfers: scratch.path().into(),
            proxy: None,
            closing: watch::Sender::default(),
            ledger: wiring.ledger,
            spare_turn: Default::default(),
            _scratch: Some(scratch),
        })
    }

    /// Joins a profile's browser, and starts it if no host has. With a gate, it all goes through a proxy.
    pub async fn join(
        profile: &Profile,
        launch: impl FnOnce() -> Result<Launch>,
        confinement: Option<&Gate>,
        wiring: Wiring<'_>,
    ) -> Result<Self> {
        let (share, _turn) = profile.join().await?;
        let mut joined = None;
        if let Some(Running { endpoint, launch }) = profile.running() {
            let proxy = confinement.zip(launch.proxy).map(|(gate, port)| Proxy::stand_by(gate.clone(), port));
            joined = connect(&endpoint, &wiring).await.ok().map(|root| (root, launch, proxy));
        }
        let (root, launch, proxy) = match joined {
            Some(joined) => joined,
            None => {
                let proxy = match confinement {
                    Some(gate) => Some(Proxy::start(gate.clone(), true).await?),
                    None => None,
                };
                let launch = Launch { proxy: proxy.as_ref().map(Proxy::port), ..launch()? };
                let root = connect(&profile.start(&launch).await?.endpoint, &wiring).await?;
                if !launch.headless {
                    note_user_agent(&profile.folder.data(), &user_agent(&root).await?)?;
                }
                (root, launch, proxy)
            }
        };
        if launch.sealed {
            seal::pause_all(&root).await?;
        }
        let system = system_of(&user_agent(&root).await?);
        wiring.ledger.swap_share(Some(share));
        Ok(Self {
            root,
            visible: !launch.headless,
            number: 0,
            attached: false,
            local: true,
            sealed: launch.sealed,
            system,
            transfers: profile.folder.transfers(),
            proxy,
            closing: watch::Sender::default(),
            ledger: wiring.ledger,
            spare_turn: Default::default(),
            _scratch: None,
        })
    }

    /// Makes a context that ends with this connection at the latest.
    pub async fn create_context(&self, proxy: Option<&Proxy>) -> Result<String> {
        let mut request = json!({ "disposeOnDetach": true });
        if let Some(proxy) = proxy {
            let port = proxy.port();
            request["proxyServer"] =
                if self.sealed { seal::proxy_rules(port) } else { format!("127.0.0.1:{port}") }.into();
            request["proxyBypassList"] = "<-loopback>".into();
        }
        Ok(self.root.call("Target.createBrowserContext", request).await?.text("browserContextId").into())
    }

    /// The targets of its tabs, whoever has them.
    pub async fn tabs(&self) -> Result<Vec<String>> {
        let answer = self.root.call("Target.getTargets", json!({})).await?;
        Ok(answer["targetInfos"].as_array().into_iter().flatten().map(|it| it.text("targetId").into()).collect())
    }

    /// Closes the tabs that killed hosts left.
    pub fn close_orphans(&self) {
        self.ledger.take_orphans().iter().for_each(|orphan| self.close_target(orphan));
    }

    pub fn close_target(&self, target: &str) {
        self.root.tell("Target.closeTarget", json!({ "targetId": target }));
    }

    /// Opens a blank tab, and gives its target.
    pub async fn create_target(&self, context: Option<&str>, viewport: Option<Size>) -> Result<String> {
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

    /// Brings back a tab's window if it is minimised, where the browser draws no frames and so takes no input.
    pub async fn restore_window(&self, target: &str) {
        if self.visible
            && let Ok(window) = self.root.call("Browser.getWindowForTarget", json!({ "targetId": target })).await
            && window["bounds"].text("windowState") == "minimized"
        {
            let request = json!({ "windowId": window["windowId"], "bounds": { "windowState": "normal" } });
            let _ = self.root.call("Browser.setWindowBounds", request).await;
        }
    }

    /// Opens the profile's next tab ahead, unless a person would see it. A new window takes as long as five steps,
    /// so it is left for a lull, as while another tab waits for its server.
    pub fn ready_spare(self: &Arc<Self>, viewport: Option<Size>) {
        let chrome = self.clone();
        tokio::spawn(async move {
            let _ = tokio::time::timeout(LULL_PATIENCE, chrome.root.until_silent_for(LULL)).await;
            let (_turn, ledger) = (chrome.spare_turn.lock().await, &chrome.ledger);
            if !chrome.visible && ledger.wants_spare() {
                ledger.swap_spare(chrome.create_target(None, viewport).await.ok());
            }
        });
    }

    pub async fn take_spare(&self) -> Option<String> {
        let _turn = self.spare_turn.lock().await;
        self.ledger.swap_spare(None)
    }

    /// Lets go of a launched browser, which closes if no other host has it.
    pub async fn leave(&self) {
        self.closing.closed().await;
        let closed = async {
            let turn = self.spare_turn.lock().await;
            if let Some(spare) = self.ledger.swap_spare(None) {
                self.close_target(&spare);
            }
            // The reply comes after those of the commands that closed our tabs.
            self.root.call("Browser.getVersion", json!({})).await.map(|_| turn)
        };
        let _no_new_spare = tokio::time::timeout(Duration::from_secs(2), closed).await;
        if let Some(share) = self.ledger.swap_share(None) {
            share.leave().await;
        }
    }
}

async fn connect(endpoint: &Url, wiring: &Wiring<'_>) -> Result<Session> {
    wiring.ports.reserve_browser(endpoint);
    let root = Session::connect(endpoint, wiring.listener.clone())
        .await
        .map_err(|error| Error::unavailable(error.to_string()))?;
    // Only this holds a popup back until it is under the grant. The router lets go of others' tabs at once.
    let filter = json!([{ "type": "page" }, { "type": "shared_worker" }]);
    let tabs = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter });
    root.call("Target.setAutoAttach", tabs).await?;
    Ok(root)
}

async fn user_agent(root: &Session) -> Result<String> {
    Ok(root.call("Browser.getVersion", json!({})).await?.text("userAgent").into())
}

/// Pages tell it the same way, and so does the recorder.
fn system_of(user_agent: &str) -> System {
    match user_agent {
        name if name.contains("Mac OS") => System::Macos,
        name if name.contains("Windows") => System::Windows,
        _ => System::Linux,
    }
}
