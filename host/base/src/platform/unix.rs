//! Linux and macOS.

use std::fs::DirBuilder;
use std::io;
use std::mem::ManuallyDrop;
use std::net::TcpStream;
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};

/// Waits for Ctrl-C, or for the request to end that a client or a service manager sends.
pub async fn asked_to_stop() {
    let mut terminate = signal(SignalKind::terminate()).expect("SIGTERM can be handled");
    tokio::select! {
        _ = tokio::signal::ctrl_c() => {}
        _ = terminate.recv() => {}
    }
}

/// Chromium's sandbox refuses to start for the superuser.
pub fn is_superuser() -> bool {
    process::geteuid().is_root()
}

/// Whether a window could be shown.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(target_os = "macos") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Makes a link that leads to a folder.
pub fn link_folder(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(folder, link)
}

/// Makes a folder, and those above it, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Lets this process have so many files open, as far as the system allows. It may start with as few as 256.
pub fn allow_open_files(count: u64) {
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < count) {
        let _ = process::setrlimit(
            Resource::Nofile,
            Rlimit { current: Some(count.min(maximum.unwrap_or(count))), maximum },
        );
    }
}

/// Keeps the signals that are meant for this process, such as a terminal's Ctrl+C, from a child.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Has a child end when this process does, however that happens. Only Linux can promise it.
pub fn tie_to_this_process(command: &mut Command) {
    detach(command);
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe {
        command.pre_exec(|| Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}

/// Ends a detached child, and all that it started.
pub fn kill_tree(id: u32) {
    if let Some(group) = Pid::from_raw(id.cast_signed()) {
        let _ = process::kill_process_group(group, Signal::KILL);
    }
}

/// Turns Nagle's algorithm off on this process's connections to a port.
///
/// chromiumoxide does not lend its socket. With the algorithm on, a command that is sent behind an
/// unanswered one waits 40 ms for a delayed acknowledgement.
pub fn send_without_delay(port: u16) {
    let descriptors = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for descriptor in descriptors.filter_map(|entry| entry.file_name().to_str()?.parse::<RawFd>().ok()) {
        // SAFETY: the stream is never dropped, so it closes nothing. On a descriptor that is no socket, or has
        // been closed since it was listed, asking for the peer only fails.
        let stream = ManuallyDrop::new(unsafe { TcpStream::from_raw_fd(descriptor) });
        if stream.peer_addr().is_ok_and(|peer| peer.port() == port) {
            let _ = stream.set_nodelay(true);
        }
    }
}
