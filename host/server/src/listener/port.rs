//! Which port a project is served on, and which of its hosts serves it.
//!
//! The hosts of one home and project share a port, so that links and widgets keep working as clients come and go.
//! The one that holds `NAME.serving` listens; the others stand by, and one takes over when it ends. `backlot up`
//! serves more than the others, so they give way while it holds `NAME.up`.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::time::Duration;

use axum::Router;
use backlot_base::{Config, platform};
use backlot_runtime::Runtime;
use backlot_shapes::{Error, OrError, Result};
use backlot_store::Document;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::time::sleep;

const FIRST_PORT: u16 = 7420;
const LOOK_EVERY: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// `backlot up`.
    Up,
    /// Any other host.
    Guest,
}

/// `ports/NAME.json`.
#[derive(Serialize, Deserialize)]
struct Remembered {
    project: PathBuf,
    port: u16,
}

/// Serves or stands by for as long as the process lasts, and announces the port once it is being served.
pub async fn keep_served(runtime: &Runtime, role: Role, router: Router) {
    // Any port will do for any project, and links to it have been handed out.
    let follows = runtime.config().port != Some(0);
    loop {
        tokio::select! {
            () = runtime.config().project.until_moved(), if follows => {}
            () = serve_project(runtime, role, router.clone()) => return,
        }
        sleep(LOOK_EVERY / 3).await;
    }
}

async fn serve_project(runtime: &Runtime, role: Role, router: Router) {
    let config = runtime.config();
    let turns = match config.port {
        Some(0) => None,
        _ => Turns::new(config)
            .inspect_err(|error| tracing::warn!("The port cannot be shared or remembered: {error}"))
            .ok(),
    };
    let result = match turns {
        Some(turns) => turns.take(runtime, role, router).await,
        None => match bind(config, role, None, &[]).await {
            Ok(listener) => serve(listener, router, runtime, std::future::pending()).await,
            Err(error) => Err(error),
        },
    };
    if let Err(error) = result {
        runtime.web_address().announce(Err(error));
    }
}

fn announce(runtime: &Runtime, port: u16) {
    runtime.gatekeeper().ports().set_own(port);
    runtime.web_address().announce(Ok(port));
}

/// Requests that are under way when `until` comes are finished after the port is given up.
async fn serve(
    listener: TcpListener,
    router: Router,
    runtime: &Runtime,
    until: impl Future<Output = ()>,
) -> Result<()> {
    announce(runtime, listener.local_addr()?.port());
    let stop = tokio_util::sync::CancellationToken::new();
    let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    tokio::spawn(axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned()).into_future());
    let serving = stop.drop_guard();
    until.await;
    drop(serving);
    sleep(LOOK_EVERY / 3).await;
    Ok(())
}

/// Takes the port that is asked for or remembered, or else the first free one that is not `reserved`.
async fn bind(config: &Config, role: Role, remembered: Option<u16>, reserved: &[u16]) -> Result<TcpListener> {
    let listen = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    if let Some(port) = config.port.or(remembered) {
        match listen(port).await {
            Ok(listener) => return Ok(listener),
            Err(error) if role == Role::Up && config.port.is_some() => {
                return Err(Error::unavailable(format!(
                    "Port {port} cannot be used: {error}. Set BACKLOT_PORT to another, or to 0 for any."
                )));
            }
            Err(error) => tracing::warn!("Port {port} cannot be used, so another is taken: {error}"),
        }
    }
    for port in (FIRST_PORT..FIRST_PORT + 500).filter(|port| !reserved.contains(port)) {
        if let Ok(listener) = listen(port).await {
            return Ok(listener);
        }
    }
    listen(0).await.or_failed("No loopback port can be opened")
}

/// The files through which a project's hosts take turns.
struct Turns {
    folder: PathBuf,
    remembered: Document<Remembered>,
    serving: File,
    up: File,
}

impl Turns {
    fn new(config: &Config) -> Result<Self> {
        let folder = config.home.join("ports");
        let project = platform::real_path(&config.project.folder());
        let name = &backlot_base::digest(format!("{project:?} {:?}", config.port).as_bytes())[..16];
        fs::create_dir_all(&folder)?;
        let path = |extension| folder.join(name).with_extension(extension);
        let (serving, up) = (File::create(path("serving"))?, File::create(path("up"))?);
        Ok(Self { remembered: Document::new(path("json"), 1), serving, up, folder })
    }

    fn port(&self) -> Option<u16> {
        Some(self.remembered.find().ok()??.port)
    }

    /// The ports that other projects will come back to.
    fn reserved(&self) -> Vec<u16> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let others = paths.filter_map(|path| Document::<Remembered>::new(path, 1).find().ok()?);
        others.filter(|other| other.project.exists()).map(|other| other.port).collect()
    }

    fn is_up_wanted(&self) -> bool {
        self.up.try_lock_shared().map(|()| self.up.unlock()).is_err()
    }

    async fn take(&self, runtime: &Runtime, role: Role, router: Router) -> Result<()> {
        let config = runtime.config();
        let gives_way = || role == Role::Guest && self.is_up_wanted();
        let (mut may_serve, mut looks) = (role == Role::Guest, 0_u32);
        loop {
            may_serve = may_serve || self.up.try_lock().is_ok();
            if may_serve && !gives_way() && self.serving.try_lock().is_ok() {
                let listener = bind(config, role, self.port(), &self.reserved()).await?;
                let port = listener.local_addr()?.port();
                let remembered = Remembered { project: config.project.folder(), port };
                if self.port() != Some(port)
                    && let Err(error) = self.remembered.write_quickly(&remembered)
                {
                    tracing::warn!("{error}");
                }
                let outranked = async {
                    while !gives_way() {
                        sleep(if role == Role::Up { Duration::MAX } else { LOOK_EVERY }).await;
                    }
                };
                serve(listener, router.clone(), runtime, outranked).await?;
                self.serving.unlock()?;
            } else if role == Role::Guest || (!may_serve && looks > 0) {
                // A first `up` says nothing until it serves. A second one names the first one's port.
                self.port().inspect(|port| announce(runtime, *port));
            }
            looks = looks.saturating_add(1);
            sleep(LOOK_EVERY).await;
        }
    }
}
