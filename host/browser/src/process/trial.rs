//! Starting the browser as a tool would, only to see that it loads a page.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use backlot_base::{Config, platform};
use backlot_shapes::{Error, OrError, Result};
use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use url::Url;

use super::diagnosis::NO_PROFILE;
use super::launch::{Launch, is_headless};
use super::profile::Profile;
use crate::cdp::{Deaf, Fields, Session};

const LOADING_TIME: Duration = Duration::from_secs(20);
const PAGE: &str = "<!doctype html><title>Backlot</title><script>fetch('/loaded')</script>";

/// Gives the browser's name and version. It has a profile of its own, and reaches nothing but the page.
pub async fn run(config: &Config) -> Result<String> {
    let (usual, profiles) = (Launch::new(config, is_headless(config, false), true)?, config.profiles_folder());
    let scratch =
        platform::create_private_folder(&profiles).and_then(|()| TempDir::with_prefix_in("@trial-", &profiles));
    let scratch = scratch.or_failed(format_args!("The browser's profile cannot be kept in {}", profiles.display()))?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let port = listener.local_addr()?.port();
    let launch = Launch { proxy: Some(port), trial: true, ..usual };

    let profile = Profile::at(scratch.path().into());
    let (share, _turn) = profile.join().await?;
    let endpoint = profile.start(&launch).await?.endpoint;
    let loaded = Arc::new(Notify::new());
    let result = tokio::select! {
        result = load(&endpoint, port, &loaded) => result,
        error = serve(listener, &loaded) => Err(error.into()),
        () = tokio::time::sleep(LOADING_TIME) => Err(Error::timeout(format!("Nothing came of it in {LOADING_TIME:?}."))),
    };
    // One that cannot see its profile takes another without a word. Only `Default` was there before it.
    let is_written = std::fs::read_dir(profile.folder.data()).is_ok_and(|entries| entries.count() > 1);
    share.leave().await;
    if result.is_ok() && !is_written {
        let program = launch.program.display();
        return Err(Error::unavailable(format!("{program} started, but would keep no login.\n{NO_PROFILE}")));
    }
    result.map_err(|error| {
        Error::unavailable(format!(
            "{} started, but did not load a page from this machine. {error}\nSee that it has enough memory, and that \
             no policy or firewall keeps it from 127.0.0.1, or set BACKLOT_BROWSER to another browser.",
            launch.program.display()
        ))
    })
}

async fn load(endpoint: &Url, port: u16, loaded: &Notify) -> Result<String> {
    let root = Session::connect(endpoint, Arc::new(Deaf)).await.or_failed("It takes no connection")?;
    let version = root.call("Browser.getVersion", json!({})).await?;
    let tab = root.call("Target.createTarget", json!({ "url": "about:blank", "newWindow": true })).await?;
    let tab = root.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true })).await?;
    let page = json!({ "url": format!("http://127.0.0.1:{port}/") });
    match root.child(tab.text("sessionId")).call("Page.navigate", page).await?.text("errorText") {
        "" => loaded.notified().await,
        error => return Err(Error::failed(format!("It said: {error}"))),
    }
    Ok(version.text("product").into())
}

/// Is the page's server and the browser's proxy, which passes nothing on.
async fn serve(listener: TcpListener, loaded: &Arc<Notify>) -> std::io::Error {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(answer(stream, loaded.clone()))),
            Err(error) => return error,
        }
    }
}

async fn answer(mut stream: TcpStream, loaded: Arc<Notify>) -> Option<()> {
    let origin = format!("http://{}", stream.local_addr().ok()?);
    let mut lines = BufReader::new(&mut stream).lines();
    let request = lines.next_line().await.ok()??;
    while !lines.next_line().await.ok()??.is_empty() {}
    match request.split(' ').nth(1)?.trim_start_matches(&origin) {
        "/" => {}
        "/loaded" => loaded.notify_one(),
        _ => return None,
    }
    let head =
        format!("HTTP/1.1 200 OK\r\ncontent-type: text/html\r\nconnection: close\r\ncontent-length: {}", PAGE.len());
    stream.write_all(format!("{head}\r\n\r\n{PAGE}").as_bytes()).await.ok()
}
