//! The variables that the host and its browser read, apart from those that the policy names.

use backlot_base::System;
use clap::Args;

use crate::settings::Flags;

/// A proxy's address may hold a password.
pub const PROXIES: [&str; 6] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];
pub const CERTIFICATES: [&str; 2] = ["SSL_CERT_FILE", "SSL_CERT_DIR"];
/// The settings that have no flag.
const MEDIA: [&str; 3] = ["BACKLOT_FFMPEG", "BACKLOT_SPEECH", "BACKLOT_VOICE"];

/// What leads to the screen, the keychain, the user's folders and the installed browsers.
fn of_desktop(system: System) -> &'static [&'static str] {
    match system {
        System::Linux => &[
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "XAUTHORITY",
            "DBUS_SESSION_BUS_ADDRESS",
            "XDG_RUNTIME_DIR",
            "XDG_SESSION_TYPE",
            "XDG_CURRENT_DESKTOP",
            "XDG_CONFIG_HOME",
            "XDG_CONFIG_DIRS",
            "XDG_DATA_HOME",
            "XDG_DATA_DIRS",
            "XDG_CACHE_HOME",
        ],
        System::Macos => &[],
        System::Windows => {
            &["APPDATA", "LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)", "SystemDrive", "SystemRoot"]
        }
    }
}

/// All of them, on one system.
pub fn of_host(system: System) -> Vec<String> {
    let flags = Flags::augment_args(clap::Command::default());
    let settings = flags.get_arguments().filter_map(|flag| flag.get_env()?.to_str()).chain(MEDIA);
    let network = PROXIES.into_iter().chain(["NO_PROXY", "no_proxy"]).chain(CERTIFICATES);
    // Names have no letter case there.
    let network = network.filter(|name| system != System::Windows || name.starts_with(char::is_uppercase));
    settings.chain(of_desktop(system).iter().copied()).chain(network).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_needs_the_settings_the_proxies_and_its_own() {
        let asked = ["BACKLOT_HOME", "BACKLOT_VOICE", "HTTPS_PROXY", "https_proxy", "WAYLAND_DISPLAY", "LOCALAPPDATA"];
        let needs = |system| asked.map(|name| of_host(system).contains(&name.into()));
        assert_eq!(needs(System::Linux), [true, true, true, true, true, false]);
        assert_eq!(needs(System::Macos), [true, true, true, true, false, false]);
        assert_eq!(needs(System::Windows), [true, true, true, false, false, true]);
    }
}
