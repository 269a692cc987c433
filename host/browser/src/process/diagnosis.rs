//! Why a browser did not start, and what cures that, read from what it said.

use std::fmt::Display;

use backlot_shapes::Error;

use super::launch::Launch;

pub const NO_PROFILE: &str = "It cannot write its profile. A snap or a Flatpak is kept out of hidden folders: set \
    BACKLOT_HOME to a folder in your home whose name has no dot in front.";

/// The words by which each cause is known, and what a person is told of it. The first that fits is taken.
const CAUSES: [(&[&str], &str); 8] = [
    (
        &["error while loading shared libraries", "symbol lookup error"],
        "A library that it needs is missing or damaged. Install the package that has it (on Debian and Ubuntu, \
         `apt-file search` and its name finds that), or install the browser with the package manager, which brings \
         its libraries.",
    ),
    (
        &["snap to be installed"],
        "It only stands in for Ubuntu's snap, which is not installed. Run `sudo snap install chromium`. Where snaps \
         do not run, as in a container, install Google Chrome's .deb.",
    ),
    (
        &["is not a snap cgroup", "snap-confine", "cannot create user data directory", "home directories outside of"],
        "It is a snap, which runs only in a login session of a user whose home is under /home. Run Backlot from \
         there, or install Google Chrome's .deb.",
    ),
    (
        &["No usable sandbox", "Failed to move to new namespace", "SUID sandbox helper binary"],
        "Its sandbox is not allowed user namespaces. Since Ubuntu 23.10, AppArmor allows them only to browsers that \
         it has a profile for: install Google Chrome's .deb or the snap, or give this one a profile with `userns,` \
         in /etc/apparmor.d. On Debian, run `sudo apt install chromium-sandbox`. A container must allow user \
         namespaces.",
    ),
    (
        &["Missing X server", "Failed to connect to Wayland", "platform failed to initialize"],
        "It cannot reach the screen. Correct DISPLAY or WAYLAND_DISPLAY, or set BACKLOT_HEADLESS=true.",
    ),
    (
        &["remote debugging is disallowed"],
        "This machine's policy for the browser turns RemoteDebuggingAllowed off. Ask its administrator, or set \
         BACKLOT_BROWSER to another browser.",
    ),
    (&["No space left on device"], "A disk is full. Free some space in Backlot's home and in the temporary folder."),
    (&["SingletonLock", "ProcessSingleton"], NO_PROFILE),
];

/// The error for a browser that said these lines, and then ended or was given up on.
pub fn explain(launch: &Launch, said: &[String], ending: impl Display) -> Error {
    let known = CAUSES.iter().find_map(|(signs, advice)| {
        Some((*advice, said.iter().find(|line| signs.iter().any(|sign| line.contains(sign)))?.clone()))
    });
    let (advice, words) = known.unwrap_or_else(|| {
        let advice = match launch.headless {
            true => "Backlot does not know why. Install it again, or set BACKLOT_BROWSER to another browser.",
            false => "Backlot does not know why. Where there is no screen, set BACKLOT_HEADLESS=true.",
        };
        // A crash gives its reason first, and then a long trace.
        let reason = said.iter().find(|line| line.contains(":FATAL:")).cloned();
        (advice, reason.unwrap_or_else(|| said[said.len().saturating_sub(4)..].join("\n")))
    });
    let words = if words.trim().is_empty() { String::new() } else { format!("\nIt said: {words:.1000}") };
    Error::unavailable(format!("{} did not start ({ending}).\n{advice}{words}", launch.program.display()))
}
