//! Where each system has its programs. A place may begin with a `$VARIABLE`, and counts only if that is set.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::System;

/// Stands in for a `PATH` that is missing, as under a scheduler.
pub fn system_folders(system: System) -> &'static [&'static str] {
    match system {
        System::Linux | System::Macos => &["/usr/bin", "/bin"],
        System::Windows => &[r"$SystemRoot\System32", "$SystemRoot", r"$SystemRoot\System32\WindowsPowerShell\v1.0"],
    }
}

/// Where package managers put programs. The `PATH` that a desktop app gives its servers lacks these.
pub fn package_folders(system: System) -> &'static [&'static str] {
    match system {
        System::Linux => &["$HOME/.local/bin", "/usr/local/bin", "/snap/bin", "/home/linuxbrew/.linuxbrew/bin"],
        System::Macos => &["$HOME/.local/bin", "/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"],
        System::Windows => &[
            r"$LOCALAPPDATA\Microsoft\WinGet\Links",
            r"$LOCALAPPDATA\Programs\Python\Launcher",
            r"$USERPROFILE\scoop\shims",
            r"$ProgramData\chocolatey\bin",
            r"$ProgramFiles\eSpeak NG",
        ],
    }
}

/// The browsers that are in none of those folders, the best first.
pub fn browsers(system: System) -> Vec<String> {
    let within = |roots: &[&str], programs: [String; 3]| {
        programs.iter().flat_map(|program| roots.iter().map(move |root| format!("{root}{program}"))).collect()
    };
    match system {
        System::Linux => vec!["/opt/google/chrome/chrome".into(), "/opt/microsoft/msedge/msedge".into()],
        System::Macos => within(
            &["/Applications", "$HOME/Applications"],
            ["Google Chrome", "Chromium", "Microsoft Edge"].map(|name| format!("/{name}.app/Contents/MacOS/{name}")),
        ),
        System::Windows => within(
            &["$ProgramFiles", "$ProgramFiles(x86)", "$LOCALAPPDATA"],
            [(r"Google\Chrome", "chrome"), ("Chromium", "chrome"), (r"Microsoft\Edge", "msedge")]
                .map(|(folder, name)| format!(r"\{folder}\Application\{name}.exe")),
        ),
    }
}

/// The paths of places, given a way to read variables.
pub fn expand(places: &[impl AsRef<str>], variable: impl Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    let path = |place: &str| {
        let Some(place) = place.strip_prefix('$') else { return Some(place.into()) };
        let (name, rest) = place.split_at(place.find(['/', '\\']).unwrap_or(place.len()));
        let mut path = variable(name).filter(|value| !value.is_empty())?;
        path.push(rest);
        Some(path.into())
    };
    places.iter().filter_map(|place| path(place.as_ref())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(places: &[impl AsRef<str>]) -> Vec<String> {
        let variable = |name: &str| match name {
            "HOME" => Some("/Users/ada".into()),
            "SystemRoot" => Some(r"C:\Windows".into()),
            "ProgramFiles(x86)" => Some(r"C:\Program Files (x86)".into()),
            "LOCALAPPDATA" => Some("".into()),
            _ => None,
        };
        expand(places, variable).iter().map(|path| path.display().to_string()).collect()
    }

    #[test]
    fn each_system_has_its_folders() {
        assert!(paths(package_folders(System::Linux)).contains(&"/snap/bin".into()));
        assert_eq!(paths(package_folders(System::Macos))[..2], ["/Users/ada/.local/bin", "/opt/homebrew/bin"]);
        assert_eq!(paths(system_folders(System::Windows))[..2], [r"C:\Windows\System32", r"C:\Windows"]);
        assert!(paths(package_folders(System::Windows)).is_empty(), "a variable that is unset or empty is no root");
    }

    #[test]
    fn each_system_has_its_browsers() {
        assert_eq!(paths(&browsers(System::Linux))[0], "/opt/google/chrome/chrome");
        assert_eq!(
            paths(&browsers(System::Macos))[1],
            "/Users/ada/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
        );
        assert_eq!(
            paths(&browsers(System::Windows))[2],
            r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe"
        );
    }
}
