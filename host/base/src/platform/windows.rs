//! Windows.

use std::io;
use std::path::Path;
use std::process::Stdio;

use tokio::process::Command;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Waits for Ctrl-C, or for the console to close.
pub async fn asked_to_stop() {
    let mut close = tokio::signal::windows::ctrl_close().expect("the console's closing can be handled");
    tokio::select! {
        _ = tokio::signal::ctrl_c() => {}
        _ = close.recv() => {}
    }
}

/// Chromium's sandbox starts for any user here.
pub fn is_superuser() -> bool {
    false
}

/// Whether a window could be shown.
pub fn has_display() -> bool {
    true
}

/// Makes a link that leads to a folder.
pub fn link_folder(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(folder, link)
}

/// Makes a folder, and those above it. It inherits the access rules of the user's own folders.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

/// Keeps the signals that are meant for this process, such as a terminal's Ctrl+C, from a child.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
}

/// Has a child end when this process does. Here that holds only if this process ends in order.
pub fn tie_to_this_process(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP).kill_on_drop(true);
}

/// Ends a detached child, and all that it started.
pub fn kill_tree(id: u32) {
    let mut taskkill = std::process::Command::new("taskkill");
    let _ = taskkill.args(["/F", "/T", "/PID", &id.to_string()]).stdout(Stdio::null()).stderr(Stdio::null()).status();
}

/// Does nothing: a process cannot list its sockets here.
pub fn send_without_delay(_port: u16) {}

/// Windows sets no low limit on open files.
pub fn allow_open_files(_count: u64) {}
