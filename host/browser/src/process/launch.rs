//! Finding a browser, and the way that it is started.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::{fs, io};

use backlot_base::{Config, System, platform};
use backlot_shapes::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::process::Command;

use super::seal;

const NAMES: [&str; 7] =
    ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "chrome", "msedge"];

/// None of these tells a site that the browser is automated, so that people can sign in.
const FLAGS: [&str; 17] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--hide-crash-restore-bubble",
    "--disable-search-engine-choice-screen",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // Tabs work side by side, whichever of them is in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-back-forward-cache",
    "--disable-ipc-flooding-protection",
    "--allow-pre-commit-input",
    // At a density of 2, text would stand a pixel higher or lower by which tab a renderer had drawn first.
    "--disable-font-subpixel-positioning",
    // One key for the cookies, with or without a desktop session.
    "--password-store=basic",
    // Keeps cookies that have no expiry. The tabs are not restored, since `forget_pages` removes them.
    "--restore-last-session",
];

/// The last three would start a renderer for each new window's own bars.
const DISABLED_FEATURES: &str = "Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup";

const HEADLESS_FLAGS: [&str; 4] = [
    "--headless",
    "--hide-scrollbars",
    "--mute-audio",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// The file in a browser's data folder that says what it called itself when it last had a window.
const USER_AGENT: &str = "User Agent";

fn flags_for(system: System) -> &'static [&'static str] {
    match system {
        System::Linux => &[],
        // What `--password-store` is on Linux: the keychain would ask a person, and is shut to a scheduler.
        System::Macos => &["--use-mock-keychain"],
        // Without these, the browser may start itself anew, and the new one does not say where it listens.
        System::Windows => &["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"],
    }
}

fn install_command(system: System) -> &'static str {
    match system {
        System::Linux => "on Debian, `sudo apt install chromium`; on Ubuntu, `sudo snap install chromium`",
        System::Macos => "`brew install --cask google-chrome`",
        System::Windows => "`winget install Google.Chrome`",
    }
}

/// The browser that would be launched.
pub fn find(config: &Config) -> Result<PathBuf> {
    if let Some(given) = &config.browser {
        return platform::find_program(given).ok_or_else(|| {
            Error::unavailable(format!(
                "BACKLOT_BROWSER is {}, which is not a program. Correct it or unset it.",
                given.display()
            ))
        });
    }
    let on_path = NAMES.iter().find_map(platform::find_program);
    on_path.or_else(|| platform::browser_locations().into_iter().find(|path| path.is_file())).ok_or_else(|| {
        Error::unavailable(format!(
            "No Chrome, Chromium or Edge was found. Install one ({}), or set BACKLOT_BROWSER to its path.",
            install_command(System::CURRENT)
        ))
    })
}

/// Whether a browser gets no window. The user's setting outweighs what is asked for.
pub fn is_headless(config: &Config, is_asked: bool) -> bool {
    config.headless.unwrap_or(is_asked || !platform::has_display())
}

/// How a profile's browser is started.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub program: PathBuf,
    pub headless: bool,
    /// Some of its tabs are held to a `load` list, so no traffic may go around a proxy.
    pub confined: bool,
    /// No write is to leave it.
    #[serde(default)]
    pub sealed: bool,
    /// The loopback port of the proxy for the whole profile.
    pub proxy: Option<u16>,
    /// It is only being tried: it looks up no name, and its profile goes with it.
    #[serde(default, skip_serializing_if = "backlot_shapes::is_default")]
    pub trial: bool,
}

impl Launch {
    /// Of the browser that [`find`] gives.
    pub fn new(config: &Config, headless: bool, confined: bool) -> Result<Self> {
        Ok(Self { program: find(config)?, headless, confined, sealed: false, proxy: None, trial: false })
    }

    /// Readies the browser's data folder, and gives the command.
    pub fn command(&self, data: &Path) -> io::Result<Command> {
        self.write_preferences(data)?;
        forget_pages(data);
        // Asking for any port sets `navigator.webdriver`, and sign-in pages refuse such a browser.
        let port = if self.headless { 0 } else { TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port() };
        let mut command = Command::new(&self.program);
        command
            .env("PATH", platform::search_path())
            .args(FLAGS)
            .args(flags_for(System::CURRENT))
            .arg(format!("--remote-debugging-port={port}"))
            .arg(format!("--user-data-dir={}", data.display()));
        if self.headless {
            command.args(HEADLESS_FLAGS);
            command.args(fs::read_to_string(data.join(USER_AGENT)).map(|name| format!("--user-agent={name}")));
        }
        if platform::is_superuser() {
            command.arg("--no-sandbox");
        }
        if self.confined {
            command.args(["--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp"]);
        }
        match self.sealed {
            true => command.args(seal::flags(DISABLED_FEATURES)),
            false => command.arg(format!("--disable-features={DISABLED_FEATURES}")),
        };
        if let Some(port) = self.proxy {
            command.arg(format!("--proxy-server=127.0.0.1:{port}")).arg("--proxy-bypass-list=<-loopback>");
        }
        if self.trial {
            command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        }
        Ok(command)
    }

    /// The browser is not to keep, or offer to keep, what is typed into forms.
    fn write_preferences(&self, data: &Path) -> io::Result<()> {
        let file = data.join("Default/Preferences");
        if file.exists() {
            return Ok(());
        }
        let preferences = json!({
            "credentials_enable_service": false,
            "profile": { "password_manager_leak_detection": false },
            "autofill": { "profile_enabled": false, "credit_card_enabled": false },
            "session": { "restore_on_startup": 1 },
            "net": { "network_prediction_options": 2 },
        });
        fs::create_dir_all(data.join("Default"))?;
        fs::write(file, preferences.to_string())
    }
}

/// A site may tie a login to the browser's name. So a profile that has had a window keeps that name without one.
pub fn note_user_agent(data: &Path, name: &str) -> io::Result<()> {
    fs::write(data.join(USER_AGENT), name)
}

/// Removes what the browser keeps of pages, which may have repeated a secret: its tabs with what their forms held, its
/// history and its cache. What sites have stored stays.
pub fn forget_pages(data: &Path) {
    const TRACES: [&str; 7] =
        ["Sessions", "History", "Favicons", "Top Sites", "Shortcuts", "Network Action Predictor", "Cache"];
    for entry in fs::read_dir(data.join("Default")).into_iter().flatten().flatten() {
        // A database has files beside it, as in "History-journal".
        if TRACES.contains(&entry.file_name().to_string_lossy().split('-').next().unwrap_or_default()) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_gets_its_own_flags_and_advice() {
        assert!(flags_for(System::Linux).is_empty());
        assert_eq!(flags_for(System::Macos), ["--use-mock-keychain"]);
        assert_eq!(flags_for(System::Windows), ["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"]);
        for (system, manager) in [(System::Linux, "apt"), (System::Macos, "brew"), (System::Windows, "winget")] {
            assert!(install_command(system).contains(manager));
        }
    }
}
